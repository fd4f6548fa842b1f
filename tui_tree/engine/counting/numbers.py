"""Numbers and dates counted by range, and then by value inside the ranges that matter."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from tui_tree.engine.counting.batch import Batch
from tui_tree.engine.counting.ranges import MOST_RANGES, Codes, ranges_of
from tui_tree.engine.search.counts import RangeCounts, ValueCounts
from tui_tree.engine.table import Column, Floats, Mask

CHUNK = 1 << 16
MOST_CELLS = 1 << 20
"""In one column's count table."""


class RangePlan:
    """How finely a batch is counted, and where each row's counts go."""

    def __init__(self, batch: Batch, shares_floor: bool = False) -> None:
        nodes = batch.nodes
        # A few times the root of the rows balances bounding ranges against opening them. Fewer do
        # when all the columns share one floor, as it is higher.
        rows = len(batch.rows) / nodes.count
        wanted = 3 * rows**0.5 if rows > 16 else 1
        wanted = wanted if shares_floor else max(wanted, min(4 * wanted, rows / 12))
        affordable = max(MOST_CELLS / nodes.totals.size, 1)
        self.ranges = 1 << round(np.log2(min(wanted, affordable, MOST_RANGES)))
        self.batch = batch
        # A numeric target's rises and falls are summed apart, as they bound a range's sums.
        self.planes = 2 if nodes.is_regression else len(nodes.totals)
        plane = (
            batch.labels if batch.amounts is None or not nodes.is_regression else batch.amounts > 0
        )
        self.slot = plane * np.intp(nodes.count) + batch.offsets(1)

    def has_range_per_value(self, column: Column) -> bool:
        encoded = ranges_of(column)
        return encoded.values is not None and encoded.count <= max(4 * self.ranges, 8)


def count_numbers(plan: RangePlan, columns: Sequence[Column]) -> RangeCounts:
    """All of the columns, or none of them, must have a range for each value."""
    batch, by_value = plan.batch, plan.has_range_per_value(columns[0])
    encoded = [ranges_of(column) for column in columns]
    shifts = [0 if by_value else ((e.count - 1) // plan.ranges).bit_length() for e in encoded]
    width = 2 + max((each.count - 1) >> shift for each, shift in zip(encoded, shifts, strict=True))
    codes = []
    for each, shift in zip(encoded, shifts, strict=True):
        own = batch.take(each.codes) >> shift if shift else batch.take(each.codes)
        codes.append(np.minimum(own, width - 1) if each.has_missing else own)
    sums, swings = _table(plan, codes, width, batch.amounts), None
    if batch.nodes.is_regression:
        sums, swings = sums.sum(axis=0)[None], sums
        sizes = _table(plan, codes, width, batch.weights).sum(axis=0)
    else:
        sizes = sums.sum(axis=0)
    if not by_value:
        return RangeCounts(columns, sums, sizes, swings, partial(_inside, batch, columns, codes))
    values = np.zeros((len(columns), width))
    for row, each in zip(values, encoded, strict=True):
        assert each.values is not None
        row[: len(each.values)] = each.values
    return RangeCounts(columns, sums, sizes, swings, values)


def _table(plan: RangePlan, codes: Sequence[Codes], width: int, amounts: Floats | None) -> Floats:
    """[plane, column, node, range]"""
    shape = (plan.planes, plan.batch.nodes.count, width)
    kind = np.intp if amounts is None else float
    table = np.zeros((len(codes), shape[0] * shape[1] * shape[2]), kind)
    for start in range(0, len(plan.slot), CHUNK):
        part = slice(start, start + CHUNK)
        # Adding is quickest in the smallest type, and counting in the largest.
        base = (plan.slot[part] * width).astype(np.min_scalar_type(table.shape[1]))
        for counts, own in zip(table, codes, strict=True):
            cells = (base + own[part]).astype(np.intp)
            np.add.at(counts, cells, 1 if amounts is None else amounts[part])
    return table.reshape(-1, *shape).swapaxes(0, 1)


def _inside(
    batch: Batch, columns: Sequence[Column], codes: Sequence[Codes], wanted: Mask
) -> ValueCounts:
    """An entry for each row in the ranges wanted. Adding up equal values would cost more."""
    offsets = batch.offsets(wanted.shape[-1])
    found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
    for index in np.flatnonzero(wanted.any(axis=(1, 2))).tolist():
        cells = offsets + codes[index] if batch.nodes.count > 1 else codes[index]
        places = np.concatenate(
            [
                wanted[index].take(cells[start : start + CHUNK], mode="wrap").nonzero()[0] + start
                for start in range(0, len(cells), CHUNK)
            ]
        )
        values = columns[index].values.take(batch.rows.take(places))
        found.append((cells.take(places) + np.intp(index * wanted[0].size), places, values))
    cells, places, values = map(np.concatenate, zip(*found, strict=True))
    by_value = values.argsort()
    # Packed beside its place in that order, one plain sort groups the rows by cell.
    packed = cells.take(by_value) << 32 | np.arange(len(cells))
    packed.sort()
    order = by_value.take(packed & 0xFFFFFFFF)
    places = places.take(order)
    sums = sizes = None if batch.weights is None else batch.weights.take(places)
    if batch.nodes.is_regression and batch.amounts is not None:
        sums = batch.amounts.take(places)
    return ValueCounts(packed >> 32, values.take(order), batch.labels.take(places), sums, sizes)
