"""Numbers counted by range in a database, and then by value in the ranges that the search opens.

A value's place runs from 0 to 1, and a range is a place's leading bits. Where the open ranges hold
too many rows to fetch, they are counted again with more bits.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import ibis
import numpy as np

from tui_tree.engine.runs import run_lengths, run_starts
from tui_tree.engine.search.counts import RangeCounts, ValueCounts
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.table import Column, Floats, Ints, Mask
from tui_tree.reading.databases.counting.engines import changed
from tui_tree.reading.databases.counting.fields import exactly
from tui_tree.reading.databases.counting.grouping import floats
from tui_tree.reading.databases.counting.scans import Scan, Tally

MOST_BITS = 40
MOST_FIRST_BITS = 14
MOST_RECOUNTS = 2
_GAP = 1 << MOST_BITS + 1
"""Where missing values start, beyond every place."""


@dataclass(frozen=True)
class Scale:
    """The sample sets it. That decides how many counts come back, never which cut is found."""

    low: float
    high: float

    @classmethod
    def of(cls, column: Column) -> Scale | None:
        values = np.unique(column.values[~np.isnan(column.values)])
        if len(values) < 2:
            return None
        # A far-off code for missing would squeeze all the other values into one range.
        low, high = values[len(values) // 1000].item(), values[-1 - len(values) // 1000].item()
        margin = 100 * (high - low)
        low, high = max(values[0].item(), low - margin), min(values[-1].item(), high + margin)
        return cls(low, high) if 1e-290 < high - low < 1e290 else None

    @property
    def _slope(self) -> float:
        return 0.999 / (self.high - self.low)

    def place(self, values: Floats) -> Floats:
        inside = (values.clip(self.low, self.high) - self.low) * self._slope
        return np.where(values > self.high, 1.0, inside)

    def place_in_database(self, value: ibis.Value) -> ibis.Value:
        low, high = exactly(self.low), exactly(self.high)
        inside = (value - low) * exactly(self._slope)
        return ibis.cases((value < low, exactly(0)), (value > high, exactly(1)), else_=inside)


class _Ranges:
    """A tally by where its ranges start, laid out for the search with no range left empty."""

    def __init__(self, nodes: Nodes, columns: Sequence[Column], tally: Tally, starts: Ints) -> None:
        self.nodes, self.columns, self.tally = nodes, columns, tally
        keys, self.range_of = np.unique(tally.segment * 2 * _GAP + starts, return_inverse=True)
        self.segment, self.start = np.divmod(keys, 2 * _GAP)
        firsts = run_starts(self.segment)
        rank = np.arange(len(keys)) - firsts.repeat(run_lengths(firsts, len(keys)))
        self.width = 2 + int(rank[self.start < _GAP].max(initial=0))
        self.cell = self.segment * self.width + np.where(self.start < _GAP, rank, self.width - 1)

    def counts(
        self,
        inside: Callable[[Mask], ValueCounts],
        finer: Callable[[Mask], RangeCounts | None] | None = None,
    ) -> RangeCounts:
        nodes, tally, cells = self.nodes, self.tally, self.cell[self.range_of]
        shape = (len(self.columns), nodes.count, self.width)
        planes, size = 2 if nodes.is_regression else len(nodes.totals), math.prod(shape)
        sums = np.bincount(tally.plane * size + cells, tally.sums, planes * size) * 1.0
        sums, sizes = sums.reshape(-1, *shape), np.bincount(cells, tally.sizes, size) * 1.0
        swings = sums if nodes.is_regression else None
        sums = sums.sum(axis=0)[None] if nodes.is_regression else sums
        return RangeCounts(self.columns, sums, sizes.reshape(shape), swings, inside, finer)


def _value_counts(nodes: Nodes, cells: Ints, values: Floats, tally: Tally) -> ValueCounts:
    order = np.lexsort((tally.plane, values, cells))
    tally = tally[order]
    return ValueCounts(cells[order], values[order], tally.labels(nodes), tally.sums, tally.sizes)


def by_value(nodes: Nodes, columns: Sequence[Column], tally: Tally, values: Floats) -> RangeCounts:
    """Values that are all at hand make one range."""
    ranges = _Ranges(nodes, columns, tally, np.isnan(values) * _GAP)

    def inside(wanted: Mask) -> ValueCounts:
        cells = ranges.cell[ranges.range_of]
        kept = wanted.take(cells)
        return _value_counts(nodes, cells[kept], values[kept], tally[kept])

    return ranges.counts(inside)


def by_range(scan: Scan, scales: Mapping[Column, Scale], at_once: int) -> RangeCounts:
    """The scan has each column's value as x0, x1 and on, and its place as p0, p1 and on."""
    nodes = scan.nodes
    affordable = at_once / 2 / len(scales) / nodes.count / max(len(nodes.totals), 2)
    wanted = 8 * math.sqrt(max(map(len, scan.level)))
    bits = max(1, min(int(math.log2(min(affordable, wanted))), MOST_FIRST_BITS))
    found = scan.whole({f"k{at}": _code(at, bits) for at in range(len(scales))})
    tally = Tally.joined([tally for _, tally in found], nodes.count)
    starts = _starts(np.concatenate([floats(codes) for codes, _ in found]), bits)
    ranges = _Ranges(nodes, list(scales), tally, starts)
    return _Pass(scan, scales, at_once, ranges, bits, ranges.start < _GAP).counts()


def _code(at: int, bits: int) -> str:
    return f"CAST(FLOOR(p{at} * {1 << bits}) AS BIGINT)"


def _starts(codes: Floats, bits: int) -> Ints:
    return np.asarray(np.nan_to_num(codes * 2.0 ** (MOST_BITS - bits), nan=_GAP), np.intp)


@dataclass(frozen=True, eq=False)
class _Pass:
    scan: Scan
    scales: Mapping[Column, Scale]
    at_once: int
    ranges: _Ranges
    bits: int
    is_live: Mask
    """The ranges of this many bits. An earlier pass has ruled out the others."""
    recounts: int = 0

    def counts(self) -> RangeCounts:
        return self.ranges.counts(self._inside, self._finer)

    def _opened(self, wanted: Mask) -> Mask:
        return np.asarray(wanted.take(self.ranges.cell) & self.is_live)

    def _lines(self) -> Floats:
        return np.bincount(self.ranges.range_of, self.ranges.tally.lines) * 1.0

    def _finer(self, wanted: Mask) -> RangeCounts | None:
        ranges, opened = self.ranges, self._opened(wanted)
        rows = self._lines()[opened].sum()
        if rows <= self.at_once or self.recounts == MOST_RECOUNTS:
            return None
        # Every segment gets as many cells as the widest has.
        cells = np.bincount(ranges.segment[opened]).max() * wanted[..., 0].size
        planes = max(len(ranges.nodes.totals), 2)
        # Rows that stay open fall with the square of a range's size, unless they crowd into a few.
        enough = max(4 * math.sqrt(rows / self.at_once), self.at_once / 16 / opened.sum())
        parts = min(2 * self.at_once / planes / cells, enough)
        bits = min(self.bits + max(1, int(math.log2(parts))), MOST_BITS)
        codes, tally = self._counted(opened, lambda at: _code(at, bits))
        # Each run of ranges that stay shut becomes one.
        is_first = np.ones(len(opened), bool)
        is_first[1:] = opened[:-1] | (np.diff(ranges.segment) > 0) | (ranges.start[1:] == _GAP)
        joined = ranges.start[np.maximum.accumulate(np.arange(len(opened)) * is_first)]
        is_shut = ~opened[ranges.range_of]
        starts = np.append(joined[ranges.range_of[is_shut]], _starts(codes, bits))
        both = Tally.joined([ranges.tally[is_shut], tally], 0)
        finer = _Ranges(ranges.nodes, ranges.columns, both, starts)
        is_live = np.zeros(len(finer.start), bool)
        is_live[finer.range_of[is_shut.sum() :]] = True
        again = _Pass(self.scan, self.scales, self.at_once, finer, bits, is_live, self.recounts + 1)
        return again.counts()

    def _inside(self, wanted: Mask) -> ValueCounts:
        ranges, opened = self.ranges, self._opened(wanted)
        values, tally = self._counted(opened, "x{}".format)
        places = np.zeros(len(values))
        for at, scale in enumerate(self.scales.values()):
            own = tally.segment // ranges.nodes.count == at
            places[own] = scale.place(values[own])
        keys = tally.segment * 2 * _GAP + _starts(np.floor(places * 2.0**self.bits), self.bits)
        range_of = (ranges.segment * 2 * _GAP + ranges.start).searchsorted(keys, "right") - 1
        if (np.bincount(range_of, tally.lines, len(opened)) != self._lines() * opened).any():
            raise changed()
        return _value_counts(ranges.nodes, ranges.cell[range_of], values, tally)

    def _counted(self, opened: Mask, key: Callable[[int], str]) -> tuple[Floats, Tally]:
        """The rows in the open ranges, by a key for each column."""
        ranges, count = self.ranges, self.ranges.nodes.count
        column, node = np.divmod(ranges.segment[opened], count)
        span = 2 << self.bits
        cells = node * span + (ranges.start[opened] >> MOST_BITS - self.bits)
        keys = {}
        for at in (used := np.unique(column)).tolist():
            cell = f"CAST(node AS BIGINT) * {span} + {_code(at, self.bits)}"
            listed = self.scan.query.terms.engine.listing(cells[column == at].tolist())
            keys[f"k{at}"] = f"CASE WHEN {cell} IN ({listed}) THEN {key(at)} END"
        if not keys:
            return np.zeros(0), ranges.tally[:0]
        found = self.scan.some(keys)
        tally = Tally.joined([tally for _, tally in found], count)
        segments = used[tally.segment // count] * count + tally.segment % count
        if tally.lines.sum() != self._lines()[opened].sum():
            raise changed()
        return np.concatenate([values for values, _ in found]), replace(tally, segment=segments)
