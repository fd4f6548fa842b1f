"""How names, values, numbers and dates are spelled, for writing and for reading back."""

import math
import re
from datetime import UTC, datetime, timedelta

from tui_tree.errors import UserError
from tui_tree.text import EPOCH, visible

MAX_NESTING = 12
QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}
SIGNS = r"[<>=≤≥≠]|!="
_NAME_BREAKS = re.compile(rf"{SIGNS}|^\(|(?:^| )(?:is|in|not|at|and|or)(?:[ (\[{{]|$)", re.I)
_VALUE_BREAKS = re.compile(r"(?:^| )(?:and|or)(?:[ ()]|$)|^missing$", re.I)
_ODD_SPACE = re.compile(r"^ | $|  |[^\S ]")
_ESCAPE = re.compile(r"""\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[nrt\\"'`])""")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.I)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")


def in_quotes(text: str) -> str:
    return '"' + visible(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def unescaped(text: str) -> str:
    """What the inside of a pair of quotes stands for."""

    def character(found: re.Match[str]) -> str:
        code = found[1]
        if len(code) > 1:
            return chr(int(code[1:], 16))
        return {"n": "\n", "r": "\r", "t": "\t"}.get(code, code)

    return _ESCAPE.sub(character, text)


def name_needs_quotes(name: str) -> bool:
    return not _is_plain(name) or bool(_NAME_BREAKS.search(name))


def value_needs_quotes(value: str, in_list: bool) -> bool:
    if not _is_plain(value) or _VALUE_BREAKS.search(value):
        return True
    return (in_list and "," in value) or not is_balanced(value)


def _is_plain(text: str) -> bool:
    if not text or text[0] in QUOTES:
        return False
    return visible(text) == text and not _ODD_SPACE.search(text)


def is_balanced(text: str) -> bool:
    depth = 0
    for bracket in re.findall("[()]", text):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            return False
    return depth == 0


def read_number(text: str) -> float | None:
    """One number. A comma marks thousands where it can, and otherwise the decimals."""
    text = text.replace("−", "-")
    text = text.replace(",", "" if THOUSANDS.fullmatch(text) else ".")
    if _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return number + 0.0
    return None


def read_date(text: str) -> float | None:
    """An ISO date, in the seconds that a date column holds."""
    try:
        moment = datetime.fromisoformat(text.replace("/", "-"))
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
    return (moment - EPOCH) // timedelta(microseconds=1) / 1e6


def listed_numbers(text: str) -> list[str]:
    """The items of a list of numbers, in which a comma may also mark thousands."""
    items = re.split(r"\s*,\s+(?:and\s+)?|\s+and\s+|\s*;\s*|\s+,?", text.strip(" ,"))
    if len(items) > 1:
        return [part for item in items for part in _unless_thousands(item)]
    if THOUSANDS.fullmatch(items[0]) and ",0" not in text:
        raise UserError(
            f"'{text}' could be one number or several. "
            f"Type {text.replace(',', '')} or {text.replace(',', ', ')}."
        )
    return _unless_thousands(items[0])


def _unless_thousands(item: str) -> list[str]:
    return [item] if THOUSANDS.fullmatch(item) else item.split(",")
