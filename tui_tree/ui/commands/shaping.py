"""Filtering the rows, deriving a column, and ordering a category."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tui_tree.drawing.lines import Line, clipped, wrapped
from tui_tree.engine.conditions import meets
from tui_tree.engine.formulas import columns_in, derived_column
from tui_tree.engine.progress import Progress
from tui_tree.engine.shape import Shape
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError
from tui_tree.language.labels import quoted
from tui_tree.language.parse import parse_condition
from tui_tree.language.shape import listed_values, named_formula, shape_of, values_text
from tui_tree.reading.ordering import in_order
from tui_tree.text import cell_text, counted
from tui_tree.ui.explorer import COLUMN_COST, Explorer, UndoState
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.workspace.columns import with_derived, with_filter, with_kind
from tui_tree.workspace.state import Workspace

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

PREVIEWED, MOST_ORDERED = 3, 100
FORMULAS = (
    "NAME = FORMULA, such as late = delay > 15, or bmi = kg / m ^ 2. There are + - * / ^, "
    "comparisons, and, or, not, log, sqrt, abs, and a date's year, month, weekday and hour."
)


def reshape(
    explorer: Explorer,
    change: Callable[[Workspace], Workspace],
    said: Callable[[Workspace], str],
    lost: str = "Some splits are gone",
) -> None:
    """An edit of the columns or the rows, and what came of it for the tree."""
    now = explorer.now
    before = now.workspace

    def work(_: Progress) -> UndoState:
        after = change(before)
        told = [said(after)]
        if after.is_test_seen and not before.is_test_seen:
            told.append("Other rows are set apart now, and the tree has seen them.")
        if after.tree.target != before.tree.target and before.tree.root.split:
            told.append("The tree starts afresh; u undoes that.")
        elif len(after.tree.nodes) < len(before.tree.nodes):
            told.append(f"{lost}; u undoes that.")
        old = set(before.notes)
        told += [note.text for note in after.notes if note not in old]
        return UndoState(after, now.address, " ".join(told))

    cells = (before.table.length + COLUMN_COST) * len(before.table.columns)
    explorer.edit("Changing the data", work, cells + explorer.table_cost)


def filter_rows(app: ExplorerApp) -> None:
    explorer = app.explorer
    table = explorer.workspace.table

    def feedback(text: str, width: int) -> list[Line]:
        if not text.strip():
            hint = "A condition, such as year >= 2020 and region != North. Empty uses every row."
            return wrapped(hint, width, "dim")
        condition = parse_condition(text, table)
        if explorer.workspace.whole.is_in_database:
            return [[("Enter has the database count the rows that this keeps.", "dim")]]
        kept = explorer.fetch(
            "filter",
            (table, condition),
            lambda _: int(meets(condition, table, np.arange(table.length)).sum()),
            4 * table.length,
            keeps_rows=False,
        )
        return (
            [] if kept is None else [[(f"Keeps {kept:,} of {counted(table.length, 'line')}.", "")]]
        )

    def said(after: Workspace) -> str:
        rows, where = counted(after.whole.size, "row"), after.roles.where
        again = " a grows the tree on them." if after.tree.root.split else ""
        return (f"Using the {rows} where {where[0]}." if where else f"Using all {rows}.") + again

    def accept(text: str) -> None:
        if text:
            parse_condition(text, table)  # A mistake is refused while the prompt is open.
        reshape(explorer, lambda workspace: with_filter(workspace, text), said)

    text = "".join(explorer.workspace.roles.where)
    app.show(Prompt("Use only the rows where", accept, feedback, text, verb="filter"))


def derive(app: ExplorerApp, existing: str | None = None) -> None:
    explorer = app.explorer
    roles, own = explorer.workspace.roles, explorer.workspace.reading.shaped(Shape()).table

    def tried(text: str) -> tuple[str, Shape]:
        name, formula = named_formula(text)
        formulas = tuple((dict(roles.derive) | {name: formula}).items())
        return name, shape_of(replace(roles, derive=formulas), own)

    def feedback(text: str, width: int) -> list[Line]:
        if not text.strip():
            return wrapped(FORMULAS, width, "dim")
        return _examples(*tried(text), explorer.workspace.table, width)

    def accept(text: str) -> None:
        name, formula = tried(text)[0], named_formula(text)[1]
        said = f"'{name}' is {'changed' if name in dict(roles.derive) else 'a new column'}."
        reshape(
            explorer,
            lambda workspace: with_derived(workspace, name, formula),
            lambda _: f"{said} t makes it the target.",
        )

    text = f"{quoted(existing)} = {dict(roles.derive)[existing]}" if existing else ""
    app.show(Prompt("Derive a column", accept, feedback, text, PREVIEWED, "derive"))


def _examples(name: str, shape: Shape, table: Table, width: int) -> list[Line]:
    """The formula at work on a few rows from across the table."""
    formula, lines = shape.formulas[name], []
    for row in np.unique(np.linspace(0, table.length - 1, PREVIEWED).astype(int)).tolist():
        cells = table.row(row, columns_in(formula))
        given = ", ".join(f"{c.name} {cell_text(c, 0) or 'missing'}" for c in cells.columns)
        value = cell_text(derived_column(name, formula, cells), 0) or "missing"
        lines.append([(clipped(given, width - 26), "dim"), (f" → {value}", "accent bold")])
    return lines


def order(app: ExplorerApp, column: Column) -> None:
    if len(column.levels) > MOST_ORDERED:
        raise UserError(f"'{column.name}' has too many values to type. Use --order.")
    format_ = next(
        each for each in app.explorer.workspace.reading.formats if each.name == column.name
    )

    def feedback(text: str, width: int) -> list[Line]:
        if not text.strip():
            return wrapped(f"Its values are {values_text(column.levels)}.", width, "dim")
        return wrapped(" < ".join(in_order(column, format_, listed_values(text))), width, "accent")

    def accept(text: str) -> None:
        values = in_order(column, format_, listed_values(text))
        said = f"'{column.name}' is ordered, so a split in two cuts it between neighbours."
        reshape(
            app.explorer,
            lambda w: with_kind(w, column.name, Kind.CATEGORICAL, values),
            lambda _: said,
        )

    heading = f"{clipped(column.name, 30)}, from the lowest up"
    app.show(Prompt(heading, accept, feedback, values_text(column.order), verb="order"))
