"""Pieces of standard SQL. Users' text enters the SQL only through these and `Database.literal`."""

import re
from collections.abc import Iterable

from tui_tree.errors import UserError
from tui_tree.text import visible

_CONTROL = re.compile("([\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069])")
_WIDTH = 80
# Stands for a line break in a name until the layout is done, so that it gets no indent.
_NAME_BREAK = "\0"


def quoted_name(name: str, quote: str = '"') -> str:
    if "\0" in name:
        raise UserError(f"SQL can't name the column {name!r}. Rename it in the data.")
    return unbroken(quote + name.replace(quote, quote * 2) + quote)


def unbroken(sql: str) -> str:
    return sql.replace("\n", _NAME_BREAK)


def quoted_text(text: str, character: str = "CHR") -> str:
    """Control characters are spelled out, so that they survive any editor and reach no terminal."""
    pieces = [
        f"{character}({ord(piece)})" if index % 2 else "'" + piece.replace("'", "''") + "'"
        for index, piece in enumerate(_CONTROL.split(text))
    ]
    return pieces[0] if len(pieces) == 1 else f"({' || '.join(pieces)})"


def glob_of(text: str) -> str:
    """A pattern that matches only this text."""
    return re.sub(r"[*?\[]", r"[\g<0>]", text)


def comment(text: str) -> str:
    """With no star in it, the text can't end the comment or open another."""
    return f"/* {visible(text).replace('*', '∗')} */"


def among(value: str, literals: Iterable[str], negated: bool = False) -> str:
    first, *rest = dict.fromkeys(literals)
    if not rest:
        return f"{value} {'<>' if negated else '='} {first}"
    listed, length = first, len(first)
    for literal in rest:
        is_full = length + len(literal) > _WIDTH
        listed += (",\n    " if is_full else ", ") + literal
        length = len(literal) + (0 if is_full else length + 2)
    return f"{value} {'NOT IN' if negated else 'IN'} ({listed})"


def case(choices: Iterable[tuple[str, str]], otherwise: str | None = None) -> str:
    lines = [f"WHEN {test} THEN {result}" for test, result in choices]
    if not lines:
        return otherwise or "NULL"
    lines += [f"ELSE {otherwise}"] if otherwise else []
    return "\n".join(["CASE", *indented(lines), "END"])


def indented(lines: Iterable[str]) -> list[str]:
    return ["  " + line.replace("\n", "\n  ") for line in lines]


def finished(lines: Iterable[str]) -> str:
    return "\n".join(lines).replace(_NAME_BREAK, "\n") + "\n"
