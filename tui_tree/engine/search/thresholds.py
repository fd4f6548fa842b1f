"""The best threshold on numbers and dates. Every cut is considered, but few are looked at.

Cases are counted into ranges of value. The gain is convex in the counts that go left, so no cut
inside a range beats the corners of that range's counts. Only the ranges whose corners reach the
best gain at any edge have their values counted and tried.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from tui_tree.engine.impurity import errors_saved, lowest_tie, two_way_gain
from tui_tree.engine.runs import first_best, run_lengths, run_starts, running_sums
from tui_tree.engine.search.counts import RangeCounts, ValueCounts
from tui_tree.engine.search.found import NO_SPLIT, Found, two_way_information
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import Split, by_cuts, by_presence, threshold_between
from tui_tree.engine.table import Floats, Ints, Mask

SAFETY = 1e-10
"""Ranges that fall short by less than this are still opened, so that rounding never hides a tie."""


@dataclass(frozen=True, eq=False)
class Cuts:
    """Places to cut, each just after a value, in order of column, node and value."""

    segment: Ints
    value: Floats
    left_size: Floats
    lefts: Callable[[], Iterator[Floats]]


class ThresholdSearch:
    def __init__(self, nodes: Nodes, counts: RangeCounts) -> None:
        self.counts, self.columns, self.count = counts, counts.columns, nodes.count
        self._whole_nodes = nodes
        sums, sizes = counts.sums, counts.sizes
        self.width, self.node_sizes = sizes.shape[-1], nodes.sizes
        self.missing, self.missing_size = sums[..., -1], sizes[..., -1]
        self.has_missing = bool(self.missing_size.any())
        """Whether there are gaps to find a side for."""
        self.filled = sizes[..., :-1] > 0
        self.edges, self.edge_sizes = _edges(sums), _edges(sizes)
        if self.has_missing and nodes.scoring.spreads_gaps:
            known = self.edges[..., -1].reshape(len(sums), -1), self.edge_sizes[..., -1].ravel()
            nodes = nodes.with_values(*known, self.missing_size.ravel())
            self.has_missing, self.missing_size = False, np.zeros(self.missing_size.shape)
        self.nodes = nodes
        self.least = nodes.rules.least_side(nodes.sizes, nodes.class_count, nodes.scoring.min_leaf)
        self.best_edge = np.zeros(self.missing_size.shape)
        self.ceiling = np.full(self.filled.shape, np.inf)
        if callable(counts.inside) and self.width > 2 and not nodes.rules.charges_for_cuts:
            self._bound()

    def _bound(self) -> None:
        """Find the best gain at an edge, and a ceiling on the gain inside each range."""
        nodes = self.nodes
        node = np.arange(nodes.count).reshape(-1, self.count, 1)
        bounds = self._error_bounds if nodes.scoring.criterion is Criterion.ERROR else self._bounds
        self.ceiling = np.zeros(self.filled.shape)
        for missing_left in range(1 + self.has_missing):
            sizes, lefts = self.edge_sizes, iter(self.edges)
            if missing_left:
                sizes = sizes + self.missing_size[..., None]
                lefts = map(np.add, self.edges, self.missing[..., None])
            at_edges, ceiling = (nodes.scaled(each, node) for each in bounds(lefts, sizes, node))
            at_edges *= nodes.fits(sizes, node, self.least[node])
            np.maximum(self.best_edge, at_edges.max(axis=-1), out=self.best_edge)
            np.maximum(self.ceiling, ceiling, out=self.ceiling)

    def _bounds(self, labels: Iterator[Floats], sizes: Floats, node: Ints) -> tuple[Floats, Floats]:
        nodes = self.nodes
        at_edges, ceiling = np.zeros(sizes.shape), np.zeros(self.filled.shape)
        for lefts, totals in zip(labels, nodes.totals, strict=True):
            gain = partial(two_way_gain, nodes.term, total=totals[node], size=nodes.sizes[node])
            part = gain(lefts, sizes)
            at_edges += part
            highest = np.maximum(part[..., :-1], part[..., 1:])
            for left, left_size in self._corners(lefts, sizes):
                np.maximum(highest, gain(left, left_size), out=highest)
            ceiling += highest
        return at_edges, ceiling

    def _error_bounds(
        self, labels: Iterator[Floats], _sizes: Floats, node: Ints
    ) -> tuple[Floats, Floats]:
        """No cut in a range saves more errors than having all of the range on both sides would."""
        totals, size = self.nodes.totals[:, node], self.nodes.sizes[node]
        classes = [(left, total - left, total) for left, total in zip(labels, totals, strict=True)]
        overlapping = ((left[..., 1:], right[..., :-1], total) for left, right, total in classes)
        return errors_saved(classes) / size, errors_saved(overlapping) / size

    def _corners(self, lefts: Floats, sizes: Floats) -> list[tuple[Floats, Floats]]:
        """The extremes that one label's sum and the left size can reach inside each range."""
        start, end = lefts[..., :-1], lefts[..., 1:]
        start_size, end_size = sizes[..., :-1], sizes[..., 1:]
        if self.counts.swings is not None:
            extremes = [start + swing[..., :-1] for swing in self.counts.swings]
            return [(left, size) for left in extremes for size in (start_size, end_size)]
        own = end - start  # The class's rows all come first, or all come last.
        return [(end, start_size + own), (start, end_size - own)]

    def _wanted(self, floor: Floats) -> Mask:
        """The ranges in which a cut might gain as much as `floor`."""
        wanted = np.zeros(self.edge_sizes.shape, dtype=bool)
        wanted[..., :-1] = self.filled & (self.ceiling >= floor[..., None] - SAFETY)
        return wanted

    def cuts(self, floor: Floats) -> Cuts:
        """The cuts that might gain as much as `floor`, each followed by its next value."""
        opened = self._wanted(floor)
        if callable(values := self.counts.inside):
            return self._cuts_among(values(opened))
        column, node, code = opened.nonzero()
        segment = column * self.count + node
        after = segment * self.width + code + 1
        return Cuts(
            segment,
            values[column, code],
            self.edge_sizes.take(after),
            lambda: (edges.take(after) for edges in self.edges),
        )

    def _cuts_among(self, found: ValueCounts) -> Cuts:
        cells, values = found.cells, found.values
        starts = run_starts(cells)
        lengths = run_lengths(starts, len(cells))
        is_last = np.ones(len(cells), dtype=bool)
        is_last[:-1] = (values[1:] != values[:-1]) | (cells[1:] != cells[:-1])
        lasts = is_last.nonzero()[0]
        opened_cells = cells[starts]

        def left_of(amounts: np.ndarray, edges: Floats) -> Floats:
            return running_sums(amounts, starts, lengths, edges.take(opened_cells)).take(lasts)

        def lefts() -> Iterator[Floats]:
            for label, edges in enumerate(self.edges):
                own = found.labels == label
                yield left_of(own if found.sums is None else own * found.sums, edges)

        sizes = np.ones(len(cells), bool) if found.sizes is None else found.sizes
        segment = cells.take(lasts) // self.width
        return Cuts(segment, values.take(lasts), left_of(sizes, self.edge_sizes), lefts)

    def gains(self, cuts: Cuts) -> tuple[Floats, Floats, Mask]:
        """Each cut's gain, its left side's size, and whether missing values do better there."""
        nodes, segment = self.nodes, cuts.segment
        node = segment % nodes.count
        is_top = np.ones(len(segment), dtype=bool)
        np.not_equal(segment[1:], segment[:-1], out=is_top[:-1])

        def allowed(lefts: Iterator[Floats], left_size: Floats, divides: Mask) -> Floats:
            if self.least.any():
                divides = divides & nodes.fits(left_size, node, self.least[node])
            return np.where(divides, nodes.gains(lefts, left_size, node), NO_SPLIT)

        if not self.has_missing:
            return allowed(cuts.lefts(), cuts.left_size, ~is_top), cuts.left_size, is_top & False
        missing_size = self.missing_size.take(segment)
        # A cut above the top value leaves the missing values on their own.
        on_right = allowed(cuts.lefts(), cuts.left_size, ~is_top | (missing_size > 0))
        joined = (
            left + missing.take(segment)
            for left, missing in zip(cuts.lefts(), self.missing, strict=True)
        )
        on_left = allowed(joined, cuts.left_size + missing_size, ~is_top)
        goes_left = on_right < lowest_tie(on_left)
        gains = np.where(goes_left, on_left, on_right)
        return gains, cuts.left_size + goes_left * missing_size, goes_left

    def best(self, floor: Floats | None = None) -> Found:
        """Each column's best cut at each node. One that gains less than `floor` may be missed."""
        least = self.best_edge if floor is None else floor
        if self.counts.finer and (finer := self.counts.finer(self._wanted(least))):
            search = ThresholdSearch(self._whole_nodes, finer)
            raised = None if floor is None else np.maximum(floor, search.best_edge.max(axis=0))
            return search.best(raised)
        nodes, columns = self.nodes, self.columns
        shape = self.best_edge.shape
        gain, information = np.full(shape, NO_SPLIT), np.zeros(shape)
        low, high = np.zeros(shape), np.full(shape, np.nan)
        tied, missing_left = np.zeros(shape, dtype=bool), np.zeros(shape, dtype=bool)
        has_missing, spreads = self.missing_size > 0, nodes.scoring.spreads_gaps
        cuts = self.cuts(least)
        if len(cuts.segment):
            gains, left_sizes, goes_left = self.gains(cuts)
            starts = run_starts(cuts.segment)
            chosen, has_tie = first_best(gains, starts)
            at = cuts.segment[starts]
            node, best = at % nodes.count, gains[chosen]
            if nodes.rules.charges_for_cuts:
                tried = np.add.reduceat(gains > NO_SPLIT, starts, dtype=float)
                best -= nodes.rules.charge(tried, self.node_sizes[at % self.count])
                best = np.where(tried > 0, np.maximum(best, 0), NO_SPLIT)
            has_next = chosen + 1 < starts + run_lengths(starts, len(gains))
            gain.put(at, best)
            bits = two_way_information(left_sizes[chosen] / nodes.sizes[node])
            information.put(at, nodes.information(bits, node))
            low.put(at, cuts.value[chosen])
            high.put(at[has_next], cuts.value[chosen[has_next] + 1])
            tied.put(at, has_tie)
            missing_left.put(at, goes_left[chosen])

        joining = np.where(has_missing, ~missing_left, -1)

        @cache  # Small nodes often share a cut.
        def cut(index: int, below: float, above: float, joins: int) -> Split:
            if above != above:
                return by_presence(columns[index])
            threshold = threshold_between(below, above, columns[index].kind)
            return by_cuts(columns[index], [threshold], None if joins < 0 else joins, spreads)

        def split(index: int, node: int) -> Split:
            at = index, node
            return cut(index, low.item(at), high.item(at), joining.item(at))

        return Found(columns, gain, information, np.full(shape, 2), split, tied_cut=tied)


def _edges(table: Floats) -> Floats:
    """The sums left of each edge between ranges, from none of the values to all of them."""
    edges = np.zeros(table.shape, table.dtype)
    table[..., :-1].cumsum(axis=-1, out=edges[..., 1:])
    return edges.astype(float, copy=False)
