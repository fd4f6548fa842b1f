"""How the Python export works out a derived column. None is missing, and truth is 1 or 0.

These functions run only as source that is copied into the export.
"""

import math
import operator
from collections.abc import Callable
from datetime import timedelta

from tui_tree.text import EPOCH


def _apply(name: str, *values: float | None) -> float | None:
    """A result is missing if it needs a missing value, or isn't a finite number."""
    if name in ("and", "or") and (name == "or") in values:
        return float(name == "or")
    if None in values:
        return None
    try:
        result = float(_operations()[name](*values))
    except (ArithmeticError, ValueError):
        return None
    return result if math.isfinite(result) else None


def _operations() -> dict[str, Callable[..., float]]:
    return {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": operator.truediv,
        "<": operator.lt,
        "<=": operator.le,
        ">": operator.gt,
        ">=": operator.ge,
        "=": operator.eq,
        "!=": operator.ne,
        "and": min,
        "or": max,
        "not": operator.not_,
        "^": math.pow,
        "negative": operator.neg,
        "log": math.log,
        "sqrt": math.sqrt,
        "abs": abs,
        "days": lambda later, earlier: (later - earlier) / 86400,
        "year": lambda seconds: (EPOCH + timedelta(days=seconds // 86400)).year,
        "month": lambda seconds: (EPOCH + timedelta(days=seconds // 86400)).month,
        "weekday": lambda seconds: (EPOCH + timedelta(days=seconds // 86400)).isoweekday(),
        "hour": lambda seconds: seconds // 3600 % 24,
    }


def _truth(value: float | None) -> str | None:
    return None if value is None else str(bool(value))
