"""Functions whose source is copied into the Python export, to read a row as its file was read.

They stand alone there, so they use nothing but the imports below and one another.
"""

import math
import re
import unicodedata
from datetime import datetime, timedelta


def _text(value: object, missing: "tuple[str, ...]") -> str:
    """A cell as tidy text, which is empty if the cell is missing."""
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>")):
        return ""
    text = re.sub(r"\.0$", "", str(value)) if isinstance(value, float) else str(value)
    text = unicodedata.normalize("NFC", text.strip())
    return "" if text in missing else text


def _cell(row: "dict[str, object]", name: str) -> object:
    """A column's cell, whatever the letter case and spacing of its name."""
    if name in row:
        return row[name]

    def loose(key: object) -> "list[str]":
        return _text(key, ()).casefold().replace("_", " ").split()

    for key in row:
        if loose(key) == loose(name):
            return row[key]
    raise KeyError(f"The row has no {name!r}. Give it as None if its value is missing.")


def _category(value: object, missing: "tuple[str, ...]", words: "dict[str, str]") -> "str | None":
    text = _text(value, missing)
    return words.get(text.lower(), text) or None


def _number(
    value: object, missing: "tuple[str, ...]", decimal: str, unit: str, codes: "tuple[float, ...]"
) -> "float | None":
    number = math.nan
    text = unicodedata.normalize("NFKC", _text(value, missing)).lower()
    text = {"true": "1", "false": "0"}.get(text, text).replace(unit.lower(), "")
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", re.sub("[−–]", "-", text))
    if text and not isinstance(value, (str, bool)) and hasattr(value, "__float__"):
        number = float(value)
    elif text:
        for point, group in (".,", ",.") if decimal == "." else (",.", ".,"):
            whole = rf"\d*|[1-9]\d?\d?(?:[{group}'’ ]\d\d\d?)*[{group}'’ ]\d\d\d"
            if re.fullmatch(
                rf" ?[-+]? *(?=.?\d)(?:{whole})(?:[{point}]\d*)?(?:e[-+]?\d+)? ?", text
            ):
                number = float(re.sub(f"[{group}'’ ]", "", text).replace(",", "."))
                break
    return number if math.isfinite(number) and number not in codes else None


def _date(value: object, missing: "tuple[str, ...]", order: str) -> "datetime | None":
    """A date in UTC, from a date, a datetime or the usual spellings."""
    text = _text(value, missing).lower()
    clock = r"[t ,]+(\d+):(\d\d)(?::([\d.,]+))? ?([ap]m)? ?(?:z|utc|gmt)?(?:([-+]\d\d):?(\d\d)?)?$"
    time = re.search(clock, text)
    day = text[: time.start()] if time else text
    day = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)", "", day)
    day = " ".join(part[:3] if part.isalpha() else part for part in re.findall(r"\w+", day))
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", day)
    usual = {"dmy": "%d %m %Y", "mdy": "%m %d %Y", "ymd": "%y %m %d"}[order]
    forms = [usual, "%Y %m %d", "%m %d %Y", "%d %m %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d"]
    for form in [*forms, *(f.replace("Y", "y") for f in forms), "%b %Y", "%Y %m", "%Y"]:
        try:
            moment = datetime.strptime(day, form)
        except ValueError:
            continue
        if not time:
            return moment
        hour, minute, second, half, zone, zone_minutes = time.groups("")
        hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour)
        minutes = int(minute) - 60 * int(zone or 0) - int(zone[:1] + (zone_minutes or "0"))
        seconds = float(second.replace(",", ".")[:9] or 0)
        return moment + timedelta(hours=hours, minutes=minutes, seconds=seconds)
    return None
