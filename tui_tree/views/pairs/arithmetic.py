"""What two attributes gain together: split on one, then split every branch on the other.

A category has a branch for each value. A number is cut once, and since the cut that works in a
pair can look useless alone, the two attributes' cuts are chosen together.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.cases import Cases
from tui_tree.engine.counting.batch import Batch
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.impurity import ROUNDING, TIE, lowest_tie
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.ranking import Entry, rank
from tui_tree.engine.routing import route
from tui_tree.engine.runs import run_starts
from tui_tree.engine.settings import Criterion, Scoring
from tui_tree.engine.splits import Split, by_cuts, by_presence, threshold_between
from tui_tree.engine.table import Column, Floats
from tui_tree.engine.tree import Node, split_node

CUTS = 31
"""Cuts tried on a number, spread evenly over its distinct values, besides its own best."""
FINE_CUTS = 127
SHARPENED = 5
"""The leaders, by joint and by extra gain, whose cuts are then narrowed down to exact places."""
MOST_VALUES = 1000
MOST_KEPT = 5000
MOST_CLASSES_HELD = 8
CHUNK = 1 << 15


@dataclass(frozen=True, slots=True)
class Pair:
    """Two attributes, in the order of their columns."""

    names: tuple[str, str]
    splits: tuple[Split, Split]
    alone: tuple[float, float]
    joint: float

    @property
    def extra(self) -> float:
        """Beyond the sum of the two alone; below zero where they say the same thing."""
        extra = self.joint - sum(self.alone)
        return extra if abs(extra) > TIE * self.joint else 0.0

    @property
    def stronger_first(self) -> Pair:
        """The pair in the order that it is split on."""
        if self.alone[0] >= self.alone[1]:
            return self
        return Pair(self.names[::-1], self.splits[::-1], self.alone[::-1], self.joint)


@dataclass(frozen=True)
class Pairs:
    criterion: Criterion
    impurity: float
    ranked: list[Pair]
    """By joint gain. Of a great many, only the leaders by joint and by extra gain are kept."""
    tried: int
    too_many_values: list[str]
    has_numbers: bool


@dataclass(eq=False)
class _Side:
    """An attribute's rows in cells, and the ways to make branches of those cells."""

    entry: Entry
    cells: NDArray[np.uint16]
    width: int
    ways: list[tuple[int, int | None]] = field(default_factory=list)
    """For a number: each way's cut, and the branch that missing values join."""
    branches: Floats | None = None
    """For a number: [cell, branch × way], 1 where the cell is in the branch."""
    edges: Sequence[float] = ()
    """The cuts, between the two ends of the stretch that they were taken from."""
    has_every_cut: bool = True

    def split(self, way: int) -> Split:
        if self.branches is None:
            assert self.entry.split
            return self.entry.split
        cut, missing_joins = self.ways[way]
        if cut == len(self.edges) - 2:
            return by_presence(self.entry.column)
        return by_cuts(self.entry.column, [self.edges[cut + 1]], missing_joins)


class _Search:
    def __init__(self, batch: Batch) -> None:
        self.nodes = nodes = batch.nodes
        # With each class's rows side by side, many classes can be counted one at a time.
        order = batch.labels.argsort(kind="stable")
        self.rows = batch.rows.take(order)
        self.amounts = None if batch.amounts is None else batch.amounts.take(order)
        self.weights = None if batch.weights is None else batch.weights.take(order)
        starts = run_starts(batch.labels.take(order)).tolist()
        self.classes = [slice(*ends) for ends in pairwise([*starts, len(order)])]
        self.before = nodes.impurities().item(0)

    def side(self, entry: Entry) -> _Side:
        if not entry.column.is_categorical:
            assert entry.split
            return self._cut(entry, -math.inf, entry.split.threshold, math.inf, CUTS)
        codes = entry.column.values.take(self.rows)
        places = (np.bincount(codes) > 0).cumsum() - 1
        return _Side(entry, places.astype(np.uint16).take(codes), entry.ways)

    def _cut(self, entry: Entry, low: float, known: float | None, high: float, most: int) -> _Side:
        """A number with up to `most` cuts between `low` and `high`, and one that is known."""
        column = entry.column
        values = column.values.take(self.rows)
        inside = (values > low) & (values <= high)
        between = values[inside]
        cuts, has_every_cut = _spread_cuts(column, between, most)
        cuts = cuts if known is None else sorted({*cuts, known})
        missing = np.isnan(values)
        cells = (values > high) * np.uint16(len(cuts))
        cells[inside] = _cuts_below(between, cuts)
        cells[missing] = len(cuts) + 1
        ways: list[tuple[int, int | None]] = [(cut, None) for cut in range(len(cuts))]
        if missing.any():
            ways = [(cut, joins) for cut in range(len(cuts)) for joins in (1, 0)]
            ways.append((len(cuts), 1))
        left = np.arange(len(cuts) + 2)[:, None] <= np.array([cut for cut, _ in ways])
        left[-1] = [joins == 0 for _, joins in ways]
        branches = np.hstack([left, ~left]).astype(float)
        return _Side(entry, cells, len(left), ways, branches, [low, *cuts, high], has_every_cut)

    def best(self, first: _Side, second: _Side) -> tuple[float, int, int]:
        """The highest joint gain, and each side's way of getting it."""
        nodes = self.nodes
        shape = (first.width, second.width)
        key_type = np.min_scalar_type(max(math.prod(shape), 1 << 8))
        keys = np.multiply(first.cells, second.width, dtype=key_type) + second.cells

        def counted(part: slice, amounts: Floats | None) -> Floats:
            weights = None if amounts is None else amounts[part]
            table: Floats = np.bincount(keys[part], weights, math.prod(shape)).reshape(shape) * 1.0
            table = table if first.branches is None else first.branches.T @ table
            return table if second.branches is None else table @ second.branches

        if nodes.is_regression or len(self.classes) > MOST_CLASSES_HELD:
            sizes = counted(slice(None), self.weights)
            sums = (counted(part, self.amounts) for part in self.classes)
        else:
            tables = [counted(part, self.amounts) for part in self.classes]
            sizes, sums = sum(tables[1:], tables[0]), (table for table in tables)
        divisors = np.where(sizes > 0, sizes, 1)
        mixed = sizes * reduce(nodes.combine, (nodes.term(table / divisors) for table in sums))
        ways = (len(first.ways) or 1, len(second.ways) or 1)
        after = mixed.reshape(-1, ways[0], mixed.shape[1] // ways[1], ways[1]).sum(axis=(0, 2))
        gains = self.before - after / nodes.sizes[0]
        chosen = int((gains >= lowest_tie(gains.max())).argmax())
        gain = gains.item(chosen)
        return gain * nodes.units.item(0) if gain > ROUNDING else 0.0, *divmod(chosen, ways[1])

    def pair(self, first: _Side, second: _Side, sharpen: bool = False) -> Pair:
        joint, one, other = self.best(first, second)
        while sharpen and joint and not (first.has_every_cut and second.has_every_cut):
            first, second = self._closer(first, one), self._closer(second, other)
            joint, one, other = self.best(first, second)
        return Pair(
            (first.entry.name, second.entry.name),
            (first.split(one), second.split(other)),
            (first.entry.score, second.entry.score),
            joint,
        )

    def _closer(self, side: _Side, way: int) -> _Side:
        """The same number with finer cuts, between the neighbours of the one chosen."""
        if side.has_every_cut or side.ways[way][0] == len(side.edges) - 2:
            return replace(side, has_every_cut=True)
        low, cut, high = side.edges[side.ways[way][0] :][:3]
        return self._cut(side.entry, low, cut, high, FINE_CUTS)


def _spread_cuts(column: Column, values: Floats, most: int) -> tuple[list[float], bool]:
    """Cuts, and whether there are no others. Spacing them by distinct values, not by rows, gives a
    count column the same cuts as its rows repeated."""
    ordered = np.sort(values)
    gaps = run_starts(ordered)[1:]
    chosen = gaps if len(gaps) <= most else gaps[np.arange(1, most + 1) * len(gaps) // (most + 1)]
    neighbours = zip(ordered[chosen - 1].tolist(), ordered[chosen].tolist(), strict=True)
    return [threshold_between(*each, column.kind) for each in neighbours], len(gaps) <= most


def _cuts_below(values: Floats, cuts: Sequence[float]) -> NDArray[np.uint8]:
    """Comparing with every cut is quicker than a binary search, while the values stay in cache."""
    below, against = np.empty(len(values), np.uint8), np.array(cuts)[:, None]
    for start in range(0, len(values), CHUNK):
        part = slice(start, start + CHUNK)
        (values[part] > against).view(np.uint8).sum(axis=0, dtype=np.uint8, out=below[part])
    return below


def rank_pairs(
    dataset: Dataset, cases: Cases, criterion: Criterion, progress: Progress = unwatched
) -> Pairs:
    """Ratios don't add up, so under gain ratio the pairs are ranked by information gain."""
    scoring = Scoring(Criterion.ENTROPY if criterion is Criterion.GAIN_RATIO else criterion)
    columns = [column for column in dataset.attributes if column.name not in dataset.set_aside]
    ranking = rank(dataset, cases, scoring, portion(progress, 0, 0.05), columns)
    crowded = [entry.name for entry in ranking.entries if entry.ways > MOST_VALUES]
    usable = {entry.name: entry for entry in ranking.entries if 0 < entry.ways <= MOST_VALUES}
    entries = [usable[column.name] for column in columns if column.name in usable]
    if len(entries) < 2 or ranking.summary.is_pure:
        return Pairs(scoring.criterion, ranking.impurity, [], 0, crowded, False)
    search = _Search(Batch(dataset, [(cases, ranking.summary)], scoring))
    tried = math.comb(len(entries), 2)
    # In units of one pair's counting.
    steps = 5 * len(entries) + tried + 10 * SHARPENED
    done = 0

    def advance(by: int) -> None:
        nonlocal done
        done += by
        progress(0.05 + 0.95 * min(done / steps, 1))

    sides = {}
    for entry in entries:
        sides[entry.name] = search.side(entry)
        advance(5)
    pairs: list[Pair] = []
    for first, second in combinations(sides.values(), 2):
        pairs.append(search.pair(first, second))
        if len(pairs) > 4 * MOST_KEPT:
            pairs = [pairs[at] for at in _leaders(pairs, MOST_KEPT)]
        advance(1)
    pairs = [pairs[at] for at in _leaders(pairs, MOST_KEPT)]
    for at in _leaders(pairs, SHARPENED):
        first, second = (sides[name] for name in pairs[at].names)
        pairs[at] = search.pair(first, second, sharpen=True)
        advance(5)
    # Rounding lets the earlier columns win a tie.
    pairs.sort(key=lambda pair: -float(f"{pair.joint:.12g}"))
    has_numbers = any(side.ways for side in sides.values())
    return Pairs(scoring.criterion, ranking.impurity, pairs, tried, crowded, has_numbers)


def _leaders(pairs: Sequence[Pair], most: int) -> list[int]:
    """The places of the best pairs by joint gain, and of the best by extra gain."""
    keys: list[Callable[[int], float]] = [lambda at: pairs[at].joint, lambda at: pairs[at].extra]
    return sorted({at for key in keys for at in heapq.nlargest(most, range(len(pairs)), key)})


def pair_node(dataset: Dataset, cases: Cases, pair: Pair, progress: Progress = unwatched) -> Node:
    """Both levels of a pair's split, less the second split wherever it has nothing to part."""
    first, second = pair.splits
    children = []
    for index, part in enumerate(route(first, dataset.table, cases)):
        progress(index / len(first.branches))
        summary = dataset.summarize(part)
        reached = zip(second.branches, route(second, dataset.table, part), strict=True)
        split = Split(tuple(condition for condition, taken in reached if len(taken)))
        is_leaf = summary.is_pure or len(split.branches) < 2
        children.append(Node(summary) if is_leaf else split_node(dataset, part, split))
    return Node(dataset.summarize(cases), first, tuple(children), by_hand=True)
