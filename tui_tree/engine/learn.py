"""Whole algorithms: grow, then prune; and cross-validation of the two together."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_tree.engine.best_first import grow_in_order
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import Policy
from tui_tree.engine.evaluate import Evaluation, evaluate
from tui_tree.engine.holdout import apart, each_fold
from tui_tree.engine.lookahead.fill import Found, look_ahead
from tui_tree.engine.memory import collecting_seldom
from tui_tree.engine.pessimistic import pessimistic
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.prune import (
    PruningPath,
    Verdicts,
    fixed_part,
    protected,
    pruning_path,
    weakest_links,
)
from tui_tree.engine.reduced_error import reduced_error, validation_share
from tui_tree.engine.settings import Algorithm, Pruning, Settings
from tui_tree.engine.sizes import SizeCurve, errors_along, over_folds
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree, stump
from tui_tree.engine.tuning import FOLDS as TUNING_FOLDS
from tui_tree.engine.tuning import tuned

FOLDS = 10
SEARCH_GROWTHS = 100
"""On a small table, looking ahead takes as long as growing this many trees."""


class Learned(NamedTuple):
    tree: Tree
    settings: Settings
    """For auto, with its choices."""
    is_proven: bool = False
    """Looking ahead has ruled out any better tree."""
    curve: SizeCurve | None = None
    """The one that chose its size, if the folds grew their trees from nothing."""


def growths(settings: Settings) -> int:
    """About how many trees it takes to learn one."""
    tuning = TUNING_FOLDS if settings.algorithm is Algorithm.AUTO else 0
    each = SEARCH_GROWTHS if settings.algorithm is Algorithm.LOOKAHEAD else 1
    return each * (1 + tuning) * (1 + FOLDS if settings.prune.is_by_folds else 1)


def learn(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    below: int = 0,
) -> Tree:
    """A new tree, or the part of `start` under a node. Splits by hand stay.

    Reduced-error pruning sets its validation rows apart from those given.
    """
    validation = None
    if settings.prune is Pruning.REDUCED_ERROR:
        dataset, validation = apart(dataset, validation_share(dataset, settings.seed))
        start = start and start.refitted(dataset)
    return learn_with_settings(dataset, settings, progress, start, below, validation).tree


def learn_with_settings(
    train: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    below: int = 0,
    validation: Dataset | None = None,
) -> Learned:
    """As `learn`, with any validation rows already apart."""
    if settings.algorithm is Algorithm.AUTO:
        tuning = TUNING_FOLDS / growths(settings)
        settings = tuned(train, settings, portion(progress, 0, tuning), start, below)
        progress = portion(progress, tuning, 1)
    found = _grown_and_pruned(train, settings, progress, start, below, validation)
    if "max_leaves" in settings.chosen:  # The splits may run out sooner than the folds' did.
        settings = replace(settings, max_leaves=len(found.tree.leaves))
    return found._replace(settings=settings)


def grow_and_prune(
    train: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    validation: Dataset | None = None,
) -> Tree:
    """By the settings just as they are."""
    return _grown_and_pruned(train, settings, progress, start, 0, validation).tree


def grow_unpruned(
    train: Dataset, start: Tree, below: int, settings: Settings, progress: Progress
) -> Found:
    if settings.algorithm is not Algorithm.LOOKAHEAD:
        return Found(grow_in_order(train, start, below, settings, progress)[0], False)
    losses = start.policy.losses(start.classes) if start.classes else None
    if train.is_in_database:
        sample = train.sample
        found = look_ahead(sample, start.refitted(sample), below, settings, losses, progress)
        return Found(found.tree.refitted(train), False)
    found = look_ahead(train, start, below, settings, losses, progress)
    return replace(found, is_proven=found.is_proven and start.policy.loses_least(start.classes))


def verdicts_on(
    tree: Tree, settings: Settings, validation: Dataset | None, below: int = 0
) -> Verdicts:
    """By the settings' rule. With no pruning, it is the weakest links."""
    kept = protected(tree, below)
    if settings.prune is Pruning.PESSIMISTIC:
        return pessimistic(tree, kept)
    if settings.prune is Pruning.REDUCED_ERROR:
        assert validation
        return reduced_error(tree, kept, validation)
    return weakest_links(tree, settings.criterion, kept)


@collecting_seldom()
def _grown_and_pruned(
    train: Dataset,
    settings: Settings,
    progress: Progress,
    start: Tree | None,
    below: int,
    validation: Dataset | None,
) -> Learned:
    start = (start or stump(train)).under(Policy.of(settings))
    growing = 1 / (FOLDS + 1) if settings.prune.is_by_folds else 1.0
    found = grow_unpruned(train, start, below, settings, portion(progress, 0, growing))
    tree = found.tree
    if settings.prune is Pruning.NONE or not tree.root.split:
        return Learned(tree, settings, found.is_proven)
    verdicts = verdicts_on(tree, settings, validation, below)
    if not settings.prune.is_by_folds:
        return Learned(verdicts.pruned(), settings)
    # The folds start from the splits that stay, since the size is for the part under them.
    path, fixed = verdicts.path, fixed_part(tree, below)
    top = fixed.number(tree.address(below))
    alphas, watch = middles(path), portion(progress, growing, 1)
    tried = fold_errors(train, settings, watch, fixed, top, lambda _: alphas)
    curve = cross_validated(path, train, settings, tried)
    return Learned(curve.tree(curve.chosen), settings, curve=None if fixed.root.split else curve)


def fold_errors(
    train: Dataset,
    settings: Settings,
    progress: Progress,
    start: Tree,
    below: int,
    alphas_for: Callable[[PruningPath], Floats],
    leaves: int | None = None,
    is_brier: bool = False,
) -> list[tuple[Floats, float]]:
    """Each fold's errors at some alphas of its own tree's path, and how many rows it tested.

    Auto chose with all the rows, so each fold chooses again, and then grows any `leaves` given.
    """

    def errors(fold: Dataset, held: Dataset, watch: Progress) -> tuple[Floats, float]:
        own, fixed = settings, start.refitted(fold)
        if settings.chosen:
            own = tuned(fold, settings, portion(watch, 0, 0.8), fixed, below)
            own, watch = replace(own, max_leaves=leaves or own.max_leaves), portion(watch, 0.8, 1)
            fixed = fixed.under(Policy.of(own))
        grown = grow_unpruned(fold, fixed, below, own, watch).tree
        path = pruning_path(grown, settings.criterion, protected(grown, below))
        return errors_along(path, held, alphas_for(path), is_brier), held.size

    return each_fold(errors, train.sample, FOLDS, settings.seed, progress)


def middles(path: PruningPath) -> Floats:
    """Each size is best over a span of alphas, and the folds are pruned at its geometric middle."""
    roots = np.sqrt(path.alphas)
    return np.append(roots[:-1] * roots[1:], np.finfo(float).max)


def cross_validated(
    path: PruningPath,
    train: Dataset,
    settings: Settings,
    tried: list[tuple[Floats, float]],
    is_brier: bool = False,
) -> SizeCurve:
    """From each fold's errors along the path, and how many rows it tested."""
    on_training = errors_along(path, train, path.alphas, is_brier)
    mean, spread = over_folds(*zip(*tried or [(0 * on_training, 1.0)], strict=True))
    return SizeCurve(path, path.leaves, on_training, mean, None, spread, settings.prune, is_brier)


def cross_validate(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> list[Evaluation]:
    """How the algorithm does on each fold, grown from nothing on the other folds."""

    def tested(fold: Dataset, held: Dataset, watch: Progress) -> Evaluation:
        return evaluate(learn(fold, settings, watch), held)

    return each_fold(tested, dataset.sample, FOLDS, settings.seed, progress)
