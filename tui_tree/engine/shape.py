"""What a user has made of a table: columns derived from it, and a filter on its rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_tree.engine.conditions import Condition, OneOf, meets, tests_in
from tui_tree.engine.formulas import Formula, columns_in, conditions_in, derived_column
from tui_tree.engine.table import Column, Mask, Table

Find = Callable[[str], Column | None]


@dataclass(frozen=True)
class Shape:
    derived: tuple[tuple[str, Formula], ...] = ()
    """Each may use those before it."""
    where: Condition | None = None

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        return dict(self.derived)

    @property
    def filter_columns(self) -> list[str]:
        tests = tests_in(self.where) if self.where else []
        return list(dict.fromkeys(test.column for test in tests))

    def behind(self, names: Iterable[str]) -> list[str]:
        """These columns, and all that they are made from."""
        found = dict.fromkeys(names)
        for name, formula in reversed(self.derived):
            found |= dict.fromkeys(columns_in(formula) if name in found else ())
        return list(found)

    def sources(self, names: Iterable[str]) -> list[str]:
        """The table's own columns that it takes to have these."""
        return [name for name in self.behind(names) if name not in self.formulas]

    def formulas_for(self, names: Iterable[str]) -> list[tuple[str, Formula]]:
        needed = self.behind(names)
        return [(name, formula) for name, formula in self.derived if name in needed]

    def made_from(self, names: Iterable[str]) -> list[str]:
        """The derived columns that any of these has a part in."""
        given = set(names)
        return [name for name, _ in self.derived if given & set(self.behind([name])[1:])]

    def memberships(self) -> list[OneOf]:
        """The tests for listed values, in the formulas and the filter."""
        conditions = [c for _, formula in self.derived for c in conditions_in(formula)]
        tests = (t for c in filter(None, [*conditions, self.where]) for t in tests_in(c))
        return [test for test in tests if isinstance(test, OneOf)]

    def columns(self, find: Find, length: int) -> dict[str, Column]:
        """The derived columns, less any whose sources can't be found."""
        made: dict[str, Column] = {}
        for name, formula in self.derived:
            used = [
                made.get(each) if each in self.formulas else find(each)
                for each in columns_in(formula)
            ]
            if all(used):
                made[name] = derived_column(name, formula, Table(tuple(filter(None, used)), length))
        return made

    def kept(self, find: Find, length: int) -> Mask | None:
        """Which rows meet the filter. None with no filter, or without its columns."""
        used = list(map(find, self.filter_columns))
        if not self.where or not all(used):
            return None
        return meets(self.where, Table(tuple(filter(None, used)), length), np.arange(length))
