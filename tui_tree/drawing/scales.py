"""Where a value lies along an axis, and the round values to label."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any

import numpy as np

from tui_tree.engine.table import Column, Floats, Kind
from tui_tree.text import EPOCH, exact_date, exact_number, percent

Tick = tuple[float, str]
DAY = 86_400
CLOCK_STEPS = (1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, DAY, 2 * DAY, 7 * DAY, 14 * DAY)
TAIL = 0.005
"""The share of values at each end that may be left off an axis, if they would squash the rest."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_date: bool = False
    is_share: bool = False
    is_count: bool = False
    is_log: bool = False
    is_trimmed: bool = False
    """Some values lie beyond the ends, and are drawn at them."""

    @classmethod
    def around(cls, column: Column, values: Floats, including: float | None = None) -> Scale:
        """An axis for some of a column's values, none of which is missing."""
        low, high = ends = float(values.min()), float(values.max())
        if len(values) >= 1 / TAIL:
            inner = np.quantile(values, [TAIL, 1 - TAIL], method="nearest").tolist()
            if 0 < inner[1] - inner[0] < high / 2 - low / 2:
                kept = inner if including is None else [*inner, including]
                low, high = min(kept), max(kept)
        is_trimmed = (low, high) != ends
        margin = high / 50 - low / 50 or max(abs(low) / 100, 1.0)
        low, high = max(low - margin, -sys.float_info.max), min(high + margin, sys.float_info.max)
        return cls(low, high, column.kind is Kind.DATE, is_trimmed=is_trimmed)

    def share(self, values: Any) -> Any:
        """How far along a value is, or an array of them, from 0 to 1."""
        low, high = self.low, self.high
        is_array = isinstance(values, np.ndarray)  # numpy is slow on one value at a time.
        values = values.clip(low, high) if is_array else min(max(values, low), high)
        if self.is_log:
            low, high, values = math.log(low), math.log(high), np.log(values)
        return (values / 2 - low / 2) / (high / 2 - low / 2 or 1.0)

    def value(self, share: Any) -> Any:
        if self.is_log:
            return self.low * (self.high / self.low) ** share
        return self.low * (1 - share) + self.high * share

    def cell(self, values: Any, cells: int) -> Any:
        """Which of `cells` equal parts holds a value, or each of an array."""
        along = self.share(values) * (cells - 1e-9)
        return along.astype(np.intp) if isinstance(along, np.ndarray) else int(along)

    def ticks(self, most: int) -> list[Tick]:
        most = max(most, 2)
        if self.is_log:
            return self._log_ticks(most)
        least = min(self.high / most - self.low / most, 1e308)
        if self.is_date:
            return self._date_ticks(least)
        step = _round_step(max(least, self.is_count, 1e-300))
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        values = [round(value, decimals) + 0.0 for value in self._multiples(step)]
        if self.is_share:
            return [(value, percent(value, max(0, decimals - 2))) for value in values]
        if decimals > 6 or max(abs(self.low), abs(self.high)) >= 1e12:
            return [(value, exact_number(float(f"{value:.14g}"))) for value in values]
        return [(value, f"{value:,.{decimals}f}") for value in values]

    def _multiples(self, step: float) -> list[float]:
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [index * step for index in range(first, last + 1)]

    def _log_ticks(self, most: int) -> list[Tick]:
        powers = [10**power for power in range(int(math.log10(self.high)) + 1)]
        values = [m * power for power in powers for m in (1, 2, 5) if m * power <= self.high]
        return [(value, f"{value:,}") for value in (values if len(values) <= most else powers)]

    def _date_ticks(self, least: float) -> list[Tick]:
        first, last = (_seconds(moment) for moment in (datetime.min, datetime(9999, 12, 31)))
        if step := next((step for step in CLOCK_STEPS if step >= least), None):
            shown = slice(0, 10) if step >= DAY else slice(11, 16 if step >= 60 else 19)
            values = [value for value in self._multiples(step) if first <= value <= last]
            # Midnight has no time in its text, so it shows the date.
            return [(value, exact_date(value)[shown] or exact_date(value)) for value in values]
        months = least / (30.4 * DAY)
        every = next((m for m in (1, 2, 3, 6) if m >= months), 0)
        every = every or 12 * int(_round_step(max(months / 12, 1)))
        start, end = (int(exact_date(min(max(v, first), last))[:4]) for v in (self.low, self.high))
        starts = [
            _seconds(datetime(month // 12, month % 12 + 1, 1))
            for month in range(12 * start, 12 * end + 12)
            if not month % every
        ]
        length = 4 if every >= 12 else 7
        return [(v, exact_date(v)[:length]) for v in starts if self.low <= v <= self.high]


def _seconds(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


def _round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that reaches `least`."""
    powers = count(math.floor(math.log10(least)))
    steps = (float(f"{multiple}e{power}") for power in powers for multiple in (1, 2, 5))
    return next(step for step in steps if step >= least * (1 - 1e-9))
