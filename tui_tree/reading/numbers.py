"""A column of numbers. Its decimal mark and its unit are decided once, from all of its texts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.table import Floats
from tui_tree.reading.cell_parser import (
    BOTH_MARKS,
    CURRENCY,
    DIGITS,
    number_parts,
    number_value,
    without_bound,
)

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
    parts = number_parts(text)
    return parts is not None and any(form.fullmatch(parts[1]) for form in DIGITS.values())


def reads_either_way(text: str) -> bool:
    return bool((parts := number_parts(text)) and _EITHER_WAY.fullmatch(parts[1]))


def shown_decimal(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of these texts need, if any needs one."""
    return _needed_mark(parts[1] for parts in map(number_parts, texts) if parts)


def parse_numbers(
    texts: Sequence[str],
    stated: str | None,
    known: str | None,
    usual: str,
    trained_unit: str | None = None,
) -> Numbers:
    """The decimal mark is the one stated, else the one shown, else one known from elsewhere.

    A number with another unit than the commonest is none. In new data the unit from training
    decides that instead, so that no cell depends on its neighbours' units.
    """
    if (stated or known or usual) == "." and not _NOT_PLAIN.search("".join(texts)):
        try:
            return Numbers(np.array([float(text or "nan") for text in texts]), ".")
        except ValueError:
            pass
    found = [number_parts(text) for text in texts]
    settled = stated or _needed_mark(parts[1] for parts in found if parts) or known
    mark = settled or usual
    marks = mark if stated else BOTH_MARKS[mark]
    units = Counter(parts[3] for parts in found if parts and parts[3])
    if trained_unit:
        unit = trained_unit if trained_unit in units else ""
    else:
        unit = max(sorted(units), key=units.__getitem__, default="")
    needed_unit = unit if trained_unit is None else trained_unit
    values = [
        number_value(parts, marks, needed_unit) if parts else _infinity(text)
        for text, parts in zip(texts, found, strict=True)
    ]
    doubtful = None if settled else next(filter(reads_either_way, texts), None)
    read = [
        (text, parts)
        for text, parts, number in zip(texts, found, values, strict=True)
        if parts and number is not None
    ]
    other_mark = next((text for text, parts in read if not DIGITS[mark].fullmatch(parts[1])), None)
    bare = next((text for text, parts in read if parts[3] != unit and parts[1].strip("0.,")), None)
    return Numbers(np.array(values, np.float64), mark, unit, doubtful, other_mark, bare)


def bounds_among(texts: Sequence[str]) -> dict[int, str]:
    """By position, the number in each text such as <5 or 10+."""
    joined = "".join(texts)
    if not any(sign in joined for sign in "<>≤≥+"):
        return {}
    bare = enumerate(map(without_bound, texts))
    return {at: text for at, text in bare if text != texts[at] and is_number(text)}


def missing_codes(missing: Sequence[str], decimal: str) -> tuple[float, ...]:
    """The numbers, such as -999, that a column's missing markers stand for."""
    codes = parse_numbers(missing, None, decimal, ".").values
    return tuple(codes[~np.isnan(codes)].tolist())


def is_sign(unit: str) -> bool:
    """Whether a unit is a percent or currency sign, which needs no remark."""
    return bool(re.fullmatch(f"%|{CURRENCY}", unit))


def is_convincing(telling: int, either_way: int) -> bool:
    """Whether some texts that need one reading should decide it for those that fit both.

    One such text, or a few among very many, may be no more than a slip.
    """
    return not either_way or (telling > 1 and 20 * telling >= either_way)


def _needed_mark(all_digits: Iterable[str]) -> str | None:
    lead = either_way = 0
    for digits in all_digits:
        says = bool(DIGITS["."].fullmatch(digits)) - bool(DIGITS[","].fullmatch(digits))
        lead += says * (2 if "." in digits and "," in digits else 1)  # 1,234.5 is no slip.
        either_way += bool(_EITHER_WAY.fullmatch(digits))
    return ("." if lead > 0 else ",") if lead and is_convincing(abs(lead), either_way) else None


def _infinity(text: str) -> float | None:
    return math.inf if _INFINITY.fullmatch(text) else None
