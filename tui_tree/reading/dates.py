"""Dates in their usual spellings. The order of day and month is decided once for a column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tui_tree.engine.table import Floats
from tui_tree.reading.numbers import is_convincing

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:letters]: str(number)
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for letters in (3, 4, 9)
}
_PART = r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_PART}([-/. ]|[.,] ){_PART}"
    r"(?:(?:\2|\.?,? )([0-9]{1,4}))?"
    r"(?:(?:t|,? +)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:[.,][0-9]+)?))? ?([ap]m)?"
    r" ?(?:z|utc|gmt)?([-+][0-9]{2}(?::?[0-9]{2})?)?)?",
    re.IGNORECASE,
)
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:]+(?:\.[0-9]{1,6})?(?:Z|[-+][0-9:]+)?)?")
_DIGITS_ONLY = re.compile(r"[0-9]{4}|[0-9]{8}")
_SERIAL = re.compile(r"[0-9]{5}(?:\.[0-9]+)?")
# As in POSIX: 69 is 1969 and 68 is 2068.
_FIRST_YEAR_OF_THE_1900S = "69"


@dataclass(frozen=True)
class Dates:
    values: Floats
    """Seconds since 1970; NaN where a text is no date."""
    order: str | None
    """None where no text depends on it."""
    doubtful: str | None = None
    """A text that fits another order too, where nothing settled which."""


def seconds(moments: NDArray[Any]) -> Floats:
    exact = moments.astype("datetime64[us]")
    return np.where(np.isnat(exact), np.nan, exact.view(np.int64) / 1e6)


def is_date(text: str) -> bool:
    return bool(_as_iso(text, "dmy"))


def parse_dates(
    texts: Sequence[str], stated: str | None, known: str | None, usual: str, certain: bool = False
) -> Dates:
    """The order is the one stated, else the one that fits best, else one known from elsewhere.

    Where the texts are `certain` to be dates, 2024, 20240131 and a spreadsheet's 45322 count too.
    """
    if certain:
        texts = [_from_serial(text) if _SERIAL.fullmatch(text) else text for text in texts]
    fixed = [
        text if _ISO.fullmatch(text) or (certain and _DIGITS_ONLY.fullmatch(text)) else None
        for text in texts
    ]

    def spelled(order: str) -> list[str]:
        return [iso or _as_iso(text, order) for iso, text in zip(fixed, texts, strict=True)]

    if any(iso is None and "." in text[:3] for iso, text in zip(fixed, texts, strict=True)):
        usual = "dmy"
    order = stated or known or usual
    other = "mdy" if order == "dmy" else "dmy"
    first, second = spelled(order), spelled(other)
    values = _parsed(first)
    if first == second:
        return Dates(values, None)
    if stated:
        return Dates(values, order)
    rival = _parsed(second)
    lead = int(np.isnan(rival).sum() - np.isnan(values).sum())
    differing = np.flatnonzero((values != rival) & ~np.isnan(values))
    if lead < 0 and (not known or is_convincing(-lead, len(differing))):
        return Dates(rival, other)
    is_doubtful = lead == 0 and not known and len(differing)
    return Dates(values, order, texts[differing[0]] if is_doubtful else None)


def _from_serial(text: str) -> str:
    """Spreadsheets count days, and fractions of a day, from the end of 1899."""
    return str(np.datetime64("1899-12-30", "s") + np.timedelta64(round(float(text) * 86_400), "s"))


def _parsed(isos: list[str]) -> Floats:
    moments = pd.to_datetime(np.array(isos, object), format="ISO8601", utc=True, errors="coerce")
    return seconds(moments.tz_localize(None).to_numpy())


def _as_iso(text: str, order: str) -> str:
    """The text in ISO 8601, which may yet name a day that doesn't exist; '' if it is no date."""
    if not (found := _DATE.fullmatch(text)):
        return ""
    first, gap, second, third, hour, minute, secs, half, zone = found.groups("")
    if not (parts := _year_month_day(first.lower(), gap, second.lower(), third, order)):
        return ""
    year, month, day = parts
    if len(year) == 2:
        year = ("19" if year >= _FIRST_YEAR_OF_THE_1900S else "20") + year
    if len(year) != 4 or len(month) > 2 or len(day) > 2:
        return ""
    if half:
        hour = str(int(hour) % 12 + 12 * (half.lower() == "pm"))
    time = f"T{hour:0>2}:{minute}:{secs[:9].replace(',', '.') or '00'}{zone}" if hour else ""
    return f"{year}-{month:0>2}-{day:0>2}{time}"


def _year_month_day(
    first: str, gap: str, second: str, third: str, order: str
) -> tuple[str, str, str] | None:
    if first in _MONTHS and second.isdigit():
        if third:
            return third, _MONTHS[first], second
        return (second, _MONTHS[first], "1") if len(second) == 4 else None
    month = _MONTHS.get(second, second)
    if not (first.isdigit() and month.isdigit()) or (gap in (" ", ", ") and second.isdigit()):
        return None
    if not third:
        is_month = len(first) == 4 and len(month) == 2 and gap == "-"
        return (first, month, "1") if is_month else None
    if len(first) == 4 or (order == "ymd" and len(third) <= 2):
        return first, month, third
    if second.isdigit() and gap == "." and len(first + second + third) < 6:
        return None  # 1.2.10 is a version.
    return (third, first, month) if order == "mdy" and second.isdigit() else (third, month, first)
