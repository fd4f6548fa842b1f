"""Each case's out-of-bag vote: that of the trees which never saw it."""

from __future__ import annotations

import numpy as np

from tui_tree.engine.decisions import decide
from tui_tree.engine.forest.growing import Recipe
from tui_tree.engine.forest.out_of_bag import TestedTree, losses
from tui_tree.engine.table import Floats


class Votes:
    """A running count, as trees are added. Arrays are by case."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, cases = recipe, len(recipe.rows)
        self.voters = np.zeros(cases, np.intp)
        self.losses: Floats = np.zeros(cases)
        """0 for a case with no vote yet."""
        classes = len(recipe.dataset.classes)
        self._sums: np.ndarray = (
            np.zeros((cases, classes), np.uint16) if classes else np.zeros(cases)
        )

    def add(self, tree: TestedTree) -> None:
        cases, is_regression = tree.left_out, self.recipe.dataset.is_regression
        self.voters[cases] += 1
        if is_regression:
            self._sums[cases] += tree.predictions
            outcome = self._sums[cases] / self.voters[cases]
        else:
            self._sums[cases, tree.predictions] += 1
            outcome = decide(self._sums[cases])
        self.losses[cases] = losses(self.recipe.actual[cases], outcome, is_regression)

    @property
    def size(self) -> float:
        """Of the cases that have a vote."""
        return float((self.recipe.weights * (self.voters > 0)).sum())

    @property
    def loss(self) -> float:
        return float((self.recipe.weights * self.losses).sum())
