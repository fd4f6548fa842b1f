"""What a node holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tui_tree.engine.table import Floats, Ints, Mask, Rows


@dataclass(slots=True, eq=False)
class Cases:
    """Rows of a table, each with the weight that it has at one node. Nothing writes to them."""

    rows: Rows
    weights: Floats | None = None
    """None means one each."""

    @classmethod
    def joined(cls, parts: Sequence[Cases]) -> Cases:
        if len(parts) == 1:
            return parts[0]
        rows = np.concatenate([part.rows for part in parts])
        if all(part.weights is None for part in parts):
            return cls(rows)
        return cls(rows, np.concatenate([part.each_weight for part in parts]))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def size(self) -> float:
        return float(len(self.rows) if self.weights is None else self.weights.sum())

    @property
    def each_weight(self) -> Floats:
        return np.ones(len(self.rows)) if self.weights is None else self.weights

    def where(self, chosen: Mask) -> Cases:
        weights = None if self.weights is None else self.weights.compress(chosen)
        return Cases(self.rows.compress(chosen), weights)

    def __getitem__(self, places: Ints | slice) -> Cases:
        return Cases(self.rows[places], None if self.weights is None else self.weights[places])

    def parted(self, lengths: Ints) -> list[Cases]:
        """The opposite of `joined`."""
        spans = list(pairwise([0, *lengths.cumsum().tolist()]))
        rows, weights = self.rows, self.weights
        if weights is None:
            return [Cases(rows[start:end]) for start, end in spans]
        return [Cases(rows[start:end], weights[start:end]) for start, end in spans]
