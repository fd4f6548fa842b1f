"""SQL that reads a column's cells. What it can't read as `predict` would, it refuses."""

import re

from tui_tree.engine.table import Kind
from tui_tree.export.sql.categories import category_reading
from tui_tree.export.sql.columns import Tested
from tui_tree.export.sql.database import Database, Reading, Stored
from tui_tree.export.sql.syntax import case, glob_of
from tui_tree.export.values import finite_codes
from tui_tree.reading.cell_parser import BOUND_SIGNS, TRUTH, read_number
from tui_tree.reading.options import ColumnFormat

# Text with no digit, nor any character that may stand for one, is never a number or a date.
_MAY_BE_DIGIT = "[^ -/:-~À-—]"
_DIGIT = "[0-9]"


def reading_of(database: Database, column: Tested) -> Reading:
    if column.format.kind == Kind.CATEGORICAL:
        return category_reading(database, column)
    return (_dates if column.format.kind == Kind.DATE else _numbers)(database, column.format)


def _numbers(database: Database, column: ColumnFormat) -> Reading:
    steps = _cleaned(database, column, database.TRIMMED_NUMBER or database.TRIMMED)
    if column.has_bounds:
        steps.append(case(_bound_forms(database), "cell"))
    if column.unit:
        steps.append(case(_unit_forms(database, column.unit), "cell"))
    truths = [(f"LOWER(cell) = '{word}'", digit) for word, digit in TRUTH.items()]
    forms = [*database.number_forms(), *truths]
    steps.append(_parsed(database, forms, "number", database.FLOAT))
    if codes := finite_codes(column):
        steps.append(case([(database.is_among("cell", codes), "NULL")], "cell"))
    if column.decimal == ".":
        return Reading("numbers", None, tuple(steps))
    advice = "A loader that makes numbers must take 1.200 for 1200."
    return Reading("numbers", _with_decimal_point(database), tuple(steps), advice)


def _with_decimal_point(database: Database) -> str:
    """Text such as 3,5 or 1.234 has its marks swapped. A stored 1.234 is that number."""
    cell = database.RAW
    has_comma = database.matches(cell, "*,*")
    has_stray_comma = database.matches(f"({cell} || ' ')", "*,[^0-9]*")
    has_thousands = database.matches(f"({cell} || ' ')", f"*.{_DIGIT * 3}[^0-9]*")
    return case(
        [
            (database.stored_as(Stored.FRACTIONAL), cell),
            (has_stray_comma, cell),
            (f"{has_comma} OR {has_thousands}\n ", database.SWAPPED_MARKS),
        ],
        cell,
    )


def _bound_forms(database: Database) -> list[tuple[str, str]]:
    """<5, 10+ and 10+ years, each without its sign."""
    forms = [
        (database.matches("cell", f"{sign}*{_DIGIT}*"), f"LTRIM(SUBSTR(cell, {len(sign) + 1}))")
        for sign in BOUND_SIGNS
    ]
    return [
        *forms,
        (database.matches("cell", f"*{_DIGIT}+"), "SUBSTR(cell, 1, LENGTH(cell) - 1)"),
        (database.matches("cell", f"*{_DIGIT}+ *"), "REPLACE(cell, '+ ', ' ')"),
    ]


def _unit_forms(database: Database, unit: str) -> list[tuple[str, str]]:
    """The usual places of a unit, of which the cell parser says which this unit may take."""
    places = [(before, "") for before in (unit, f"{unit} ", f"-{unit}", f"{unit}-")]
    places += [(f"({unit}", ")"), *(("", after) for after in (unit, f" {unit}", f" {unit}s"))]
    forms = []
    for before, after in places:
        if (number := read_number(f"{before}1{after}", ".", unit)) is None:
            continue
        digits = f"{_DIGIT}*" if before else f"*{_DIGIT}"
        test = database.matches("cell", glob_of(before) + digits + glob_of(after))
        length = f", LENGTH(cell) - {len(before + after)}" if after else ""
        sign = "'-' || " if number < 0 else ""
        forms.append((test, f"{sign}SUBSTR(cell, {len(before) + 1}{length})"))
    return forms


def _dates(database: Database, column: ColumnFormat) -> Reading:
    steps, advice = _cleaned(database, column, database.TRIMMED), ""
    if column.date_order in ("dmy", "mdy"):
        is_day_first = column.date_order == "dmy"
        steps.append(case(_year_last_forms(database, is_day_first), "cell"))
        advice = (
            f"A loader that makes dates must take the {'day' if is_day_first else 'month'} first."
        )
    steps.append(_parsed(database, database.date_forms(), "date", "timestamp"))
    return Reading("dates", None, tuple(steps), advice)


def _year_last_forms(database: Database, is_day_first: bool) -> list[tuple[str, str]]:
    """Dates such as 31/01/2024 and 1.2.2024, rewritten with the year first."""
    forms = []
    for first, second in ((2, 2), (1, 2), (2, 1), (1, 1)):
        gap = first + second + 2
        test = database.matches("cell", f"{_DIGIT * first}[-./]{_DIGIT * second}?{_DIGIT * 4}*")
        test += f" AND SUBSTR(cell, {first + 1}, 1) = SUBSTR(cell, {gap}, 1)\n "
        parts = [
            f"'-{'0' * (2 - length)}' || SUBSTR(cell, {start}, {length})"
            for start, length in ((1, first), (first + 2, second))
        ]
        month_and_day = " || ".join(parts[::-1] if is_day_first else parts)
        year, time = f"SUBSTR(cell, {gap + 1}, 4)", f"SUBSTR(cell, {gap + 5})"
        forms.append((test, f"{year} || {month_and_day} || {time}"))
    return forms


def _cleaned(database: Database, column: ColumnFormat, trimmed: str) -> list[str]:
    """Markers that are plain words need no mention, since any word is missing."""
    markers = [text for text in column.missing if not _is_plain_word(text)]
    if len(markers) == 1:
        return [f"NULLIF({trimmed}, {database.literal(markers[0])})"]
    gaps = [case([(database.is_among("cell", markers), "NULL")], "cell")] if markers else []
    return [trimmed, *gaps]


def _is_plain_word(text: str) -> bool:
    return not re.search(_MAY_BE_DIGIT, text) and text.lower() not in TRUTH


def _parsed(database: Database, forms: list[tuple[str, str]], what: str, type_: str) -> str:
    failure = database.failure(f"'tui-tree: this SQL cannot read the {what} ' || cell", type_)
    return case([*forms, (database.matches("cell", f"*{_MAY_BE_DIGIT}*") + "\n ", failure)])
