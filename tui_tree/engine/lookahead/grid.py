"""A node's cases counted in the cells of many views at once, and the worth of every split."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from tui_tree.engine.lookahead.goals import Goal
from tui_tree.engine.lookahead.views import View
from tui_tree.engine.runs import run_lengths, run_starts
from tui_tree.engine.search.nodes import reaches
from tui_tree.engine.splits import Split, by_cuts, by_groups, by_presence, threshold_between
from tui_tree.engine.table import Floats, Ints, Rows

Worth = Callable[[Floats], Floats]


class Grid:
    """The views' cells lie end to end, and none is empty.

    A cell also stands for a split: the cut just after it or, if it ends a multiway view, that view.
    """

    def __init__(self, views: Sequence[View], cells: Ints, view_of: Ints) -> None:
        self.views, self.view_of = views, view_of
        self.cells = cells
        """[view, case]"""
        self.span = len(view_of)
        self.starts = run_starts(view_of)
        self.lengths = run_lengths(self.starts, self.span)
        self.lasts = self.starts + self.lengths - 1
        self.is_multiway = np.array([view.is_multiway for view in views])

    @classmethod
    def of(cls, views: Sequence[View]) -> Grid:
        ends = np.cumsum([0, *[view.span for view in views]])
        places = np.array([view.places for view in views]) + ends[:-1, None]
        is_filled = np.zeros(ends[-1], bool)
        is_filled[places] = True
        filled = is_filled.nonzero()[0]
        cell_of = np.empty(ends[-1], np.intp)
        cell_of[filled] = np.arange(len(filled))
        view_of = np.arange(len(views)).repeat(np.diff(filled.searchsorted(ends)))
        return cls(views, cell_of.take(places), view_of)

    def coarser(self, most: int, attention: Floats) -> Grid:
        """About `most` cells a view, with equal shares of the cases' `attention`."""
        is_merged = (self.lengths > most) & ~self.is_multiway
        if not is_merged.any():
            return self
        own = np.bincount(self.cells.ravel(), np.tile(attention, len(self.views)))
        # Judging a cell by its middle gives a heavy one an edge on both sides.
        band = ((own.cumsum() - own / 2) * most).astype(np.intp)
        opens = (np.diff(band, prepend=-1) > 0) | ~is_merged[self.view_of]
        opens[self.starts] = True
        return Grid(self.views, (opens.cumsum() - 1).take(self.cells), self.view_of[opens])

    def worths(self, sums: Floats, goal: Goal, worth: Worth, least: float, fee: float) -> Floats:
        """[..., cell] from sums that are [plane, ..., cell]. Each leaf beyond one pays `fee`.

        Leaving the cases together, or with a side under `least`, is worth minus infinity.
        """
        total = sums[..., : self.lengths[0]].sum(axis=-1, keepdims=True)
        left = sums.copy()
        left[..., self.starts[1:]] -= total
        left.cumsum(axis=-1, out=left)
        right = total - left
        worths = worth(left) + worth(right) - float(fee)
        if least:
            worths[~reaches(np.minimum(goal.size(left), goal.size(right)), least)] = -np.inf
        worths[..., self.lasts] = -np.inf
        if self.is_multiway.any():
            is_own = self.is_multiway[self.view_of]
            own = sums[..., is_own]
            sizes = goal.size(own)
            leaves = np.where(reaches(sizes, least), worth(own) - fee, -np.inf)
            leaves[sizes <= goal.speck] = 0
            starts = run_starts(self.view_of[is_own])
            worths[..., is_own] = -np.inf
            worths[..., self.lasts[self.is_multiway]] = np.add.reduceat(leaves, starts, -1) + fee
        return worths

    def split(self, cell: int, rows: Rows) -> Split:
        """A cell's split, written as the ranking would write it."""
        view = self.views[self.view_of[cell]]
        column, is_left = view.column, self.cells[self.view_of[cell]] <= cell
        values = column.values.take(rows)
        if view.is_multiway:
            return by_groups(column, [(code,) for code in np.unique(values).tolist()])
        left, right = values[is_left], values[~is_left]
        if column.is_categorical:
            return by_groups(column, sorted(np.unique(side).tolist() for side in (left, right)))
        low, high = float(np.fmax.reduce(left)), float(np.fmin.reduce(right))
        if np.isnan(low) or np.isnan(high):
            return by_presence(column)
        joins = 0 if np.isnan(left).any() else 1 if np.isnan(right).any() else None
        return by_cuts(column, [threshold_between(low, high, column.kind)], joins)
