"""The counter for rows in memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.counting.batch import Batch
from tui_tree.engine.counting.numbers import RangePlan, count_numbers
from tui_tree.engine.counting.ranges import is_encoded, ranges_of
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.in_database import DatabaseDataset
from tui_tree.engine.parallel import for_each
from tui_tree.engine.progress import Progress
from tui_tree.engine.search.counts import CategoryCounts, Counter, RangeCounts
from tui_tree.engine.settings import Scoring
from tui_tree.engine.table import Column, Floats, Ints

BLOCK_CELLS, BLOCK_COUNTS = 1 << 21, 1 << 15
"""Columns are counted in blocks, to share the cost of each numpy call, of no more table cells and
counts than stay in the processor's cache."""
THREADS_FROM_ROWS = 1 << 19
"""With fewer, threads spend longer waiting for the interpreter than they save."""


def counter_for(
    dataset: Dataset, level: Sequence[tuple[Cases, Summary]], scoring: Scoring
) -> Counter:
    if isinstance(dataset, DatabaseDataset):
        return dataset.counter([cases for cases, _ in level], scoring)
    return RowCounter(Batch(dataset, level, scoring))


class RowCounter:
    def __init__(self, batch: Batch) -> None:
        self.batch, self.nodes = batch, batch.nodes
        self.is_threaded = len(batch.rows) >= THREADS_FROM_ROWS

    def categories(self, columns: Sequence[Column]) -> list[Callable[[], CategoryCounts]]:
        narrowest_first = sorted(columns, key=lambda column: len(column.levels))
        blocks = self._blocks(narrowest_first, self.nodes.count)
        return [partial(_count_categories, self.batch, block) for block in blocks]

    def numbers(
        self, columns: Sequence[Column], shares_floor: bool, progress: Progress
    ) -> list[Callable[[], RangeCounts]]:
        unencoded = [column for column in columns if not is_encoded(column)]
        for_each(ranges_of, unencoded, progress, self.is_threaded)
        plan = RangePlan(self.batch, shares_floor)
        by_value: dict[bool, list[Column]] = {True: [], False: []}
        for column in columns:
            by_value[plan.has_range_per_value(column)].append(column)
        return [
            partial(count_numbers, plan, block)
            for alike in by_value.values()
            for block in self._blocks(alike, self.nodes.count * plan.ranges)
        ]

    def _blocks(self, columns: list[Column], counts_each: int) -> list[list[Column]]:
        most = max(1, min(BLOCK_CELLS // len(self.batch.rows), BLOCK_COUNTS // counts_each))
        return [columns[start : start + most] for start in range(0, len(columns), most)]


def _count_categories(batch: Batch, columns: Sequence[Column]) -> CategoryCounts:
    labels = len(batch.nodes.totals)
    width = 1 + max(len(column.levels) for column in columns)
    span = labels * width * batch.nodes.count
    base = batch.offsets(width * labels) + batch.labels
    tallies = [
        _tally(batch, base + batch.take(column.values) * np.intp(labels), span)
        for column in columns
    ]
    keys, sums, sizes = zip(*tallies, strict=True)
    entries = np.concatenate([own + index * span for index, own in enumerate(keys)])
    cells, label = np.divmod(entries, labels)
    return CategoryCounts(columns, width, cells, label, np.concatenate(sums), np.concatenate(sizes))


def _tally(batch: Batch, keys: Ints, span: int) -> tuple[Ints, Floats, Floats]:
    """The keys that occur, with the amount and the weight of their rows."""
    present = None
    if span > 8 * len(keys) + 1024:
        # Many values times many classes would be a huge table that is nearly all zeros.
        present, keys = np.unique(keys, return_inverse=True)
    sizes = np.bincount(keys, batch.weights)
    sums = np.bincount(keys, batch.amounts) if batch.nodes.is_regression else sizes
    filled = (sizes > 0).nonzero()[0]
    return filled if present is None else present, sums[filled] * 1.0, sizes[filled] * 1.0
