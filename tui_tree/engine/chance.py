"""What a split on a category would gain, on average, if the target were shuffled.

It takes only the sizes of the category's values, and no shuffle. docs/segments.md says how close
it comes to real ones.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.impurity import entropy, impurity
from tui_tree.engine.settings import Criterion, Scoring, SplitStyle
from tui_tree.engine.table import Floats

MANY_VALUES = 6
"""With fewer, a category has little edge over other attributes, and is never marked."""
MARKED_SHARE = 1 / 3
"""A score is marked if chance would give this much of it."""
HALVED_NORMAL = 2 / math.pi
"""The share of a normal variable's variance that one cut removes."""
MOST_SIZES = 64
_IN_BITS = (Criterion.ENTROPY, Criterion.GAIN_RATIO)


def is_largely_chance(score: float, chance: float | None) -> bool:
    return 0 < MARKED_SHARE * score <= (chance or 0)


@dataclass(frozen=True, eq=False)
class Shuffle:
    """A node, as far as chance goes."""

    summary: Summary
    scoring: Scoring
    cases: float
    """How many separate cases it has."""
    effective: float
    """How many of equal weight would say as much."""

    @classmethod
    def of(cls, dataset: Dataset, cases: Cases, summary: Summary, scoring: Scoring) -> Shuffle:
        number, case_weight = dataset.worth(cases)
        return cls(summary, scoring, number, summary.size / case_weight)

    def gain(self, sizes: Floats) -> float:
        """The expected gain of the best split on a category whose values have these sizes."""
        node, criterion = self.summary, self.scoring.criterion
        if self.effective <= 1 or node.is_pure:
            return 0.0
        if (known := float(sizes.sum()) / node.size) < 1 - 1e-9:
            among_known = replace(self, cases=self.cases * known, effective=self.effective * known)
            return known * among_known.gain(sizes / known)
        cases, shares, values = _pooled(self._cases_in(sizes), sizes / node.size)
        classes = None if node.counts is None else node.counts[node.counts > 0] / node.size
        before, n = impurity(node, criterion), self.effective
        if classes is not None and criterion in _IN_BITS:
            gain = float(shares @ _bits_by_chance(cases, classes, n))
        else:
            # With even weights this is exact, and comes to (values - 1) / (cases - 1).
            gain = before * (float(shares @ (1 / cases)) * n - 1) / (n - 1)
        if self.scoring.splits is SplitStyle.BINARY:
            gain *= _kept_by_two_groups(cases, values, classes, criterion)
        return min(max(gain, 0.0), before)

    def _cases_in(self, sizes: Floats) -> Floats:
        """Each value's effective cases. It has one, and the rest go by its further weight."""
        further = np.maximum(sizes * (self.cases / self.summary.size) - 1, 0)
        spare = max(self.cases - len(sizes), 0) * (self.effective - 1) / max(self.cases - 1, 1)
        return np.asarray(1 + further * (spare / (further.sum() or 1)))


def _pooled(cases: Floats, shares: Floats) -> tuple[Floats, Floats, Floats]:
    """Values of nearly one size, taken together: that size, their share and their number."""
    if len(cases) <= MOST_SIZES:
        return cases, shares, np.ones(len(cases))
    pool = (np.log(cases) * 8).astype(np.intp)
    values = np.bincount(pool) * 1.0
    used = values > 0
    sizes = np.bincount(pool, cases)[used] / values[used]
    return sizes, np.bincount(pool, shares)[used] * 1.0, values[used]


def _bits_by_chance(cases: Floats, classes: Floats, n: float) -> Floats:
    """How far the entropy of so many cases, drawn from `n`, falls short of that of all `n`.

    The others of a case's class in its branch are hypergeometric, and the mean of their logarithm
    is taken to the second order. Unlike chi-squared, that holds down to one case a branch.
    """
    others = np.minimum(cases, n)[:, None] - 1
    alike = np.maximum(classes * n - 1, 0) / (n - 1)
    mean = 1 + others * alike
    variance = others * alike * (1 - alike) * (n - 1 - others) / max(n - 2, 1)
    nats = np.log(mean * n / (others + 1) / (1 + alike * (n - 1))) - variance / (2 * mean**2)
    return np.asarray(nats @ classes / math.log(2))


def _kept_by_two_groups(
    cases: Floats, values: Floats, classes: Floats | None, criterion: Criterion
) -> float:
    """The share of a branch for each value's chance gain that the best two groups keep.

    An approximation, which joins the limits of two values, of many large ones and of pure ones.
    """
    freedom = max(float(values.sum()) - 1, 1)
    # Groups can't make full use of values that differ much in size.
    evenness = float(values @ np.sqrt(cases)) ** 2 / float(values @ cases * values.sum())
    many = HALVED_NORMAL * evenness**0.3
    kept: float = many + (1 - many) / freedom**0.6
    if classes is None:
        return kept
    if criterion in _IN_BITS:
        ways, of_pure = len(classes) - 1.0, min(1, 1 / entropy(classes))
    else:
        squares, cubes = float(classes @ classes), float((classes**3).sum())
        ways = max((1 - squares) ** 2 / max(squares - 2 * cubes + squares**2, 1e-300), 1)
        of_pure = 1 / ways
    # Two groups follow only the strongest of the ways in which the classes can differ.
    kept *= (math.sqrt(freedom) + math.sqrt(ways) - 1) ** 2 / (freedom * ways)
    pure = (classes ** cases[:, None]).sum(axis=1)
    of_values, of_cases = np.average(pure, weights=values), np.average(pure, weights=values * cases)
    return kept + max(of_pure - kept, 0) * float(of_values * of_cases)
