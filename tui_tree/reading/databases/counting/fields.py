"""A column in the database: an expression for it, and what its values are read as."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import ibis
import ibis.expr.operations as ops
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_tree.engine.conditions import Between, OneOf, Test
from tui_tree.engine.table import Column, Floats, Ints, Mask
from tui_tree.errors import UserError
from tui_tree.reading.databases.counting.engines import Engine, changed
from tui_tree.reading.databases.counting.grouping import floats, ints

T = TypeVar("T")
MOST_TRANSLATED = 1_000


@dataclass(frozen=True, eq=False)
class Numbers:
    """Numbers or dates. The expression gives the float that memory would hold, or NULL."""

    value: ibis.Value

    @property
    def number(self) -> ibis.Value:
        return self.value

    def read(self, found: pa.ChunkedArray) -> NDArray[Any]:
        return floats(found)

    def meets(self, test: Test, engine: Engine) -> ibis.Value:
        """NULL stands for false."""
        value = self.value
        if isinstance(test, OneOf):
            return _among(engine, value, [float(each) for each in test.values], test.negated, test)
        low, high = exactly(test.low), exactly(test.high)
        above = [value >= low if test.includes_low else value > low] * (test.low > -math.inf)
        below = [value <= high if test.includes_high else value < high] * (test.high < math.inf)
        met = all_of([*above, *below] or [value.notnull()])
        return met | value.isnull() if test.or_missing else met

    def cell(self, tests: Iterable[Test]) -> ibis.Value:
        """The same for any two values that none of the tests tells apart."""
        edges = sorted({edge for test in tests for edge in _edges(test) if math.isfinite(edge)})

        def among(first: int, last: int) -> ibis.Value:
            if first == last:
                return ibis.literal(first, "int32")
            middle = (first + last) // 2
            is_lower = self.value <= exactly(edges[middle])
            return ibis.cases((is_lower, among(first, middle)), else_=among(middle + 1, last))

        return ibis.cases((self.value.notnull(), among(0, len(edges))))


@dataclass(frozen=True, eq=False)
class Listed:
    """Every value that the database has was fetched once, and read as it would be in memory."""

    value: ibis.Value
    keys: pa.Array
    """As the database has them. The last is NULL."""
    column: Column
    """A row for each key."""

    @property
    def number(self) -> ibis.Value:
        """For text that was read as numbers or dates."""
        if len(self.keys) > MOST_TRANSLATED:
            raise UserError(
                f"The database holds '{self.column.name}' as text, with over {MOST_TRANSLATED:,} "
                "values, so it can't do sums with it. Cast the column in a query."
            )
        pairs = zip(self.keys.to_pylist(), self.column.values.tolist(), strict=True)
        known = [(key, exactly(number)) for key, number in pairs if number == number]
        return self.value.cases(*known) if known else ibis.null("float64")

    def read(self, found: pa.ChunkedArray) -> NDArray[Any]:
        return self.column.values.take(places_among(self.keys, found))

    def meets(self, test: Test, engine: Engine) -> ibis.Value:
        is_met: Mask = test.test(self.column, self.column.values)[:-1]
        negated = bool(2 * is_met.sum() > len(is_met))  # The shorter list will do.
        return _among(
            engine, self.value, self.keys[:-1].filter(is_met != negated).to_pylist(), negated, test
        )

    def cell(self, _tests: Iterable[Test]) -> ibis.Value:
        return self.value


Field = Numbers | Listed


def places_among(keys: pa.Array, found: pa.ChunkedArray) -> Ints:
    if pa.types.is_floating(keys.type):  # Arrow tells 0 from -0, and databases don't.
        found = pc.add(found.cast(keys.type), 0.0)
    places = pc.index_in(found.cast(keys.type), keys)
    if places.null_count:
        raise changed()
    return ints(places)


def is_text(field: Field) -> bool:
    return bool(field.value.type().is_string())


def is_missing(name: str) -> OneOf:
    return OneOf(name, (), or_missing=True)


def has_value(name: str) -> OneOf:
    return OneOf(name, (), negated=True)


def exactly(number: float) -> ibis.Value:
    """SQL takes 0.1 for a decimal, whose float may be a neighbour of ours."""
    return ibis.literal(repr(float(number)).replace("inf", "Infinity")).cast("float64")


def cast(value: ibis.Value, kind: str) -> ibis.Value:
    """Even where Ibis takes the value to be of that type already."""
    return ops.Cast(value, kind).to_expr()


def finite(value: ibis.Value) -> ibis.Value:
    """In all three engines, NaN is above infinity."""
    return ibis.cases((value.abs() < exactly(math.inf), value))


def all_of(conditions: Sequence[ibis.Value]) -> ibis.Value:
    return folded(conditions, lambda a, b: a & b) if conditions else ibis.literal(True)


def any_of(conditions: Sequence[ibis.Value]) -> ibis.Value:
    return folded(conditions, lambda a, b: a | b) if conditions else ibis.literal(False)


def folded(items: Sequence[T], join: Callable[[T, T], T]) -> T:
    """By halves, as a long chain would be too deep to compile."""
    half = len(items) // 2
    return join(folded(items[:half], join), folded(items[half:], join)) if half else items[0]


def by_node(node: ibis.Value, values: Floats, first: int = 0) -> ibis.Value:
    """Each row's node's value, by a binary search."""
    if not (half := len(values) // 2):
        return exactly(values[0])
    lower, upper = by_node(node, values[:half], first), by_node(node, values[half:], first + half)
    return ibis.cases((node < first + half, lower), else_=upper)


def _among(
    engine: Engine, value: ibis.Value, keys: Sequence[Any], negated: bool, test: Test
) -> ibis.Value:
    if not keys:
        met = value.notnull() if negated else ibis.literal(False)
    else:
        is_text = isinstance(keys[0], str)
        met = engine.is_among(value, keys) if is_text else value.isin(list(map(exactly, keys)))
        met = ~met if negated else met
    return met | value.isnull() if test.or_missing else met


def _edges(test: Test) -> list[float]:
    """The highest value on the lower side of each line that a test draws."""
    if isinstance(test, Between):
        lines = [(test.low, test.includes_low), (test.high, not test.includes_high)]
    else:
        lines = [(float(value), is_under) for value in test.values for is_under in (True, False)]
    return [float(np.nextafter(at, -np.inf)) if is_under else at for at, is_under in lines]
