"""The counter for rows in a database. Categories and repeated numbers are counted by value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from tui_tree.engine.in_database import CountedCases
from tui_tree.engine.progress import Progress
from tui_tree.engine.search.counts import CategoryCounts, RangeCounts
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.settings import Scoring
from tui_tree.engine.table import Column, Floats
from tui_tree.reading.databases.counting.fields import Listed, is_text
from tui_tree.reading.databases.counting.grouping import MOST_KEYS
from tui_tree.reading.databases.counting.ranges import Scale, by_range, by_value
from tui_tree.reading.databases.counting.rows import RowQuery
from tui_tree.reading.databases.counting.scans import Scan, Tally
from tui_tree.reading.databases.counting.store import values_expected

MOST_NODES = 1_000
COUNTS_AT_ONCE = 1_000_000
"""About how many one query should bring back."""
RANGES_AT_ONCE = 1_000_000
"""The same, for a query that counts by range or fetches the values in some."""
FEW_VALUES = 20_000
"""A column with no more at all of a batch's nodes needs no ranges."""


def batches(lengths: Sequence[int], columns: int) -> Iterator[list[int]]:
    """Finding a cut among n rows takes about n^(2/3) counts, and nodes of like size share best."""
    members: list[int] = []
    rows = need = 0.0
    for node in sorted(range(len(lengths)), key=lengths.__getitem__):
        length, width = lengths[node], min(columns, MOST_KEYS)
        rows, need = rows + length, need + length ** (2 / 3) * width
        is_unlike = members and length > 64 * lengths[members[0]] and rows * width > COUNTS_AT_ONCE
        if members and (is_unlike or need > 2 * COUNTS_AT_ONCE or len(members) == MOST_NODES):
            yield members
            members, rows, need = [], length, length ** (2 / 3) * width
        members.append(node)
    if members:
        yield members


class DatabaseCounter:
    is_threaded = False

    def __init__(
        self, query: RowQuery, level: Sequence[CountedCases], scoring: Scoring, lightest: float
    ) -> None:
        self.query, self.level = query, level
        self.nodes = Nodes([cases.summary for cases in level], scoring, lightest)
        self._lines = sum(map(len, level))

    def categories(self, columns: Sequence[Column]) -> list[Callable[[], CategoryCounts]]:
        counts = {column: self._counts_by_value(column) for column in columns}
        return [partial(self._categories, block) for block in _blocks(counts)]

    def numbers(
        self, columns: Sequence[Column], shares_floor: bool, progress: Progress
    ) -> list[Callable[[], RangeCounts]]:
        counts = {column: self._counts_by_value(column) for column in columns}
        scales: dict[Column, Scale] = {}
        if not self.nodes.rules.charges_for_cuts:
            many = (column for column in columns if counts[column] > FEW_VALUES)
            unlisted = (c for c in many if not isinstance(self.query.terms[c.name], Listed))
            scales = {column: scale for column in unlisted if (scale := Scale.of(column))}
        counts = {column: count for column, count in counts.items() if column not in scales}
        ranged = ({c: scales[c] for c in block} for block in _blocks(dict.fromkeys(scales, 0.0)))
        return [
            *(partial(self._by_value, block) for block in _blocks(counts)),
            *(partial(self._by_range, block) for block in ranged),
        ]

    def _counts_by_value(self, column: Column) -> float:
        """How many there would be, at most."""
        if isinstance(field := self.query.terms[column.name], Listed):
            values = float(len(field.keys))
        else:
            values = values_expected(np.unique(column.values, return_counts=True)[1], self._lines)
        return min(self._lines, values * self.nodes.count)

    def _tallies(self, columns: Sequence[Column]) -> list[tuple[pa.ChunkedArray, Tally]]:
        fields = {f"k{at}": self.query.terms[column.name] for at, column in enumerate(columns)}
        scan = Scan(self.query, self.level, self.nodes, {k: f.value for k, f in fields.items()})
        return scan.whole(
            {key: key for key in fields}, {k for k, f in fields.items() if is_text(f)}
        )

    def _categories(self, columns: Sequence[Column]) -> CategoryCounts:
        labels, count = len(self.nodes.totals), self.nodes.count
        width = 1 + max(len(column.levels) for column in columns)
        found = self._tallies(columns)
        codes = [
            self.query.terms[c.name].read(keys) for c, (keys, _) in zip(columns, found, strict=True)
        ]
        tally = Tally.joined([tally for _, tally in found], count)
        cells = tally.segment * width + np.concatenate(codes).astype(np.intp)
        # Spellings of one category come apart.
        entries, places = np.unique(cells * labels + tally.labels(self.nodes), return_inverse=True)
        sums, sizes = (np.bincount(places, each) * 1.0 for each in (tally.sums, tally.sizes))
        return CategoryCounts(columns, width, *np.divmod(entries, labels), sums, sizes)

    def _by_value(self, columns: Sequence[Column]) -> RangeCounts:
        found = self._tallies(columns)
        values = [self._numbers(c, keys) for c, (keys, _) in zip(columns, found, strict=True)]
        tally = Tally.joined([tally for _, tally in found], self.nodes.count)
        return by_value(self.nodes, columns, tally, np.concatenate(values))

    def _numbers(self, column: Column, keys: pa.ChunkedArray) -> Floats:
        field = self.query.terms[column.name]
        if column.order and isinstance(field, Listed):
            return Listed(field.value, field.keys, field.column.for_cuts).read(keys)
        return field.read(keys)

    def _by_range(self, scales: Mapping[Column, Scale]) -> RangeCounts:
        values = {}
        for at, (column, scale) in enumerate(scales.items()):
            values[f"x{at}"] = self.query.terms[column.name].value
            values[f"p{at}"] = scale.place_in_database(values[f"x{at}"])
        return by_range(Scan(self.query, self.level, self.nodes, values), scales, RANGES_AT_ONCE)


def _blocks(counts: Mapping[Column, float]) -> list[list[Column]]:
    blocks: list[list[Column]] = []
    total = 0.0
    for column, count in counts.items():
        if not blocks or len(blocks[-1]) == MOST_KEYS or total + count > COUNTS_AT_ONCE:
            blocks.append([])
            total = 0.0
        blocks[-1].append(column)
        total += count
    return blocks
