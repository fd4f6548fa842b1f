"""What a tree predicts, and how often it is right."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.table import Floats, Ints
from tui_tree.engine.tree import Tree


@dataclass(frozen=True, eq=False)
class Evaluation:
    size: float
    error: float
    """The cases that are wrong, or the sum of squared errors."""
    baseline_error: float
    """The same for the root alone: always the training majority, or the training mean."""
    stopped_early: float
    """Cases that ended at an inner node, which had no branch for them."""
    confusion: Floats | None
    """[true class, predicted class]"""
    spread: float
    """For a numeric target, the sum of squares about these cases' own mean."""

    @property
    def accuracy(self) -> float:
        return 1 - self.error / self.size

    @property
    def baseline_accuracy(self) -> float:
        return 1 - self.baseline_error / self.size

    @property
    def rmse(self) -> float:
        return math.sqrt(self.error / self.size)

    @property
    def baseline_rmse(self) -> float:
        return math.sqrt(self.baseline_error / self.size)

    @property
    def r_squared(self) -> float | None:
        return 1 - self.error / self.spread if self.spread else None

    def precision(self, index: int) -> float | None:
        assert self.confusion is not None
        return _share(self.confusion[index, index], self.confusion[:, index].sum())

    def recall(self, index: int) -> float | None:
        assert self.confusion is not None
        return _share(self.confusion[index, index], self.confusion[index].sum())


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def predictions(tree: Tree) -> np.ndarray:
    """Each node's class index or mean."""
    summaries = [tree.nodes[number].summary for number in tree.deciders]
    return np.array([s.majority if tree.classes else s.mean for s in summaries])


def probabilities(tree: Tree, laplace: bool) -> Floats:
    """[node, class]"""
    return np.array([tree.nodes[n].summary.probabilities(laplace) for n in tree.deciders])


def evaluate(tree: Tree, dataset: Dataset) -> Evaluation:
    """The dataset's classes must begin with the tree's."""
    rows = dataset.rows
    stops: Ints = tree.stops(dataset.table, rows)[rows]
    predicted = predictions(tree)
    actual = dataset.target.values[rows]
    weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
    is_inner = np.array([bool(node.split) for node in tree.nodes])
    confusion = None
    if tree.classes:
        count = len(dataset.classes)
        cells = actual * np.intp(count) + predicted[stops]
        confusion = np.bincount(cells, weights, count * count).reshape(count, count) * 1.0

    def error(guesses: np.ndarray) -> float:
        return float(
            (weights * (actual != guesses if tree.classes else (actual - guesses) ** 2)).sum()
        )

    return Evaluation(
        dataset.size,
        error(predicted[stops]),
        error(predicted[0]),
        float(weights[is_inner[stops]].sum()),
        confusion,
        0.0 if tree.classes else dataset.summarize(rows).error,
    )


def node_errors(tree: Tree, seen: Tree) -> tuple[Floats, Floats]:
    """Each node's error on other data, which `seen` has counted: if the node were a leaf, and on
    just the rows that stop at it as it is."""
    predicted = predictions(tree).tolist()

    def error(number: int, guess: float) -> float:
        there = seen.nodes[number].summary
        if there.counts is not None:
            return there.size - there.counts.item(int(guess))
        return there.error + there.size * (there.mean - guess) ** 2

    as_leaf = [error(number, guess) for number, guess in enumerate(predicted)]
    stopping = [
        as_leaf[number] - sum(error(child, predicted[number]) for child in children)
        for number, children in enumerate(tree.children)
    ]
    return np.array(as_leaf), np.maximum(stopping, 0)
