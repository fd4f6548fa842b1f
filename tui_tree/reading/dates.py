"""A column of dates. The order of day and month is decided once, from all of its texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tui_tree.engine.table import Floats
from tui_tree.reading.cell_parser import (
    FIRST_SECOND,
    LAST_SECOND,
    OTHER_ORDER,
    date_parts,
    date_value,
    has_points,
    year_month_day,
)
from tui_tree.reading.numbers import is_convincing

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
# pandas reads these many times faster. A test holds it equal to the parser.
_PLAIN = re.compile(
    r"(?!0000)[0-9]{4}-[0-9]{2}-[0-9]{2}"
    r"(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?(?:Z|[-+][0-9]{2}(?::?[0-9]{2})?)?)?"
)


@dataclass(frozen=True)
class Dates:
    values: Floats
    """Seconds since 1970; NaN where a text is no date."""
    order: str | None
    """None where no text depends on it."""
    either_way: str | None = None
    """A text that fits another order too."""
    is_doubtful: bool = False
    """Nothing settled which order it has."""
    other_order: str | None = None
    """A text that could be read only in the other order."""


def seconds(moments: NDArray[Any]) -> Floats:
    exact = moments.astype("datetime64[us]")
    inside = (exact.view(np.int64) / 1e6).clip(FIRST_SECOND, LAST_SECOND)
    return np.where(np.isnat(exact), np.nan, inside)


def parse_dates(
    texts: Sequence[str],
    stated: str | None,
    known: str | None,
    usual: str,
    is_certain: bool = False,
    is_new: bool = False,
) -> Dates:
    """The order is the one stated, else the one that fits best, else one known from elsewhere.

    A date that fits only the other order is none. In new data for a tree it is read that way,
    as it would be if it stood alone.
    """
    is_plain = np.fromiter(map(bool, map(_PLAIN.fullmatch, texts)), bool, len(texts))
    plain = np.full(len(texts), np.nan)
    plain[is_plain] = _plain_values(list(compress(texts, is_plain.tolist())))
    rest = list(compress(texts, (~is_plain).tolist()))
    found = [date_parts(text, is_certain) for text in rest]

    def read(order: str) -> Floats:
        values = plain.copy()
        values[~is_plain] = np.array([parts and date_value(parts, order) for parts in found], float)
        return values

    order = stated or known or ("dmy" if any(map(has_points, rest)) else usual)
    other = OTHER_ORDER[order]
    values = read(order)
    days = (parts[0] for parts in found if parts)
    if all(year_month_day(day, order) == year_month_day(day, other) for day in set(days)):
        return Dates(values, None)
    if stated:
        return Dates(values, order)
    rival = read(other)
    lead = int(np.isnan(rival).sum() - np.isnan(values).sum())
    differing = np.flatnonzero((values != rival) & ~np.isnan(values))
    if lead < 0 and (not known or is_convincing(-lead, len(differing))):
        order, values, rival = other, rival, values
    other_order = None
    if is_new:
        differing = np.flatnonzero(abs(values - rival) > 0)
        if len(slips := np.flatnonzero(np.isnan(values) & ~np.isnan(rival))):
            values[slips], other_order = rival[slips], texts[slips[0]]
    either_way = texts[differing[0]] if len(differing) else None
    is_doubtful = bool(either_way) and lead == 0 and not known
    return Dates(values, order, either_way, is_doubtful, other_order)


def _plain_values(texts: list[str]) -> Floats:
    moments = pd.to_datetime(np.array(texts, object), format="ISO8601", utc=True, errors="coerce")
    return seconds(moments.tz_localize(None).to_numpy())
