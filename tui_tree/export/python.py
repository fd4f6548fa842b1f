"""The tree as a Python function. Users' text enters the code only through `repr`."""

import inspect
from collections.abc import Callable
from datetime import timedelta

from tui_tree.engine.conditions import Between, OneOf
from tui_tree.engine.table import Kind
from tui_tree.export import readers
from tui_tree.export.steps import Dialect, bounds, missing_codes, steps, typed_answers
from tui_tree.model import Model
from tui_tree.reading.options import ColumnFormat
from tui_tree.text import EPOCH, exact_number

_SHARED: list[Callable[..., object]] = [readers._cell, readers._text]
_READERS: dict[Kind, Callable[..., object]] = {
    Kind.CATEGORICAL: readers._category,
    Kind.NUMERIC: readers._number,
    Kind.DATE: readers._date,
}
_OPENING = '''"""A decision tree from tui-tree. It needs only the standard library."""

{imports}


def predict(row):
    """The prediction for a dict of column names and values, with None for missing."""
    row = {{name: read(_cell(row, name), *how) for name, (read, *how) in COLUMNS.items()}}
'''


def write(model: Model) -> str:
    tested = set(model.tree.columns)
    columns = [column for column in model.lean_formats() if column.name in tested]
    kinds = {Kind(column.kind) for column in columns}
    imports = ["import math"] * (Kind.NUMERIC in kinds) + ["import re", "import unicodedata"]
    imports += ["from datetime import datetime, timedelta"] * (Kind.DATE in kinds)
    helpers = [*_SHARED, *(_READERS[kind] for kind in sorted(kinds))]
    sections = [
        _OPENING.format(imports="\n".join(imports)) + _body(model),
        *map(inspect.getsource, helpers),
        _column_table(columns),
    ]
    return "\n\n".join(sections)


def _body(model: Model) -> str:
    python, answers, lines = _Python(), typed_answers(model), []
    for step in steps(model.tree):
        indent = "    " * (step.level + 1)
        if step.condition is not None:
            lines.append(f"{indent}if {python.expression(step.condition, step.is_filled)}:\n")
            indent += "    "
        if step.answer is not None:
            lines.append(f"{indent}return {answers[step.answer]!r}\n")
    return "".join(lines)


def _column_table(columns: list[ColumnFormat]) -> str:
    """How each column is read. Columns mostly share their markers, so those stand once."""
    markers = {column.missing: None for column in columns}
    names = {texts: f"MISSING{f'_{n}' if n else ''}" for n, texts in enumerate(markers)}
    lines = [f"{name} = {texts!r}\n" for texts, name in names.items()] + ["COLUMNS = {\n"]
    for column in columns:
        how = [_READERS[Kind(column.kind)].__name__, names[column.missing]]
        lines.append(f"    {column.name!r}: ({', '.join([*how, *map(repr, _details(column))])}),\n")
    return "".join([*lines, "}\n"])


def _details(column: ColumnFormat) -> list[object]:
    if column.kind == Kind.NUMERIC:
        return [column.decimal, column.unit, missing_codes(column)]
    if column.kind == Kind.DATE:
        return [column.date_order or "mdy"]
    digits = {"0": "False", "1": "True"} if column.boolean else {}
    return [{level.lower(): level for level in column.any_case} | digits]


class _Python(Dialect):
    AND, OR, ALWAYS, NEVER = " and ", " or ", "True", "False"

    def missing(self, column: str, is_missing: bool) -> str:
        return f"row[{column!r}] {'is' if is_missing else 'is not'} None"

    def listed(self, test: OneOf) -> list[str]:
        if len(test.values) == 1:
            return [f"row[{test.column!r}] {'!=' if test.negated else '=='} {test.values[0]!r}"]
        values = ", ".join(map(repr, test.values))
        return [f"row[{test.column!r}] {'not in' if test.negated else 'in'} {{{values}}}"]

    def within(self, test: Between) -> list[str]:
        write = _moment if test.is_date else exact_number
        return [f"row[{test.column!r}] {sign} {write(bound)}" for sign, bound in bounds(test)]


def _moment(seconds: float) -> str:
    return (
        repr(EPOCH + timedelta(seconds=seconds)).removeprefix("datetime.").replace(", 0, 0)", ")")
    )
