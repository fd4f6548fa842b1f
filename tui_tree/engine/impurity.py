"""How mixed a node is, and how much a split unmixes it.

    entropy  = Σ -p log₂ p      over the classes, where p is a class's share of the node
    Gini     = Σ p (1 - p)
    error    = min (1 - p)      the share that the commonest class leaves
    variance = mean of squares - mean²

    gain       = impurity(parent) - Σ (branch's share of the rows) × impurity(branch)
    gain ratio = gain / entropy(branch sizes)

Where gaps go down every branch, the gain is that of the cases with a value, times their share of
the node; and the gaps count as one more branch in the entropy of the sizes.

Each impurity but the error is a sum of terms, so its gain can be added up one class at a time.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tui_tree.engine.dataset import Summary
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats

Term = Callable[[Floats], Floats]

TIE = 1e-12
"""Scores within this share of each other are tied."""
ROUNDING = 1e-14
"""The most that float64 adds to a gain which is really zero."""


def entropy_term(p: Floats) -> Floats:
    # The speck makes 0 × log 0 come out as 0; abs covers a share that rounding took below 0.
    terms: Floats = -p * np.log2(np.abs(p) + 1e-30)
    return terms


def gini_term(p: Floats) -> Floats:
    return p * (1 - p)


def error_term(p: Floats) -> Floats:
    return 1 - p


def variance_term(mean: Floats) -> Floats:
    # The mean of squares is the same before and after a split, so it drops out of the gain.
    return -(mean * mean)


TERMS: dict[Criterion, Term] = {
    Criterion.ENTROPY: entropy_term,
    Criterion.GAIN_RATIO: entropy_term,
    Criterion.GINI: gini_term,
    Criterion.ERROR: error_term,
    Criterion.VARIANCE: variance_term,
}


def combination(criterion: Criterion) -> np.ufunc:
    """What makes an impurity of the classes' terms."""
    return np.minimum if criterion is Criterion.ERROR else np.add


def entropy(counts: Floats) -> float:
    return float(entropy_term(counts / (counts.sum() or 1.0)).sum()) + 0.0


def impurities(nodes: Sequence[Summary], criterion: Criterion) -> Floats:
    if nodes[0].counts is None:
        return np.array([node.variance for node in nodes])
    shares = np.array([node.counts for node in nodes]) / [[node.size or 1.0] for node in nodes]
    mixed = combination(criterion).reduce(TERMS[criterion](shares), axis=1)
    return np.where(shares.any(axis=1), mixed, 0.0) + 0.0


def impurity(node: Summary, criterion: Criterion) -> float:
    return float(impurities([node], criterion)[0])


def remaining(branches: Sequence[Summary], criterion: Criterion) -> float:
    """The size-weighted impurity of the branches."""
    sizes = np.array([branch.size for branch in branches])
    return float(sizes @ impurities(branches, criterion) / (sizes.sum() or 1.0))


def gain(
    parent: Summary, branches: Sequence[Summary], criterion: Criterion, gaps: float = 0.0
) -> float:
    """`gaps` is the size of the cases that are spread, which `parent` and `branches` leave out."""
    before = impurity(parent, criterion)
    gained = before - remaining(branches, criterion)
    return gained * known_share(parent, gaps) if gained > ROUNDING * before else 0.0


def known_share(parent: Summary, gaps: float) -> float:
    return parent.size / (parent.size + gaps) if gaps else 1.0


def split_information(branches: Sequence[Summary], gaps: float = 0.0) -> float:
    return entropy(np.array([*(branch.size for branch in branches), gaps]))


def score(
    parent: Summary, branches: Sequence[Summary], criterion: Criterion, gaps: float = 0.0
) -> float:
    """What a split is ranked by."""
    gained = gain(parent, branches, criterion, gaps)
    if criterion is Criterion.GAIN_RATIO and gained:
        return gained / (split_information(branches, gaps) or math.inf)
    return gained


def two_way_gain(
    term: Term, left: Floats, left_size: Floats, total: Floats, size: Floats
) -> Floats:
    """One class's part of the gain, for many splits in two at once.

    The class has `total` of the node's `size` cases, and `left` of the `left_size` that go left.
    """
    next_to_nothing = size * 1e-15  # An empty side must not divide by zero.
    right_size = np.maximum(size - left_size, next_to_nothing)
    left_size = np.maximum(left_size, next_to_nothing)
    after = left_size * term(left / left_size) + right_size * term((total - left) / right_size)
    gained: Floats = term(total / size) - after / size
    return gained


def errors_saved(classes: Iterable[tuple[Floats, Floats, Floats]]) -> Floats:
    """By many splits in two at once, given each class's cases on the left, the right and in all."""
    left = right = total = np.zeros(())
    for on_left, on_right, in_all in classes:
        left, right = np.maximum(left, on_left), np.maximum(right, on_right)
        total = np.maximum(total, in_all)
    return left + right - total


def lowest_tie(best: Floats) -> Floats:
    """The lowest score that ties with `best`."""
    lowest: Floats = best - TIE * np.abs(best) - ROUNDING
    return lowest
