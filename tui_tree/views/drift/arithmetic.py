"""How each node's size and target moved between the training rows and other data."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Summary
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.model import Model
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import dataset_like, weights_like

STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Move:
    before: float | None
    now: float | None
    standard_error: float = math.inf

    @property
    def is_marked(self) -> bool:
        if self.before is None or self.now is None or math.isclose(self.before, self.now):
            return False
        return abs(self.now - self.before) > STANDARD_ERRORS * self.standard_error


@dataclass(frozen=True, eq=False)
class Overlay:
    tree: Tree
    sizes: Floats
    """The other data's cases at each node, with a target or without."""
    counted: Tree | None
    """The same splits with the other data's counts; None if it has no target."""
    case_weights: tuple[float, float] = (1.0, 1.0)
    """The size that is worth one case, before and now. Chance goes by cases, not by weight."""

    def size_move(self, number: int) -> Move:
        nodes = self.tree.nodes
        before, whole = nodes[number].summary.size, nodes[0].summary.size
        return self._share_move(before, whole, float(self.sizes[number]), float(self.sizes[0]))

    def marked(self, focus: int | None) -> list[int]:
        """The nodes that moved by more than chance would explain."""
        return [
            number
            for number in range(len(self.tree.nodes))
            if self.size_move(number).is_marked or self.target_move(number, focus).is_marked
        ]

    def class_at(self, number: int, focus: int | None) -> int:
        """With no class in focus, each node is followed by the one that it predicts."""
        return self.tree.predictions.item(number) if focus is None else focus

    def target_move(self, number: int, focus: int | None) -> Move:
        """In a class's share of the node, or in its mean."""
        before = self.tree.nodes[number].summary
        now = self.counted.nodes[number].summary if self.counted else Summary(0.0)
        if before.counts is not None:
            index = self.class_at(number, focus)
            found = 0.0 if now.counts is None else now.counts.item(index)
            return self._share_move(before.counts.item(index), before.size, found, now.size)
        means = [each.mean if each.size else None for each in (before, now)]
        cases = self._cases(before.size, now.size)
        if min(cases) <= 1:
            return Move(means[0], means[1])
        error = math.sqrt(before.variance / (cases[0] - 1) + now.variance / (cases[1] - 1))
        # A handful of rows says little about its own spread, so it has to move further.
        return Move(means[0], means[1], error * (1 + 6 / min(cases)))

    def _cases(self, size: float, new_size: float) -> tuple[float, float]:
        return size / self.case_weights[0], new_size / self.case_weights[1]

    def _share_move(self, part: float, whole: float, new_part: float, new_whole: float) -> Move:
        before, now = part / whole if whole else None, new_part / new_whole if new_whole else None
        if before is None or now is None:
            return Move(before, now)
        old, new = self._cases(whole, new_whole)
        both, scale = (before * old + now * new) / (old + new), 1 / old + 1 / new
        # The continuity correction keeps one odd row in a small node from being marked.
        error = math.sqrt(max(both * (1 - both), 0) * scale) + scale / 2 / STANDARD_ERRORS
        return Move(before, now, error)


def overlay(model: Model, reading: Reading) -> Overlay:
    """The tree laid over other data, which may lack the target but not the tree's columns."""
    tree, counted_again = model.tree, None
    weights, case_weight = weights_like(reading, model.roles)
    sizes = np.zeros(len(tree.nodes))
    for number, cases in tree.flow(reading.table, Cases(np.arange(reading.table.length), weights)):
        sizes[number] = cases.size
    if reading.find(tree.target):
        counted_again = tree.recounted(
            dataset_like(reading, tree.target, tree.classes, model.roles)
        )
    return Overlay(tree, sizes, counted_again, (model.case_weight, case_weight))
