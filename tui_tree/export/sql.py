"""The tree as one SQL CASE expression.

SQLite lets any column hold anything, and ranks all text above all numbers. So a number is
compared only once it is known to be one, and a table imported as text gives the right answers.
"""

import re
import unicodedata
from collections.abc import Iterable

from tui_tree.engine.conditions import Between, OneOf
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.export.steps import Dialect, bounds, steps
from tui_tree.model import Model
from tui_tree.render.prediction import answer
from tui_tree.render.text import exact_date, exact_number

_CONTROL = re.compile("([\x00-\x1f\x7f-\x9f])")
_STORED_BOOLEANS = {"True": ("1", "1.0"), "False": ("0", "0.0")}


def write(model: Model) -> str:
    sql = _Sql(model)
    if not model.tree.root.split:
        return f"CASE WHEN {sql.ALWAYS} THEN {_literal(answer(model.tree, 0))} END\n"
    lines = ["CASE"]
    for step in steps(model.tree):
        indent = "  " * step.level
        result = "CASE" if step.answer is None else _literal(answer(model.tree, step.answer))
        if step.condition is None:
            lines += [f"{indent}  ELSE {result}", f"{indent}END"]
        else:
            test = sql.expression(step.condition, step.is_filled)
            lines.append(f"{indent}  WHEN {test} THEN {result}")
    return "\n".join(lines) + "\n"


class _Sql(Dialect):
    AND, OR, ALWAYS, NEVER = " AND ", " OR ", "1 = 1", "1 = 0"

    def __init__(self, model: Model) -> None:
        self.formats = {column.name: column for column in model.formats}
        self.words = {(c.name, level) for c in model.formats for level in c.any_case}
        self.spellings: dict[tuple[str, str], list[str]] = {}
        for column in model.formats:
            for text, level in column.spellings:
                self.spellings.setdefault((column.name, level), []).append(text.strip(" "))

    def missing(self, column: str, is_missing: bool) -> str:
        name, kind = _identifier(column), self.formats[column].kind
        if kind == Kind.DATE:
            return f"JULIANDAY({name}) IS {'' if is_missing else 'NOT '}NULL"
        if kind == Kind.NUMERIC:
            filled = f"{name} {'<>' if is_missing else '='} CAST({name} AS DOUBLE PRECISION)"
        else:
            markers = ["", *self.formats[column].missing]
            filled = _among(f"TRIM({name})", markers, negated=not is_missing)
        return f"{name} IS NULL OR {filled}" if is_missing else filled

    def listed(self, test: OneOf) -> list[str]:
        name = _identifier(test.column)
        if self.formats[test.column].kind != Kind.CATEGORICAL:
            return [_among(f"{name} + 0", test.values, test.negated)]
        exact: list[str] = []
        lowered: list[str] = []
        for level in map(str, test.values):
            texts = [level, unicodedata.normalize("NFD", level)]
            texts += self.spellings.get((test.column, level), [])
            if self.formats[test.column].boolean:
                lowered += [level.lower(), *_STORED_BOOLEANS.get(level, ())]
            elif (test.column, level) in self.words:
                lowered += _lowered(texts)
            else:
                exact += texts
        sides = ((f"TRIM({name})", exact), (f"LOWER(TRIM({name}))", lowered))
        parts = [_among(value, texts, test.negated) for value, texts in sides if texts]
        return parts if test.negated or len(parts) == 1 else [f"({self.OR.join(parts)})"]

    def within(self, test: Between) -> list[str]:
        name = _identifier(test.column)
        if test.is_date:
            return [_date_comparison(name, sign, bound) for sign, bound in bounds(test)]
        return [f"{name} + 0 {sign} {exact_number(bound)}" for sign, bound in bounds(test)]


def _lowered(texts: list[str]) -> list[str]:
    """What LOWER may make of a word. SQLite's changes only the letters A to Z."""
    cased = [form for text in texts for form in (text.lower(), text, text.upper(), text.title())]
    ascii_lowered = [text.encode(errors="replace").lower().decode() for text in cased]
    return [text for text in ascii_lowered if _fold(text) == _fold(texts[0])]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip()).lower()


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


def _literal(value: str | float) -> str:
    if not isinstance(value, str):
        return exact_number(value)
    # Control characters are spelled out, so that they survive any editor and reach no terminal.
    pieces = (
        f"CHAR({ord(piece)})" if index % 2 else "'" + piece.replace("'", "''") + "'"
        for index, piece in enumerate(_CONTROL.split(value))
    )
    return " || ".join(pieces)


def _identifier(name: str) -> str:
    if "\0" in name:
        raise UserError(f"SQL can't name the column {name!r}. Rename it, and grow the tree again.")
    return '"' + name.replace('"', '""') + '"'
