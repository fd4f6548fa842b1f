"""The best split on categories: a branch for each value, or the best two groups of values."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from tui_tree.engine.impurity import entropy_term, lowest_tie
from tui_tree.engine.runs import first_best, run_lengths, run_starts, running_sums
from tui_tree.engine.search.counts import CategoryCounts
from tui_tree.engine.search.found import NO_SPLIT, Found, two_way_information
from tui_tree.engine.search.nodes import Nodes, reaches
from tui_tree.engine.splits import Split, by_groups
from tui_tree.engine.table import Floats, Ints, Mask

EVERY_GROUPING_UP_TO = 12
"""Values, not counting missing, for which every way to make two groups is tried."""
ORDERINGS = 4
"""Beyond that, values are ordered by the share of each of this many of the commonest classes."""


class GroupSearch:
    def __init__(self, nodes: Nodes, counts: CategoryCounts) -> None:
        self.columns, self.shape = counts.columns, (len(counts.columns), nodes.count)
        self.spreads = nodes.scoring.spreads_gaps
        self.classes = np.tile(np.count_nonzero(nodes.totals, axis=0), len(self.columns))
        """How many each segment's node has."""
        if self.spreads:
            nodes, counts = _with_values(nodes, counts)
        self.nodes = nodes
        self.sums, self.label = counts.sums, counts.labels
        self.cell_starts = run_starts(counts.cells)
        self.cell = np.arange(len(self.cell_starts)).repeat(
            run_lengths(self.cell_starts, len(counts.cells))
        )
        self.sizes = np.add.reduceat(counts.sizes, self.cell_starts)
        self.segment, self.code = np.divmod(counts.cells[self.cell_starts], counts.width)
        self.node = self.segment % nodes.count
        self.starts = run_starts(self.segment)
        self.lengths = run_lengths(self.starts, len(self.segment))

    def multiway(self) -> Found:
        nodes, starts = self.nodes, self.starts
        terms = nodes.term(self.sums / self.sizes[self.cell])
        shares = self.sizes / nodes.sizes[self.node]
        after = np.add.reduceat(shares * nodes.combine.reduceat(terms, self.cell_starts), starts)
        node = self.node[starts]
        large = np.add.reduceat(reaches(self.sizes, nodes.scoring.min_leaf), starts, dtype=np.intp)
        allowed = (self.lengths >= 2) & nodes.rules.allows_branches(large, self.lengths)
        gain = np.where(allowed, nodes.scaled(nodes.impurities()[node] - after, node), NO_SPLIT)
        information = nodes.information(np.add.reduceat(entropy_term(shares), starts), node)
        columns, codes, lengths, count = self.columns, self.code, self.lengths, self.shape[1]
        spreads = self.spreads

        def split(index: int, node: int) -> Split:
            at = index * count + node
            present = codes[starts[at] : starts[at] + lengths[at]].tolist()
            return by_groups(columns[index], [(code,) for code in present], spreads)

        return self._found(gain, information, lengths, split)

    def binary(self) -> Found:
        nodes, starts, lengths = self.nodes, self.starts, self.lengths
        gain, goes_left, blocked = self._best_in_order(0)
        # With two classes or a numeric target, the best grouping keeps to that order (Breiman).
        many_classes, count, node = self.classes > 2, self.shape[1], self.node[starts]
        unsure = (many_classes | blocked) & (lengths > 2)
        level_counts = np.array([len(column.levels) for column in self.columns]).repeat(count)
        values = lengths - (self.code[starts + lengths - 1] == level_counts)
        heuristic = unsure & (values > EVERY_GROUPING_UP_TO)
        for label in range(1, min(ORDERINGS, len(nodes.totals)) if heuristic.any() else 0):
            other_gain, other_left, _ = self._best_in_order(label)
            has_label = self.classes > label
            better = heuristic & many_classes & has_label & (gain < lowest_tie(other_gain))
            gain = np.where(better, other_gain, gain)
            goes_left = np.where(better.repeat(lengths), other_left, goes_left)
        for length in set(lengths[unsure & ~heuristic].tolist()):
            segments = (unsure & ~heuristic & (lengths == length)).nonzero()[0]
            for part in np.array_split(segments, 1 + (len(segments) << length >> 19)):
                cells = starts[part, None] + np.arange(length)
                gain[part], goes_left[cells] = self._best_of_all(cells)
        left_share = np.add.reduceat(self.sizes * goes_left, starts) / nodes.sizes[node]
        columns, codes, spreads = self.columns, self.code, self.spreads

        def split(index: int, node: int) -> Split:
            at = index * count + node
            cells = slice(starts[at], starts[at] + lengths[at])
            first = goes_left[cells] == goes_left[cells.start]
            groups = [codes[cells][side].tolist() for side in (first, ~first)]
            return by_groups(columns[index], groups, spreads)

        information = nodes.information(two_way_information(left_share), node)
        found = self._found(gain, information, np.full(len(starts), 2), split)
        found.heuristic = heuristic.reshape(self.shape)
        return found

    def _found(
        self, gain: Floats, information: Floats, ways: Ints, split: Callable[[int, int], Split]
    ) -> Found:
        sizes, starts, lengths, shape = self.sizes, self.starts, self.lengths, self.shape

        def value_sizes(index: int, node: int) -> Floats:
            at = index * shape[1] + node
            return sizes[starts[at] : starts[at] + lengths[at]]

        return Found(
            self.columns,
            gain.reshape(shape),
            information.reshape(shape),
            ways.reshape(shape),
            split,
            values=lengths.reshape(shape),
            value_sizes=value_sizes,
        )

    def _sums_by_label(self) -> Iterator[Floats]:
        return map(self._sums_of, range(len(self.nodes.totals)))

    def _sums_of(self, label: int) -> Floats:
        own = (self.label == label).nonzero()[0]
        sums = np.zeros(len(self.sizes))
        sums[self.cell[own]] = self.sums[own]
        return sums

    def _best_in_order(self, label: int) -> tuple[Floats, Mask, Mask]:
        """The best cut through the values ordered by one label's share: its gain, the cells on
        its left, and whether the size limit ruled out a better one."""
        nodes, starts, lengths = self.nodes, self.starts, self.lengths
        # Rounding keeps equal means in the order of their values, however they were summed.
        order = np.lexsort(((self._sums_of(label) / self.sizes).round(13), self.segment))
        nothing = np.zeros(len(starts))
        left_size = running_sums(self.sizes[order], starts, lengths, nothing)
        lefts = (running_sums(s[order], starts, lengths, nothing) for s in self._sums_by_label())
        unlimited = nodes.gains(lefts, left_size, self.node)
        unlimited[starts + lengths - 1] = NO_SPLIT
        fits = nodes.fits(left_size, self.node, nodes.scoring.min_leaf)
        gains = np.where(fits, unlimited, NO_SPLIT)
        chosen, _ = first_best(gains, starts)
        goes_left = np.empty(len(order), dtype=bool)
        goes_left[order] = np.arange(len(order)) <= chosen.repeat(lengths)
        blocked = gains[chosen] < lowest_tie(np.maximum.reduceat(unlimited, starts))
        return gains[chosen], goes_left, blocked

    def _best_of_all(self, cells: Ints) -> tuple[Floats, Mask]:
        """The best of every grouping, for segments with equally many cells: [segment, cell]."""
        nodes, groupings = self.nodes, _groupings(cells.shape[1])
        node = self.node[cells[:, :1]]
        left_size = self.sizes[cells] @ groupings
        lefts = (sums[cells] @ groupings for sums in self._sums_by_label())
        gains = nodes.gains(lefts, left_size, node)
        gains[~nodes.fits(left_size, node, nodes.scoring.min_leaf)] = NO_SPLIT
        best = gains.max(axis=1)
        chosen = (gains >= lowest_tie(best)[:, None]).argmax(axis=1)
        return best, groupings.T[chosen] > 0


def _with_values(nodes: Nodes, counts: CategoryCounts) -> tuple[Nodes, CategoryCounts]:
    """Without the gaps. A segment of nothing else keeps them, as one value that can't be split."""
    segment, code = np.divmod(counts.cells, counts.width)
    missing = np.array([len(column.levels) for column in counts.columns]).repeat(nodes.count)
    is_gap, count = code == missing[segment], len(missing)
    if not is_gap.any():
        return nodes, counts
    is_gap &= np.bincount(segment, ~is_gap, count)[segment] > 0
    known = counts.only(~is_gap)
    places = known.labels * count + segment[~is_gap]
    totals = np.bincount(places, known.sums, len(nodes.totals) * count).reshape(-1, count)
    sizes, gaps = (np.bincount(segment, counts.sizes * m, count) * 1.0 for m in (~is_gap, is_gap))
    return nodes.with_values(totals * 1.0, sizes, gaps), known


@cache
def _groupings(values: int) -> Floats:
    """[value, grouping]: 1 where the value goes left. The last value always goes right."""
    return (np.arange(1, 1 << (values - 1)) >> np.arange(values)[:, None] & 1).astype(float)
