"""The forest that a user asks for, and the single tree to set beside it."""

from __future__ import annotations

import math
from dataclasses import replace
from numbers import Integral

from tui_tree.engine.algorithms.auto import unchosen
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import pooled
from tui_tree.engine.forest.forest import Forest
from tui_tree.engine.forest.growing import Recipe
from tui_tree.engine.grow import contending
from tui_tree.engine.learn import cross_validate
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.settings import Algorithm, Settings, SplitStyle
from tui_tree.errors import UserError, match_name
from tui_tree.workspace.stakes import STAKES, without_stakes

USUAL_TREES, MOST_TREES = 100, 2000
MOST_CASES, MOST_VOTES = 10_000_000, 100_000_000
"""Each case's vote is kept for every tree, and is counted for every class."""
ALL = "all"
FOR_ONE_TREE = ("prune", "max_leaves", "shrinkage", "laplace", *STAKES)
"""The settings that have no part in a forest."""


def recipe_for(train: Dataset, settings: Settings, attributes: object = None) -> Recipe:
    """`attributes` is how many each node draws: a number, ALL, or None for the usual."""
    available, cases = len(contending(train)), _cases(train)
    most_cases = min(MOST_CASES, MOST_VOTES // max(len(train.classes), 1))
    if not available:
        raise UserError("There is no attribute to split on, so there is no forest to grow.")
    if cases < 2:
        raise UserError("A forest needs at least two training rows, so that a tree can omit one.")
    if cases > most_cases:
        raise UserError(f"A forest takes at most {most_cases:,} rows here, and this is {cases:,}.")
    if attributes is None:
        attributes = usual_attributes(train)
    elif str(attributes).lower() == ALL:
        attributes = available
    drawn = _whole(attributes, "attributes", available, f", or {ALL}")
    return Recipe(train, _unpruned(settings), drawn)


def usual_attributes(train: Dataset) -> int:
    """Breiman's: the root of their number for classes, and a third of it for a number."""
    available = len(contending(train))
    return max(available // 3 if train.is_regression else math.isqrt(available), 1)


def _cases(train: Dataset) -> int:
    return len(train.rows) if train.counts is None else int(train.case_counts.sum())


def _unpruned(settings: Settings) -> Settings:
    """A forest's trees are plain greedy ones, and vote for their leaf's commonest class."""
    settings = method_alone(settings)
    if settings.algorithm is Algorithm.AUTO and "splits" not in settings.given:
        settings = replace(settings, splits=SplitStyle.BINARY)
    if settings.algorithm in (Algorithm.AUTO, Algorithm.LOOKAHEAD):
        settings = replace(settings, algorithm=Algorithm.CART)
    return replace(settings, **{name: getattr(Settings, name) for name in FOR_ONE_TREE}, given=())


def method_alone(settings: Settings) -> Settings:
    """Without what was chosen on these rows, or would make some mistakes count for more."""
    return without_stakes(unchosen(settings))


def tree_count(recipe: Recipe, trees: object = None) -> int:
    most = min(MOST_TREES, MOST_VOTES // _cases(recipe.dataset))
    return min(USUAL_TREES, most) if trees is None else _whole(trees, "trees", most)


def tree_number(count: int, number: object) -> int:
    """From a user's, who counts from 1."""
    return _whole(number, "the tree", count) - 1


def case_in(recipe: Recipe, row: object) -> int:
    """The first case of a row, as the user numbers it."""
    wanted = _whole(row, "the row", recipe.dataset.table.length) - 1
    case = int(recipe.rows.searchsorted(wanted))
    if case == len(recipe.rows) or recipe.rows[case] != wanted:
        raise UserError(f"Row {wanted + 1} isn't a training row, so it has no part in the forest.")
    return case


def attribute_named(recipe: Recipe, name: object) -> str:
    return match_name(str(name), [column.name for column in recipe.columns], "attribute")


def _whole(value: object, name: str, most: int, otherwise: str = "") -> int:
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        value = int(value)
    if not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise UserError(
            f"{name.capitalize()} must be a whole number from 1 to {most:,}{otherwise}, "
            f"not {value}."
        )
    return int(value)


def single_tree_error(train: Dataset, settings: Settings, progress: Progress = unwatched) -> float:
    """That of one tree, grown and pruned as usual, on folds that it didn't see. NaN with none."""
    folds = cross_validate(train, method_alone(settings), progress)
    if not folds:
        return math.nan
    together = pooled(folds)
    return together.error / together.size


def next_wrong(forest: Forest, count: int, after: int) -> int | None:
    """The first case of a later row whose vote is wrong; for a number, worse than average."""
    votes, rows = forest.votes(count), forest.recipe.rows
    usual = forest.errors[count - 1] if forest.recipe.dataset.is_regression else 0.0
    wrong = (votes.losses > usual).nonzero()[0]
    later = wrong[rows[wrong] > rows[after]]
    return int(later[0] if len(later) else wrong[0]) if len(wrong) else None
