"""What the search asks of an algorithm. The answers here are those of plain greedy growth."""

from collections.abc import Sequence

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.settings import Settings
from tui_tree.engine.table import Column, Floats, Ints, Mask


class Rules:
    defaults: Settings
    needs_classes = False
    charges_for_cuts = False
    """Whether `charge` is ever above 0. If so, the search has to count every cut."""

    def splits_without_gain(self, settings: Settings) -> bool:
        """Whether growth goes on where nothing gains, since a later split may."""
        return False

    def allows_branches(self, large: Ints, branches: Ints) -> Mask:
        """Whether a category may split, if `large` of its branches reach the least leaf size."""
        return np.asarray(large == branches)

    def least_side(self, sizes: Floats, classes: int, min_leaf: float) -> Floats:
        """The fewest cases on either side of a cut, at nodes of these sizes."""
        return np.full(len(sizes), float(min_leaf))

    def charge(self, cuts: Floats, sizes: Floats) -> Floats:
        """What is taken off a number's gain for being the best of so many cuts."""
        return np.zeros(len(cuts))

    def barred(
        self, dataset: Dataset, columns: Sequence[Column], gains: Floats, possible: Mask
    ) -> Mask:
        """The attributes that may not win, whatever they score. Arrays are [column, node]."""
        return np.zeros(gains.shape, dtype=bool)
