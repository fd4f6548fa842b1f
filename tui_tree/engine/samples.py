"""A table's distinct lines and how many cases have each, in a form that is small enough to save."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.hashes import MOST_BITS, Keys, bits_for, distinct, hashed
from tui_tree.engine.table import Column, Ints, Kind, Rows

SAVED_LINES, COMPARED_LINES = 500, 200_000
SAVED_TARGET_BITS = 4
FEWEST_MEASURED_VALUES = 10
ROOM_FOR_EACH_LINE, SHARE_TOLD_APART = 100, 0.98


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct lines. A key is a hash of the attributes, and then some bits for the target."""

    keys: Keys
    """In rising order."""
    counts: Ints

    @classmethod
    def of(cls, keys: Keys, counts: Ints) -> Tally:
        lines = distinct(keys)
        sums = np.bincount(lines.searchsorted(keys), counts, len(lines)).astype(np.intp)
        return cls(lines[sums > 0], sums[sums > 0])

    def counts_of(self, keys: Keys) -> Ints:
        """0 for a line that isn't here."""
        places = self.keys.searchsorted(keys)
        is_here = np.append(self.keys, np.uint64(0))[places] == keys
        return np.asarray(np.append(self.counts, 0)[places] * is_here)

    def equals(self, other: Tally) -> bool:
        return np.array_equal(self.keys, other.keys) and np.array_equal(self.counts, other.counts)


@dataclass(frozen=True, eq=False)
class Sample:
    """The lines with the lowest keys. Any table gives up the same lines, so counts compare."""

    columns: tuple[tuple[str, Kind], ...]
    """The attributes and then the target. A cell's hash depends on its column's kind."""
    bits: int
    target_bits: int
    used: Tally
    """The cases that had a part in the tree."""
    whole: Tally
    """Those, and any that were held out."""
    is_complete: bool
    """No line was left out."""
    is_measured: bool
    """Its lines are measured so finely that equal ones are copies, and never separate cases."""

    @classmethod
    def of(
        cls, used: Dataset, whole: Dataset, columns: Sequence[Column], to_save: bool = True
    ) -> Sample:
        bits = bits_for(len(whole.rows)) if to_save else MOST_BITS
        target_bits = SAVED_TARGET_BITS if to_save else 64 - bits
        most = SAVED_LINES if to_save else COMPARED_LINES
        keys = _keys(columns, bits, target_bits)
        lines = distinct(keys[whole.rows])
        highest = lines[:most][-1]
        everything = _tally(keys, whole, highest)
        return cls(
            tuple((column.name, column.kind) for column in columns),
            bits,
            target_bits,
            everything if used is whole else _tally(keys, used, highest),
            everything,
            len(lines) <= most,
            _is_measured(columns, whole.rows),
        )

    def tally_in(self, dataset: Dataset, columns: Sequence[Column]) -> Tally:
        """The lines of other data that would be in this sample."""
        keys = _keys(columns, self.bits, self.target_bits)
        return _tally(keys, dataset, keys.max() if self.is_complete else self.whole.keys[-1])


def _keys(columns: Sequence[Column], bits: int, target_bits: int) -> Keys:
    attributes = hashed(columns[:-1], slice(None))
    lines = hashed(columns[-1:], slice(None), attributes)
    return np.asarray(attributes >> (64 - bits) << target_bits | lines >> (64 - target_bits))


def _tally(keys: Keys, dataset: Dataset, highest: np.uint64) -> Tally:
    keys = keys[dataset.rows]
    is_in = keys <= highest
    return Tally.of(keys[is_in], dataset.case_counts[is_in])


def _is_measured(columns: Sequence[Column], rows: Rows) -> bool:
    """Whether the finer numbers tell the distinct lines apart, with room for many times more."""
    some = rows[:: len(rows) // 10_000 + 1]
    steps = {c: _steps(c.values[some]) for c in columns[:-1] if not c.is_categorical}
    measures = [column for column, count in steps.items() if count > 1]
    if not measures:
        return False
    keys = hashed(measures, rows)
    lines = apart = len(distinct(keys))
    if apart < len(rows):
        others = [column for column in columns if steps.get(column, 1) <= 1]
        lines = len(distinct(hashed(others, rows, keys)))
    room = math.prod(steps[column] for column in measures)
    return apart >= SHARE_TOLD_APART * lines and room >= ROOM_FOR_EACH_LINE * lines


def _steps(values: np.ndarray) -> float:
    """How many of the smallest step between values fit between their quartiles."""
    found = np.unique(values[~np.isnan(values)]) / 2  # Halves can't overflow when subtracted.
    if len(found) < FEWEST_MEASURED_VALUES:
        return 1.0
    spread = float(found[3 * len(found) // 4] - found[len(found) // 4])
    return spread / (float(np.diff(found).min()) or math.inf)
