"""A table as the engine sees it: every column is one array."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
"""Row numbers, counted from 0, in rising order."""


class Kind(StrEnum):
    CATEGORICAL = "categorical"
    NUMERIC = "numeric"
    DATE = "date"


@dataclass(frozen=True, eq=False)
class Column:
    """One column, which nothing ever writes to.

    Numbers are finite float64, with NaN for missing. Dates are the same, in seconds since
    1970-01-01 (microseconds / 1e6). Categories are small unsigned codes into `levels`, which are
    sorted or in their `order`; the code `len(levels)` means missing.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    levels: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    """An ordered category's values from the lowest up, with any that no row has."""

    @property
    def is_categorical(self) -> bool:
        return self.kind is Kind.CATEGORICAL

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    @cached_property
    def for_cuts(self) -> Column:
        """What a split in two searches. An ordered category is cut as its places are."""
        if not (self.order and self.is_categorical):
            return self
        place = {level: float(at) for at, level in enumerate(self.order)}
        places = np.array([*(place.get(level, np.nan) for level in self.levels), np.nan])
        return Column(self.name, Kind.NUMERIC, places.take(self.values), order=self.order)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(self.is_missing(self.values).any())

    def is_missing(self, values: NDArray[Any]) -> Mask:
        """Which of these values, taken from this column, are missing."""
        missing: Mask = values == len(self.levels) if self.is_categorical else np.isnan(values)
        return missing

    def with_levels(self, levels: tuple[str, ...]) -> Column:
        """The same cells under other codes. A level that isn't listed becomes missing."""
        code_of = {level: code for code, level in enumerate(levels)}
        codes = [code_of.get(level, len(levels)) for level in self.levels] + [len(levels)]
        values = np.array(codes, np.min_scalar_type(len(levels))).take(self.values)
        return replace(self, values=values, levels=levels)

    def cell(self, row: int) -> str | float | None:
        value = self.values[row]
        if self.is_missing(value):
            return None
        return self.levels[value] if self.is_categorical else float(value)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    length: int

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def cell_count(self) -> int:
        return self.length * len(self.columns)

    def row(self, row: int, names: Iterable[str]) -> Table:
        """One row of some columns."""
        columns = (self[name] for name in names)
        return Table(tuple(replace(each, values=each.values[row : row + 1]) for each in columns), 1)

    def __getitem__(self, name: str) -> Column:
        return self.by_name[name]
