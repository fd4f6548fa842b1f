"""One cell's text as a number, a date or a category.

The reader and the condition language call this, and the Python export carries its source. So it
imports only the standard library, and what depends on a whole column is decided elsewhere.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

# Categories

BOOLEANS = ("False", "True")
_WHOLE = re.compile(r"(?:(-[1-9][0-9]*+)|(?=[0-9])0*+([0-9]*+))(?:\.0*+)?")


def clean_text(text: str) -> str:
    """A cell's text without the spaces around it, in composed Unicode."""
    return unicodedata.normalize("NFC", text.strip())


def whole_number(text: str) -> str | None:
    """The plain spelling of a whole number: 1 for 01 and 1.0."""
    found = _WHOLE.fullmatch(text)
    return (found[1] or found[2] or "0") if found else None


def known_words(levels: Iterable[str], is_boolean: bool = False) -> dict[str, str]:
    """The levels that match in other spellings, under their lower case or their plain number."""
    short = dict(zip("01ft", BOOLEANS * 2, strict=True)) if is_boolean else {}
    return {whole_number(level) or level.lower(): level for level in levels} | short


def read_category(text: str, words: Mapping[str, str]) -> str:
    """A clean text's level: the same word in any case, the same whole number, or else itself."""
    return words.get(whole_number(text) or text.lower(), text)


# Numbers

CURRENCY = r"(?:[A-Z]{1,2})?\$|[¢£¤¥₠-⃀]"
_CODES = "USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr|zł|Kč"
UNITS = r"[%‰]|°[CF]?|[kmμ]?g|[kcm]m|ml|ms|lbs?|oz|ft|min|[kMGT]B"
_NUMBER = re.compile(
    rf"(?P<sign>[-+])? ?(?:(?P<before>{CURRENCY}|{_CODES}) ?)?(?P<inner_sign>-)?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?P<power>[eE][-+]?[0-9]+)?"
    rf"(?: ?(?P<after>{CURRENCY}|{_CODES}|{UNITS})| (?P<word>[^\W\d][^\s]{{0,9}}))?(?P<minus>-)?"
)
DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{group}' ])(?:[0-9]{{2,3}}\1)*[0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, group in (".,", ",.")
}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_SIGNS = str.maketrans("−–’", "--'")
BOUND_SIGNS = ("<=", ">=", "<", ">", "≤", "≥")
_BOUND = re.compile(rf"^(?:{'|'.join(BOUND_SIGNS)}) *+(?![^\W\d]+$)|(?<=[0-9])\+(?= \D|$)")
_CLOCK = re.compile(r"([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?")
TRUTH = {"false": "0", "true": "1"}
BOTH_MARKS = {".": ".,", ",": ",."}
NumberParts = tuple[str, str, str, str]


def read_number(text: str, decimal: str, unit: str) -> float | None:
    """A clean text in a column of numbers, such as 1,234.5 or 1.234,5 or $12 or 12% or (12).

    The other decimal mark serves where the column's can't. If the column has a unit, a number
    with another is on another scale, and so is none.
    """
    parts = number_parts(TRUTH.get(text.lower(), text))
    number = number_value(parts, BOTH_MARKS[decimal], unit) if parts else None
    return number if number is not None and math.isfinite(number) else None


def without_bound(text: str) -> str:
    """The number at the bound of <5, >= 100 or 10+ years."""
    return _BOUND.sub("", text, count=1)


def clock_seconds(text: str) -> float | None:
    """A time of day or a duration, such as 9:30 or 26:00:05."""
    found = _CLOCK.fullmatch(text)
    return (int(found[1]) * 60 + int(found[2])) * 60 + float(found[3] or 0) if found else None


def number_parts(text: str) -> NumberParts | None:
    """A number's sign, digits, exponent and unit."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    if not (found := _NUMBER.fullmatch(text)):
        return None
    sign, before, inner_sign, digits, power, after, word, minus = found.groups("")
    word = word.removesuffix("s") if len(word) > 3 else word  # 1 room, 2 rooms
    return "-" if "-" in (sign, inner_sign, minus) else "", digits, power, before + after + word


def number_value(parts: NumberParts, marks: str, unit: str) -> float | None:
    """The number under the first of the decimal marks that its digits fit."""
    sign, digits, power, own_unit = parts
    if unit and own_unit and own_unit != unit:
        return None
    for mark in marks:
        if DIGITS[mark].fullmatch(digits):
            return float(sign + digits.translate(_TO_PLAIN[mark]) + power)
    return None


# Dates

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
    r"(?:(?:t|,? +)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)? ?([ap]m)?"
    r" ?(?:z|utc|gmt)?([-+][0-9]{2}(?::?[0-9]{2})?)?)?",
    re.IGNORECASE,
)
_ISO_WITH_SHORT_TIME = re.compile(
    r"([0-9]{4})-([0-9]{2})-([0-9]{2})[T ]"
    r"(?:([0-9]{1,2}):([0-9]{1,2})(?::([0-9]{1,2})(?:\.([0-9]{1,6}))?)?"
    r"|([0-9]{2})(?:([0-9]{2})(?:([0-9]{2})(?:\.([0-9]{1,6}))?)?)?)"
    r"(?:Z|([-+][0-9]{1,2}(?::?[0-9]{1,2})?))?"
)
_DIGITS_ONLY = re.compile(r"([0-9]{4})(?:([0-9]{2})([0-9]{2}))?")
_SERIAL = re.compile(r"[0-9]{5}(?:\.[0-9]+)?")
_EPOCH = datetime(1970, 1, 1)
# Databases mark "for ever" with the calendar's last instant, which as a float is beyond it.
FIRST_SECOND = -62_135_596_800.0
LAST_SECOND = 253_402_300_799.0
OTHER_ORDER = {"dmy": "mdy", "mdy": "dmy", "ymd": "dmy"}
Day = tuple[str, str, str, str]
DateParts = tuple[Day, int | None]


def read_date(text: str, order: str | None) -> float | None:
    """A clean text in a column of dates, in seconds since 1970 in UTC.

    The other order of day and month serves where the column's can't.
    """
    if not (parts := date_parts(text, is_certain=True)):
        return None
    order = order or ("dmy" if has_points(text) else "mdy")
    seconds = date_value(parts, order)
    return date_value(parts, OTHER_ORDER[order]) if seconds is None else seconds


def has_points(text: str) -> bool:
    """Where dates are written like 1.2.2024, the day comes first."""
    return "." in text[:3]


def is_date(text: str) -> bool:
    """Whether a text has the look of a date, though it may name a day that doesn't exist."""
    parts = _usual_date_parts(text)
    return bool(parts and year_month_day(parts[0], "dmy"))


def date_parts(text: str, is_certain: bool) -> DateParts | None:
    """The day as it is written, and the microseconds to add, or None for an impossible time.

    Where the text `is_certain` to be a date, 2024, 20240131 and a spreadsheet's 45322 count too.
    """
    if parts := _usual_date_parts(text):
        return parts
    if found := _ISO_WITH_SHORT_TIME.fullmatch(text):
        year, month, day, *clock, zone = found.groups("")
        hour, minute, second, fraction = clock[:4] if clock[0] else clock[4:]
        return (year, "-", month, day), _microseconds(int(hour), minute, second, fraction, zone)
    if is_certain and (found := _DIGITS_ONLY.fullmatch(text)):
        year, month, day = found.groups("01")
        return (year, "-", month, day), 0
    if is_certain and _SERIAL.fullmatch(text):
        # Spreadsheets count days, and fractions of a day, from the end of 1899.
        return ("1899", "-", "12", "30"), round(float(text) * 86_400) * 10**6
    return None


def date_value(parts: DateParts, order: str) -> float | None:
    day, microseconds = parts
    days = _days_since_1970(day, order)
    if days is None or microseconds is None:
        return None
    return _in_calendar((days * 86_400_000_000 + microseconds) / 1e6)


def seconds_of(moment: datetime) -> float:
    """Seconds since 1970 in UTC."""
    since = moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or timedelta())
    return _in_calendar(since // timedelta(microseconds=1) / 1e6)


def _in_calendar(seconds: float) -> float:
    return min(max(seconds, FIRST_SECOND), LAST_SECOND)


def _usual_date_parts(text: str) -> DateParts | None:
    if not (found := _DATE.fullmatch(text)):
        return None
    first, gap, middle, last, hour, minute, second, fraction, half, zone = found.groups("")
    day = first.lower(), gap, middle.lower(), last
    if not hour:
        return day, 0
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return day, _microseconds(hours, minute, second, fraction, zone)


def _microseconds(hours: int, minute: str, second: str, fraction: str, zone: str) -> int | None:
    minutes, seconds = int(minute or 0), int(second or 0)
    ahead = _minutes_ahead(zone) if zone else 0
    if hours > 23 or minutes > 59 or seconds > 59 or ahead is None:
        return None
    whole = (hours * 60 + minutes - ahead) * 60 + seconds
    return whole * 10**6 + (int(fraction[:6].ljust(6, "0")) if fraction else 0)


def _minutes_ahead(zone: str) -> int | None:
    hour, minute = zone[1:].split(":") if ":" in zone else (zone[1:3], zone[3:])
    hours, minutes = int(hour), int(minute or 0)
    if hours > 23 or minutes > 59:
        return None
    return (hours * 60 + minutes) * (-1 if zone[0] == "-" else 1)


@lru_cache(2**16)  # Many moments share a day.
def _days_since_1970(day: Day, order: str) -> int | None:
    if not (found := year_month_day(day, order)):
        return None
    try:
        return (date(*found) - _EPOCH.date()).days
    except ValueError:
        return None


def year_month_day(written: Day, order: str) -> tuple[int, int, int] | None:
    if not (found := _in_order(*written, order)):
        return None
    year, month, day = found
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year  # As in POSIX.
    if len(year) != 4 or len(month) > 2 or len(day) > 2:
        return None
    return int(year), int(month), int(day)


def _in_order(
    first: str, gap: str, middle: str, last: str, order: str
) -> tuple[str, str, str] | None:
    if first in _MONTHS and middle.isdigit():
        if last:
            return last, _MONTHS[first], middle
        return (middle, _MONTHS[first], "1") if len(middle) == 4 else None
    month = _MONTHS.get(middle, middle)
    if not (first.isdigit() and month.isdigit()) or (gap in (" ", ", ") and middle.isdigit()):
        return None
    if not last:
        is_month = len(first) == 4 and len(month) == 2 and gap == "-"
        return (first, month, "1") if is_month else None
    if len(first) == 4 or (order == "ymd" and len(last) <= 2):
        return first, month, last
    if middle.isdigit() and gap == "." and len(first + middle + last) < 6:
        return None  # 1.2.10 is a version.
    return (last, first, month) if order == "mdy" and middle.isdigit() else (last, month, first)


# What a person types, with no column's format to go by

_COMMA_THAT_CANNOT_GROUP = re.compile(r"^([-+−]?[0-9]+),(?=$|[0-9]*[eE][-+−]?[0-9]+$)")
# Dropping these as a unit would change what was meant: 5 million, or 5 Sex=Male.
_NO_UNIT = re.compile(r"[kKM]|[mb]n|(?i:hundred|thousand|[mb]illion|trillion)|.*[<>=≤≥≠].*")


def typed_number(text: str) -> float | None:
    """A finite number, spelled as in any cell. A comma marks thousands where it can, and
    otherwise the decimals. A unit is dropped, so 12% is 12.
    """
    text = "".join(str(unicodedata.decimal(character, character)) for character in text.strip())
    parts = number_parts(_COMMA_THAT_CANNOT_GROUP.sub(r"\1.", text))
    if not parts or _NO_UNIT.fullmatch(parts[3]):
        return None
    number = number_value(parts, BOTH_MARKS["."], "")
    return number + 0.0 if number is not None and math.isfinite(number) else None


def typed_date(text: str) -> float | None:
    """A date in seconds since 1970, or None if the text means no date or could mean several."""
    meanings = date_meanings(text)
    return meanings[0] if len(meanings) == 1 else None


def date_meanings(text: str) -> list[float]:
    """Every date that a typed text could mean, the earliest first."""
    text = clean_text(text)
    found: set[float | None] = set()
    if parts := date_parts(text, is_certain=True):
        # Beside a month's name, nobody puts a short year first.
        orders = ("dmy", "mdy", "ymd") if parts[0][2].isdigit() else ("dmy",)
        found = {date_value(parts, order) for order in orders}
    found = found - {None} or {iso_date(text)}
    return sorted(s for s in found if s is not None)


def iso_date(text: str) -> float | None:
    """A date in any form of ISO 8601, as labels and saved trees have it."""
    try:
        moment = datetime.fromisoformat(text.replace("/", "-"))
        return seconds_of(moment.astimezone(UTC) if moment.tzinfo else moment)
    except (ValueError, OverflowError):
        return None
