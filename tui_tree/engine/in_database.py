"""A dataset whose rows stay in a database, which counts them.

Its table is a sample. Asking it for rows is an error, so no figure of the sample can pass for one
of the whole: code that needs rows has to ask for `sample`, and say that it did.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Condition
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.routing import Step
from tui_tree.engine.search.counts import Counter
from tui_tree.engine.settings import Scoring
from tui_tree.engine.table import Column
from tui_tree.errors import UserError

NEEDS_ROWS = "That needs every row, and with --in-database the rows stay in the database."


class CountedCases(Cases):
    """The cases at a node, known by the steps that lead there and by their totals."""

    def __init__(
        self,
        steps: tuple[Step, ...],
        summary: Summary,
        lines: int,
        separate: int,
        case_weight: float,
    ) -> None:
        self.steps, self.summary, self.lines = steps, summary, lines
        self.separate, self.case_weight = separate, case_weight

    def __getattr__(self, name: str) -> NoReturn:
        raise UserError(NEEDS_ROWS) if name in Cases.__slots__ else AttributeError(name)

    def __len__(self) -> int:
        return self.lines

    def __repr__(self) -> str:
        return f"CountedCases({self.lines} lines)"

    @property
    def size(self) -> float:
        return self.summary.size


def counted(cases: Cases) -> CountedCases:
    assert isinstance(cases, CountedCases)
    return cases


@dataclass(frozen=True, eq=False)
class DatabaseDataset(Dataset, ABC):
    is_in_database = True

    @abstractmethod
    def follow_each(self, paths: Sequence[tuple[Step, ...]]) -> list[CountedCases]:
        """As `follow`, for nodes of which none is under another."""

    @abstractmethod
    def batches(self, level: Sequence[Cases], columns: int) -> Iterator[list[int]]:
        """The places of the nodes that are counted together."""

    @abstractmethod
    def counter(self, level: Sequence[Cases], scoring: Scoring) -> Counter: ...

    @abstractmethod
    def varying(self, cases: Cases, columns: Sequence[Column], scoring: Scoring) -> set[Column]:
        """The columns that could part some cases, but for the limits on a branch's size."""

    @abstractmethod
    def apart(self, held: Condition | tuple[float, int]) -> tuple[Dataset, Dataset]:
        """The training and test parts, by a condition or by a share and a seed."""

    @cached_property
    def sample(self) -> Dataset:
        roles = self.attributes, self.weights, self.set_aside, self.counts, self.giveaways
        return Dataset(self.table, self.target, *roles)

    @cached_property
    def cases(self) -> Cases:
        return self.follow(())

    @property
    def case_weight(self) -> float:
        return self.worth(self.cases)[1]

    def follow(self, steps: Sequence[Step]) -> Cases:
        return self.follow_each([tuple(steps)])[0]

    def summarize(self, cases: Cases) -> Summary:
        return counted(cases).summary

    def worth(self, cases: Cases) -> tuple[int, float]:
        return counted(cases).separate, counted(cases).case_weight
