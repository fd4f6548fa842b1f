"""Conditions, formulas and a tree's nodes, as expressions on the database's rows."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import ibis
import numpy as np
import pyarrow as pa

from tui_tree.engine.conditions import AllOf, Condition, Not, merged
from tui_tree.engine.formulas import DAY, TRUTH, Formula, Met, Name, Number, Operation, is_truth
from tui_tree.engine.routing import Step, conditions_of
from tui_tree.engine.shape import Shape
from tui_tree.engine.table import Column, Kind
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.reading.databases.counting.engines import Engine
from tui_tree.reading.databases.counting.fields import (
    Field,
    Listed,
    Numbers,
    all_of,
    exactly,
    finite,
    folded,
    is_missing,
)

Path = tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Terms:
    engine: Engine
    rows: ibis.Table
    fields: Mapping[str, Field]
    left_out: Mapping[str, str]
    """Why each of the other columns can't be counted."""

    def __getitem__(self, name: str) -> Field:
        if name in self.left_out:
            raise UserError(self.left_out[name])
        return self.fields[name]

    def shaped(self, shape: Shape) -> Terms:
        """With the derived columns."""
        terms = self
        for name, formula in shape.derived:
            value = terms._value(formula)
            field: Field = Numbers(finite(value))
            if is_truth(formula):
                column = Column(name, Kind.CATEGORICAL, np.arange(3, dtype=np.uint8), TRUTH)
                field = Listed(value, pa.array([0.0, 1.0, None]), column)
            terms = replace(terms, fields={**terms.fields, name: field})
        return terms

    def meets(self, condition: Condition) -> ibis.Value:
        """NULL stands for false."""
        if isinstance(condition, Not):
            return fails(self.meets(condition.part))
        if isinstance(condition, AllOf):
            return all_of([self.meets(part) for part in condition.parts])
        return self[condition.column].meets(condition, self.engine)

    @cached_property
    def with_gaps(self) -> set[str]:
        gaps = [self.meets(is_missing(name)).ifelse(1, 0).max() for name in self.fields]
        asked = self.rows.aggregate([each.name(f"g{at}") for at, each in enumerate(gaps)])
        found = self.engine.rows(asked).columns
        return {name for name, has in zip(self.fields, found, strict=True) if has[0].as_py()}

    def spreads(self, step: Step) -> bool:
        return step.split.spreads_gaps and step.split.column in self.with_gaps

    def along(self, steps: Sequence[Step]) -> ibis.Value:
        return self.meets(AllOf(merged(conditions_of(steps))))

    def node_among(self, paths: Mapping[int, Path], depth: int = 0) -> ibis.Value:
        """Which of some nodes a row is at, or NULL, given that it has come `depth` steps."""
        first, *others = paths.values()
        shared = depth
        while shared < len(first) and all(path[shared] == first[shared] for path in others):
            shared += 1
        if others:
            below: dict[Step, dict[int, Path]] = {}
            for number, path in paths.items():
                below.setdefault(path[shared], {})[number] = path
            found = ibis.cases(
                *(
                    (self.meets(step.condition), self.node_among(some, shared + 1))
                    for step, some in below.items()
                )
            )
        else:
            found = ibis.literal(next(iter(paths)), "int32")
        return ibis.cases((self.along(first[depth:shared]), found)) if shared > depth else found

    def part_at(self, path: Path) -> ibis.Value:
        """How much of a row is at a node, where gaps are spread."""
        parts = [
            self.along([s for s in path if not self.spreads(s)]).ifelse(exactly(1), exactly(0))
        ]
        for step in filter(self.spreads, path):
            gap = self.meets(is_missing(step.split.column)), exactly(step.share)
            parts.append(
                ibis.cases(gap, (self.meets(step.condition), exactly(1)), else_=exactly(0))
            )
        return folded(parts, operator.mul)

    def stop_in(self, tree: Tree) -> ibis.Value:
        """As `Tree.stops`."""
        built: dict[int, ibis.Value] = {}
        for number, node in reversed(list(enumerate(tree.nodes))):
            built[number] = ibis.literal(number, "int32")
            if node.split:
                below = map(built.pop, tree.children[number])
                ways = zip(map(self.meets, node.split.branches), below, strict=True)
                built[number] = ibis.cases(*ways, else_=built[number])
        return built[0]

    def _value(self, formula: Formula) -> ibis.Value:
        match formula:
            case Name(name):
                return self[name].number
            case Number(value):
                return exactly(value)
            case Met(condition):
                met = self.meets(condition).ifelse(exactly(1), exactly(0))
                return ibis.cases((self.meets(formula.known), met))
            case Operation(name, arguments):
                value = _OPERATIONS[name](*map(self._value, arguments))
                return (value.cast("int32") if is_truth(formula) else value).cast("float64")


def fails(met: ibis.Value) -> ibis.Value:
    return ~met.fill_null(False)


def _days(seconds: ibis.Value) -> ibis.Value:
    return (seconds / DAY).floor()


def _date(seconds: ibis.Value) -> ibis.Value:
    return ibis.date(1970, 1, 1) + _days(seconds).cast("int32").as_interval("D")


def _remainder(whole: ibis.Value, divisor: int) -> ibis.Value:
    """SQL's own has the sign of a date before 1970."""
    return (whole % divisor + divisor) % divisor


# Where memory gives a gap, a database would stop with an error.
_OPERATIONS: dict[str, Callable[..., ibis.Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b.nullif(0),
    "^": operator.pow,
    "negative": operator.neg,
    "days": lambda a, b: (a - b) / DAY,
    "log": lambda a: ibis.cases((a > 0, a)).ln(),
    "sqrt": lambda a: ibis.cases((a >= 0, a)).sqrt(),
    "abs": lambda a: a.abs(),
    "year": lambda seconds: _date(seconds).year(),
    "month": lambda seconds: _date(seconds).month(),
    "weekday": lambda seconds: _remainder(_days(seconds) + 3, 7) + 1,
    "hour": lambda seconds: _remainder((seconds / 3600).floor(), 24),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
    "and": lambda a, b: (a != 0) & (b != 0),
    "or": lambda a, b: (a != 0) | (b != 0),
    "not": lambda a: a == 0,
}
