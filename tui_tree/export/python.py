"""The tree as a Python function. Users' text enters the code only through `repr`."""

from datetime import timedelta

from tui_tree.engine.conditions import Between, OneOf
from tui_tree.engine.table import Kind
from tui_tree.export.embedding import embedded
from tui_tree.export.steps import Dialect, bounds, finite_codes, steps, typed_answers
from tui_tree.model import Model
from tui_tree.reading.cell_parser import known_words
from tui_tree.reading.options import ColumnFormat
from tui_tree.text import EPOCH, exact_number

_READERS = {Kind.CATEGORICAL: "_category", Kind.NUMERIC: "_number", Kind.DATE: "_date"}
_OPENING = '''"""A decision tree from tui-tree. It needs only the standard library."""

from __future__ import annotations

{imports}


def predict(row):
    """The prediction for a dict of column names and values, with None for missing."""
    row = {{name: read(_cell(row, name), *how) for name, (read, *how) in COLUMNS.items()}}
'''


def write(model: Model) -> str:
    tested = set(model.tree.columns)
    columns = [column for column in model.lean_formats() if column.name in tested]
    imports, helpers = embedded(["_cell", *(_READERS[Kind(column.kind)] for column in columns)])
    sections = [_OPENING.format(imports=imports) + _body(model), helpers, _column_table(columns)]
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
        how = [_READERS[Kind(column.kind)], names[column.missing]]
        lines.append(f"    {column.name!r}: ({', '.join([*how, *map(repr, _details(column))])}),\n")
    return "".join([*lines, "}\n"])


def _details(column: ColumnFormat) -> list[object]:
    if column.kind == Kind.NUMERIC:
        return [column.decimal, column.unit, finite_codes(column)]
    if column.kind == Kind.DATE:
        return [column.date_order]
    return [known_words(column.any_case, column.boolean)]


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
    moment = repr(EPOCH + timedelta(seconds=seconds)).removeprefix("datetime.")
    return f"seconds_of({moment.replace(', 0, 0)', ')')})"
