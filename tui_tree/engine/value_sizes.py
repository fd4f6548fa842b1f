"""The sizes of each category's values, kept from the counting that a ranking does anyway."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tui_tree.engine.progress import Progress
from tui_tree.engine.runs import run_starts
from tui_tree.engine.search.counts import CategoryCounts, Counter, RangeCounts
from tui_tree.engine.table import Column, Floats


class SizeKeeper:
    """Stands in front of a counter for one node."""

    def __init__(self, counter: Counter) -> None:
        self.counter, self.nodes, self.is_threaded = counter, counter.nodes, counter.is_threaded
        self.value_sizes: dict[Column, Floats] = {}

    def categories(self, columns: Sequence[Column]) -> list[Callable[[], CategoryCounts]]:
        return [partial(self._keep, count) for count in self.counter.categories(columns)]

    def numbers(
        self, columns: Sequence[Column], shares_floor: bool, progress: Progress
    ) -> list[Callable[[], RangeCounts]]:
        return self.counter.numbers(columns, shares_floor, progress)

    def _keep(self, count: Callable[[], CategoryCounts]) -> CategoryCounts:
        counts = count()
        starts = run_starts(counts.cells)
        sizes = np.add.reduceat(counts.sizes, starts)
        firsts = np.arange(len(counts.columns) + 1) * counts.width
        edges = counts.cells[starts].searchsorted(firsts).tolist()
        codes = counts.cells[starts] % counts.width
        for at, column in enumerate(counts.columns):
            own = slice(edges[at], edges[at + 1])
            is_spread = self.nodes.scoring.spreads_gaps & (codes[own] == len(column.levels))
            self.value_sizes[column] = sizes[own][~is_spread]
        return counts
