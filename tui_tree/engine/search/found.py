"""What a search finds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui_tree.engine.impurity import entropy_term
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Floats, Ints, Mask

NO_SPLIT = -1.0
"""The gain of a split that isn't allowed."""


@dataclass(eq=False)
class Found:
    """The best split of some columns at each node. Arrays are [column, node]."""

    columns: Sequence[Column]
    gain: Floats
    information: Floats
    """The entropy of the branch sizes."""
    ways: Ints
    split: Callable[[int, int], Split]
    tied_cut: Mask | None = None
    """A higher threshold gains as much."""
    heuristic: Mask | None = None
    """Not every grouping was tried."""
    values: Ints | None = None
    """How many values a category has. Missing is one, unless it is spread."""
    value_sizes: Callable[[int, int], Floats] | None = None


def two_way_information(left_share: Floats) -> Floats:
    return entropy_term(left_share) + entropy_term(1 - left_share)
