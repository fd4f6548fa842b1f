"""How the Python export gets from a row's values, of any type, to the cell parser.

These functions run only as source that is copied into the export, with all that they call.
"""

import math
from datetime import datetime, timedelta

from tui_tree.reading.cell_parser import (
    clean_text,
    read_category,
    read_date,
    read_number,
    seconds_of,
)
from tui_tree.reading.cells import text_of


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
    value: object, missing: tuple[str, ...], decimal: str, unit: str, codes: tuple[float, ...]
) -> float | None:
    text = _text(value, missing)
    if text and isinstance(value, timedelta):
        value = value.total_seconds()
    if text and hasattr(value, "as_integer_ratio") and hasattr(value, "__float__"):
        # A real number has no spelling to doubt.
        number = float(value) if math.isfinite(value) else None
    else:
        number = read_number(text, decimal, unit)
    return None if number in codes else number


def _date(value: object, missing: tuple[str, ...], order: str | None) -> float | None:
    if isinstance(value, datetime) and text_of(value):
        return seconds_of(value)
    return read_date(_text(value, missing), order)
