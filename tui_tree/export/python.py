"""The tree as a Python function. Users' text enters the code only through `repr`."""

from datetime import timedelta

from tui_tree.engine.conditions import Between, OneOf
from tui_tree.engine.formulas import Formula, Met, Name, Number, Operation, is_truth
from tui_tree.engine.table import Kind
from tui_tree.export.embedding import embedded
from tui_tree.export.steps import BLEND, Dialect, bounds, steps
from tui_tree.export.values import finite_codes, typed_answers, typed_classes
from tui_tree.model import Model
from tui_tree.reading.categories import words_of
from tui_tree.reading.options import ColumnFormat
from tui_tree.text import EPOCH, exact_number, visible

_READERS = {Kind.CATEGORICAL: "_category", Kind.NUMERIC: "_number", Kind.DATE: "_date"}
_OPENING = '''"""A decision tree from tui-tree. It needs only the standard library."""

from __future__ import annotations

{imports}


def predict(row):
    """The prediction for a dict of column names and values, with None for missing."""
    row = {{name: read(_cell(row, name), *how) for name, (read, *how) in COLUMNS.items()}}
'''


def write(model: Model) -> str:
    tested = model.shape.sources(model.tree.columns)
    formulas = model.shape.formulas_for(model.tree.columns)
    columns = [column for column in model.lean_formats() if column.name in tested]
    needed = ["_cell", *(_READERS[Kind(column.kind)] for column in columns)]
    needed += ["_apply", "_truth"] if formulas else []
    tables = _column_table(columns)
    if model.tree.spread_columns:
        needed += ["_blend", *(["_decide"] if model.tree.classes else [])]
        tables += _node_table(model)
    imports, helpers = embedded(needed)
    opening = _OPENING.format(imports=imports)
    opening += "".join(f"    # {visible(line)}\n" for line in model.shape_lines())
    for name, formula in formulas:
        value = _formula(formula)
        opening += f"    row[{name!r}] = {f'_truth({value})' if is_truth(formula) else value}\n"
    return "\n\n".join([opening + _body(model), helpers, tables])


def _formula(formula: Formula) -> str:
    match formula:
        case Name(column):
            return f"row[{column!r}]"
        case Number(value):
            return repr(value)
        case Met(condition):
            met, known = map(_Python().expression, (condition, formula.known))
            return f"(({met}) if {known} else None)"
        case Operation(name, arguments):
            return f"_apply({', '.join([repr(name), *map(_formula, arguments)])})"


def _body(model: Model) -> str:
    python, lines = _Python(), []
    answers = dict(enumerate(map(repr, typed_answers(model, model.tree.predictions))))
    answers[BLEND] = "_blend(row, NODES)[0]"
    if model.tree.classes:
        answers[BLEND] = "CLASSES[_decide(_blend(row, NODES), *STAKES)]"
    for step in steps(model.tree):
        indent = "    " * (step.level + 1)
        if step.condition is not None:
            lines.append(f"{indent}if {python.expression(step.condition, step.is_filled)}:\n")
            indent += "    "
        if step.answer is not None:
            lines.append(f"{indent}return {answers[step.answer]}\n")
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


def _node_table(model: Model) -> str:
    """The tree again, as `_blend` walks it."""
    tree, python = model.tree, _Python()
    lines = ["# Each node's estimate, the column whose gaps it spreads, and its branches.\n"]
    lines.append("NODES = [\n")
    for number, node in enumerate(tree.nodes):
        tests = (
            [f"lambda row: {python.expression(b)}" for b in node.split.branches]
            if node.split
            else []
        )
        shares = node.shares or [0] * len(tests)
        branches = zip(tests, shares, tree.children[number], strict=True)
        listed = ", ".join(f"({test}, {share!r}, {child})" for test, share, child in branches)
        gap = node.split.column if node.split and any(shares) else None
        lines.append(f"    ({tree.estimate(number).values.tolist()!r}, {gap!r}, [{listed}]),\n")
    lines.append("]\n")
    if tree.classes:
        policy = tree.policy
        cutoff = (
            (tree.focus, policy.cutoff) if tree.shows_focus and policy.cutoff is not None else None
        )
        payoffs = policy.payoffs(tree.classes).T.tolist() if policy.payoff else None
        lines += [f"CLASSES = {typed_classes(model)!r}\n", f"STAKES = {(cutoff, payoffs)!r}\n"]
    return "".join(lines)


def _details(column: ColumnFormat) -> list[object]:
    if column.kind == Kind.NUMERIC:
        return [
            column.decimal,
            column.unit,
            finite_codes(column),
            column.bounds_missing,
            column.has_times,
        ]
    if column.kind == Kind.DATE:
        return [column.date_order]
    return [words_of(column)]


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
