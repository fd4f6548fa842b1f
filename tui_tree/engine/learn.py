"""Whole algorithms: grow, then prune; and cross-validation of the two together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import Policy
from tui_tree.engine.evaluate import Evaluation, evaluate, fit
from tui_tree.engine.grow import grow_below
from tui_tree.engine.holdout import folds
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.prune import PruningPath, protected, prune_pessimistically, pruning_path
from tui_tree.engine.settings import Pruning, Settings
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree, stump

FOLDS = 10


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


def learn(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    below: int = 0,
) -> Tree:
    """Grow and prune a new tree, or the part of `start` under a node. Splits by hand stay."""
    start = (start or stump(dataset)).under(Policy.of(settings))
    growing = 1 / (FOLDS + 1) if settings.prune is Pruning.CV else 1.0
    tree = grow_below(dataset, start, below, settings, portion(progress, 0, growing))
    if settings.prune is Pruning.NONE or not tree.root.split:
        return tree
    if settings.prune is Pruning.PESSIMISTIC:
        return prune_pessimistically(tree, protected(tree, below))
    kept = protected(tree, below)
    path = pruning_path(tree, settings.criterion, kept)
    # The folds start from the splits that stay, since the size is for the part under them.
    fixed = PruningPath(tree, np.where(kept, np.inf, 0.0)).at(0)
    top, middles = fixed.number(tree.address(below)), _middles(path)
    errors = np.zeros(len(middles))
    for fold, held, watch in _watched_folds(dataset, settings, portion(progress, growing, 1)):
        grown = grow_below(fold, fixed.recounted(fold), top, settings, watch)
        fold_path = pruning_path(grown, settings.criterion, protected(grown, top))
        errors += _errors_along(fold_path, grown.recounted(held), middles) / dataset.size
    curve = _curve(path, errors)
    return curve.tree(curve.best)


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
    """
    path = pruning_path(tree, settings.criterion)
    errors = np.zeros(len(path.alphas))
    for fold, held, watch in _watched_folds(train, settings, progress):
        grown = grow_below(fold, stump(fold).under(tree.policy), 0, settings, watch)
        fold_path = pruning_path(grown, settings.criterion)
        tried = fold_path.alphas_for(path.leaves)
        if not tree.has_splits_by_hand:
            # The tree may be only partly grown, and no larger one may stand in for it.
            tried = np.maximum(_middles(path), tried[0])
        errors += _errors_along(fold_path, grown.recounted(held), tried) / train.size
    curve = _curve(path, errors)
    if not test:
        return curve
    on_test = _errors_along(path, tree.recounted(test), path.alphas) / test.size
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


def _curve(path: PruningPath, cv_error: Floats) -> SizeCurve:
    on_training = _errors_along(path, path.tree, path.alphas) / path.tree.root.summary.size
    return SizeCurve(path, path.leaves, on_training, cv_error)


def _errors_along(path: PruningPath, counted: Tree, alphas: Floats) -> Floats:
    policy = path.tree.policy
    errors = fit(path.tree, counted, policy.losses(counted.classes) if policy.has_stakes else None)
    return np.maximum(path.totals(errors.as_leaf, alphas, errors.stopping), 0)
