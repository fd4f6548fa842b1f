"""Safe text and readable numbers."""

import re
from datetime import datetime, timedelta

from tui_tree.engine.table import Column, Kind

NONE = "–"
"""In place of a figure that there isn't."""
EPOCH = datetime(1970, 1, 1)
# Controls, line separators, lone surrogates and the marks that reorder text on screen.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """Users' text with its control characters spelled out, so that none reaches a terminal."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def exact_number(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return _short_exponent(repr(float(value) + 0.0).removesuffix(".0"))


def _short_exponent(text: str) -> str:
    return re.sub(r"e(-?)\+?0*", r"e\1", text)


def exact_date(seconds: float) -> str:
    moment = EPOCH + timedelta(seconds=seconds)
    return moment.isoformat(sep=" ").removesuffix(" 00:00:00")


def cell_text(column: Column, row: int) -> str:
    """One cell as it was understood; empty where it is missing."""
    value = column.cell(row)
    if isinstance(value, float):
        return exact_date(value) if column.kind is Kind.DATE else exact_number(value)
    return value or ""


def visible_lines(text: str) -> str:
    """Safe to show, but for its line breaks and tabs."""
    lines = re.split("\r\n|\r|\n", text)
    return "\n".join("\t".join(map(visible, line.split("\t"))) for line in lines)


def count(size: float) -> str:
    """A number of cases, which weights can make fractional."""
    if abs(size - round(size)) < 1e-9:
        return f"{round(size):,}"
    return f"{size:,.1f}" if size >= 100 else f"{size:.3g}"


def plain_count(size: float) -> float:
    """A whole count is written without a decimal point."""
    return int(size) if float(size).is_integer() else size


def counted(size: float, one: str, many: str = "") -> str:
    return f"{count(size)} {one if size == 1 else many or one + 's'}"


def and_more(hidden: int) -> str:
    """The end of a list that leaves out this many."""
    return f" and {hidden:,} more" if hidden > 0 else ""


def leaves_text(size: float) -> str:
    return counted(size, "leaf", "leaves")


def short_number(value: float, decimals: int = 3) -> str:
    """A score or a mean, to about the precision that people read."""
    size = abs(value)
    if 0.05 <= size * 10**decimals < 0.5:
        return f"{value:.{decimals + 1}f}"
    if size >= 1e7 or 0 < size < 0.5 * 10**-decimals:
        return _short_exponent(f"{value:.{2 if size > 1 else 1}e}")
    whole_digits = len(str(int(size)))
    return f"{value + 0.0:,.{max(0, decimals + 1 - whole_digits)}f}"


def percent(share: float, decimals: int = 0) -> str:
    """A share that reads 0% or 100% only when it really is."""
    step = 10 ** -(decimals + 2)
    if 1e-12 < share < 1 - 1e-12:
        share = min(max(share, step), 1 - step)
    return f"{share:.{decimals}%}"
