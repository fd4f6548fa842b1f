"""A forest's figures, its attributes and its trees, in words."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, columns, line_width, shortened, width_of
from tui_tree.engine.forest.forest import Forest
from tui_tree.engine.forest.growing import Recipe
from tui_tree.text import NONE, counted, leaves_text, percent, short_number

SINGLE = "one tree"
WIDEST_BAR = 20


def recipe_text(recipe: Recipe) -> str:
    available = len(recipe.columns)
    if recipe.is_bagging:
        return "Bagging · every attribute at each node"
    return f"Random forest · {recipe.attributes:,} of {available:,} attributes at each node"


def measure(recipe: Recipe) -> str:
    return "RMSE" if recipe.dataset.is_regression else "error"


def error_text(recipe: Recipe, error: float) -> str:
    """From an error rate or a mean squared error."""
    if math.isnan(error):
        return NONE
    return short_number(math.sqrt(error)) if recipe.dataset.is_regression else percent(error, 1)


def rise_text(recipe: Recipe, rise: float) -> str:
    size = short_number(abs(rise)) if recipe.dataset.is_regression else f"{abs(rise):.1%}"
    if size == "0.0%" or not rise:
        return size if rise else "0"
    return ("−" if rise < 0 else "+") + size


def reading(forest: Forest, count: int, single: float | None, width: int) -> Line:
    """`single` is None while it is being worked out."""
    recipe = forest.recipe
    line = [
        (counted(count, "tree"), "bold"),
        (f"   out-of-bag {measure(recipe)} ", "dim"),
        (error_text(recipe, forest.errors[count - 1]), "accent bold"),
    ]
    figure = ("…" if single is None else error_text(recipe, single), "bold")
    in_full = [*line, (f"   {SINGLE}, cross-validated ", "dim"), figure]
    return in_full if line_width(in_full) <= width else [*line, (f"   {SINGLE} ", "dim"), figure]


def importance_meaning(recipe: Recipe) -> str:
    error = "mean squared error" if recipe.dataset.is_regression else "error"
    return f"the rise in a tree's out-of-bag {error} when the attribute is shuffled, on average"


def attribute_table(forest: Forest, count: int, names: Sequence[str], width: int) -> list[Line]:
    """A heading, and a line for each attribute named."""
    roots, importance = forest.roots(count), forest.importance(count)
    room = width - len("root") - len("importance") - 4
    name_width = min(max(9, *map(width_of, importance)), max(room - 5, 9))
    bar_width, most = min(room - name_width - 2, WIDEST_BAR), max(importance.values())
    rows = [[(text, "dim") for text in ("attribute".ljust(name_width), "root", "importance", "")]]
    rows += [
        [
            (shortened(name, name_width, importance), ""),
            (f"{roots[name]:,}", "" if roots[name] else "dim"),
            (rise_text(forest.recipe, importance[name]), "bold"),
            (bar(importance[name] / most, bar_width) if importance[name] > 0 else "", "accent"),
        ]
        for name in names
    ]
    return columns([row if bar_width > 1 else row[:-1] for row in rows], right=[1, 2])


def sample_text(forest: Forest, number: int) -> Line:
    """What one tree was grown on, and how it does alone."""
    recipe, test = forest.recipe, forest.tests[number]
    cases, left_out = len(recipe.rows), len(test.left_out)
    line = [
        (f"Tree {number + 1}", "bold"),
        (f" has {leaves_text(test.leaves)}. Its {cases:,} draws missed ", ""),
        (f"{counted(left_out, 'row')} ({percent(left_out / cases)})", ""),
    ]
    if not test.size:
        return [*line, (".", "")]
    error = error_text(recipe, test.loss / test.size)
    return [*line, (f"; its {measure(recipe)} there is ", ""), (error, "accent bold"), (".", "")]


def growth_table(forest: Forest) -> list[Line]:
    """The error at 1, 2, 5, 10… trees, and at the last."""
    recipe, steps = forest.recipe, np.outer([1, 10, 100, 1000], [1, 2, 5]).ravel()
    errors = np.sqrt(forest.errors) if recipe.dataset.is_regression else forest.errors
    shares = np.nan_to_num(errors) / (np.nan_to_num(errors).max() or 1.0)
    rows = [[("trees", "dim"), (f"out-of-bag {measure(recipe)}", "dim"), ("", "")]]
    rows += [
        [
            (f"{count:,}", ""),
            (error_text(recipe, forest.errors[count - 1]), ""),
            (bar(shares.item(count - 1), WIDEST_BAR), "accent"),
        ]
        for count in [*steps[steps < len(forest)].tolist(), len(forest)]
    ]
    return columns(rows, right=[0, 1])
