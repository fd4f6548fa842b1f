"""The nodes that one search scores together, as far as their summaries tell.

A ranking searches one node. Growing searches a whole level of the tree in a few batches.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.dataset import Summary
from tui_tree.engine.impurity import TERMS, combination, errors_saved, two_way_gain
from tui_tree.engine.search.found import two_way_information
from tui_tree.engine.settings import Criterion, Scoring
from tui_tree.engine.table import Floats, Ints, Mask


class Nodes:
    """Count tables hold a sum for each label, to which every case adds its amount.

    With classes, the label stands for the class, and the amount is the case's weight. A numeric
    target has a single label, and the amount is the weight times the case's distance from its
    node's mean, in standard deviations: that keeps offsets and units out of the sums.
    """

    def __init__(
        self, summaries: Sequence[Summary], scoring: Scoring, lightest_case: float = 0.0
    ) -> None:
        self.scoring = scoring
        self.rules = ALGORITHMS[scoring.algorithm]
        self.term = TERMS[scoring.criterion]
        self.combine = combination(scoring.criterion)
        self.count = len(summaries)
        self.sizes = np.array([summary.size for summary in summaries])
        self.is_whole = reaches(self.sizes, lightest_case)
        """Whether each holds a case's worth. Fractions of cases could be split without end."""
        self.known: Floats | None = None
        """The share of each one's cases that these are, if not all."""
        self.is_regression = summaries[0].counts is None
        self.class_count = 0
        self.units = np.ones(self.count)
        """What a gain of 1 stands for at each node: for a numeric target, its variance."""
        self.labels: Ints | None = None
        """[node, class]: each class's label, unless that is its own code."""
        self.totals: Floats = np.zeros((1, self.count))
        """[label, node]"""
        if self.is_regression:
            self.means = np.array([summary.mean for summary in summaries])
            self.units = np.array([summary.variance or 1.0 for summary in summaries])
            return
        counts = np.array([summary.counts for summary in summaries])
        self.class_count = counts.shape[1]
        if self.class_count > 2:
            # Each node's classes go from its commonest down, so that absent ones cost nothing.
            order = (-counts).argsort(axis=1, kind="stable")
            self.labels = order.argsort(axis=1)
            present = np.count_nonzero(counts, axis=1).max()
            counts = np.take_along_axis(counts, order[:, :present], axis=1)
        self.totals = np.ascontiguousarray(counts.T)

    def with_values(self, totals: Floats, sizes: Floats, gaps: Floats) -> Nodes:
        """A node for each segment, holding only the cases that have a value in its column."""
        known = copy(self)
        known.count, known.totals, known.known = len(sizes), totals, 1 - gaps / (sizes + gaps)
        known.sizes = np.where(sizes > 0, sizes, 1.0)
        return known

    def impurities(self) -> Floats:
        """But for a part that no split changes."""
        return np.asarray(self.combine.reduce(self.term(self.totals / self.sizes)))

    def gains(self, lefts: Iterator[Floats], left_size: Floats, node: Ints) -> Floats:
        """The gains of splits in two. `lefts` yields each label's sums on the left in turn."""
        size = self.sizes[node]
        labels = zip(lefts, (totals[node] for totals in self.totals), strict=True)
        if self.scoring.criterion is Criterion.ERROR:
            saved = errors_saved((left, total - left, total) for left, total in labels)
            return self.scaled(saved / size, node)
        gains = np.zeros(left_size.shape)
        for left, total in labels:
            gains += two_way_gain(self.term, left, left_size, total, size)
        return self.scaled(gains, node)

    def scaled(self, gains: Floats, node: Ints) -> Floats:
        return gains if self.known is None else gains * self.known[node]

    def information(self, bits: Floats, node: Ints) -> Floats:
        """The entropy of the branch sizes, with the gaps as one more branch."""
        if self.known is None:
            return bits
        return bits * self.known[node] + two_way_information(self.known[node])

    def fits(self, left_size: Floats, node: Ints, least: Floats | float) -> Mask:
        """Whether both sides hold at least `least` cases."""
        return reaches(np.minimum(left_size, self.sizes[node] - left_size), least)


def reaches(size: Floats, least: Floats | float) -> Mask:
    """Fractional weights that add up to a limit reach it, whatever the rounding."""
    return size >= least - 1e-9 * (1 + least)
