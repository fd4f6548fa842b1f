"""C4.5's pruning: trust a leaf's training errors only as far as their upper confidence limit."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tui_tree.engine.evaluate import fit
from tui_tree.engine.prune import Verdicts, from_the_leaves
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree

CONFIDENCE = 0.25
Z = NormalDist().inv_cdf(1 - CONFIDENCE)
MARGIN = 0.1
"""The errors by which a leaf's estimate may exceed the subtree's, and still win."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """For each node as a leaf. With stakes, costs are in units of the least loss."""

    errors: Floats
    """On its training cases."""
    limits: Floats
    """The upper confidence limit on those errors."""
    lost: Floats
    """What its errors cost."""
    each: Floats
    """What one more would: the mean loss of a mistake with its prediction."""
    lost_below: Floats
    """What the errors of its whole subtree cost, before any pruning."""

    @property
    def expected(self) -> Floats:
        return self.lost + (self.limits - self.errors) * self.each

    def saves_nothing(self, number: int) -> bool:
        """Whether the subtree does no better than a leaf, even on the training cases."""
        return self.lost_below.item(number) >= self.lost.item(number) - 1e-3


def estimates_for(tree: Tree) -> Estimates:
    lost = errors = fit(tree, tree).as_leaf
    sizes = [node.summary.size for node in tree.nodes]
    limits = [n and _upper_limit(e, n) for e, n in zip(errors.tolist(), sizes, strict=True)]
    each = np.ones(len(sizes))
    if tree.policy.has_stakes and (losses := tree.policy.losses(tree.classes)).any():
        losses /= losses[losses > 0].min()
        each = (losses.sum(axis=0) / max(len(losses) - 1, 1))[tree.predictions]
        lost = fit(tree, tree, losses).as_leaf
    below = np.where(tree.is_split, 0, lost).tolist()
    for number in range(len(below) - 1, 0, -1):
        below[tree.parents[number]] += below[number]
    return Estimates(errors, np.array(limits), lost, each, np.array(below))


def pessimistic(tree: Tree, kept: list[bool]) -> Verdicts:
    """Cut each subtree that isn't expected to make fewer errors than a leaf. None is raised."""
    estimates = estimates_for(tree)
    expected = estimates.expected

    def is_cut(number: int, as_subtree: float) -> bool:
        return estimates.saves_nothing(number) or expected.item(number) <= as_subtree + MARGIN

    return from_the_leaves(tree, kept, expected, np.zeros(len(expected)), is_cut)


def _upper_limit(errors: float, size: float) -> float:
    """The upper confidence limit on the errors that a leaf makes."""
    if errors < 1:
        # The normal approximation fails here, so go straight from the exact limit for no errors.
        none: float = size * (1 - CONFIDENCE ** (1 / size))
        return none + errors * (_upper_limit(1, size) - none)
    if errors + 0.5 >= size:
        return max(size, errors)
    rate = (errors + 0.5) / size
    spread = Z * math.sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2))
    return size * (rate + Z**2 / (2 * size) + spread) / (1 + Z**2 / size)
