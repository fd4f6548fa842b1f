"""The best threshold on numbers and dates. Every cut is considered, but few are looked at.

Rows are counted into ranges of value. The gain is convex in the counts that go left, so no cut
inside a range beats the corners of that range's counts. Only the ranges whose corners reach the
best gain at any edge have their rows sorted and tried.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tui_tree.engine.batch import (
    NO_SPLIT,
    Batch,
    Found,
    first_best,
    run_lengths,
    run_starts,
    running_sums,
    two_way_information,
)
from tui_tree.engine.impurity import lowest_tie, two_way_gain
from tui_tree.engine.ranges import MOST_RANGES, Codes, ranges_of
from tui_tree.engine.splits import Split, by_cuts, by_presence, threshold_between
from tui_tree.engine.table import Column, Floats, Ints, Mask

SAFETY = 1e-10
"""Ranges that fall short by less than this are still opened, so that rounding never hides a tie."""
CHUNK = 1 << 16
MOST_CELLS = 1 << 20
"""In one column's count table."""


@dataclass(frozen=True, eq=False)
class Cuts:
    """Places to cut, each just after a value, in order of column, node and value."""

    segment: Ints
    """column × nodes + node"""
    value: Floats
    left_size: Floats
    lefts: Callable[[], Iterator[Floats]]


class Layout:
    """How finely a batch is counted, and where each row's counts go."""

    def __init__(self, batch: Batch, shares_floor: bool = False) -> None:
        # A few times the root of the rows balances bounding ranges against opening them. Fewer do
        # when all the columns share one floor, as it is higher.
        rows = len(batch.rows) / batch.count
        wanted = 3 * rows**0.5 if rows > 16 else 1
        wanted = wanted if shares_floor else max(wanted, min(4 * wanted, rows / 12))
        affordable = max(MOST_CELLS / batch.totals.size, 1)
        self.ranges = 1 << round(np.log2(min(wanted, affordable, MOST_RANGES)))
        self.batch = batch
        # A numeric target's rises and falls are summed apart, as they bound a range's sums.
        self.planes = 2 if batch.is_regression else len(batch.totals)
        plane = (
            batch.labels if batch.amounts is None or not batch.is_regression else batch.amounts > 0
        )
        self.slot = plane * np.intp(batch.count) + batch.offsets(1)

    def has_range_per_value(self, column: Column) -> bool:
        encoded = ranges_of(column)
        return encoded.values is not None and encoded.count <= max(4 * self.ranges, 8)


class ThresholdSearch:
    """The search in some columns, of which all or none have a range for each value.

    Count tables are [plane, column, node, range], and the last range holds the missing values.
    """

    def __init__(self, layout: Layout, columns: Sequence[Column]) -> None:
        self.batch = batch = layout.batch
        self.columns = columns
        self.encoded = [ranges_of(column) for column in columns]
        self.by_value = layout.has_range_per_value(columns[0])
        self.shifts = [
            0 if self.by_value else ((encoded.count - 1) // layout.ranges).bit_length()
            for encoded in self.encoded
        ]
        self.width = 2 + max(
            (encoded.count - 1) >> shift
            for encoded, shift in zip(self.encoded, self.shifts, strict=True)
        )
        self.least = _least_side(batch)
        self.codes = [self._codes(index) for index in range(len(columns))]
        sums = self._count(layout, batch.amounts)
        if batch.is_regression:
            self.falls, self.rises = sums[..., :-1]
            sums, sizes = sums.sum(axis=0)[None], self._count(layout, batch.weights).sum(axis=0)
        else:
            sizes = sums.sum(axis=0)
        self.missing, self.missing_size = sums[..., -1], sizes[..., -1]
        self.has_missing = bool(self.missing_size.any())
        self.filled = sizes[..., :-1] > 0
        self.edges, self.edge_sizes = _edges(sums), _edges(sizes)
        self.best_edge = np.zeros(self.missing_size.shape)
        self.ceiling = np.full(self.filled.shape, np.inf)
        # C4.5's correction counts every cut, so it leaves no range shut.
        if not self.by_value and self.width > 2 and not batch.scoring.c45_guards:
            self._bound()

    def _codes(self, index: int) -> Codes:
        encoded, shift = self.encoded[index], self.shifts[index]
        codes = self.batch.take(encoded.codes)
        codes = codes >> shift if shift else codes
        return np.minimum(codes, self.width - 1) if encoded.has_missing else codes

    def _count(self, layout: Layout, amounts: Floats | None) -> Floats:
        shape = (layout.planes, self.batch.count, self.width)
        kind = np.intp if amounts is None else float
        table = np.zeros((len(self.columns), shape[0] * shape[1] * shape[2]), kind)
        for start in range(0, len(layout.slot), CHUNK):
            part = slice(start, start + CHUNK)
            # Adding is quickest in the smallest type, and counting in the largest.
            base = (layout.slot[part] * self.width).astype(np.min_scalar_type(table.shape[1]))
            for counts, codes in zip(table, self.codes, strict=True):
                cells = (base + codes[part]).astype(np.intp)
                np.add.at(counts, cells, 1 if amounts is None else amounts[part])
        return table.reshape(-1, *shape).swapaxes(0, 1)

    def _bound(self) -> None:
        """Find the best gain at an edge, and a ceiling on the gain inside each range."""
        batch = self.batch
        node, size = np.arange(batch.count)[:, None], batch.sizes[:, None]
        self.ceiling = np.zeros(self.filled.shape)
        for missing_left in range(1 + self.has_missing):
            sizes = (
                self.edge_sizes + self.missing_size[..., None] if missing_left else self.edge_sizes
            )
            at_edges, ceiling = np.zeros(sizes.shape), np.zeros(self.filled.shape)
            for label, totals in enumerate(batch.totals):
                gain = partial(two_way_gain, batch.term, total=totals[:, None], size=size)
                lefts = self.edges[label]
                if missing_left:
                    lefts = lefts + self.missing[label][..., None]
                part = gain(lefts, sizes)
                at_edges += part
                highest = np.maximum(part[..., :-1], part[..., 1:])
                for left, left_size in self._corners(lefts, sizes):
                    np.maximum(highest, gain(left, left_size), out=highest)
                ceiling += highest
            at_edges *= batch.fits(sizes, node, self.least[:, None])
            np.maximum(self.best_edge, at_edges.max(axis=-1), out=self.best_edge)
            np.maximum(self.ceiling, ceiling, out=self.ceiling)

    def _corners(self, lefts: Floats, sizes: Floats) -> list[tuple[Floats, Floats]]:
        """The extremes that one label's sum and the left size can reach inside each range."""
        start, end = lefts[..., :-1], lefts[..., 1:]
        start_size, end_size = sizes[..., :-1], sizes[..., 1:]
        if self.batch.is_regression:
            extremes = (start + self.falls, start + self.rises)
            return [(left, size) for left in extremes for size in (start_size, end_size)]
        own = end - start  # The class's rows all come first, or all come last.
        return [(end, start_size + own), (start, end_size - own)]

    def cuts(self, floor: Floats) -> Cuts:
        """The cuts that might gain as much as `floor`, each followed by its next value."""
        opened = self.filled & (self.ceiling >= floor[..., None] - SAFETY)
        if not self.by_value:
            return self._cuts_inside(opened)
        column, node, code = opened.nonzero()
        values = np.zeros((len(self.columns), self.width))
        for row, encoded in zip(values, self.encoded, strict=True):
            assert encoded.values is not None
            row[: len(encoded.values)] = encoded.values
        segment = column * self.batch.count + node
        after = segment * self.width + code + 1
        return Cuts(
            segment,
            values[column, code],
            self.edge_sizes.take(after),
            lambda: (edges.take(after) for edges in self.edges),
        )

    def _rows_inside(self, opened: Mask) -> tuple[Ints, Ints, Floats]:
        """The cell, batch position and value of each row in an open range, sorted."""
        batch = self.batch
        is_open = np.zeros(self.edge_sizes.shape, dtype=bool)
        is_open[..., :-1] = opened
        offsets = batch.offsets(self.width)
        found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
        for index in np.flatnonzero(opened.any(axis=(1, 2))).tolist():
            cells = offsets + self.codes[index] if batch.count > 1 else self.codes[index]
            positions = np.concatenate(
                [
                    is_open[index].take(cells[start : start + CHUNK], mode="wrap").nonzero()[0]
                    + start
                    for start in range(0, len(cells), CHUNK)
                ]
            )
            values = self.columns[index].values.take(batch.rows.take(positions))
            found.append(
                (cells.take(positions) + np.intp(index * is_open[0].size), positions, values)
            )
        cells, positions, values = map(np.concatenate, zip(*found, strict=True))
        by_value = values.argsort()
        # Packed beside its place in that order, one plain sort groups the rows by cell.
        packed = cells.take(by_value) << 32 | np.arange(len(cells))
        packed.sort()
        order = by_value.take(packed & 0xFFFFFFFF)
        return packed >> 32, positions.take(order), values.take(order)

    def _cuts_inside(self, opened: Mask) -> Cuts:
        batch = self.batch
        cells, positions, values = self._rows_inside(opened)
        starts = run_starts(cells)
        lengths = run_lengths(starts, len(cells))
        is_last = np.ones(len(cells), dtype=bool)
        is_last[:-1] = (values[1:] != values[:-1]) | (cells[1:] != cells[:-1])
        lasts = is_last.nonzero()[0]
        opened_cells = cells[starts]

        def left_of(amounts: np.ndarray, edges: Floats) -> Floats:
            return running_sums(amounts, starts, lengths, edges.take(opened_cells)).take(lasts)

        def lefts() -> Iterator[Floats]:
            labels = batch.labels.take(positions)
            amounts = None if batch.amounts is None else batch.amounts.take(positions)
            for label, edges in enumerate(self.edges):
                own = labels == label
                yield left_of(own if amounts is None else own * amounts, edges)

        weights = np.ones(len(cells), bool) if batch.weights is None else batch.weights[positions]
        segment = cells.take(lasts) // self.width
        return Cuts(segment, values.take(lasts), left_of(weights, self.edge_sizes), lefts)

    def gains(self, cuts: Cuts) -> tuple[Floats, Floats, Mask]:
        """Each cut's gain, its left side's size, and whether missing values do better there."""
        batch, segment = self.batch, cuts.segment
        node = segment % batch.count
        is_top = np.ones(len(segment), dtype=bool)
        np.not_equal(segment[1:], segment[:-1], out=is_top[:-1])

        def allowed(lefts: Iterator[Floats], left_size: Floats, divides: Mask) -> Floats:
            if self.least.any():
                divides = divides & batch.fits(left_size, node, self.least[node])
            return np.where(divides, batch.gains(lefts, left_size, node), NO_SPLIT)

        if not self.has_missing:
            return allowed(cuts.lefts(), cuts.left_size, ~is_top), cuts.left_size, is_top & False
        missing_size = self.missing_size.take(segment)
        # A cut above the top value leaves the missing values on their own.
        on_right = allowed(cuts.lefts(), cuts.left_size, ~is_top | (missing_size > 0))
        joined = (
            left + missing.take(segment)
            for left, missing in zip(cuts.lefts(), self.missing, strict=True)
        )
        on_left = allowed(joined, cuts.left_size + missing_size, ~is_top)
        goes_left = on_right < lowest_tie(on_left)
        gains = np.where(goes_left, on_left, on_right)
        return gains, cuts.left_size + goes_left * missing_size, goes_left

    def best(self, floor: Floats | None = None) -> Found:
        """Each column's best cut at each node. One that gains less than `floor` may be missed."""
        batch, columns = self.batch, self.columns
        shape = self.best_edge.shape
        gain, information = np.full(shape, NO_SPLIT), np.zeros(shape)
        low, high = np.zeros(shape), np.full(shape, np.nan)
        tied, missing_left = np.zeros(shape, dtype=bool), np.zeros(shape, dtype=bool)
        has_missing = self.missing_size > 0
        cuts = self.cuts(self.best_edge if floor is None else floor)
        if len(cuts.segment):
            gains, left_sizes, goes_left = self.gains(cuts)
            starts = run_starts(cuts.segment)
            chosen, has_tie = first_best(gains, starts)
            at = cuts.segment[starts]
            sizes, best = batch.sizes[at % batch.count], gains[chosen]
            if batch.scoring.c45_guards:
                tried = np.add.reduceat(gains > NO_SPLIT, starts, dtype=float)
                best -= np.log2(np.maximum(tried, 1)) / sizes
                best = np.where(tried > 0, np.maximum(best, 0), NO_SPLIT)
            has_next = chosen + 1 < starts + run_lengths(starts, len(gains))
            gain.put(at, best)
            information.put(at, two_way_information(left_sizes[chosen] / sizes))
            low.put(at, cuts.value[chosen])
            high.put(at[has_next], cuts.value[chosen[has_next] + 1])
            tied.put(at, has_tie)
            missing_left.put(at, goes_left[chosen])

        def split(index: int, node: int) -> Split:
            column, at = columns[index], (index, node)
            below, above = low.item(at), high.item(at)
            if above != above:
                return by_presence(column)
            joins = int(not missing_left.item(at)) if has_missing.item(at) else None
            return by_cuts(column, [threshold_between(below, above, column.kind)], joins)

        return Found(gain, information, np.full(shape, 2), split, tied_cut=tied)


def _edges(table: Floats) -> Floats:
    """The sums left of each edge between ranges, from none of the values to all of them."""
    edges = np.zeros(table.shape, table.dtype)
    table[..., :-1].cumsum(axis=-1, out=edges[..., 1:])
    return edges.astype(float, copy=False)


def _least_side(batch: Batch) -> Floats:
    """The fewest cases that a side may hold. C4.5 asks more of a large node."""
    least = np.full(batch.count, float(batch.scoring.min_leaf))
    if batch.scoring.c45_guards and batch.class_count:
        least = np.maximum(least, np.minimum(0.1 * batch.sizes / batch.class_count, 25))
    return least
