"""The best split on categories: a branch for each value, or the best two groups of values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from tui_tree.engine.batch import (
    NO_SPLIT,
    Batch,
    Found,
    first_best,
    reaches,
    run_lengths,
    run_starts,
    running_sums,
    two_way_information,
)
from tui_tree.engine.impurity import entropy_term, lowest_tie
from tui_tree.engine.splits import Split, by_groups
from tui_tree.engine.table import Column, Floats, Ints, Mask

EVERY_GROUPING_UP_TO = 12
"""Values, not counting missing, for which every way to make two groups is tried."""
ORDERINGS = 4
"""Beyond that, values are ordered by the share of each of this many of the commonest classes."""


class GroupSearch:
    """The count tables of some columns, holding only the cells that rows fall in.

    A segment is one column at one node. A cell is one value in a segment, and an entry is one
    label in a cell.
    """

    def __init__(self, batch: Batch, columns: Sequence[Column]) -> None:
        self.batch, self.columns = batch, columns
        self.shape = (len(columns), batch.count)
        labels = len(batch.totals)
        width = 1 + max(len(column.levels) for column in columns)
        span = labels * width * batch.count
        base = batch.offsets(width * labels) + batch.labels
        tallies = [
            _tally(batch, base + batch.take(column.values) * np.intp(labels), span)
            for column in columns
        ]
        keys = np.concatenate([keys + index * span for index, (keys, _, _) in enumerate(tallies)])
        self.sums = np.concatenate([sums for _, sums, _ in tallies])
        cells, self.label = np.divmod(keys, labels)
        self.cell_starts = run_starts(cells)
        self.cell = np.arange(len(self.cell_starts)).repeat(
            run_lengths(self.cell_starts, len(keys))
        )
        self.sizes = np.add.reduceat(np.concatenate([t[2] for t in tallies]), self.cell_starts)
        self.segment, self.code = np.divmod(cells[self.cell_starts], width)
        self.node = self.segment % batch.count
        self.starts = run_starts(self.segment)
        self.lengths = run_lengths(self.starts, len(self.segment))

    def multiway(self) -> Found:
        batch, starts = self.batch, self.starts
        terms = batch.term(self.sums / self.sizes[self.cell])
        shares = self.sizes / batch.sizes[self.node]
        after = np.add.reduceat(shares * np.add.reduceat(terms, self.cell_starts), starts)
        before = batch.term(batch.totals / batch.sizes).sum(axis=0)
        large = np.add.reduceat(reaches(self.sizes, batch.scoring.min_leaf), starts, dtype=np.intp)
        # C4.5 lets small branches through, so long as two are large enough.
        allowed = (large >= 2) & (batch.scoring.c45_guards | (large == self.lengths))
        gain = np.where(allowed, before[self.node[starts]] - after, NO_SPLIT)
        information = np.add.reduceat(entropy_term(shares), starts)
        columns, codes, lengths, count = self.columns, self.code, self.lengths, batch.count

        def split(index: int, node: int) -> Split:
            at = index * count + node
            present = codes[starts[at] : starts[at] + lengths[at]].tolist()
            return by_groups(columns[index], [(code,) for code in present])

        shape = self.shape
        return Found(gain.reshape(shape), information.reshape(shape), lengths.reshape(shape), split)

    def binary(self) -> Found:
        batch, starts, lengths = self.batch, self.starts, self.lengths
        gain, goes_left, blocked = self._best_in_order(0)
        # With two classes or a numeric target, the best grouping keeps to that order (Breiman).
        many_classes = np.count_nonzero(batch.totals, axis=0)[self.node[starts]] > 2
        unsure = (many_classes | blocked) & (lengths > 2)
        level_counts = np.array([len(column.levels) for column in self.columns]).repeat(batch.count)
        values = lengths - (self.code[starts + lengths - 1] == level_counts)
        heuristic = unsure & (values > EVERY_GROUPING_UP_TO)
        for label in range(1, min(ORDERINGS, len(batch.totals)) if heuristic.any() else 0):
            other_gain, other_left, _ = self._best_in_order(label)
            has_label = batch.totals[label][self.node[starts]] > 0
            better = heuristic & many_classes & has_label & (gain < lowest_tie(other_gain))
            gain = np.where(better, other_gain, gain)
            goes_left = np.where(better.repeat(lengths), other_left, goes_left)
        for length in set(lengths[unsure & ~heuristic].tolist()):
            segments = (unsure & ~heuristic & (lengths == length)).nonzero()[0]
            for part in np.array_split(segments, 1 + (len(segments) << length >> 19)):
                cells = starts[part, None] + np.arange(length)
                gain[part], goes_left[cells] = self._best_of_all(cells)
        left_share = (
            np.add.reduceat(self.sizes * goes_left, starts) / batch.sizes[self.node[starts]]
        )
        columns, codes, count = self.columns, self.code, batch.count

        def split(index: int, node: int) -> Split:
            at = index * count + node
            cells = slice(starts[at], starts[at] + lengths[at])
            first = goes_left[cells] == goes_left[cells.start]
            return by_groups(columns[index], [codes[cells][s].tolist() for s in (first, ~first)])

        return Found(
            gain.reshape(self.shape),
            two_way_information(left_share).reshape(self.shape),
            np.full(self.shape, 2),
            split,
            heuristic=heuristic.reshape(self.shape),
        )

    def _sums_by_label(self) -> Iterator[Floats]:
        return map(self._sums_of, range(len(self.batch.totals)))

    def _sums_of(self, label: int) -> Floats:
        own = (self.label == label).nonzero()[0]
        sums = np.zeros(len(self.sizes))
        sums[self.cell[own]] = self.sums[own]
        return sums

    def _best_in_order(self, label: int) -> tuple[Floats, Mask, Mask]:
        """The best cut through the values ordered by one label's share: its gain, the cells on
        its left, and whether the size limit ruled out a better one."""
        batch, starts, lengths = self.batch, self.starts, self.lengths
        # Rounding keeps equal means in the order of their values, however they were summed.
        order = np.lexsort(((self._sums_of(label) / self.sizes).round(13), self.segment))
        nothing = np.zeros(len(starts))
        left_size = running_sums(self.sizes[order], starts, lengths, nothing)
        lefts = (running_sums(s[order], starts, lengths, nothing) for s in self._sums_by_label())
        unlimited = batch.gains(lefts, left_size, self.node)
        unlimited[starts + lengths - 1] = NO_SPLIT
        fits = batch.fits(left_size, self.node, batch.scoring.min_leaf)
        gains = np.where(fits, unlimited, NO_SPLIT)
        chosen, _ = first_best(gains, starts)
        goes_left = np.empty(len(order), dtype=bool)
        goes_left[order] = np.arange(len(order)) <= chosen.repeat(lengths)
        blocked = gains[chosen] < lowest_tie(np.maximum.reduceat(unlimited, starts))
        return gains[chosen], goes_left, blocked

    def _best_of_all(self, cells: Ints) -> tuple[Floats, Mask]:
        """The best of every grouping, for segments with equally many cells: [segment, cell]."""
        batch, groupings = self.batch, _groupings(cells.shape[1])
        node = self.node[cells[:, :1]]
        left_size = self.sizes[cells] @ groupings
        lefts = (sums[cells] @ groupings for sums in self._sums_by_label())
        gains = batch.gains(lefts, left_size, node)
        gains[~batch.fits(left_size, node, batch.scoring.min_leaf)] = NO_SPLIT
        best = gains.max(axis=1)
        chosen = (gains >= lowest_tie(best)[:, None]).argmax(axis=1)
        return best, groupings.T[chosen] > 0


@cache
def _groupings(values: int) -> Floats:
    """[value, grouping]: 1 where the value goes left. The last value always goes right."""
    return (np.arange(1, 1 << (values - 1)) >> np.arange(values)[:, None] & 1).astype(float)


def _tally(batch: Batch, keys: Ints, span: int) -> tuple[Ints, Floats, Floats]:
    """The keys that occur, with the amount and the weight of their rows."""
    present = None
    if span > 8 * len(keys) + 1024:
        # Many values times many classes would be a huge table that is nearly all zeros.
        present, keys = np.unique(keys, return_inverse=True)
    sizes = np.bincount(keys, batch.weights)
    sums = np.bincount(keys, batch.amounts) if batch.is_regression else sizes
    filled = (sizes > 0).nonzero()[0]
    return filled if present is None else present, sums[filled] * 1.0, sizes[filled] * 1.0
