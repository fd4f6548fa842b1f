"""SQL that reads a column of categories, whatever type a loader has given it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from tui_tree.export.sql.columns import Tested
from tui_tree.export.sql.database import Database, Reading, Stored
from tui_tree.export.sql.syntax import case, glob_of
from tui_tree.reading.cell_parser import is_date, known_words, whole_number

BOOLEAN_SPELLINGS = {
    "true": ("true", "t", "yes", "y", "on", "1"),
    "false": ("false", "f", "no", "n", "off", "0"),
}
"""The texts that a loader may turn into each boolean."""
_AS_DATABASES_WRITE = re.compile(r"0|-?(?:[1-9][0-9]*|0(?=\.0{0,3}[1-9]))(?:\.[0-9]*[1-9])?")
_EXACT_DIGITS = 15
_DOTTED_I = "İ"


def category_reading(database: Database, column: Tested) -> Reading:
    """Each level comes out as the tree's tests write it."""
    choices = [*_booleans(database, column), *_numbers(database, column), *_times(database, column)]
    steps = [database.TRIMMED]
    if database.COMPOSED and not all(map(str.isascii, (*column.levels, *column.format.missing))):
        steps.append(database.COMPOSED)
    if numerals := _numerals(database, column):
        steps.append(numerals)
    if (levels := _levels(database, column)) != "cell":
        steps.append(levels)
    return Reading("categories", case(choices, database.RAW) if choices else None, tuple(steps))


def _booleans(database: Database, column: Tested) -> Iterator[tuple[str, str]]:
    if Stored.BOOLEAN not in database.TYPES or column.format.boolean:
        return
    for stored, spellings in BOOLEAN_SPELLINGS.items():
        if meant := [level for level in column.levels if level.lower() in spellings]:
            test = f"{database.stored_as(Stored.BOOLEAN)} AND {database.RAW} = '{stored}'"
            yield test, database.literal(meant[0]) if len(meant) == 1 else _lost(database, column)


def _numbers(database: Database, column: Tested) -> Iterator[tuple[str, str]]:
    """A stored 7.0 is the level 7. Where 007 is another level, nothing can tell which it was."""
    numbers = {level: n for level in column.levels if (n := _as_loaded(level)) is not None}
    found = column.format.numerals
    respelled = [
        n
        for level, n in numbers.items()
        if not (level in found or _AS_DATABASES_WRITE.fullmatch(level))
    ]
    rounded = [n for level, n in numbers.items() if len(level) > _EXACT_DIGITS]
    cell, is_fractional = database.RAW, database.stored_as(Stored.FRACTIONAL)
    is_number = database.stored_as(Stored.WHOLE, Stored.FRACTIONAL)
    for is_stored, lost in ((is_number, respelled), (is_fractional, rounded)):
        if lost:
            number = f"CASE WHEN {is_stored} THEN CAST({cell} AS {database.FLOAT}) END"
            yield database.is_among(number, lost) + "\n ", _lost(database, column)
    if numbers or column.format.boolean or any(map(_as_loaded, column.format.missing)):
        has_zeros = f"{cell} LIKE '%.%0' AND {cell} NOT LIKE '%e%'"
        yield f"{is_fractional} AND {has_zeros}\n ", f"RTRIM(RTRIM({cell}, '0'), '.')"


def _numerals(database: Database, column: Tested) -> str | None:
    """01 and 1.0 become the level that is the same whole number."""
    levels = ("0", "1") if column.format.boolean else column.format.numerals
    if not levels:
        return None
    choices = [(database.is_among("cell", [*levels, *column.format.missing]), "cell")]
    for level in levels:
        digits = str(whole_number(level)).lstrip("0")
        bare = "cell" if digits.startswith("-") else "LTRIM(cell, '0')"
        test = f"{bare} = '{digits}' OR RTRIM({bare}, '0') = '{digits}.'"
        test = test if digits else f"SUBSTR(cell, 1, 1) = '0' AND ({test})"
        choices.append((test, database.literal(level)))
    return case(choices, "cell")


def _as_loaded(text: str) -> float | None:
    """The finite number that a loader may make of a text."""
    with suppress(ValueError, OverflowError):
        number = float(int(text, 0) if text.lower().startswith(("0x", "0b")) else text)
        return number if number - number == 0 else None
    return None


def _times(database: Database, column: Tested) -> Iterator[tuple[str, str]]:
    """A stored date or time has lost its spelling, unless that was 2024-01-31."""
    if Stored.TEMPORAL in database.TYPES and any(
        (is_date(level) or re.match("[0-9]+:[0-9]", level))
        and not re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", level)
        for level in column.levels
    ):
        yield database.stored_as(Stored.TEMPORAL), _lost(database, column)


def _lost(database: Database, column: Tested) -> str:
    message = database.literal(f"tui-tree: load {column.name} as text, to keep the spelling of ")
    return database.failure(f"{message} || {database.RAW}", "text")


def _levels(database: Database, column: Tested) -> str:
    lowered = [level.lower() for level in column.levels if column.is_lowered(level)]
    others = [level for level in column.levels if not column.is_lowered(level)]
    markers, choices = ["", *column.format.missing], []
    words = known_words(column.words, column.format.boolean)
    if column.minds_gaps or any(m.lower() in words or m in others for m in markers):
        choices.append((database.is_among("cell", markers), "NULL"))
    if column.format.boolean:
        choices += [("cell IN ('0', 'f', 'F')", "'false'"), ("cell IN ('1', 't', 'T')", "'true'")]
    for level in column.levels:
        if tests := _other_spellings(database, column, level):
            written = level.lower() if column.is_lowered(level) else level
            choices.append(("\n  OR ".join(tests), database.literal(written)))
    if not database.COMPOSED and (pattern := _decomposed(others)):
        failure = database.failure("'tui-tree: compose the accents (NFC) in ' || cell", "text")
        choices.append((database.matches("cell", pattern), failure))
    if lowered and all(level.isascii() and level.lower() == level.upper() for level in others):
        return case(choices, database.LOWERED)
    if lowered:
        choices.append((database.is_among(database.LOWERED, lowered), "LOWER(cell)"))
    return case(choices, "cell")


def _other_spellings(database: Database, column: Tested, level: str) -> list[str]:
    """Tests for the spellings that trimming and the lower case of A to Z don't reach."""
    is_word = level in column.words
    forms = [level]
    if is_word:
        forms += [level.lower(), level.lower().replace(_DOTTED_I.lower(), _DOTTED_I)]
    if not database.COMPOSED:
        forms += [unicodedata.normalize("NFD", form) for form in forms]
    seen = [text.strip() for text, meant in column.format.spellings if meant == level]
    forms += [text for text in seen if not text.isascii()]
    if not is_word:
        forms = [form for form in forms if form != level]
        return [database.is_among("cell", forms)] if forms else []
    patterns = dict.fromkeys(_in_any_case(form) for form in forms if not form.isascii())
    return [database.matches("cell", pattern) for pattern in patterns]


def _in_any_case(word: str) -> str:
    pattern = ""
    for at, letter in enumerate(word):
        cases = {letter, letter.lower(), letter.upper(), letter.title(), "ẞ", "σ", "ς"}
        fitting = sorted(
            each
            for each in cases
            if len(each) == 1 and (word[:at] + each + word[at + 1 :]).lower() == word.lower()
        )
        pattern += f"[{''.join(fitting)}]" if len(fitting) > 1 else glob_of(letter)
    return pattern


def _decomposed(levels: list[str]) -> str | None:
    """A pattern for text in which one of the levels' letters stands apart from its accent."""
    bases: set[str] = set()
    accents: set[str] = set()
    for letter in set("".join(levels)):
        parts = unicodedata.normalize("NFD", letter)
        for at in range(1, len(parts)):
            base = unicodedata.normalize("NFC", parts[:at])
            bases.update(base, base.lower(), base.upper())
            accents.update(parts[1:])
    return f"*[{''.join(sorted(bases))}][{''.join(sorted(accents))}]*" if bases else None
