"""Numbers as people write them: 1,234.5 and 1.234,5 and $12 and 12% and (12)."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.table import Floats

_CURRENCY = r"(?:[A-Z]{1,2})?\$|[¢£¤¥₠-⃀]"
_CODES = "USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr|zł|Kč"
_UNITS = r"[%‰]|°[CF]?|[kmμ]?g|[kcm]m|ml|ms|lbs?|oz|ft|min|[kMGT]B"
_NUMBER = re.compile(
    rf"(?P<sign>[-+])? ?(?:(?P<before>{_CURRENCY}|{_CODES}) ?)?(?P<inner_sign>-)?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?P<power>[eE][-+]?[0-9]+)?"
    rf"(?: ?(?P<after>{_CURRENCY}|{_CODES}|{_UNITS})| (?P<word>[^\W\d][^\s]{{0,9}}))?(?P<minus>-)?"
)
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{group}' ])(?:[0-9]{{2,3}}\1)*[0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, group in (".,", ",.")
}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_SIGNS = str.maketrans("−–’", "--'")
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_NOT_PLAIN = re.compile(r"[^-+.0-9eE]")


@dataclass(frozen=True)
class Numbers:
    values: Floats
    """NaN where a text is no number."""
    decimal: str
    unit: str = ""
    doubtful: str | None = None
    """A text that could be read with either decimal mark, where nothing settled which."""
    other_mark: str | None = None
    """A text that could be read only with the other decimal mark."""
    bare: str | None = None
    """A text, other than zero, that lacks the unit of the rest."""


def is_number(text: str) -> bool:
    parts = _parts(text)
    return parts is not None and any(form.fullmatch(parts[1]) for form in _DIGITS.values())


def reads_either_way(text: str) -> bool:
    return bool((parts := _parts(text)) and _EITHER_WAY.fullmatch(parts[1]))


def shown_decimal(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of these texts need, if any needs one."""
    return _needed_mark(parts[1] for parts in map(_parts, texts) if parts)


def parse_numbers(
    texts: Sequence[str], stated: str | None, known: str | None, usual: str
) -> Numbers:
    """The decimal mark is the one stated, else the one shown, else one known from elsewhere."""
    if (stated or known or usual) == "." and not _NOT_PLAIN.search("".join(texts)):
        try:
            return Numbers(np.array([float(text or "nan") for text in texts]), ".")
        except ValueError:
            pass
    found = [_parts(text) for text in texts]
    settled = stated or _needed_mark(parts[1] for parts in found if parts) or known
    mark = settled or usual
    marks = mark if stated else mark + ".,".replace(mark, "")
    units = Counter(parts[3] for parts in found if parts and parts[3])
    unit = max(sorted(units), key=units.__getitem__, default="")
    values = [
        _value(parts, marks) if parts and parts[3] in ("", unit) else _infinity(text)
        for text, parts in zip(texts, found, strict=True)
    ]
    doubtful = None if settled else next(filter(reads_either_way, texts), None)
    read = [
        (text, parts)
        for text, parts, n in zip(texts, found, values, strict=True)
        if parts and n == n
    ]
    other_mark = next((text for text, parts in read if not _DIGITS[mark].fullmatch(parts[1])), None)
    bare = next((text for text, parts in read if parts[3] != unit and parts[1].strip("0.,")), None)
    return Numbers(np.array(values, np.float64), mark, unit, doubtful, other_mark, bare)


def is_sign(unit: str) -> bool:
    """Whether a unit is a percent or currency sign, which needs no remark."""
    return bool(re.fullmatch(f"%|{_CURRENCY}", unit))


def _parts(text: str) -> tuple[str, str, str, str] | None:
    """A number's sign, digits, exponent and unit."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    if not (found := _NUMBER.fullmatch(text)):
        return None
    sign, before, inner_sign, digits, power, after, word, minus = found.groups("")
    word = word.removesuffix("s") if len(word) > 3 else word  # 1 room, 2 rooms
    return "-" * ("-" in (sign, inner_sign, minus)), digits, power, before + after + word


def is_convincing(telling: int, either_way: int) -> bool:
    """Whether some texts that need one reading should decide it for those that fit both.

    One such text, or a few among very many, may be no more than a slip.
    """
    return not either_way or (telling > 1 and 20 * telling >= either_way)


def _needed_mark(all_digits: Iterable[str]) -> str | None:
    lead = either_way = 0
    for digits in all_digits:
        says = bool(_DIGITS["."].fullmatch(digits)) - bool(_DIGITS[","].fullmatch(digits))
        lead += says * (2 if "." in digits and "," in digits else 1)  # 1,234.5 is no slip.
        either_way += bool(_EITHER_WAY.fullmatch(digits))
    return ("." if lead > 0 else ",") if lead and is_convincing(abs(lead), either_way) else None


def _value(parts: tuple[str, str, str, str], marks: str) -> float:
    sign, digits, power, _ = parts
    for mark in marks:
        if _DIGITS[mark].fullmatch(digits):
            return float(sign + digits.translate(_TO_PLAIN[mark]) + power)
    return math.nan


def _infinity(text: str) -> float:
    return math.inf if _INFINITY.fullmatch(text) else math.nan
