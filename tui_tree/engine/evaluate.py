"""What a tree predicts, and how often it is right."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_tree.engine.blending import Outcomes, ends_of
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
    dataset = dataset.for_tree(tree)
    rows, weights = dataset.rows, dataset.cases.each_weight
    ends = ends_of(tree, dataset.table, rows)
    actual, outcomes = dataset.target.values[rows], ends.outcomes[rows]
    early = float(weights[ends.is_early[rows]].sum())
    if tree.classes:
        tally = _Tally(ends.estimates, outcomes, actual, weights)
        return _of_classes(tree, dataset.classes, dataset.size, early, tally)
    error, baseline = (
        float((weights * (actual - guesses) ** 2).sum())
        for guesses in (ends.predictions[outcomes], tree.predictions[0])
    )
    spread = leaf_errors(dataset.summarize(dataset.cases))
    return Evaluation(dataset.size, error, baseline, early, None, spread)


def evaluate_counts(tree: Tree, counted: Tree) -> Evaluation:
    """The same, with no rows at hand: from `tree.recounted(dataset)`."""
    whole, found = counted.root.summary, outcomes_of(tree, counted)
    if tree.classes:
        cells = found.counts.nonzero()
        tally = _Tally(found.estimates, cells[0], cells[1], found.counts[cells])
        return _of_classes(tree, counted.classes, whole.size, found.early, tally)
    baseline = fit(tree, counted).as_leaf.item(0)
    return Evaluation(
        whole.size, found.squared_error, baseline, found.early, None, leaf_errors(whole)
    )


def outcomes_of(tree: Tree, counted: Tree) -> Outcomes:
    """Unless some cases were blended, each node is an outcome, and its counts tell the rest."""
    if counted.outcomes:
        return counted.outcomes
    if tree.classes:
        counts = _stopping_counts(counted)
        return Outcomes(float(counts[tree.is_split].sum()), tree.estimates, counts)
    in_leaves = sum(counted.nodes[leaf].summary.size for leaf in counted.leaves)
    early = max(counted.root.summary.size - in_leaves, 0)
    return Outcomes(early, squared_error=fit(tree, counted).error)


class _Tally(NamedTuple):
    """Each outcome's probabilities; and each case's outcome, true class and weight."""

    estimates: Floats
    outcomes: Ints
    actual: Ints
    weights: Floats


def _of_classes(
    tree: Tree, classes: Sequence[str], size: float, early: float, tally: _Tally
) -> Evaluation:
    estimates, outcomes, actual, weights = tally
    known, count = len(tree.classes), len(classes)
    predicted = tree.policy.decide(estimates, tree.classes)[outcomes]
    cells = actual * np.intp(count) + predicted
    given = np.where(actual < known, estimates[outcomes, np.minimum(actual, np.intp(known - 1))], 0)
    return Evaluation(
        size,
        float((weights * (actual != predicted)).sum()),
        float((weights * (actual != majority(tree.root.summary))).sum()),
        early,
        np.bincount(cells, weights, count * count).reshape(count, count) * 1.0,
        0.0,
        # An exact sum, so that the order of the rows can't change the last digit.
        abs(math.fsum((weights * np.log(given.clip(LEAST_PROBABILITY, 1))).tolist())),
        float(weights[given <= 0].sum()),
        *_pairs(tree.focus, tally),
        tree.policy.payoffs(classes)[:, :known] if tree.policy.payoff else None,
    )


def _pairs(focus: int | None, tally: _Tally) -> tuple[float, float]:
    """Only the outcomes are sorted, and not the rows."""
    if focus is None:
        return 0.0, 0.0
    distinct, level = levels(tally.estimates[:, focus])
    cells = 2 * level[tally.outcomes] + (tally.actual != focus)
    hits, others = np.bincount(cells, tally.weights, 2 * len(distinct)).reshape(-1, 2).T
    return ordered_pairs(hits * 1.0, others * 1.0)


def _stopping_counts(counted: Tree) -> Floats:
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
    blended: float | None = None
    """The whole tree's, if some rows were blended: their parts' errors don't add up to it."""

    @property
    def error(self) -> float:
        return float(self.stopping.sum()) if self.blended is None else self.blended

    def figure(self, number: int | None = None) -> float | None:
        """The accuracy or RMSE of the whole tree, or of one node's own prediction."""
        size = self.counted.nodes[number or 0].summary.size
        if not size:
            return None
        error = (self.error if number is None else self.as_leaf.item(number)) / size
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

    def errors(guesses: np.ndarray) -> Floats:
        if losses is not None:
            counts = np.array([summary.counts for summary in summaries])
            return np.asarray((counts * losses.T[guesses]).sum(axis=1))
        if tree.classes:
            pairs = zip(summaries, guesses.tolist(), strict=True)
            right = [s.counts.item(guess) for s, guess in pairs if s.counts is not None]
            return np.asarray(counted.sizes - right)
        return counted.squared_errors(guesses)

    as_leaf = errors(predicted)
    parents = np.array(tree.parents, dtype=np.intp)
    passed_on = np.bincount(parents[1:], errors(predicted[parents])[1:], len(parents))
    stopping = as_leaf - passed_on
    stopping[stopping < 1e-9 * as_leaf] = 0
    blended = counted.outcomes.error(tree, losses) if counted.outcomes else None
    return Fit(counted, as_leaf, stopping, blended)
