"""How the Python export gets from a row's values, of any type, to the cell parser.

These functions run only as source that is copied into the export, with all that they call.
"""

import math
from datetime import datetime

from tui_tree.reading.cell_parser import (
    clean_text,
    clock_seconds,
    read_category,
    read_date,
    read_number,
    seconds_of,
    without_bound,
)
from tui_tree.reading.cells import stored_number, text_of


def _cell(row: dict[str, object], name: str) -> object:
    """A column's cell, whatever the letter case and spacing of its name."""
    if name in row:
        return row[name]

    def loose(key: object) -> list[str]:
        return _text(key, ()).casefold().replace("_", " ").split()

    for key in row:
        if loose(key) == loose(name):
            return row[key]
    raise KeyError(f"The row has no {name!r}. Give it as None if its value is missing.")


def _text(value: object, missing: tuple[str, ...]) -> str:
    """A cell as clean text, which is empty if the cell is missing."""
    text = clean_text(text_of(value))
    return "" if not text or text in missing or value != value else text


def _category(value: object, missing: tuple[str, ...], words: dict[str, str]) -> str | None:
    return read_category(_text(value, missing), words) or None


def _number(
    value: object,
    missing: tuple[str, ...],
    decimal: str,
    unit: str,
    codes: tuple[float, ...],
    bounds_missing: bool,
    has_times: bool,
) -> float | None:
    text = _text(value, missing)
    number = stored_number(value) if text else None
    if number is None and has_times:
        number = clock_seconds(text)
    if number is None:
        number = read_number(text if bounds_missing else without_bound(text), decimal, unit)
    return None if number is None or number in codes or not math.isfinite(number) else number


def _date(value: object, missing: tuple[str, ...], order: str | None) -> float | None:
    if isinstance(value, datetime) and text_of(value):
        return seconds_of(value)
    return read_date(_text(value, missing), order)
