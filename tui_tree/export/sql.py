"""The tree as one SQL CASE expression.

SQLite lets any column hold anything, and ranks all text above all numbers. So a number is
compared only once it is known to be one, and a table imported as text gives the right answers.
"""

import math
import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

from tui_tree.engine.conditions import Between, OneOf
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.export.steps import Dialect, bounds, finite_codes, steps, typed_answers
from tui_tree.model import Model
from tui_tree.reading.cell_parser import clean_text
from tui_tree.reading.options import ColumnFormat
from tui_tree.text import exact_date, exact_number

_CONTROL = re.compile("([\x00-\x1f\x7f-\x9f])")
_WHOLE = re.compile("0|-?[1-9][0-9]{0,14}")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
# The casts make SQLite read text as a number where it is one. Any other text is out of range.
_FINITE = "CAST(-1e308 AS DOUBLE PRECISION) AND CAST(1e308 AS DOUBLE PRECISION)"
_PLAIN_ONLY = "  /* Store numbers without units or commas, and dates as YYYY-MM-DD. */"


def write(model: Model) -> str:
    sql, answers = _Sql(model.lean_formats()), typed_answers(model)
    if not model.tree.root.split:
        return f"CASE WHEN {sql.ALWAYS} THEN {_literal(answers[0])} END\n"
    lines = ["CASE"]
    tested = (sql.formats[name] for name in model.tree.columns)
    if any(column.unit or column.decimal == "," or column.date_order for column in tested):
        lines.append(_PLAIN_ONLY)
    for step in steps(model.tree):
        indent = "  " * step.level
        result = "CASE" if step.answer is None else _literal(answers[step.answer])
        if step.condition is None:
            lines += [f"{indent}  ELSE {result}", f"{indent}END"]
        else:
            test = sql.expression(step.condition, step.is_filled)
            lines.append(f"{indent}  WHEN {test} THEN {result}")
    return "\n".join(lines) + "\n"


class _Sql(Dialect):
    AND, OR, ALWAYS, NEVER = " AND ", " OR ", "1 = 1", "1 = 0"

    def __init__(self, formats: Sequence[ColumnFormat]) -> None:
        self.formats = {column.name: column for column in formats}
        self.words = {(column.name, level) for column in formats for level in column.any_case}
        self.spellings: dict[tuple[str, str], list[str]] = {}
        for column in formats:
            for text, level in column.spellings:
                self.spellings.setdefault((column.name, level), []).append(text.strip(" "))

    def name(self, column: str) -> str:
        column = self.formats[column].heading or column
        if "\0" in column:
            raise UserError(f"SQL can't name the column {column!r}. Rename it in the data.")
        return '"' + column.replace('"', '""') + '"'

    def missing(self, column: str, is_missing: bool) -> str:
        name, format_ = self.name(column), self.formats[column]
        coded: Sequence[str | float]
        if format_.kind == Kind.NUMERIC:
            parts = [f"{name} {'NOT ' if is_missing else ''}BETWEEN {_FINITE}"]
            value, coded = f"{name} + 0", finite_codes(format_)
        elif format_.kind == Kind.DATE:
            parts = [f"JULIANDAY({name}) IS {'' if is_missing else 'NOT '}NULL"]
            value, coded = (
                f"TRIM({name})",
                [t for t in format_.missing if t.strip("-")[:1].isdigit()],
            )
        else:
            parts, value, coded = [], f"TRIM({name})", ["", *format_.missing]
        if coded:
            parts.append(_among(value, coded, negated=not is_missing))
        return self.OR.join([f"{name} IS NULL", *parts]) if is_missing else self.AND.join(parts)

    def listed(self, test: OneOf) -> list[str]:
        name, format_ = self.name(test.column), self.formats[test.column]
        if format_.kind != Kind.CATEGORICAL:
            return [_among(f"{name} + 0", test.values, test.negated)]
        exact: list[str | float] = []
        lowered: list[str | float] = []
        stored: list[str | float] = []
        for level in map(str, test.values):
            texts = [level, unicodedata.normalize("NFD", level)]
            texts += self.spellings.get((test.column, level), [])
            if (test.column, level) in self.words:
                lowered += _lowered(texts)
            else:
                exact += texts
            if format_.boolean:
                lowered.append(str(int(level == "True")))
                stored.append(int(level == "True"))
            elif _WHOLE.fullmatch(level):
                stored.append(int(level))
        sides = ((f"TRIM({name})", exact), (f"LOWER(TRIM({name}))", lowered), (name, stored))
        parts = [_among(value, choices, test.negated) for value, choices in sides if choices]
        return parts if test.negated or len(parts) == 1 else [f"({self.OR.join(parts)})"]

    def within(self, test: Between) -> list[str]:
        name = self.name(test.column)
        if test.is_date:
            return [_date_comparison(name, sign, bound) for sign, bound in bounds(test)]
        return [f"{name} + 0 {sign} {_number(bound)}" for sign, bound in bounds(test)]


def _lowered(texts: list[str]) -> list[str]:
    """What LOWER may make of a word's spellings. SQLite's changes only the letters A to Z."""
    cased = (form for text in texts for form in (text.lower(), text, text.upper(), text.title()))
    word = texts[0].lower()
    return [text.translate(_ASCII_LOWER) for text in cased if clean_text(text).lower() == word]


def _date_comparison(name: str, sign: str, bound: float) -> str:
    moment = exact_date(bound)
    if bound == round(bound):
        return f"JULIANDAY({name}) {sign} JULIANDAY('{moment}')"
    # JULIANDAY rounds to milliseconds. As text, a moment's shorter spellings sort first.
    spelled = moment if sign in ("<=", ">") else moment.rstrip("0")
    return f"REPLACE(RTRIM({name}, 'Z'), 'T', ' ') {sign} '{spelled}'"


def _among(value: str, choices: Iterable[str | float], negated: bool) -> str:
    literals = list(map(_literal, dict.fromkeys(choices)))
    if len(literals) == 1:
        return f"{value} {'<>' if negated else '='} {literals[0]}"
    return f"{value} {'NOT IN' if negated else 'IN'} ({', '.join(literals)})"


def _number(value: float) -> str:
    """SQLite can round a decimal the wrong way if it lies almost midway between two floats."""
    text = exact_number(value)
    is_borderline = abs(Decimal(text) - Decimal(value)) > 0.499 * math.ulp(value)
    return f"{value:.19g}" if is_borderline else text


def _literal(value: str | float) -> str:
    if isinstance(value, bool):
        return f"'{value}'"
    if not isinstance(value, str):
        return _number(value)
    # Control characters are spelled out, so that they survive any editor and reach no terminal.
    pieces = (
        f"CHAR({ord(piece)})" if index % 2 else "'" + piece.replace("'", "''") + "'"
        for index, piece in enumerate(_CONTROL.split(value))
    )
    return " || ".join(pieces)
