"""How names, values and lists are spelled, for writing and for reading back."""

import re

from tui_tree.errors import UserError
from tui_tree.reading.cell_parser import date_meanings, number_parts, typed_number
from tui_tree.text import visible

MAX_NESTING = 12
QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}
SIGNS = r"[<>=≤≥≠]|!="
_NAME_BREAKS = re.compile(rf"{SIGNS}|^\(|(?:^| )(?:is|in|not|at|and|or)(?:[ (\[{{]|$)", re.I)
_VALUE_BREAKS = re.compile(r"(?:^| )(?:and|or)(?:[ ()]|$)|^missing$", re.I)
_ODD_SPACE = re.compile(r"^ | $|  |[^\S ]")
_ESCAPE = re.compile(r"""\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[nrt\\"'`])""")
_PLAIN_PART = re.compile(r"^[-+−]|[\d.]|[eE][-+−]?(?=\d)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")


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


def listed_dates(text: str) -> list[str]:
    """The items of a list of dates, in which a comma may also be part of Jan 31, 2024."""
    items: list[str] = []
    for stretch in re.split(r"\band\b", text):
        pieces = stretch.split(",")
        while pieces:
            sizes = (size for size in (1, 2, 3) if date_meanings(",".join(pieces[:size])))
            size = next(sizes, 1)
            items.append(",".join(pieces[:size]))
            del pieces[:size]
    return items


def listed_numbers(text: str) -> list[str]:
    """The items of a list of numbers, in which a comma may also mark thousands."""
    stretches = re.split(r"\s*,\s+(?:and\s+)?|\s+and\s+|\s*;\s*", text.strip(" ,"))
    items = [
        item
        for stretch in stretches
        for item in ([stretch] if _has_unit(stretch) else re.split(r"\s+,?", stretch))
    ]
    if len(items) == 1 and _THOUSANDS.fullmatch(items[0]) and ",0" not in text:
        raise UserError(
            f"'{text}' could be one number or several. "
            f"Type {text.replace(',', '')} or {text.replace(',', ', ')}."
        )
    return [number for item in items for number in _at_commas(item)]


def _at_commas(item: str) -> list[str]:
    """1,2 and $1,$2 are two numbers each, but 1,200 and $1,200 are one."""
    pieces = item.split(",")
    trimmings = {_PLAIN_PART.sub("", piece) for piece in pieces}
    return [item] if _THOUSANDS.fullmatch(item) or len(trimmings) > 1 else pieces


def _has_unit(text: str) -> bool:
    parts = number_parts(text)
    return bool(parts and parts[3]) and typed_number(text) is not None
