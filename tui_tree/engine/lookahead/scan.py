"""The best splits at one node, looking one or two levels down."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.lookahead.goals import Goal
from tui_tree.engine.lookahead.grid import Grid, Worth
from tui_tree.engine.lookahead.views import View, Views
from tui_tree.engine.search.nodes import reaches
from tui_tree.engine.settings import Settings
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Floats, Ints

CALL = 20_000
"""Work is counted in numbers handled. A round of numpy calls costs about this many besides."""
MOST_CELLS = 1 << 21
FEE = 1e-11
"""What a leaf costs, as a share of the node's loss: only enough to settle ties."""
USUAL_CELLS = 16
"""In a view that is cut on top. Those below get twice as many."""


class Scanner:
    def __init__(
        self, dataset: Dataset, settings: Settings, watch: Callable[[float], None]
    ) -> None:
        self.columns = [c for c in dataset.attributes if c.name not in dataset.set_aside]
        self.views, self.least = Views(settings.splits), settings.min_leaf
        self.watch, self.spent = watch, 0.0

    def _spend(self, work: float) -> None:
        self.spent += work
        self.watch(self.spent)

    def _grids(self, cases: Cases, goal: Goal, most_cells: float) -> Iterator[Grid]:
        views: list[View] = []
        cells = 0
        for column in self.columns:
            for view in self.views.of(column, cases.rows, goal):
                views.append(view)
                cells += len(cases) + min(view.span, len(cases)) * goal.planes
            if views and (cells > most_cells or column is self.columns[-1]):
                self._spend(3 * CALL + 2 * cells)
                yield Grid.of(views)
                views, cells = [], 0

    def best(self, cases: Cases, goal: Goal, loss: float) -> tuple[Split | None, bool]:
        """The split that is worth most by itself, and whether every one was tried."""
        split, highest, is_complete, fee = None, -np.inf, True, FEE * loss
        for grid in self._grids(cases, goal, MOST_CELLS):
            is_complete &= all(view.is_complete for view in grid.views)
            sums = goal.tally(grid.cells, grid.span)
            worths = grid.worths(sums, goal, goal.worth, self.least, fee)
            if (top := worths.max()) > highest + fee / 2:
                cell = int((worths >= top - fee / 2).argmax())
                split, highest = grid.split(cell, cases.rows), top
        return split, is_complete

    def ranked(
        self, cases: Cases, goal: Goal, lost: Floats, work: float, worth: Worth, wanted: float = 3
    ) -> tuple[Iterator[Split], bool]:
        """Splits by their worth with each branch split again, and whether none was left out.

        Where `work` is short, cuts are thinned out, and then only the views that do best alone go
        on top. The cuts get coarser still if that leaves fewer than `wanted` views.
        """
        (fine,) = self._grids(cases, goal, np.inf)
        count = len(fine.views)
        for most in (len(cases), 128, 64, 32, USUAL_CELLS, 8, 4):
            spans = [
                np.where(fine.is_multiway, fine.lengths, np.minimum(fine.lengths, limit)).sum()
                for limit in (most, 2 * most)
            ]
            table = goal.planes * spans[0] * spans[1] / count
            affordable = work / (CALL + fine.cells.size + 3 * table)
            enough = min(count, wanted) if most <= USUAL_CELLS else count
            if affordable >= enough and table <= MOST_CELLS:
                break
        first, second = (fine.coarser(limit, attention(lost)) for limit in (most, 2 * most))
        chosen = np.flatnonzero(first.lengths > 1)
        is_complete = first is fine and all(view.is_complete for view in fine.views)
        fits = first.lengths[chosen] * second.span * goal.planes <= 2 * MOST_CELLS
        if not fits.all() or len(chosen) > max(affordable, 2):
            chosen, is_complete = chosen[fits], False
            if len(chosen):
                sums = goal.tally(second.cells, second.span)
                alone = second.worths(sums, goal, goal.purity, self.least, 0)
                order = (-np.maximum.reduceat(alone, second.starts)[chosen]).argsort(kind="stable")
                chosen = chosen[order[: max(int(affordable), 2)]]
        worths, turns = np.full(first.span, -np.inf), np.zeros(first.span)
        for view in chosen.tolist():
            own = slice(first.starts[view], first.lasts[view] + 1)
            worths[own] = self._two_levels(first, view, second, goal, worth, FEE * lost.sum())
            turns[own] = _places(worths[own])
        # Neighbouring cuts lead to like trees, so a view's later cuts wait for other views' best.
        order = (turns + _places(worths) / count).argsort(kind="stable")
        cells = order[np.isfinite(worths[order])]
        return (first.split(cell, cases.rows) for cell in cells), is_complete

    def _two_levels(
        self, first: Grid, view: int, second: Grid, goal: Goal, worth: Worth, fee: float
    ) -> Floats:
        """The worth of each of a view's splits, with each branch split again if that helps."""
        length = first.lengths[view]
        cells = second.cells + (first.cells[view] - first.starts[view]) * second.span
        sums = goal.tally(cells, length * second.span).reshape(-1, length, second.span)
        self._spend(CALL + cells.size + 3 * sums.size)
        if not first.is_multiway[view]:
            left = sums.cumsum(axis=1)
            sums = np.concatenate([left[:, :-1], left[:, -1:] - left[:, :-1]], axis=1)
        totals = sums[..., : second.lengths[0]].sum(axis=-1)
        split = second.worths(sums, goal, worth, self.least, fee).max(axis=-1)
        branches = np.maximum(worth(totals), split) - fee
        branches[~reaches(goal.size(totals), self.least)] = -np.inf
        worths = np.full(length, -np.inf)
        if first.is_multiway[view]:
            worths[-1] = branches.sum()
        else:
            worths[:-1] = branches.reshape(2, -1).sum(axis=0)
        return worths


def attention(lost: Floats) -> Floats:
    """Shares that add up to 1: half spread evenly, and half over what a leaf gets wrong."""
    return np.asarray((lost / lost.sum() + 1 / len(lost)) / 2)


def _places(worths: Floats) -> Ints:
    return (-worths).argsort(kind="stable").argsort()
