"""Whole algorithms: grow, then prune; and cross-validation of the two together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tui_tree.engine.best_first import grow_in_order
from tui_tree.engine.brier import brier_fit
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import Policy
from tui_tree.engine.evaluate import Evaluation, evaluate, fit
from tui_tree.engine.holdout import folds
from tui_tree.engine.lookahead.fill import Found, look_ahead
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.prune import PruningPath, protected, prune_pessimistically, pruning_path
from tui_tree.engine.settings import Algorithm, Pruning, Settings
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree, stump
from tui_tree.engine.tuning import FOLDS as TUNING_FOLDS
from tui_tree.engine.tuning import tuned

FOLDS = 10
SEARCH_GROWTHS = 100
"""On a small table, looking ahead takes as long as growing this many trees."""


@dataclass(frozen=True, eq=False)
class SizeCurve:
    """Mean error, or loss if there are stakes, along a pruning path from the whole tree down."""

    path: PruningPath
    leaves: Floats
    train_error: Floats
    cv_error: Floats
    """Cross-validated on the training rows."""
    test_error: Floats | None = None
    """For showing beside it. It has no part in the choice of size."""
    is_brier: bool = False
    """The errors are Brier scores."""

    @property
    def best(self) -> int:
        """The smallest tree with the lowest cross-validated error."""
        return int((self.cv_error <= self.cv_error.min() * (1 + 1e-9) + 1e-300).nonzero()[0][-1])

    def is_helped_by_test(self, index: int) -> bool:
        """Whether this size beats the best one on the test rows, as one picked by them would."""
        errors = self.test_error
        return errors is not None and index > 0 and errors[index] < errors[self.best] * (1 - 1e-9)

    def tree(self, index: int) -> Tree:
        return self.path.at(self.path.alphas[index])


class Learned(NamedTuple):
    tree: Tree
    settings: Settings
    """For auto, with its choices."""
    is_proven: bool
    """Looking ahead has ruled out any better tree."""


def growths(settings: Settings) -> int:
    """About how many trees it takes to learn one."""
    tuning = TUNING_FOLDS if settings.algorithm is Algorithm.AUTO else 0
    each = SEARCH_GROWTHS if settings.algorithm is Algorithm.LOOKAHEAD else 1
    return each * (1 + tuning + (FOLDS if settings.prune is Pruning.CV else 0))


def learn(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    below: int = 0,
) -> Tree:
    """A new tree, or the part of `start` under a node. Splits by hand stay."""
    return learn_with_settings(dataset, settings, progress, start, below).tree


def learn_with_settings(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    below: int = 0,
) -> Learned:
    if settings.algorithm is Algorithm.AUTO:
        tuning = TUNING_FOLDS / growths(settings)
        settings = tuned(dataset, settings, portion(progress, 0, tuning), start, below)
        progress = portion(progress, tuning, 1)
    found = _grown_and_pruned(dataset, settings, progress, start, below)
    if "max_leaves" in settings.chosen:  # The splits may run out sooner than the folds' did.
        settings = replace(settings, max_leaves=len(found.tree.leaves))
    return Learned(found.tree, settings, found.is_proven)


def grow_and_prune(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched, start: Tree | None = None
) -> Tree:
    """By the settings just as they are."""
    return _grown_and_pruned(dataset, settings, progress, start, 0).tree


def _grown(
    dataset: Dataset, start: Tree, below: int, settings: Settings, progress: Progress
) -> Found:
    if settings.algorithm is not Algorithm.LOOKAHEAD:
        return Found(grow_in_order(dataset, start, below, settings, progress)[0], False)
    losses = start.policy.losses(start.classes) if start.classes else None
    found = look_ahead(dataset, start, below, settings, losses, progress)
    return replace(found, is_proven=found.is_proven and start.policy.loses_least(start.classes))


def _grown_and_pruned(
    dataset: Dataset, settings: Settings, progress: Progress, start: Tree | None, below: int
) -> Found:
    start = (start or stump(dataset)).under(Policy.of(settings))
    growing = 1 / (FOLDS + 1) if settings.prune is Pruning.CV else 1.0
    found = _grown(dataset, start, below, settings, portion(progress, 0, growing))
    tree = found.tree
    if settings.prune is Pruning.NONE or not tree.root.split:
        return found
    if settings.prune is Pruning.PESSIMISTIC:
        return Found(prune_pessimistically(tree, protected(tree, below)), False)
    return Found(
        _pruned_by_cv(dataset, tree, below, settings, portion(progress, growing, 1)), False
    )


def _pruned_by_cv(
    dataset: Dataset, tree: Tree, below: int, settings: Settings, progress: Progress
) -> Tree:
    kept = protected(tree, below)
    path = pruning_path(tree, settings.criterion, kept)
    # The folds start from the splits that stay, since the size is for the part under them.
    fixed = PruningPath(tree, np.where(kept, np.inf, 0.0)).at(0)
    top, middles = fixed.number(tree.address(below)), _middles(path)
    errors = np.zeros(len(middles))
    for fold, held, watch in _watched_folds(dataset, settings, progress):
        grown = _grown(fold, fixed.recounted(fold), top, settings, watch).tree
        fold_path = pruning_path(grown, settings.criterion, protected(grown, top))
        errors += _errors_along(fold_path, grown.recounted(held), middles) / dataset.size
    curve = _curve(path, errors)
    return curve.tree(curve.best)


def is_judged_by_brier(tree: Tree, settings: Settings) -> bool:
    """Auto's tree is sized for its probabilities, and accuracy would call most of it useless."""
    return bool(settings.chosen and tree.classes and not tree.policy.has_stakes)


def size_curve(
    tree: Tree,
    train: Dataset,
    test: Dataset | None,
    settings: Settings,
    progress: Progress = unwatched,
) -> SizeCurve:
    """Every split is up for pruning, and every fold grows a tree from nothing.

    Splits by hand were chosen on all the training rows, so no fold may use them. Their alphas
    say little of the algorithm's, so such a tree is matched by its number of leaves instead.

    So were auto's choices: each fold makes its own, and then grows as many leaves as the tree.
    """
    is_brier = is_judged_by_brier(tree, settings)
    path = pruning_path(tree, settings.criterion)
    errors = np.zeros(len(path.alphas))
    for fold, held, watch in _watched_folds(train, settings, progress):
        own, policy = settings, tree.policy
        if settings.chosen:
            own = tuned(fold, settings, portion(watch, 0, 0.8))
            own, watch = replace(own, max_leaves=len(tree.leaves)), portion(watch, 0.8, 1)
            policy = Policy.of(own)
        grown = _grown(fold, stump(fold).under(policy), 0, own, watch).tree
        fold_path = pruning_path(grown, settings.criterion)
        tried = fold_path.alphas_for(path.leaves)
        if not (tree.has_splits_by_hand or settings.chosen):
            # The tree may be only partly grown, and no larger one may stand in for it.
            tried = np.maximum(_middles(path), tried[0])
        errors += _errors_along(fold_path, grown.recounted(held), tried, is_brier) / train.size
    curve = _curve(path, errors, is_brier)
    if not test:
        return curve
    on_test = _errors_along(path, tree.recounted(test), path.alphas, is_brier) / test.size
    return replace(curve, test_error=on_test)


def cross_validate(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> list[Evaluation]:
    """How the algorithm does on each fold, grown from nothing on the other folds."""
    return [
        evaluate(learn(fold, settings, watch), held)
        for fold, held, watch in _watched_folds(dataset, settings, progress)
    ]


def _watched_folds(
    dataset: Dataset, settings: Settings, progress: Progress
) -> Iterator[tuple[Dataset, Dataset, Progress]]:
    for index, (fold, held) in enumerate(folds(dataset, FOLDS, settings.seed)):
        yield fold, held, portion(progress, index / FOLDS, (index + 1) / FOLDS)


def _middles(path: PruningPath) -> Floats:
    """Each size is best over a span of alphas, and the folds are pruned at its geometric middle."""
    roots = np.sqrt(path.alphas)
    return np.append(roots[:-1] * roots[1:], np.finfo(float).max)


def _curve(path: PruningPath, cv_error: Floats, is_brier: bool = False) -> SizeCurve:
    on_training = _errors_along(path, path.tree, path.alphas, is_brier)
    size = path.tree.root.summary.size
    return SizeCurve(path, path.leaves, on_training / size, cv_error, is_brier=is_brier)


def _errors_along(
    path: PruningPath, counted: Tree, alphas: Floats, is_brier: bool = False
) -> Floats:
    policy = path.tree.policy
    losses = policy.losses(counted.classes) if policy.has_stakes else None
    errors = brier_fit(path.tree, counted) if is_brier else fit(path.tree, counted, losses)
    return np.maximum(path.totals(errors.as_leaf, alphas, errors.stopping), 0)
