"""Which rows had a part in a tree, in a form that outlives sorting the data or adding to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.hashes import Keys, bits_for, distinct, hashed
from tui_tree.engine.samples import Sample
from tui_tree.engine.table import Column, Floats, Ints

MOST_STAND_INS = 0.02


@dataclass(frozen=True)
class Seen:
    """The rows that had a part in a tree, besides those that it is now counted on."""

    test_rows: bool = False
    """Those that are now set apart did too, or may have. Their figure is then no test."""
    samples: tuple[Sample, ...] = ()
    """Rows of other data."""
    chose_size: bool = False
    """Test rows picked the tree's size, so even its number of leaves tells of them."""
    chose_cutoff: bool = False
    """Its cutoff was read off its curves, of any rows, so a fresh tree can't keep that."""
    unknown_rows: bool = False
    """It was fitted by another program, so any row may have had a part."""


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
        bits = bits_for(dataset.table.length)
        rows, keys = _numbered(dataset.table.columns, bits)
        is_held = held[rows] > 0
        weights = held[rows[is_held]]
        is_whole = dataset.weights is None or (weights == dataset.weights[rows[is_held]]).all()
        return cls(bits, keys[is_held], None if is_whole else weights)

    def among(self, dataset: Dataset, columns: Sequence[Column]) -> Floats | None:
        """The weight held out of each row of some data; None unless most of the rows are there.

        Where rows are alike, training rows stand in for held-out ones that have gone. Only those
        that agree with the training rows are then found, which would flatter the tree.
        """
        rows, keys = _numbered(columns, self.bits)
        _, own, theirs = np.intersect1d(self.keys, keys, assume_unique=True, return_indices=True)
        share_gone = 1 - len(own) / len(self.keys)
        if share_gone >= 0.5 or share_gone * self._share_alike(keys) > MOST_STAND_INS:
            return None
        found, held = rows[theirs], np.zeros(len(rows))
        held[found] = 1 if dataset.weights is None else dataset.weights[found]
        if self.weights is not None:
            held[found] = np.minimum(held[found], self.weights[own])
        return held

    def _share_alike(self, keys: Keys) -> float:
        return 1 - len(distinct(keys >> np.uint64(64 - self.bits))) / len(keys)


def _numbered(columns: Sequence[Column], bits: int) -> tuple[Ints, Keys]:
    """All the rows in order of their hashes, each with a key that no other has."""
    hashes = hashed(columns, slice(None))
    rows = hashes.argsort(kind="stable")
    short: Keys = hashes[rows] >> np.uint64(64 - bits) << np.uint64(64 - bits)
    earlier = np.arange(len(rows)) - short.searchsorted(short)
    return rows, short + earlier.astype(np.uint64)
