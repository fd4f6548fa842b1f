"""What an assignment asks for."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tui_tree.classroom.assignment.places import Toml
from tui_tree.classroom.folders import TABLES
from tui_tree.classroom.sharing import class_tables
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.errors import UserError, match_name
from tui_tree.language.shape import named_formula, named_order
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import ReadOptions, Roles

FILE = "assignment.toml"
READING: dict[str, type] = {"sheet": str, "separator": str, "missing": list}
READING |= {"categorical": list, "numeric": list, "date": list, "order": list}
ROLES: dict[str, type] = {"derive": list, "target": str, "task": str, "count": str, "weight": str}
ROLES |= {"ignore": list, "use": list, "where": list}
SETTINGS: dict[str, type] = {"algorithm": str, "criterion": str, "splits": str, "gaps": str}
SETTINGS |= {"min_leaf": float, "max_depth": int, "max_leaves": int, "min_gain": float}
SETTINGS |= {"prune": str, "test": float, "test_where": str, "seed": int}
"""Each of these keys is named as its command-line option is. A list holds texts."""
_METHOD = ("algorithm", "criterion", "splits")


@dataclass(frozen=True, eq=False)
class Step:
    """A tree to build or, if it has `quiz` questions, a quiz to take."""

    number: int
    """From 1."""
    name: str
    table: str
    given: Mapping[str, Any]
    """The target, and whatever else is said of the reading, the roles and the settings."""
    text: str = ""
    points: float = 10
    starter: str | None = None
    quiz: int | None = None
    automatic_growth: bool = False
    hide_scores: bool = False
    show_cuts: bool = False
    repeat: int = 0
    """How many earlier steps ask the same question."""

    @property
    def target(self) -> str:
        return str(self.given["target"])

    @property
    def options(self) -> ReadOptions:
        said = self._said(READING)
        said["order"] = tuple(map(named_order, said.get("order", ())))
        return ReadOptions(**said)

    @property
    def roles(self) -> Roles:
        said = self._said(ROLES)
        said["derive"] = tuple(map(named_formula, said.get("derive", ())))
        return Roles(**said)

    @property
    def choices(self) -> dict[str, Any]:
        return {"algorithm": "id3"} | self._said(SETTINGS)

    def _said(self, keys: Collection[str]) -> dict[str, Any]:
        return {key: value for key, value in self.given.items() if key in keys}

    @cached_property
    def key(self) -> str:
        """What its work is kept under: the question, and not its name, text, points or limits."""
        choices, table = self.choices, self.table.removeprefix(f"{TABLES}/").casefold()
        usual = ALGORITHMS[choices["algorithm"]].defaults
        method = [str(choices.get(name, getattr(usual, name))).lower() for name in _METHOD]
        seed = choices.get("seed", 0) if self.quiz else None
        asked = (table, self.target.casefold(), method, self.starter, self.quiz, seed, self.repeat)
        mark = hashlib.sha256(ascii(asked).encode()).hexdigest()[:8]
        name = re.sub("[^a-z0-9]+", "_", table)[:30]
        return f"{'quiz' if self.quiz else 'tree'}-{name}-{mark}"


@dataclass(frozen=True, eq=False)
class Assignment:
    folder: Path
    title: str
    text: str
    steps: tuple[Step, ...]
    toml: Toml

    @property
    def keys(self) -> list[str]:
        return [step.key for step in self.steps]

    @property
    def points(self) -> float:
        return sum(step.points for step in self.steps)

    def data_of(self, step: Step) -> str:
        """A bundled set's name, or the path of a table that the class can read."""
        name, tables = step.table.removeprefix(f"{TABLES}/"), class_tables(self.folder)
        shared = {path.stem: str(path) for path in tables} | {name: name for name in BUNDLED}
        shared |= {path.name: str(path) for path in tables}
        try:
            return shared[match_name(name, shared, "table")]
        except UserError as error:
            raise UserError(
                f"{str(error).removesuffix('.')}{'' if str(error).endswith('?') else '.'} "
                f"A table is a bundled set, or a file in {TABLES}/."
            ) from None
