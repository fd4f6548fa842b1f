"""How well probabilities put the cases of one class before the rest."""

import numpy as np

from tui_tree.engine.impurity import TIE
from tui_tree.engine.table import Floats, Ints


def levels(probabilities: Floats) -> tuple[Floats, Ints]:
    """The distinct probabilities from the highest down, and which of them each one is.

    Those that differ only by rounding are one, since no cutoff parts them.
    """
    rising, places = np.unique(probabilities, return_inverse=True)
    is_new = np.append(True, rising[:-1] < rising[1:] * (1 - TIE))
    return rising[is_new][::-1], is_new.sum() - is_new.cumsum()[places]


def ordered_pairs(hits: Floats, others: Floats) -> tuple[float, float]:
    """Of the pairs of a hit and another case: those in order, a tie being half; and all of them.

    The cases are counted by level, from the highest down. The ratio of the two is the AUC.
    """
    return float(others @ (hits.cumsum() - hits / 2)), float(hits.sum() * others.sum())
