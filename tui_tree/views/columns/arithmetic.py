"""What one column holds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_tree.engine.table import Column, Floats

BINS = 12


@dataclass(frozen=True, eq=False)
class Profile:
    distinct: int
    missing: float
    size: float
    """All the cases, missing or not."""
    bins: Floats
    """Cases in equal ranges from the lowest value up, or in the commonest categories."""
    commonest: tuple[str, ...] = ()
    """The categories that the bins count."""
    landmarks: tuple[float, ...] = ()
    """The lowest value, the median and the highest."""


def profile(column: Column, weights: Floats | None) -> Profile:
    values = column.values
    if weights is not None:
        values, weights = values[weights > 0], weights[weights > 0]
    size = float(len(values) if weights is None else weights.sum())
    if column.is_categorical:
        counts = np.bincount(values, weights, len(column.levels) + 1).astype(float)
        present = np.flatnonzero(counts[:-1])
        top = present[(-counts[present]).argsort(kind="stable")[:BINS]]
        names = tuple(column.levels[code] for code in top)
        return Profile(len(present), float(counts[-1]), size, counts[top], names)
    gaps = np.isnan(values)
    missing = float(gaps.sum() if weights is None else weights[gaps].sum())
    if gaps.all():
        return Profile(0, missing, size, np.zeros(0))
    if weights is None:
        distinct, counts = np.unique(values[~gaps], return_counts=True)
    else:
        distinct, places = np.unique(values[~gaps], return_inverse=True)
        counts = np.bincount(places, weights[~gaps])
    low, high = distinct[0], distinct[-1]
    running = counts.cumsum()
    below, above = (running.searchsorted(running[-1] / 2, side) for side in ("left", "right"))
    middle = distinct[below] / 2 + distinct[above] / 2
    # Halves keep the range finite, however far apart its ends are.
    along = (distinct / 2 - low / 2) / ((high / 2 - low / 2) or 1)
    bins = np.bincount(np.minimum((along * BINS).astype(np.intp), BINS - 1), counts) * 1.0
    return Profile(len(distinct), missing, size, bins, (), (float(low), float(middle), float(high)))
