"""A table with a question put to it: which column to explain, and with which others."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, islice
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.cases import Cases
from tui_tree.engine.routing import Step, follow, route, spreads_any
from tui_tree.engine.splits import Split, by_presence
from tui_tree.engine.table import Column, Floats, Ints, Rows, Table
from tui_tree.engine.together import FEW_ROWS, MANY_NODES, matched_together

if TYPE_CHECKING:
    from tui_tree.engine.tree import Tree

NODES_AT_ONCE = 4096


def case_weight(weights: Floats | None, counts: Ints | None) -> float:
    """The size that says as much as one case does: Kish's allowance for uneven weights."""
    if weights is None or not weights.any():
        return 1.0
    each = weights if counts is None else weights / np.maximum(counts, 1)
    return float(weights @ each / weights.sum())


@dataclass(frozen=True, slots=True, eq=False)
class Summary:
    """The target among some rows: class counts, or else a mean and a population variance."""

    size: float
    counts: Floats | None = None
    mean: float = 0.0
    variance: float = 0.0

    @property
    def is_pure(self) -> bool:
        if self.counts is None:
            return self.variance == 0
        return bool(np.count_nonzero(self.counts) <= 1)

    def probabilities(self) -> Floats:
        assert self.counts is not None
        return self.counts / (self.counts.sum() or 1.0)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Its rows are in memory. in_database.py has the other kind, with the same methods."""

    is_in_database: ClassVar[bool] = False
    table: Table
    target: Column
    """Categorical for classes, even where the table holds them as numbers; else numeric."""
    attributes: tuple[Column, ...]
    """The columns that are ranked, in the table's order."""
    weights: Floats | None = None
    """What each row counts for in scores and sizes; None means one each."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """The attributes that are never chosen automatically, each with the reason."""
    counts: Ints | None = None
    """How many separate cases share each row's weight; None means that a row is one case.

    Only separate cases are ever parted: between training and test, or in a shuffle.
    """
    giveaways: tuple[str, ...] = ()
    """The columns that a formula ties to the target."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.levels

    @property
    def is_regression(self) -> bool:
        return not self.target.is_categorical

    @cached_property
    def cases(self) -> Cases:
        """The rows that count: they have a target and some weight."""
        counted = ~self.target.is_missing(self.target.values)
        if self.weights is None:
            return Cases(np.flatnonzero(counted))
        rows = np.flatnonzero(counted & (self.weights > 0))
        weights = self.weights[rows]
        # Counting without weights is quicker, and holding out rows leaves them all at 1.
        return Cases(rows, None if (weights == 1).all() else weights)

    @property
    def sample(self) -> Dataset:
        """The rows that are at hand: here, all of them."""
        return self

    @property
    def rows(self) -> Rows:
        return self.cases.rows

    @cached_property
    def size(self) -> float:
        return self.cases.size

    @property
    def case_counts(self) -> Ints:
        """How many separate cases each of the rows that count stands for."""
        return np.ones(len(self.rows), np.intp) if self.counts is None else self.counts[self.rows]

    @cached_property
    def case_weight(self) -> float:
        return self.worth(self.cases)[1]

    @cached_property
    def lightest_case(self) -> float:
        weights = self.cases.weights
        return 1.0 if weights is None else float((weights / self.case_counts.clip(1)).min())

    def worth(self, cases: Cases) -> tuple[int, float]:
        """How many separate cases these are, and their `case_weight`."""
        counts = None if self.counts is None else self.counts[cases.rows]
        separate = len(cases) if counts is None else int(counts.sum())
        return separate, case_weight(cases.weights, counts)

    def follow(self, steps: Sequence[Step]) -> Cases:
        """The cases at a node."""
        return follow(steps, self.table, self.cases)

    def divide(self, nodes: Iterable[tuple[Cases, Split]]) -> Iterator[list[tuple[Cases, Summary]]]:
        """Each node's branches, for nodes of which none is under another."""
        waiting = iter(nodes)
        while some := list(islice(waiting, NODES_AT_ONCE)):
            are_small = [
                len(cases.rows) <= FEW_ROWS and not spreads_any(split, self.table)
                for cases, split in some
            ]
            are_many = sum(are_small) >= MANY_NODES
            small = self._divide_together(list(compress(some, are_small))) if are_many else iter(())
            for (cases, split), is_small in zip(some, are_small, strict=True):
                if are_many and is_small:
                    yield list(islice(small, len(split.branches)))
                else:
                    yield [(part, self.summarize(part)) for part in route(split, self.table, cases)]

    def _divide_together(self, nodes: list[tuple[Cases, Split]]) -> Iterator[tuple[Cases, Summary]]:
        lengths = np.array([len(cases.rows) for cases, _ in nodes])
        joined, splits = Cases.joined([cases for cases, _ in nodes]), [split for _, split in nodes]
        cases, lengths = matched_together(splits, self.table, joined, lengths)
        return zip(cases.parted(lengths), self.summaries(cases, lengths), strict=True)

    def for_split(self, cases: Cases, split: Split) -> tuple[Dataset, Cases]:
        """Rows in memory that count as these do under a split. Its categories stay apart."""
        return self, cases

    def for_tree(self, tree: Tree) -> Dataset:
        """Rows in memory that count as these do in a tree, or in any pruning of it."""
        return self

    def values_at(self, cases: Cases, column: Column) -> NDArray[Any]:
        """Every category that some cases have, or some of their numbers; and a gap if any has."""
        rows, cases = self.for_split(cases, by_presence(column))
        return rows.table[column.name].values.take(cases.rows)

    def has_gaps(self, cases: Cases, column: Column) -> bool:
        return bool(column.is_missing(self.values_at(cases, column)).any())

    def size_of(self, rows: Rows) -> float:
        return float(len(rows) if self.weights is None else self.weights[rows].sum())

    def summarize(self, cases: Cases) -> Summary:
        """The target among some cases, which must all have one."""
        rows, weights = cases.rows, cases.weights
        outcomes: NDArray[Any] = self.target.values[rows]
        if not self.is_regression:
            counts = np.bincount(outcomes, weights, len(self.classes)).astype(float)
            return Summary(float(len(rows) if weights is None else counts.sum()), counts)
        size = float(len(rows) if weights is None else weights.sum())
        if not size:
            return Summary(0.0)
        # Measuring from one of the values keeps a large offset out of the sums.
        origin = outcomes[0]
        offsets = outcomes - origin
        shift = (offsets if weights is None else offsets * weights).sum() / size
        squares = (offsets - shift) ** 2
        spread = (squares if weights is None else squares * weights).sum() / size
        return Summary(size, None, float(origin + shift), float(spread))

    def summaries(self, cases: Cases, lengths: Ints) -> list[Summary]:
        """The same for many nodes, whose cases lie end to end."""
        count, weights = len(lengths), cases.weights
        node, outcomes = np.arange(count).repeat(lengths), self.target.values[cases.rows]
        if not self.is_regression:
            cells = node * len(self.classes) + outcomes
            counts = np.bincount(cells, weights, count * len(self.classes)).reshape(count, -1) * 1.0
            return list(map(Summary, counts.sum(axis=1).tolist(), counts))
        sizes = np.bincount(node, weights, count) * 1.0

        def means(values: Floats) -> Floats:
            sums = np.bincount(node, values if weights is None else values * weights, count)
            return sums / np.where(sizes, sizes, 1)

        origins = np.append(outcomes, 0)[np.where(sizes, lengths.cumsum() - lengths, -1)]
        shifts = means(offsets := outcomes - origins[node])
        figures = sizes, origins + shifts, means((offsets - shifts[node]) ** 2)
        size, mean, variance = (each.tolist() for each in figures)
        return list(map(Summary, size, [None] * count, mean, variance))
