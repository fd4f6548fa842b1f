"""The nodes that one search scores together, as far as their summaries tell.

A ranking searches one node. Growing searches a whole level of the tree in a few batches.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.dataset import Summary
from tui_tree.engine.impurity import TERMS, two_way_gain
from tui_tree.engine.settings import Scoring
from tui_tree.engine.table import Floats, Ints, Mask


class Nodes:
    """Count tables hold a sum for each label, to which every case adds its amount.

    With classes, the label stands for the class, and the amount is the case's weight. A numeric
    target has a single label, and the amount is the weight times the case's distance from its
    node's mean, in standard deviations: that keeps offsets and units out of the sums.
    """

    def __init__(self, summaries: Sequence[Summary], scoring: Scoring) -> None:
        self.scoring = scoring
        self.rules = ALGORITHMS[scoring.algorithm]
        self.term = TERMS[scoring.criterion]
        self.count = len(summaries)
        self.sizes = np.array([summary.size for summary in summaries])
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
