"""Columns as orders of a node's cases, so that every two-way split is a cut in some order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, permutations

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.counting.ranges import ranges_of
from tui_tree.engine.lookahead.goals import Goal, Sides
from tui_tree.engine.settings import SplitStyle
from tui_tree.engine.table import Column, Rows

EVERY_CUT_UP_TO = 1 << 14
"""Rows. A longer table is cut only between the engine's ranges."""
EVERY_GROUPING_UP_TO = 5


@dataclass(frozen=True, slots=True, eq=False)
class View:
    column: Column
    places: NDArray[np.integer]
    """Each row's place in the order, below `span`."""
    span: int
    is_complete: bool = True
    """The column's views offer every split that it has."""
    is_multiway: bool = False
    """Each place gets a branch."""


class Views:
    def __init__(self, style: SplitStyle) -> None:
        self.style = style
        self._numbers: dict[Column, list[View]] = {}

    def of(self, column: Column, rows: Rows, goal: Goal) -> Iterator[View]:
        column = column.for_cuts if self.style is SplitStyle.BINARY else column
        if column.is_categorical:
            yield from self._of_categories(column, rows, goal)
            return
        if column not in self._numbers:
            self._numbers[column] = _of_numbers(column)
        for whole in self._numbers[column]:
            yield View(column, whole.places.take(rows), whole.span, whole.is_complete)

    def _of_categories(self, column: Column, rows: Rows, goal: Goal) -> Iterator[View]:
        codes = column.values.take(rows)
        is_present = np.bincount(codes) > 0
        places, span = (is_present.cumsum() - 1).take(codes), int(is_present.sum())
        if span <= 2:
            yield View(column, places, span)
        elif self.style is SplitStyle.MULTIWAY:
            if not isinstance(goal, Sides):
                yield View(column, places, span, is_multiway=True)
        elif span <= EVERY_GROUPING_UP_TO:
            yield from (View(column, order.take(places), span) for order in _covering_orders(span))
        else:
            for means in goal.leanings(places):
                order = means.argsort(kind="stable").argsort()
                yield View(column, order.take(places), span, is_complete=False)


def _of_numbers(column: Column) -> list[View]:
    """Missing values come last in one order and first in another."""
    if len(column.values) <= EVERY_CUT_UP_TO:
        values, codes = np.unique(column.values, return_inverse=True)
        places, span, is_complete = codes.astype(np.uint16), len(values), True
        has_missing = bool(np.isnan(values[-1]))
    else:
        ranges = ranges_of(column)
        has_missing, is_complete = ranges.has_missing, ranges.values is not None
        places = np.minimum(ranges.codes, ranges.count) if has_missing else ranges.codes
        span = ranges.count + has_missing
    orders = [places, (places + 1) % span] if has_missing else [places]
    return [View(column, order, span, is_complete) for order in orders]


@cache
def _covering_orders(values: int) -> list[NDArray[np.intp]]:
    """A few orders whose cuts, between them, part the values in every way."""
    everything = (1 << values) - 1
    groupings = {
        order: {min(left, everything - left) for left in accumulate(1 << v for v in order[:-1])}
        for order in permutations(range(values))
    }
    orders, wanted = [], set().union(*groupings.values())
    while wanted:
        order = max(groupings, key=lambda order: len(groupings[order] & wanted))
        wanted -= groupings[order]
        orders.append(np.argsort(order))
    return orders
