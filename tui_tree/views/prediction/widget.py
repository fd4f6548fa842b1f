"""One row's way down the tree, and what it is given at the end."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from tui_tree.drawing.lines import indented, wrapped
from tui_tree.engine.blending import ends_of, visits
from tui_tree.engine.cases import Cases
from tui_tree.engine.decisions import Estimate
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError
from tui_tree.reading.read import read_row
from tui_tree.text import cell_text
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.form import Field, Form
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View, notice
from tui_tree.views.prediction.text import blend_text, early_text, step_lines, verdict_line
from tui_tree.workspace.state import Workspace

HINT = "An empty value is missing. Only the attributes that the tree asks about are listed."


@dataclass(frozen=True)
class _Walk:
    workspace: Workspace
    table: Table
    """Just the one row."""
    numbers: list[int]
    """The nodes that it reaches, in reading order."""
    parts: Mapping[int, float] = field(default_factory=dict)
    """If a gap spreads it, how much of it ends at each node."""
    estimate: Estimate | None = None
    problem: str = ""

    @classmethod
    def of(cls, workspace: Workspace, table: Table) -> _Walk:
        tree, ends = workspace.tree, ends_of(workspace.tree, table)
        visited = list(visits(tree, table, Cases(np.zeros(1, np.intp))))
        parts = {each.number: each.cases.size for each in visited if each.ending.any()}
        numbers = [each.number for each in visited]
        return cls(workspace, table, numbers, parts if len(ends.blended) else {}, ends.estimate(0))


class PredictionView(View, ListPane):
    """The row is one of the table's, with any typed values in place of its own."""

    BINDINGS = [
        bound("space", "change", "Predict a row drawn at random", "random row"),
        bound("enter", "choose", "Type other values, to see what they would get", "change values"),
    ]
    needs_rows = True

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.row: int | None = None
        self.typed: Mapping[str, str] = {}
        self._walked: _Walk | None = None

    @property
    def walk(self) -> _Walk:
        assert self._walked
        return self._walked

    def follow(self) -> None:
        """The row is sent down the tree again after every edit."""
        explorer, workspace = self.explorer, self.explorer.workspace
        if not self._walked or self._walked.workspace is not workspace:
            if self.row is not None and self.row >= workspace.table.length:
                self.row = None  # An edit of the table took it away.
            try:
                self._walked = _Walk.of(workspace, _one_row(workspace, self.row, self.typed))
            except UserError as error:  # A column's kind has changed since its value was typed.
                self._walked = _Walk(workspace, Table((), 1), [0], problem=str(error))
            self.cursor = len(self._walked.numbers) - 1
        if explorer.number in self.walk.numbers:
            self.cursor = self.walk.numbers.index(explorer.number)
        super().follow()

    def take_row(self, row: int | None, typed: Mapping[str, str] | None = None) -> None:
        self.row, self.typed, self._walked = row, typed or {}, None
        self.follow()
        self.explorer.select(self.walk.numbers[-1])

    def action_change(self) -> None:
        rows = self.explorer.workspace.cases_shown(()).rows
        self.take_row(int(rows[random.randrange(len(rows))]))

    def action_choose(self) -> None:
        self.ask(self.row, self.typed)

    def ask(
        self, row: int | None, typed: Mapping[str, str], then: Callable[[], object] | None = None
    ) -> None:
        workspace = self.explorer.workspace
        if not workspace.tree.columns:
            raise UserError("The tree has no splits, so no value matters yet. Press s or a first.")
        marks = {each.name: each.decimal for each in workspace.reading.formats}
        asked = [workspace.table[name] for name in _asked(workspace)]
        own = {c.name: "" if row is None else _as_typed(c, row, marks[c.name]) for c in asked}
        fields = {c.name: Field(typed.get(c.name, own[c.name]), _example(c), HINT) for c in asked}

        def accept(texts: dict[str, str]) -> None:
            changed = {name: text for name, text in texts.items() if text != own[name]}
            _one_row(workspace, row, changed)  # A wrong value is refused while the form is open.
            self.take_row(row, changed)
            if then:
                then()

        self.app.show(Form("Type a row", fields, accept, "predict"))

    def caveat(self) -> str:
        return "" if self.row is None else super().caveat()

    def title(self) -> str:
        if self.row is None:
            return "Prediction · a typed row"
        train, about = self.explorer.workspace.train, "which the tree hasn't seen"
        if self.typed:
            about = "with changes"
        elif cell_text(train.target, self.row) and (
            train.weights is None or train.weights[self.row]
        ):
            about = "a training row"
        elif self.explorer.workspace.is_test_seen:
            about = "set apart, but seen"
        return f"Prediction · row {self.row + 1}, {about}"

    def length(self) -> int:
        return len(self.walk.numbers)

    def place(self, index: int) -> None:
        self.explorer.select(self.walk.numbers[index])

    def draw(self, width: int, height: int) -> Page:
        walk, explorer = self.walk, self.explorer
        if not walk.estimate:
            return notice(f"{walk.problem} Press Enter to change it.", width)
        tree, stop = explorer.tree, walk.numbers[-1]
        is_known = self.row is not None and not self.typed
        truth = walk.workspace.train.target.cell(self.row or 0) if is_known else None
        lines = wrapped(verdict_line(tree, walk.estimate, truth, bool(stop)), width - 2)
        if walk.parts:
            lines += wrapped(blend_text(tree, walk.estimate, walk.parts), width - 2, "dim")
        elif tree.children[stop]:
            lines += wrapped(early_text(tree, stop, walk.table, 0), width - 2, "bad")
        lines = indented([*lines, []][: max(height // 2, 1)])
        sight = self.in_sight(height - len(lines))
        shown = walk.numbers[sight.start : sight.stop]
        steps = step_lines(tree, shown, walk.table, 0, width - 2, bool(walk.parts))
        return self.listing(lines, sight, steps, width)


def _asked(workspace: Workspace) -> list[str]:
    """In place of a derived column, those that it is made from."""
    return workspace.reading.shape.sources(workspace.tree.columns)


def _one_row(workspace: Workspace, row: int | None, typed: Mapping[str, str]) -> Table:
    asked = _asked(workspace)
    texts = {name: typed.get(name, "") for name in asked if row is None or name in typed}
    formats = [each for each in workspace.reading.formats if each.name in texts]
    columns = list(read_row(texts, formats).columns) if texts else []
    if row is not None:
        columns += workspace.table.row(row, (name for name in asked if name not in texts)).columns
    derived = workspace.reading.shape.columns(Table(tuple(columns), 1).by_name.get, 1)
    return Table((*columns, *derived.values()), 1)


def _as_typed(column: Column, row: int, decimal: str) -> str:
    text = cell_text(column, row)
    return text.replace(".", decimal) if column.kind is Kind.NUMERIC else text


def _example(column: Column) -> str:
    if column.is_categorical:
        return ", ".join(column.levels[:12])
    return "a date, such as 2024-01-31" if column.kind is Kind.DATE else "a number"
