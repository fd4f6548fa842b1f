"""Tests on a row. A missing value meets a test only where the test says so."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Column, Mask, Rows, Table


@dataclass(frozen=True, slots=True)
class OneOf:
    """The value is among `values` (categories or numbers) or, if `negated`, is any other.

    With no values, this is "is missing" (`or_missing`) or "is not missing" (`negated`).
    """

    column: str
    values: tuple[str, ...] | tuple[float, ...]
    negated: bool = False
    or_missing: bool = False
    order: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The column's, if this came of a cut in it. It changes only how the test is written."""

    @property
    def cut(self) -> tuple[str, str] | None:
        """`<=` or `>`, and a value, if that is all that this asks."""
        order, count = self.order, len(self.values)
        if self.negated or not 0 < count <= len(order):
            return None
        if set(self.values) == set(order[:count]):
            return "<=", order[count - 1]
        return (">", order[-count - 1]) if set(self.values) == set(order[-count:]) else None

    def test(self, column: Column, values: NDArray[Any]) -> Mask:
        if not column.is_categorical:
            listed = np.isin(values, self.values) != self.negated
            return np.where(np.isnan(values), self.or_missing, listed)
        meets = np.full(len(column.levels) + 1, self.negated)
        meets[self.codes(column)] = not self.negated
        meets[-1] = self.or_missing
        return np.asarray(meets.take(values))

    def codes(self, column: Column) -> list[int]:
        code_of = column.code_of
        return [code_of[value] for value in self.values if value in code_of]


@dataclass(frozen=True, slots=True)
class Between:
    """A number or date lies in a range: `low < value <= high`, unless the flags differ."""

    column: str
    low: float = -math.inf
    high: float = math.inf
    or_missing: bool = False
    is_date: bool = False
    includes_low: bool = False
    includes_high: bool = True

    def test(self, column: Column, values: NDArray[Any]) -> Mask:
        above = np.greater_equal if self.includes_low else np.greater
        below = np.less_equal if self.includes_high else np.less
        if self.low == -math.inf:
            meets = below(values, self.high)
        elif self.high == math.inf:
            meets = above(values, self.low)
        else:
            meets = above(values, self.low) & below(values, self.high)
        if self.or_missing:
            meets |= np.isnan(values)
        return np.asarray(meets)


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple[Condition, ...]


@dataclass(frozen=True, slots=True)
class Not:
    """Every row that doesn't meet `part`, those with missing values included."""

    part: Condition


Test = OneOf | Between
Condition = OneOf | Between | AllOf | Not


def meets(condition: Condition, table: Table, rows: Rows) -> Mask:
    if isinstance(condition, Not):
        return ~meets(condition.part, table, rows)
    if isinstance(condition, AllOf):
        every = np.ones(len(rows), dtype=bool)
        for part in condition.parts:
            every &= meets(part, table, rows)
        return every
    column = table[condition.column]
    return condition.test(column, column.values.take(rows))


def tests_in(condition: Condition) -> list[Test]:
    if isinstance(condition, Not):
        return tests_in(condition.part)
    if isinstance(condition, AllOf):
        return [test for part in condition.parts for test in tests_in(part)]
    return [condition]


def opposite(condition: Condition) -> Condition:
    """The condition that exactly the other rows meet, in its plainest form."""
    match condition:
        case Not(part):
            return part
        case OneOf(negated=negated, or_missing=or_missing):
            return replace(condition, negated=not negated, or_missing=not or_missing)
        case Between(column, low, high, or_missing, is_date, includes_low, includes_high):
            other = Between(column, or_missing=not or_missing, is_date=is_date)
            if low == -math.inf:
                return replace(other, low=high, includes_low=not includes_high)
            if high == math.inf:
                return replace(other, high=low, includes_high=not includes_low)
    return Not(condition)


def merged(path: Iterable[Condition]) -> tuple[Condition, ...]:
    """A path's conditions as a rule, with the tests of each column merged into one."""
    rule: dict[object, Condition] = {}
    for condition in path:
        for part in merged(condition.parts) if isinstance(condition, AllOf) else (condition,):
            key = (type(part), part.column) if isinstance(part, Test) else part
            rule[key] = _both(rule[key], part) if key in rule else part
    return tuple(rule.values())


def _both(first: Condition, second: Condition) -> Condition:
    if isinstance(first, Between) and isinstance(second, Between):
        lower = max(first, second, key=lambda test: (test.low, not test.includes_low))
        upper = min(first, second, key=lambda test: (test.high, test.includes_high))
        return replace(
            lower,
            high=upper.high,
            includes_high=upper.includes_high,
            or_missing=first.or_missing and second.or_missing,
        )
    if isinstance(first, OneOf) and isinstance(second, OneOf):
        listed, other = sorted((first, second), key=lambda test: test.negated)
        others = set(other.values)
        values: list[Any] = (
            sorted({*listed.values, *others})
            if listed.negated
            else [value for value in listed.values if (value in others) != other.negated]
        )
        return replace(
            listed, values=tuple(values), or_missing=first.or_missing and second.or_missing
        )
    return first
