"""A table with a question put to it: which column to explain, and with which others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Column, Floats, Ints, Rows, Table


def majorities(counts: Floats) -> Ints:
    """The commonest class in each row of counts; the earliest, if they tie."""
    return np.asarray((counts >= counts.max(axis=-1, keepdims=True) * (1 - 1e-12)).argmax(axis=-1))


@dataclass(frozen=True, slots=True, eq=False)
class Summary:
    """The target among some rows: class counts, or else a mean and a population variance."""

    size: float
    counts: Floats | None = None
    mean: float = 0.0
    variance: float = 0.0

    @property
    def majority(self) -> int:
        assert self.counts is not None
        return int(majorities(self.counts))

    @property
    def is_pure(self) -> bool:
        if self.counts is None:
            return self.variance == 0
        return bool(np.count_nonzero(self.counts) <= 1)

    @property
    def error(self) -> float:
        """What a leaf here gets wrong: its misclassified cases, or its sum of squared errors."""
        if self.counts is None:
            return self.size * self.variance
        return self.size - float(self.counts.max())

    def probabilities(self, laplace: bool = False) -> Floats:
        assert self.counts is not None
        counts = self.counts + 1 if laplace else self.counts
        return counts / (counts.sum() or 1.0)


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    target: Column
    """Categorical for classes, even where the table holds them as numbers; else numeric."""
    attributes: tuple[Column, ...]
    """The columns that are ranked, in the table's order."""
    weights: Floats | None = None
    """How many cases each row stands for; None means one each."""
    set_aside: Mapping[str, str] = field(default_factory=dict)
    """The attributes that are never chosen automatically, each with the reason."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.levels

    @property
    def is_regression(self) -> bool:
        return not self.target.is_categorical

    @cached_property
    def rows(self) -> Rows:
        """The rows that count: they have a target and some weight."""
        counted = ~self.target.is_missing(self.target.values)
        if self.weights is not None:
            counted &= self.weights > 0
        return np.flatnonzero(counted)

    @cached_property
    def size(self) -> float:
        return self.size_of(self.rows)

    @cached_property
    def many_valued(self) -> frozenset[str]:
        """The categories that C4.5 distrusts: those with three values for every ten cases."""
        return frozenset(
            column.name
            for column in self.attributes
            if len(column.levels) >= 0.3 * self.size
            and len(np.unique(column.values[self.rows])) >= 0.3 * self.size
        )

    def weights_of(self, rows: Rows) -> Floats | None:
        return None if self.weights is None else self.weights[rows]

    def size_of(self, rows: Rows) -> float:
        return float(len(rows) if self.weights is None else self.weights[rows].sum())

    def summarize(self, rows: Rows) -> Summary:
        """The target among `rows`, which must be rows that count."""
        outcomes: NDArray[Any] = self.target.values[rows]
        weights = self.weights_of(rows)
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
