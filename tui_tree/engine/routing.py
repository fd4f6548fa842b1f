"""Where cases meet branches. together.py does the same for many small nodes at once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Condition, OneOf, Test, meets, opposite
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Table
from tui_tree.errors import UserError

MOST_MORE_PARTS = 30_000_000
NO_CASES = Cases(np.zeros(0, np.intp))


@dataclass(frozen=True, slots=True)
class Step:
    """From a node down one of its branches. A node is known by the steps that lead to it."""

    split: Split
    branch: int
    share: float = field(default=0.0, compare=False)
    """How much of a case with a gap comes this way. It follows from the training cases."""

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


def route(
    split: Split, table: Table, cases: Cases, shares: Sequence[float] | None = None
) -> list[Cases]:
    """The cases that go down each branch. The rest stop at the node.

    Where gaps are spread, `shares` is each branch's part of the training cases. Without it, these
    are taken to be the training cases.
    """
    known, gaps = known_in(split, table, cases)
    parts = matched(split, table, known)
    if not len(gaps):
        return parts
    shares = shares_of([part.size for part in parts]) if shares is None else shares
    return [_with_share(part, gaps, share) for part, share in zip(parts, shares, strict=True)]


def check_parts(parts: int, rows: float) -> None:
    """Spreading copies a row into every branch, so rows with many gaps multiply at each level."""
    if parts > rows + MOST_MORE_PARTS:
        raise UserError(
            f"There are so many gaps that one level of the tree would hold over "
            f"{MOST_MORE_PARTS:,} parts of rows. Use --gaps branch, or set a depth."
        )


def shares_of(sizes: Sequence[float]) -> list[float]:
    whole = sum(sizes) or 1.0
    return [size / whole for size in sizes]


def spreads_any(split: Split, table: Table) -> bool:
    return split.spreads_gaps and table[split.column].has_gaps


def known_in(split: Split, table: Table, cases: Cases) -> tuple[Cases, Cases]:
    """The cases that a split can answer for, and those that it spreads."""
    if not spreads_any(split, table):
        return cases, NO_CASES
    column = table[split.column]
    is_gap = column.is_missing(column.values.take(cases.rows))
    return cases.where(~is_gap), cases.where(is_gap)


def _with_share(part: Cases, gaps: Cases, share: float) -> Cases:
    if not share or not len(gaps):
        return part
    both = Cases.joined([part, Cases(gaps.rows, gaps.each_weight * share)])
    return both[both.rows.argsort(kind="stable")]


def matched(split: Split, table: Table, cases: Cases, only: int | None = None) -> list[Cases]:
    """The cases that meet each branch's condition, or `only` one's."""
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
        known, gaps = known_in(step.split, table, cases)
        (met,) = matched(step.split, table, known, step.branch)
        cases = _with_share(met, gaps, step.share)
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
