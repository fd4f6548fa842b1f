"""How auto chooses its settings: by the squared error of its estimates on rows it didn't grow on.

One growth a fold serves every size, since a smaller tree is a larger one's first splits, and every
shrinkage, since that changes no split.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from tui_tree.engine.algorithms.auto import TUNED, left_to_auto, unchosen
from tui_tree.engine.best_first import grow_in_order
from tui_tree.engine.brier import squared_errors
from tui_tree.engine.chance import MANY_VALUES
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import Policy
from tui_tree.engine.grow import contending
from tui_tree.engine.holdout import folds
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.ranking import rank
from tui_tree.engine.settings import Algorithm, Chance, Pruning, Settings, SplitStyle
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Address, Tree, stump

FEWEST_CASES = 50
FOLDS = 5
ENOUGH_TESTED = 40_000
"""Cases. Once the folds have tested so many, the others would add only time."""
MOST_LEAVES = 40
LEAF_CASES = 3
SHRINKAGES = (0, 3, 10, 20, 40, 80, 160, 320, 1000)
LUCK = 4
"""The best of many trees saves up to about this many cases' error, even on noise."""
MARGIN = 0.02
"""The share of the error that any but the usual method must save: it wins narrowly only by luck."""
READABLE_LEAVES, CLEAR_SAVING = 25, 8
"""Leaves beyond so many must together save more than so many cases' error."""


def is_too_small(dataset: Dataset) -> bool:
    return bool(dataset.sample.case_counts.sum() < FEWEST_CASES)


def tuned(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    below: int = 0,
) -> Settings:
    """The settings with auto's choices made afresh, for growing `start` under a node."""
    dataset = dataset.sample
    if settings.algorithm is not Algorithm.AUTO or is_too_small(dataset):
        return unchosen(settings)
    start = start or stump(dataset)
    # The ranking has to go on agreeing with any automatic splits that stay.
    has_others = any(node.split and not node.by_hand for node in start.nodes)
    kept = {"splits", "chance", "min_leaf"} if has_others else set()
    base = replace(unchosen(settings), **{name: getattr(settings, name) for name in kept})
    free, unit = _free(base) - kept, dataset.case_weight

    if "min_leaf" in free:
        base = replace(base, min_leaf=LEAF_CASES * unit)
    shrinkages = [unit * each for each in SHRINKAGES] if "shrinkage" in free else [base.shrinkage]
    sizes: Sequence[int | None] = [base.max_leaves]
    # A pruning that was given will find a size much like the best, and far more slowly.
    if "max_leaves" in free or base.prune is not Pruning.NONE:
        fewest = len(start.leaves)
        most = base.max_leaves or fewest + MOST_LEAVES - 1
        sizes = range(fewest, max(fewest, most) + 1)

    trials = _methods(dataset, replace(base, max_leaves=sizes[-1]), free)
    errors = _validated(dataset, start, below, trials, len(sizes), shrinkages, progress)
    size, trial, shrinkage = _best(errors, _tested(dataset))
    return replace(
        trials[trial],
        shrinkage=shrinkages[shrinkage],
        max_leaves=sizes[size] if "max_leaves" in free else base.max_leaves,
        chosen=tuple(name for name in TUNED if name in free | kept.intersection(settings.chosen)),
    )


def _best(errors: Floats, tested: float) -> list[int]:
    """Where the lowest error is. A tie goes to the smaller tree, and then the least shrinkage."""
    errors = np.maximum(errors, 1e-12 * errors.max())
    errors[:, 1:] *= 1 + MARGIN
    if errors[0].min() <= errors.min() * (1 + LUCK / tested):
        errors = errors[:1]
    as_good = np.flatnonzero(errors.min(axis=(1, 2)) <= errors.min() * (1 + CLEAR_SAVING / tested))
    errors = errors[: max(as_good[0] + 1, READABLE_LEAVES)]
    return list(map(int, np.argwhere(errors <= errors.min() * (1 + 1e-9))[0]))


def _fold_count(dataset: Dataset) -> int:
    return min(FOLDS, math.ceil(ENOUGH_TESTED * FOLDS / dataset.case_counts.sum()))


def _tested(dataset: Dataset) -> float:
    """How many cases the folds' rows are worth."""
    return dataset.size / dataset.case_weight * _fold_count(dataset) / FOLDS


def _free(settings: Settings) -> set[str]:
    """A pruning that was given, even none, decides the size; and Laplace's is a smoothing."""
    taken = {"prune"}
    taken |= {"max_leaves"} if "prune" in settings.given else set()
    taken |= {"shrinkage"} if settings.laplace else set()
    return left_to_auto(settings) - taken


def _methods(dataset: Dataset, base: Settings, free: set[str]) -> list[Settings]:
    """The usual method, and then each other one that could grow a different tree."""
    widths = {c: len(c.levels) + c.has_gaps for c in contending(dataset) if c.is_categorical}
    wide = [column for column, width in widths.items() if width >= MANY_VALUES]
    chooses_chance = "chance" in free and bool(wide)
    usual = replace(
        base,
        splits=SplitStyle.BINARY if "splits" in free else base.splits,
        chance=Chance.SKIP if chooses_chance else base.chance,
    )
    methods = [usual]
    if "splits" in free and any(width > 2 for width in widths.values()):
        methods.append(replace(usual, splits=SplitStyle.MULTIWAY))
    # A category that is marked even on all the rows may still be worth more than the others.
    if chooses_chance:
        ranking = rank(dataset, dataset.cases, usual.scoring, columns=wide)
        if any(entry.by_chance for entry in ranking.entries):
            methods.append(replace(usual, chance=Chance.ALLOW))
    return methods


def _validated(
    dataset: Dataset,
    start: Tree,
    below: int,
    trials: Sequence[Settings],
    sizes: int,
    shrinkages: Sequence[float],
    progress: Progress,
) -> Floats:
    """[size, trial, shrinkage]: the error over the folds. The last size is the trials' own."""
    errors = np.zeros((sizes, len(trials), len(shrinkages)))
    if errors.size == 1:
        return errors
    count = _fold_count(dataset)
    steps, settings = count * len(trials), trials[0]
    policies = [Policy(settings.laplace, shrinkage) for shrinkage in shrinkages]
    for index, (fold, held) in enumerate(islice(folds(dataset, FOLDS, settings.seed), count)):
        fixed = start.refitted(fold)
        for at, trial in enumerate(trials):
            done = index * len(trials) + at
            watch = portion(progress, done / steps, (done + 1) / steps)
            tree, order = grow_in_order(fold, fixed, below, trial, watch)
            errors[:, at] += _by_size(tree, order if sizes > 1 else [], held, policies, sizes)
    return errors


def _by_size(
    tree: Tree, order: Sequence[Address], held: Dataset, policies: Sequence[Policy], sizes: int
) -> Floats:
    """[size, policy]: the error as the splits in `order` are made, for each leaf that they add."""
    counted, parents = tree.recounted(held), np.array(tree.parents[1:], np.intp)
    added, since = 0, np.zeros(len(tree.nodes), np.intp)
    for number in map(tree.number, order):
        since[number] = added = added + len(tree.children[number]) - 1
    errors = []
    for policy in policies:
        own, as_parent = squared_errors(tree.under(policy), counted)
        changes = np.bincount(since[parents], (own - as_parent)[1:], sizes)
        errors.append(own[0] + changes.cumsum())
    return np.array(errors).T
