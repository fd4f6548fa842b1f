"""Finding and ordering rows, for the data pane."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tui_tree.engine.blending import ends_of
from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import meets
from tui_tree.engine.progress import Progress
from tui_tree.engine.routing import Step
from tui_tree.engine.table import Column, Kind, Mask, Rows, Table
from tui_tree.errors import UserError
from tui_tree.language.parse import parse_condition
from tui_tree.reading.cell_parser import typed_date, typed_number
from tui_tree.workspace.state import Workspace

_PERIODS: tuple[tuple[str, Literal["Y", "M", "D", "m", "s"]], ...] = (
    (r"\d{4}", "Y"),
    (r"\d{4}-\d\d|[^\W\d]+\W+\d{4}", "M"),
    ("[^:]*", "D"),
    ("[^:]*:[^:]*", "m"),
    ("(?s).*", "s"),
)
"""How long a typed date lasts, by how much of it is written."""


@dataclass(frozen=True)
class RowChoice:
    search: str = ""
    only_wrong: bool = False
    sort_by: str | None = None
    descending: bool = False


def chosen_rows(
    workspace: Workspace, steps: tuple[Step, ...], choice: RowChoice, progress: Progress
) -> Cases:
    cases, table = workspace.cases_shown(steps), workspace.table
    if choice.only_wrong:
        cases = cases.where(_are_wrong(workspace, cases.rows))
    if choice.search:
        cases = cases.where(_match(table, cases.rows, choice.search, progress))
    if choice.sort_by:
        cases = cases[_order(table[choice.sort_by], cases.rows, choice.descending)]
    return cases


def _are_wrong(workspace: Workspace, rows: Rows) -> Mask:
    """A number counts as wrong if it is missed by more than twice the training RMSE."""
    tree, target = workspace.tree, workspace.train.target
    ends = ends_of(tree, workspace.table, rows)
    predicted = ends.predictions[ends.outcomes[rows]]
    actual = target.values[rows]
    if tree.classes:
        return np.asarray((predicted != actual) & ~target.is_missing(actual))
    return np.asarray(abs(predicted - actual) > 2 * (workspace.train_fit.figure() or 0))


def _match(table: Table, rows: Rows, text: str, progress: Progress) -> Mask:
    """A condition, or else text within a category, or a whole number or date in any column."""
    try:
        return meets(parse_condition(text, table), table, rows)
    except UserError:
        found, wanted = np.zeros(len(rows), dtype=bool), text.casefold()
    for index, column in enumerate(table.columns):
        progress(index / len(table.columns))
        if column.is_categorical:
            holds = np.array([wanted in level.casefold() for level in column.levels] + [False])
            found |= holds.take(column.values.take(rows)) if holds.any() else False
        elif span := _span(text, column.kind):
            values = column.values.take(rows)
            found |= (span[0] <= values) & (values <= span[1])
    return found


def _span(text: str, kind: Kind) -> tuple[float, float] | None:
    """The values that a text stands for: one number, or all of a year, month, day or minute."""
    start = typed_number(text) if kind is Kind.NUMERIC else typed_date(text)
    if start is None or kind is Kind.NUMERIC:
        return None if start is None else (start, start)
    unit = next(unit for pattern, unit in _PERIODS if re.fullmatch(pattern, text.strip()))
    first = np.datetime64(round(start * 1e6), "us").astype(f"datetime64[{unit}]")
    after = (first + np.timedelta64(1, unit)).astype("datetime64[us]").astype(np.int64)
    return start, (int(after) - 1) / 1e6


def _order(column: Column, rows: Rows, descending: bool) -> Rows:
    """Missing values come last either way."""
    values = column.values.take(rows)
    if descending and column.is_categorical:
        missing = len(column.levels)
        values = np.array([*reversed(range(missing)), missing], values.dtype).take(values)
    elif descending:
        values = -values
    return values.argsort(kind="stable")
