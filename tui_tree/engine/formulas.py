"""The formulas of derived columns, and their values.

Every value is a float. A comparison gives 1 or 0, and a date is its seconds. A result is missing
if it needs a missing value or isn't finite, as in SQL: `false and missing` is still false.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tui_tree.engine.conditions import Condition, OneOf, meets, tests_in
from tui_tree.engine.table import Column, Floats, Kind, Table

DAY = 86_400
TRUTH = ("False", "True")
COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
DATE_PARTS = ("year", "month", "weekday", "hour")
FUNCTIONS = ("log", "sqrt", "abs", *DATE_PARTS)


@dataclass(frozen=True)
class Name:
    column: str
    is_date: bool = False


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Met:
    """A condition on one column."""

    condition: Condition

    @property
    def column(self) -> str:
        return tests_in(self.condition)[0].column

    @property
    def known(self) -> Condition:
        """The rows that it has an answer for: not gaps, unless it asks about them; and not values
        that have no place in the order that it cuts."""
        test = self.condition
        asks_of_gaps = getattr(test, "or_missing", False) or (
            isinstance(test, OneOf) and not test.values
        )
        if isinstance(test, OneOf) and test.order:
            return OneOf(self.column, test.order, or_missing=test.or_missing)
        return OneOf(self.column, (), negated=True, or_missing=asks_of_gaps)


@dataclass(frozen=True)
class Operation:
    name: str
    """A key of OPERATIONS."""
    arguments: tuple[Formula, ...]


Formula = Name | Number | Met | Operation


def is_truth(formula: Formula) -> bool:
    logical = (*COMPARISONS, "and", "or", "not")
    return isinstance(formula, Met) or (isinstance(formula, Operation) and formula.name in logical)


def parts_of(formula: Formula) -> Iterator[Formula]:
    yield formula
    for argument in formula.arguments if isinstance(formula, Operation) else ():
        yield from parts_of(argument)


def columns_in(formula: Formula) -> list[str]:
    parts = parts_of(formula)
    return list(dict.fromkeys(part.column for part in parts if isinstance(part, Name | Met)))


def conditions_in(formula: Formula) -> list[Condition]:
    tests = (part for part in parts_of(formula) if isinstance(part, Met))
    return [condition for each in tests for condition in (each.condition, each.known)]


def _compared(compare: np.ufunc) -> Callable[[Floats, Floats], Floats]:
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, compare(a, b))


def _since_1970(unit: Literal["Y", "M"], seconds: Floats) -> Floats:
    days = np.nan_to_num(seconds // DAY).astype(np.int64).astype("datetime64[D]")
    return np.where(np.isnan(seconds), np.nan, days.astype(f"datetime64[{unit}]").astype(np.int64))


OPERATIONS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda a, b: np.where(np.isnan(a), a, a**b),
    "negative": np.negative,
    "days": lambda a, b: (a - b) / DAY,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "year": lambda seconds: _since_1970("Y", seconds) + 1970,
    "month": lambda seconds: _since_1970("M", seconds) % 12 + 1,
    "weekday": lambda seconds: (seconds // DAY + 3) % 7 + 1,  # 1970 began on a Thursday.
    "hour": lambda seconds: seconds // 3600 % 24,
    "<": _compared(np.less),
    "<=": _compared(np.less_equal),
    ">": _compared(np.greater),
    ">=": _compared(np.greater_equal),
    "=": _compared(np.equal),
    "!=": _compared(np.not_equal),
    "and": lambda a, b: np.where((a == 0) | (b == 0), 0.0, a * b),
    "or": lambda a, b: np.where((a == 1) | (b == 1), 1.0, a + b),
    "not": lambda a: 1 - a,
}


def derived_column(name: str, formula: Formula, table: Table) -> Column:
    with np.errstate(all="ignore"):
        values = np.broadcast_to(_values(formula, table), table.length) + 0.0
    if is_truth(formula):
        codes = np.nan_to_num(values, nan=len(TRUTH)).astype(np.uint8)
        return Column(name, Kind.CATEGORICAL, codes, TRUTH)
    return Column(name, Kind.NUMERIC, values)


def _values(formula: Formula, table: Table) -> Floats:
    match formula:
        case Name(name):
            return table[name].values
        case Number(value):
            return np.array(value)
        case Met(condition):
            rows = np.arange(table.length)
            return np.where(
                meets(formula.known, table, rows), meets(condition, table, rows), np.nan
            )
        case Operation(name, arguments):
            values = OPERATIONS[name](*(_values(each, table) for each in arguments))
            return np.where(np.isinf(values), np.nan, values)
