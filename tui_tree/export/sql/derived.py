"""Derived columns in SQL. Each is a float, with NULL for missing and 1 or 0 for truth."""

from collections.abc import Sequence

from tui_tree.engine.formulas import COMPARISONS, DATE_PARTS, Formula, Met, Name, Number, Operation
from tui_tree.export.sql.case import Conditions

_NUMBERS = {
    **{sign: f"({{0}} {sign} {{1}})" for sign in "+-*"},
    "/": "({0} / NULLIF({1}, 0))",
    "^": "POWER({0}, {1})",
    "negative": "(0 - {0})",
    "abs": "ABS({0})",
    "not": "(1 - {0})",
}
_TRUTHS = {
    **{sign: f"{{0}} {sign.replace('!=', '<>')} {{1}}" for sign in COMPARISONS},
    "and": "{0} = 1 AND {1} = 1",
    "or": "{0} = 1 OR {1} = 1",
}


def with_derived(body: str, formulas: Sequence[tuple[str, Formula]], conditions: Conditions) -> str:
    """An expression, inside one that works out each derived column once."""
    for name, formula in reversed(formulas):
        value = _written(formula, conditions)
        body = conditions.database.with_values(conditions.aliases[name], [value], body)
    return body


def _written(formula: Formula, conditions: Conditions) -> str:
    database = conditions.database
    match formula:
        case Name(column):
            return conditions.value(column)
        case Number(value):
            return database.as_float(database.literal(value))
        case Met(condition):
            met, known = map(conditions.expression, (condition, formula.known))
            truth = f"CASE WHEN {met} THEN 1 ELSE 0 END"
            return database.as_float(f"CASE WHEN {known} THEN {truth} END")
        case Operation(name, arguments):
            values = [_written(each, conditions) for each in arguments]
            if name in _TRUTHS:
                return database.as_float(f"CAST(({_TRUTHS[name].format(*values)}) AS INTEGER)")
            if name in DATE_PARTS:
                return database.as_float(database.date_part(name, *values))
            if name == "days":
                return database.days(*values)
            if name in ("log", "sqrt"):
                return _of_a_positive(name, values[0], conditions)
            number = _NUMBERS[name].format(*values)
            return database.finite(number) if len(values) == 2 else number


def _of_a_positive(name: str, value: str, conditions: Conditions) -> str:
    """A database stops the query at the logarithm of 0, or the root of less."""
    own = conditions.database.member("argument", 0)
    sign, function = (">", "LN") if name == "log" else (">=", "SQRT")
    body = f"CASE WHEN {own} {sign} 0 THEN {function}({own}) END"
    return conditions.database.with_values("argument", [value], body)
