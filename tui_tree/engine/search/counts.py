"""The count tables that a search takes, whoever counted them.

A segment is one column at one node, numbered `column × nodes + node`. A cell is one category or
range in a segment, numbered `segment × width + its code`. `Nodes` says what labels and sums are.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from tui_tree.engine.progress import Progress
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.table import Column, Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class CategoryCounts:
    """An entry for each label in each cell that has any of it, in order of cell and label."""

    columns: Sequence[Column]
    width: int
    cells: Ints
    labels: Ints
    sums: Floats
    sizes: Floats

    def only(self, chosen: Mask) -> CategoryCounts:
        entries = (self.cells[chosen], self.labels[chosen], self.sums[chosen], self.sizes[chosen])
        return CategoryCounts(self.columns, self.width, *entries)


@dataclass(frozen=True, eq=False)
class ValueCounts:
    """The numbers inside some ranges, in order of cell and value. A value may come many times."""

    cells: Ints
    values: Floats
    labels: Ints
    sums: Floats | None
    sizes: Floats | None
    """None means one each, as it does for the sums."""


@dataclass(frozen=True, eq=False)
class RangeCounts:
    """Numbers counted by rising ranges of value. The last range holds the missing values."""

    columns: Sequence[Column]
    sums: Floats
    """[label, column, node, range]"""
    sizes: Floats
    """[column, node, range]"""
    swings: Floats | None
    """For a numeric target, the sums of the amounts below 0 and above it; shaped as two labels."""
    inside: Floats | Callable[[Mask], ValueCounts]
    """[column, range]: each range's one value. Or else a way to count the values in the ranges
    that a mask shaped like `sizes` picks."""
    finer: Callable[[Mask], RangeCounts | None] | None = None
    """A way to count again with those ranges divided, or None if their values are few enough."""


class Counter(Protocol):
    """Counts the cases at some nodes. It returns jobs, each for some of the columns."""

    nodes: Nodes
    is_threaded: bool
    """Whether its jobs are worth running side by side."""

    def categories(self, columns: Sequence[Column]) -> list[Callable[[], CategoryCounts]]: ...

    def numbers(
        self, columns: Sequence[Column], shares_floor: bool, progress: Progress
    ) -> list[Callable[[], RangeCounts]]:
        """With `shares_floor`, only the best column matters, so coarser ranges will do."""
        ...
