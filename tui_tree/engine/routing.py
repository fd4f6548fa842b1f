"""The one place where cases meet branches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Condition, OneOf, Test, meets, opposite
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Table


@dataclass(frozen=True, slots=True)
class Step:
    """From a node down one of its branches. A node is known by the steps that lead to it."""

    split: Split
    branch: int

    @classmethod
    def where(cls, condition: Condition) -> Step:
        """To the rows that meet a condition."""
        return cls(Split((condition, opposite(condition))), 0)

    @property
    def condition(self) -> Condition:
        return self.split.branches[self.branch]

    def __hash__(self) -> int:
        # The whole split may have a hundred thousand branches.
        return hash(self.condition)


def route(split: Split, table: Table, cases: Cases, only: int | None = None) -> list[Cases]:
    """The cases that go down each branch, or down `only` one. The rest stop at the node."""
    branches = split.branches if only is None else split.branches[only : only + 1]
    name = getattr(branches[0], "column", None)
    tests = [each for each in branches if isinstance(each, Test) and each.column == name]
    if len(tests) < len(branches):
        return [cases.where(meets(branch, table, cases.rows)) for branch in branches]
    column = table[tests[0].column]
    values = column.values.take(cases.rows, mode="wrap")
    if len(tests) > 3 and column.is_categorical:
        groups = [test for test in tests if isinstance(test, OneOf) and not test.negated]
        if len(groups) == len(tests):
            return _sorted_into(groups, column, values, cases)
    return [cases.where(test.test(column, values)) for test in tests]


def follow(steps: Iterable[Step], table: Table, cases: Cases) -> Cases:
    """The cases that are left at the end of some steps."""
    for step in steps:
        (cases,) = route(step.split, table, cases, step.branch)
    return cases


def conditions_of(steps: Iterable[Step]) -> tuple[Condition, ...]:
    return tuple(step.condition for step in steps)


def _sorted_into(
    groups: Sequence[OneOf], column: Column, codes: np.ndarray, cases: Cases
) -> list[Cases]:
    """One sort serves any number of branches."""
    branch_of = np.full(len(column.levels) + 1, len(groups), np.min_scalar_type(len(groups)))
    for index, group in enumerate(groups):
        for code in group.codes(column):
            branch_of[code] = index
        if group.or_missing:
            branch_of[-1] = index
    taken = branch_of.take(codes)
    ends = np.bincount(taken, minlength=len(groups)).cumsum().tolist()
    ordered = cases[taken.argsort(kind="stable")]
    return [ordered[start:end] for start, end in pairwise([0, *ends[: len(groups)]])]
