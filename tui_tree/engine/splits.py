"""Splits, and the ways to make one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tui_tree.engine.conditions import Between, Condition, OneOf, Test, opposite, tests_in
from tui_tree.engine.table import Column, Kind, Table

SIGNIFICANT_DIGITS = 6
MICROSECONDS_IN = (86_400_000_000, 3_600_000_000, 60_000_000, 1_000_000, 1_000, 1)


@dataclass(frozen=True, slots=True)
class Split:
    """Branches that never overlap. A row that meets none of them stops at the node."""

    branches: tuple[Condition, ...]
    spreads_gaps: bool = False
    """The branches test one column, and a row with no value in it goes down them all in part."""

    @property
    def columns(self) -> tuple[str, ...]:
        names = (test.column for branch in self.branches for test in tests_in(branch))
        return tuple(dict.fromkeys(names))

    @property
    def column(self) -> str:
        """The first that it asks about."""
        return tests_in(self.branches[0])[0].column

    @property
    def threshold(self) -> float | None:
        """The cut, if this splits a number or date in two."""
        first = self.branches[0]
        if len(self.branches) == 2 and isinstance(first, Between) and first.low == -math.inf:
            return first.high
        return None


def by_groups(column: Column, groups: Iterable[Sequence[int]], spreads_gaps: bool = False) -> Split:
    """One branch for each group of category codes."""
    levels, missing = column.levels, len(column.levels)
    return Split(
        tuple(
            OneOf(
                column.name,
                tuple(levels[code] for code in group if code != missing),
                or_missing=missing in group,
            )
            for group in groups
        ),
        spreads_gaps,
    )


def by_cuts(
    column: Column,
    cuts: Sequence[float],
    missing_joins: int | None = None,
    spreads_gaps: bool = False,
) -> Split:
    """One branch for each range between rising cuts. Missing values join the branch named.

    An ordered category's cuts are among its places, from 0.
    """

    def between(low: float, high: float, or_missing: bool) -> Test:
        if not column.order:
            return Between(column.name, low, high, or_missing, column.kind is Kind.DATE)
        values = tuple(value for at, value in enumerate(column.order) if low < at <= high)
        return OneOf(column.name, values, or_missing=or_missing, order=column.order)

    if len(cuts) == 1:  # Growing makes these by the hundred thousand.
        lower = between(-math.inf, cuts[0], missing_joins == 0)
        return Split((lower, between(cuts[0], math.inf, missing_joins == 1)), spreads_gaps)
    return Split(
        tuple(
            between(low, high, index == missing_joins)
            for index, (low, high) in enumerate(pairwise([-math.inf, *cuts, math.inf]))
        ),
        spreads_gaps,
    )


def by_presence(column: Column) -> Split:
    return Split((OneOf(column.name, (), negated=True), OneOf(column.name, (), or_missing=True)))


def by_condition(condition: Condition, table: Table, has_gaps: Callable[[Column], bool]) -> Split:
    """The rows that meet a condition, and the rest. `has_gaps` is asked of the node's rows."""
    rest = opposite(condition)
    if isinstance(condition, OneOf) and isinstance(rest, OneOf) and condition.cut:
        others = tuple(value for value in condition.order if value not in condition.values)
        rest = replace(rest, values=others, negated=False) if others else rest
    if (
        isinstance(rest, Test)
        and rest.or_missing
        and not _asks_only_of_gaps(rest)
        and not has_gaps(table[rest.column])
    ):
        rest = replace(rest, or_missing=False)
    return Split((condition, rest))


def with_gaps_spread(split: Split) -> Split:
    """A typed split, less the branch that its gaps fell to by default.

    One that says where gaps go, or asks about several columns, stays as it is.
    """
    tests = [branch for branch in split.branches if isinstance(branch, Test)]
    if len(tests) < len(split.branches) or len(split.columns) > 1:
        return split
    if tests[0].or_missing or _asks_only_of_gaps(tests[0]):
        return split
    kept = (replace(test, or_missing=False) for test in tests if not _asks_only_of_gaps(test))
    return Split(tuple(kept), spreads_gaps=True)


def _asks_only_of_gaps(test: Test) -> bool:
    return isinstance(test, OneOf) and not test.values


def threshold_between(low: float, high: float, kind: Kind) -> float:
    """The roundest midpoint of two neighbouring values, so that it prints exactly."""
    middle = low / 2 + high / 2
    if kind is Kind.DATE:
        for unit in MICROSECONDS_IN:
            moment = round(middle * 1e6) // unit * unit / 1e6
            if low <= moment < high:
                return moment
        return low
    for digits in range(SIGNIFICANT_DIGITS, 18):
        rounded = float(f"{middle:.{digits}g}")
        if low < rounded < high:
            return rounded + 0.0
    return low
