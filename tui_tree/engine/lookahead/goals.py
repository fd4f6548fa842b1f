"""What a split should achieve, as sums that can be counted and a worth that is read from them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_tree.engine.impurity import gini_term, variance_term
from tui_tree.engine.search.groups import ORDERINGS
from tui_tree.engine.table import Floats, Ints


@dataclass(frozen=True, eq=False)
class Goal:
    """Sums are [plane, ...]. The more that some leaves are worth together, the less they lose."""

    weights: Floats | None
    planes: int
    speck: float
    """A size too small to tell from an empty side's rounding."""

    def tally(self, cells: Ints, span: int) -> Floats:
        """[plane, cell], from each case's cell in several views: [view, case]."""
        raise NotImplementedError

    def size(self, sums: Floats) -> Floats:
        raise NotImplementedError

    def worth(self, sums: Floats) -> Floats:
        raise NotImplementedError

    def leanings(self, categories: Ints) -> list[Floats]:
        """Measures of each category, to put them in orders that are likely to cut well."""
        raise NotImplementedError

    def purity(self, sums: Floats) -> Floats:
        """A worth that also rewards progress which changes no prediction yet."""
        return self.worth(sums)


@dataclass(frozen=True, eq=False)
class Classes(Goal):
    """A plane for each class that is present, the commonest first."""

    labels: Ints
    losses: Floats | None
    """[label, predicted class], unless every mistake costs 1."""

    def tally(self, cells: Ints, span: int) -> Floats:
        sums = _count(cells + self.labels * span, self.weights, self.planes * span)
        return sums.reshape(-1, span)

    def size(self, sums: Floats) -> Floats:
        return np.asarray(sums.sum(axis=0))

    def worth(self, sums: Floats) -> Floats:
        if self.losses is None:
            return np.asarray(sums.max(axis=0))
        return np.asarray(-np.tensordot(self.losses.T, sums, 1).min(axis=0))

    def leanings(self, categories: Ints) -> list[Floats]:
        sizes = np.bincount(categories, self.weights)
        weights = 1.0 if self.weights is None else self.weights
        labels = range(1 if self.planes == 2 else min(self.planes, ORDERINGS))
        return [np.bincount(categories, (self.labels == k) * weights) / sizes for k in labels]

    def purity(self, sums: Floats) -> Floats:
        size = np.maximum(self.size(sums), self.speck)
        return np.asarray(-size * gini_term(sums / size).sum(axis=0))


@dataclass(frozen=True, eq=False)
class Numbers(Goal):
    """The planes are the sum of the amounts and the size."""

    amounts: Floats
    """Each case's weight times its distance from the mean."""

    def tally(self, cells: Ints, span: int) -> Floats:
        return np.array([_count(cells, each, span) for each in (self.amounts, self.weights)])

    def size(self, sums: Floats) -> Floats:
        return np.asarray(sums[1])

    def worth(self, sums: Floats) -> Floats:
        size = np.maximum(sums[1], self.speck)
        return np.asarray(-size * variance_term(sums[0] / size))

    def leanings(self, categories: Ints) -> list[Floats]:
        return [np.bincount(categories, self.amounts) / np.bincount(categories, self.weights)]


class Sides(Numbers):
    """Send each case to the better of two subtrees. Its amount is how much more the first loses."""

    def worth(self, sums: Floats) -> Floats:
        return np.asarray(np.abs(sums[0]))


def _count(cells: Ints, amounts: Floats | None, span: int) -> Floats:
    each = None if amounts is None else np.tile(amounts, len(cells))
    return np.bincount(cells.ravel(), each, span)  # type: ignore[return-value]
