"""Several nodes laid end to end, so that one pass over their rows scores them all.

A ranking is a batch of one node. Growing scores a whole level of the tree in a few batches.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.impurity import TERMS, entropy_term, lowest_tie, two_way_gain
from tui_tree.engine.settings import Scoring
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Floats, Ints, Mask, Rows

NO_SPLIT = -1.0
"""The gain of a split that isn't allowed."""


class Batch:
    """Each row adds its `amount` to the sum for its `label`.

    With classes, the amount is the row's weight. A numeric target has a single label, and the
    amount is the weight times the row's distance from its node's mean, in standard deviations:
    that keeps offsets and units out of the sums.
    """

    def __init__(
        self, dataset: Dataset, nodes: Sequence[tuple[Rows, Summary]], scoring: Scoring
    ) -> None:
        summaries = [summary for _, summary in nodes]
        self.scoring = scoring
        self.term = TERMS[scoring.criterion]
        self.is_regression = dataset.is_regression
        self.count = len(nodes)
        self.lengths = np.array([len(rows) for rows, _ in nodes])
        self.rows = nodes[0][0] if self.count == 1 else np.concatenate([r for r, _ in nodes])
        self._is_whole_table = self.count == 1 and len(self.rows) == dataset.table.length
        self.weights = dataset.weights_of(self.rows)
        self.sizes = np.array([summary.size for summary in summaries])
        self.class_count = len(dataset.classes)
        self.labels: Ints
        self.amounts: Floats | None
        outcomes = self.take(dataset.target.values)
        if self.is_regression:
            self.units = np.array([summary.variance or 1.0 for summary in summaries])
            distances = outcomes - self.per_row(np.array([s.mean for s in summaries]))
            distances /= self.per_row(np.sqrt(self.units))
            self.amounts = distances if self.weights is None else distances * self.weights
            self.labels = np.zeros(len(self.rows), np.uint8)
            self.totals = np.add.reduceat(self.amounts, self.lengths.cumsum() - self.lengths)[None]
        else:
            self.units = np.ones(self.count)
            self.amounts, self.labels = self.weights, outcomes
            counts = np.array([summary.counts for summary in summaries])
            if self.class_count > 2:
                counts = self._relabel(counts)
            self.totals = np.ascontiguousarray(counts.T)

    def _relabel(self, counts: Floats) -> Floats:
        """Number each node's classes from its commonest down, so that absent ones cost nothing."""
        order = (-counts).argsort(axis=1, kind="stable")
        places = order.argsort(axis=1).astype(self.labels.dtype)
        self.labels = places.take(self.offsets(self.class_count) + self.labels)
        present = np.count_nonzero(counts, axis=1).max()
        return np.take_along_axis(counts, order[:, :present], axis=1)

    def take(self, column: np.ndarray) -> np.ndarray:
        """The entries of a whole column that belong to these rows."""
        return column if self._is_whole_table else column.take(self.rows, mode="wrap")

    def per_row(self, per_node: np.ndarray) -> np.ndarray:
        return per_node if self.count == 1 else per_node.repeat(self.lengths)

    def offsets(self, width: int) -> Ints:
        """Where each row's node starts, in a table that gives each node `width` cells."""
        return self.per_row(np.arange(0, self.count * width, width))

    def gains(self, lefts: Iterator[Floats], left_size: Floats, node: Ints) -> Floats:
        """The gains of splits in two. `lefts` yields each label's sums on the left in turn."""
        size = self.sizes[node]
        gains = np.zeros(left_size.shape)
        for left, totals in zip(lefts, self.totals, strict=True):
            gains += two_way_gain(self.term, left, left_size, totals[node], size)
        return gains

    def fits(self, left_size: Floats, node: Ints, least: Floats | float) -> Mask:
        """Whether both sides hold at least `least` cases."""
        return reaches(np.minimum(left_size, self.sizes[node] - left_size), least)


def reaches(size: Floats, least: Floats | float) -> Mask:
    """Fractional weights that add up to a limit reach it, whatever the rounding."""
    return size >= least - 1e-9 * (1 + least)


@dataclass(eq=False)
class Found:
    """The best split of some columns at each node of a batch. Arrays are [column, node]."""

    gain: Floats
    information: Floats
    """The entropy of the branch sizes."""
    ways: Ints
    split: Callable[[int, int], Split]
    tied_cut: Mask | None = None
    """A higher threshold gains as much."""
    heuristic: Mask | None = None
    """Not every grouping was tried."""


def two_way_information(left_share: Floats) -> Floats:
    return entropy_term(left_share) + entropy_term(1 - left_share)


def run_starts(ordered: np.ndarray) -> Ints:
    """Where each run of equal entries starts."""
    changes = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:])
    return changes.nonzero()[0]


def run_lengths(starts: Ints, total: int) -> Ints:
    lengths = np.empty_like(starts)
    lengths[:-1] = starts[1:]
    lengths[-1:] = total
    return lengths - starts


def running_sums(amounts: np.ndarray, starts: Ints, lengths: Ints, before: Floats) -> Floats:
    """Cumulative sums that begin again, from `before`, at each start."""
    sums = amounts.astype(np.intp if amounts.dtype == bool else float)
    firsts = sums[starts]
    if amounts.dtype != bool:
        # Taking each run off as the next begins keeps one run's rounding out of the others.
        sums[starts[1:]] -= np.add.reduceat(sums, starts)[:-1]
    sums.cumsum(out=sums)
    restarted: Floats = (before + firsts - sums[starts]).repeat(lengths)
    restarted += sums
    return restarted


def first_best(gains: Floats, starts: Ints) -> tuple[Ints, Mask]:
    """In each run, the first entry that ties with the run's best, and whether others do too."""
    best = np.maximum.reduceat(gains, starts)
    ties = (gains >= lowest_tie(best).repeat(run_lengths(starts, len(gains)))).nonzero()[0]
    firsts = ties.searchsorted(starts)
    return ties[firsts], run_lengths(firsts, len(ties)) > 1
