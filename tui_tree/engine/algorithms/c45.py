"""C4.5 (Quinlan, 1993, with his 1996 charge on cuts).

ID3, but ranking by gain ratio, with guards against splits that only look good, sending a
case with a gap down every branch, and pruning whatever isn't expected to make fewer errors than a
leaf.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from tui_tree.engine.algorithms.rules import Rules
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.settings import Algorithm, Criterion, Gaps, Pruning, Settings
from tui_tree.engine.table import Column, Floats, Ints, Mask

SLACK = 1e-3
"""How far below the average a gain may fall and still count as average."""
_many_valued: WeakKeyDictionary[Dataset, set[Column]] = WeakKeyDictionary()


class C45(Rules):
    defaults = Settings(
        Algorithm.C45,
        Criterion.GAIN_RATIO,
        min_leaf=2,
        prune=Pruning.PESSIMISTIC,
        gaps=Gaps.FRACTIONS,
    )
    needs_classes = True
    charges_for_cuts = True

    def allows_branches(self, large: Ints, branches: Ints) -> Mask:
        """Small branches get through, so long as two are large enough."""
        return large >= 2

    def least_side(self, sizes: Floats, classes: int, min_leaf: float) -> Floats:
        """A side needs a tenth of the node's cases per class, or 25 if that is fewer."""
        return np.maximum(min_leaf, np.minimum(0.1 * sizes / classes, 25))

    def charge(self, cuts: Floats, sizes: Floats) -> Floats:
        """The bits that it takes to say which cut was chosen, shared among the cases."""
        return np.asarray(np.log2(np.maximum(cuts, 1)) / sizes)

    def barred(
        self, dataset: Dataset, columns: Sequence[Column], gains: Floats, possible: Mask
    ) -> Mask:
        """A high ratio counts only with at least the average gain.

        Categories with very many values are left out of that average, unless all are such.
        """
        usable = np.array([column.name not in dataset.set_aside for column in columns], bool)
        modest = usable & np.array([c not in many_valued(dataset) for c in columns], bool)
        is_numeric = np.array([not column.is_categorical for column in columns], bool)
        averaged = (modest if modest.any() else usable)[:, None] & possible
        averaged &= ~(is_numeric[:, None] & (gains == 0))
        number = averaged.sum(axis=0)
        average = (gains * averaged).sum(axis=0) / np.maximum(number, 1)
        return np.asarray((gains < average - SLACK) | (number == 0))


def many_valued(dataset: Dataset) -> set[Column]:
    """The categories with three values for every ten cases."""
    if dataset not in _many_valued:
        many = 0.3 * dataset.size
        _many_valued[dataset] = {
            column
            for column in dataset.attributes
            if len(column.levels) >= many
            and len(np.unique(dataset.values_at(dataset.cases, column))) >= many
        }
    return _many_valued[dataset]
