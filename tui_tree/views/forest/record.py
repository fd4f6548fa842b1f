"""A forest and its working as plain values, for JSON and for Python."""

from __future__ import annotations

import math
from typing import Any

from tui_tree.engine.forest.forest import Forest
from tui_tree.engine.forest.growing import Recipe
from tui_tree.text import plain_count
from tui_tree.views.forest.working import Vote


def figure_name(recipe: Recipe) -> str:
    return "rmse" if recipe.dataset.is_regression else "accuracy"


def figure_of(recipe: Recipe, error: float) -> float | None:
    """From an error rate or a mean squared error."""
    if math.isnan(error):
        return None
    return math.sqrt(error) if recipe.dataset.is_regression else 1 - error


def curve_of(forest: Forest) -> list[float | None]:
    return [figure_of(forest.recipe, error) for error in forest.errors.tolist()]


def forest_record(forest: Forest, single: float) -> dict[str, Any]:
    recipe, count, name = forest.recipe, len(forest), figure_name(forest.recipe)
    curve = curve_of(forest)
    return {
        "target": recipe.dataset.target.name,
        "rows": plain_count(recipe.dataset.size),
        "trees": count,
        "attributes": recipe.attributes,
        f"oob_{name}": curve[-1],
        f"single_tree_{name}": figure_of(recipe, single),
        "roots": forest.roots(count),
        "importance": forest.importance(count),
        "curve": curve,
    }


def vote_record(vote: Vote) -> dict[str, Any]:
    return {
        "row": vote.row + 1,
        "actual": vote.named(vote.actual),
        "prediction": None if vote.outcome is None else vote.named(vote.outcome),
        "votes": {tree + 1: vote.named(said) for tree, said in vote.by_tree.items()},
    }


def shuffle_records(forest: Forest, name: str) -> list[dict[str, float]]:
    """Each tree's error rate or mean squared error, before and after an attribute is shuffled."""
    return [
        {
            "tree": number + 1,
            "rows": plain_count(test.size),
            "error": test.loss / test.size,
            "shuffled": test.shuffled.get(name, test.loss) / test.size,
            "rise": rise,
        }
        for number, rise in forest.rises(name, len(forest)).items()
        for test in [forest.tests[number]]
    ]
