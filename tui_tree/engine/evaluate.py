"""What a tree predicts, and how often it is right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import leaf_errors, majority
from tui_tree.engine.ordering import levels, ordered_pairs
from tui_tree.engine.table import Floats, Ints
from tui_tree.engine.tree import Tree

LEAST_PROBABILITY = float(np.finfo(float).eps)
"""Stands in for 0, whose log loss is infinite. It is scikit-learn's floor too."""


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
    surprise: float = 0.0
    """The sum of -ln(the probability of the true class)."""
    ruled_out: float = 0.0
    """Cases whose true class had a probability of 0."""
    pairs_in_order: float = 0.0
    pairs: float = 0.0
    """Those of a case of the class of interest with a case of another."""
    payoffs: Floats | None = None
    """[true class, a class that the tree can predict]"""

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

    @property
    def log_loss(self) -> float:
        return self.surprise / self.size

    @property
    def auc(self) -> float | None:
        """None with no class of interest, or if it has all of the cases or none."""
        return _share(min(self.pairs_in_order, self.pairs), self.pairs)

    @property
    def payoff(self) -> float:
        assert self.confusion is not None and self.payoffs is not None
        return float((self.confusion[:, : self.payoffs.shape[1]] * self.payoffs).sum())

    @property
    def best_for_all(self) -> tuple[int, float]:
        """The one prediction that earns most if all of these cases get it, and what it earns."""
        assert self.confusion is not None and self.payoffs is not None
        earned = self.confusion.sum(axis=1) @ self.payoffs
        return int(earned.argmax()), float(earned.max())

    def precision(self, index: int) -> float | None:
        assert self.confusion is not None
        return _share(self.confusion[index, index], self.confusion[:, index].sum())

    def recall(self, index: int) -> float | None:
        assert self.confusion is not None
        return _share(self.confusion[index, index], self.confusion[index].sum())


def pooled(folds: Sequence[Evaluation]) -> Evaluation:
    """All the folds as one test, in which every row is predicted once."""
    confusions = [fold.confusion for fold in folds if fold.confusion is not None]
    return Evaluation(
        sum(fold.size for fold in folds),
        sum(fold.error for fold in folds),
        baseline_error := sum(fold.baseline_error for fold in folds),
        sum(fold.stopped_early for fold in folds),
        np.sum(confusions, axis=0) if confusions else None,
        # A fold's own mean would be a poor yardstick, as it may hold a single row.
        baseline_error,
        sum(fold.surprise for fold in folds),
        sum(fold.ruled_out for fold in folds),
        # Pairs stay within a fold: across folds, they would compare different trees.
        sum(fold.pairs_in_order for fold in folds),
        sum(fold.pairs for fold in folds),
        folds[0].payoffs if folds else None,
    )


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def evaluate(tree: Tree, dataset: Dataset) -> Evaluation:
    """The dataset's classes must begin with the tree's."""
    rows = dataset.rows
    stops: Ints = tree.stops(dataset.table, rows)[rows]
    actual = dataset.target.values[rows]
    weights = np.ones(len(rows)) if dataset.cases.weights is None else dataset.cases.weights
    if tree.classes:
        return _of_classes(tree, dataset.classes, dataset.size, stops, actual, weights)
    error, baseline = (
        float((weights * (actual - guesses) ** 2).sum())
        for guesses in (tree.predictions[stops], tree.predictions[0])
    )
    early = float(weights[tree.is_split[stops]].sum())
    spread = leaf_errors(dataset.summarize(dataset.cases))
    return Evaluation(dataset.size, error, baseline, early, None, spread)


def evaluate_counts(tree: Tree, counted: Tree) -> Evaluation:
    """The same, with no rows at hand: from `tree.recounted(dataset)`."""
    whole = counted.root.summary
    if tree.classes:
        counts = stopping_counts(counted)
        stops, actual = counts.nonzero()
        return _of_classes(tree, counted.classes, whole.size, stops, actual, counts[stops, actual])
    errors = fit(tree, counted)
    early = max(whole.size - sum(counted.nodes[leaf].summary.size for leaf in counted.leaves), 0)
    error, baseline = float(errors.stopping.sum()), errors.as_leaf.item(0)
    return Evaluation(whole.size, error, baseline, early, None, leaf_errors(whole))


def _of_classes(
    tree: Tree, classes: Sequence[str], size: float, stops: Ints, actual: Ints, weights: Floats
) -> Evaluation:
    known, count, predicted = len(tree.classes), len(classes), tree.predictions[stops]
    cells = actual * np.intp(count) + predicted
    given = np.where(
        actual < known, tree.estimates[stops, np.minimum(actual, np.intp(known - 1))], 0
    )
    return Evaluation(
        size,
        float((weights * (actual != predicted)).sum()),
        float((weights * (actual != majority(tree.root.summary))).sum()),
        float(weights[tree.is_split[stops]].sum()),
        np.bincount(cells, weights, count * count).reshape(count, count) * 1.0,
        0.0,
        # An exact sum, so that the order of the rows can't change the last digit.
        abs(math.fsum((weights * np.log(given.clip(LEAST_PROBABILITY, 1))).tolist())),
        float(weights[given <= 0].sum()),
        *_pairs(tree, stops, actual, weights),
        tree.policy.payoffs(classes)[:, :known] if tree.policy.payoff else None,
    )


def _pairs(tree: Tree, stops: Ints, actual: np.ndarray, weights: Floats) -> tuple[float, float]:
    """Only the nodes are sorted, and not the rows."""
    if tree.focus is None:
        return 0.0, 0.0
    distinct, level = levels(tree.estimates[:, tree.focus])
    cells = 2 * level[stops] + (actual != tree.focus)
    hits, others = np.bincount(cells, weights, 2 * len(distinct)).reshape(-1, 2).T
    return ordered_pairs(hits * 1.0, others * 1.0)


def stopping_counts(counted: Tree) -> Floats:
    """[node, class]: the cases that end at each node, from a tree's own counts."""
    counts = np.array([node.summary.counts for node in counted.nodes])
    stopping = counts.copy()
    np.subtract.at(stopping, counted.parents[1:], counts[1:])
    stopping[stopping < 1e-9 * counts] = 0
    return stopping


@dataclass(frozen=True, eq=False)
class Fit:
    """How a tree does on some data, node by node. Errors are as in `Evaluation`."""

    counted: Tree
    """The same splits, with that data's counts."""
    as_leaf: Floats
    """Each node's error if it were a leaf."""
    stopping: Floats
    """Each node's error on the rows that end there."""

    def figure(self, number: int | None = None) -> float | None:
        """The accuracy or RMSE of the whole tree, or of one node's own prediction."""
        size = self.counted.nodes[number or 0].summary.size
        if not size:
            return None
        error = float(self.stopping.sum() if number is None else self.as_leaf[number]) / size
        return 1 - error if self.counted.classes else math.sqrt(error)

    def at_node(self, number: int) -> float | None:
        """Where nodes give the rate of a class of interest, its rate here; else `figure`."""
        counted, node = self.counted, self.counted.nodes[number].summary
        if counted.shows_focus and node.size:
            return node.probabilities().item(counted.focus or 0)
        return self.figure(number)


def fit(tree: Tree, counted: Tree, losses: Floats | None = None) -> Fit:
    """With `losses`, which are [actual, predicted], each error counts for its loss."""
    predicted = tree.predictions
    summaries = [node.summary for node in counted.nodes]
    sizes = np.array([summary.size for summary in summaries])

    def errors(guesses: np.ndarray) -> Floats:
        if losses is not None:
            counts = np.array([summary.counts for summary in summaries])
            return np.asarray((counts * losses.T[guesses]).sum(axis=1))
        if tree.classes:
            pairs = zip(summaries, guesses.tolist(), strict=True)
            right = [s.counts.item(guess) for s, guess in pairs if s.counts is not None]
            return np.asarray(sizes - right)
        means, variances = np.array([(s.mean, s.variance) for s in summaries]).T
        return np.asarray(sizes * (variances + (means - guesses) ** 2))

    as_leaf = errors(predicted)
    parents = np.array(tree.parents, dtype=np.intp)
    passed_on = np.bincount(parents[1:], errors(predicted[parents])[1:], len(parents))
    stopping = as_leaf - passed_on
    stopping[stopping < 1e-9 * as_leaf] = 0
    return Fit(counted, as_leaf, stopping)
