"""Which rows had a part in a tree, in a form that outlives sorting the data or adding to it.

A row is known by a hash of its values. Saved hashes are cut short, so that one in a thousand of
all possible rows fits each: they can't be used to list the rows.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.table import Column, Floats, Ints, Rows

Keys = NDArray[np.uint64]

SPARE_BITS, MOST_BITS = 10, 36
SAVED_CASES, COMPARED_CASES = 500, 200_000
DEVIATIONS = 4
"""How far beyond coincidence two tables must agree before they are said to share rows."""
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@dataclass(frozen=True, eq=False)
class Sample:
    """Some cases, drawn at random and known by their attributes alone."""

    columns: tuple[str, ...]
    bits: int
    keys: Keys
    """In rising order."""

    @classmethod
    def of(
        cls, dataset: Dataset, columns: Sequence[Column], most: int, bits: int | None = None
    ) -> Sample:
        bits = bits or _bits_for(len(dataset.rows))
        keys = _keys(columns, _drawn(dataset, most)) >> (64 - bits)
        return cls(tuple(column.name for column in columns), bits, np.sort(keys))

    def is_all_in(self, columns: Sequence[Column]) -> bool:
        return bool(np.isin(self.keys, _keys(columns, slice(None)) >> (64 - self.bits)).all())

    def is_among(self, dataset: Dataset, columns: Sequence[Column]) -> bool:
        """Whether other data holds more of these cases than new data would by coincidence.

        Rows that are alike can be separate cases, so only a match with a row that stands alone
        counts. By Good and Turing's rule, a new row matches one about as often as a row of the
        same data is one of a pair.
        """
        other = Sample.of(dataset, columns, COMPARED_CASES, self.bits)
        if np.array_equal(self.keys, other.keys):
            return True
        few, many = sorted((self.keys, other.keys), key=len)
        distinct, copies = np.unique(many, return_counts=True)
        matches, ratio = len(np.intersect1d(few, distinct[copies == 1])), len(few) / len(many)
        expected = 2 * (np.count_nonzero(copies == 2) + 1) * ratio
        return bool(matches > max(expected + DEVIATIONS * math.sqrt(expected * (1 + 2 * ratio)), 1))


@dataclass(frozen=True)
class Seen:
    """The rows that had a part in a tree, besides those that it is now counted on."""

    test_rows: bool = False
    """Those that are now set apart did too, or may have. Their figure is then no test."""
    samples: tuple[Sample, ...] = ()
    """Rows of other data."""


@dataclass(frozen=True, eq=False)
class HeldRows:
    """The rows that were held out of a table, known by all their values."""

    bits: int
    keys: Keys
    """In rising order. The bits after the hash say which it is of the rows with that hash."""
    weights: Floats | None
    """How much of each was held out; None if all of it was."""

    @classmethod
    def of(cls, dataset: Dataset, held: Floats) -> HeldRows:
        bits = _bits_for(dataset.table.length)
        rows, keys = _numbered(dataset.table.columns, bits)
        is_held = held[rows] > 0
        weights = held[rows[is_held]]
        is_whole = dataset.weights is None or (weights == dataset.weights[rows[is_held]]).all()
        return cls(bits, keys[is_held], None if is_whole else weights)

    def among(self, dataset: Dataset, columns: Sequence[Column]) -> Floats | None:
        """The weight held out of each row of some data; None unless most of the rows are there."""
        rows, keys = _numbered(columns, self.bits)
        _, own, theirs = np.intersect1d(self.keys, keys, assume_unique=True, return_indices=True)
        if 2 * len(own) <= len(self.keys):
            return None
        found, held = rows[theirs], np.zeros(len(rows))
        held[found] = 1 if dataset.weights is None else dataset.weights[found]
        if self.weights is not None:
            held[found] = np.minimum(held[found], self.weights[own])
        return held


def _bits_for(rows: int) -> int:
    return min(rows.bit_length() + SPARE_BITS, MOST_BITS)


def _drawn(dataset: Dataset, most: int) -> Rows:
    """The rows of up to `most` cases. A row that counts several may come as often."""
    rows = dataset.rows
    ends = None if dataset.counts is None else dataset.counts[rows].cumsum()
    total = len(rows) if ends is None else int(ends[-1])
    drawn = np.sort(np.random.default_rng(0).choice(total, min(total, most), replace=False))
    return rows[drawn if ends is None else ends.searchsorted(drawn, side="right")]


def _numbered(columns: Sequence[Column], bits: int) -> tuple[Ints, Keys]:
    """All the rows in order of their hashes, each with a key that no other has."""
    hashes = _keys(columns, slice(None))
    rows = hashes.argsort(kind="stable")
    short: Keys = hashes[rows] >> np.uint64(64 - bits) << np.uint64(64 - bits)
    earlier = np.arange(len(rows)) - short.searchsorted(short)
    return rows, short + earlier.astype(np.uint64)


def _keys(columns: Sequence[Column], rows: Rows | slice) -> Keys:
    """Saved trees depend on these hashes, so they can never change."""
    keys = np.zeros(len(columns[0].values[rows]), np.uint64)
    for column in columns:
        keys ^= _cell_bits(column, column.values[rows])
        keys ^= keys >> 30
        keys *= _MIXERS[0]
    keys ^= keys >> 27
    keys *= _MIXERS[1]
    keys ^= keys >> 31
    return keys


def _cell_bits(column: Column, values: np.ndarray) -> Keys:
    if not column.is_categorical:
        plain = values + 0.0  # Turns -0.0 into 0.0.
        plain[np.isnan(plain)] = np.inf
        return np.asarray(plain.view(np.uint64))
    # Which spelling stands for a word can change with the data.
    used, of_code = np.flatnonzero(np.bincount(values)), np.zeros(len(column.levels) + 1, np.uint64)
    used = used[used < len(column.levels)]
    texts = (column.levels[code].lower().encode(errors="surrogatepass") for code in used.tolist())
    of_code[used] = [zlib.crc32(text) for text in texts]
    return of_code.take(values)
