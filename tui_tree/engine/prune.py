"""Pruning: by cost and complexity, as in CART, or by pessimistic error, as in C4.5."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tui_tree.engine.evaluate import fit
from tui_tree.engine.impurity import impurities
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Node, Tree

CONFIDENCE = 0.25
_Z = NormalDist().inv_cdf(1 - CONFIDENCE)


def cut_back(tree: Tree, numbers: Iterable[int]) -> Tree:
    """The tree with these nodes turned into leaves."""
    return tree.with_nodes({n: Node(tree.nodes[n].summary, pruned=True) for n in numbers})


def protected(tree: Tree, below: int = 0) -> list[bool]:
    """The nodes that pruning must leave: splits by hand, those above them, and all that is not
    under `below`."""
    kept = [n.by_hand or not below <= i < tree.ends[below] for i, n in enumerate(tree.nodes)]
    for number in range(len(kept) - 1, 0, -1):
        kept[tree.parents[number]] |= kept[number] and bool(tree.nodes[number].split)
    return kept


@dataclass(frozen=True, eq=False)
class PruningPath:
    """Ever smaller trees, each the cheapest when every leaf costs `alpha` in impurity."""

    tree: Tree
    gone_at: Floats
    """For each node, the alpha from which it has no split; 0 for a leaf."""

    @property
    def alphas(self) -> Floats:
        """The alpha of each tree, from the whole one down."""
        return np.unique(np.append(self.gone_at[np.isfinite(self.gone_at)], 0.0))

    @property
    def leaves(self) -> Floats:
        """How many each tree has."""
        return self.totals(np.ones(len(self.gone_at)), self.alphas)

    def alphas_for(self, most_leaves: Floats) -> Floats:
        """That of the largest tree with no more leaves than each, or else of the smallest tree."""
        return self.alphas[(-self.leaves[:-1]).searchsorted(-most_leaves)]

    def at(self, alpha: float) -> Tree:
        gone = (self.gone_at <= alpha).tolist()
        tree = self.tree
        return cut_back(
            tree,
            (
                number
                for number, node in enumerate(tree.nodes)
                if node.split and gone[number] and not (number and gone[tree.parents[number]])
            ),
        )

    def totals(self, as_leaf: Floats, alphas: Floats, as_parent: Floats | None = None) -> Floats:
        """For the tree at each alpha, the sum of one figure over its leaves, and of another over
        its inner nodes."""
        gone = alphas.searchsorted(self.gone_at)
        parent_gone = np.append(len(alphas), gone[self.tree.parents[1:]])
        inner = np.zeros(len(gone)) if as_parent is None else as_parent
        changes = np.bincount(gone, as_leaf - inner, len(alphas) + 1)
        changes -= np.bincount(parent_gone, as_leaf, len(alphas) + 1)
        changes[0] += inner.sum()
        return changes.cumsum()[:-1]


def pruning_path(tree: Tree, criterion: Criterion, kept: list[bool] | None = None) -> PruningPath:
    """Breiman's weakest links, found in one pass from the leaves up.

    Each subtree passes up its links as (alpha, impurity saved, leaves added), strongest first. A
    split takes with it every link below that is stronger than the two together.
    """
    summaries = [node.summary for node in tree.nodes]
    shares = np.array([summary.size for summary in summaries]) / (summaries[0].size or 1.0)
    costs = (shares * impurities(summaries, criterion)).tolist()
    gone_at = np.zeros(len(costs))
    links: dict[int, list[tuple[float, float, int]]] = {}
    for number, children in reversed(list(enumerate(tree.children))):
        if not children:
            continue
        *smaller, below = sorted((links.pop(child, []) for child in children), key=len)
        for link in (link for heap in smaller for link in heap):
            heapq.heappush(below, link)
        saved = max(costs[number] - sum(costs[child] for child in children), 1e-300)
        added = len(children) - 1
        while below and -below[0][0] >= saved / added:
            _, more_saved, more_added = heapq.heappop(below)
            saved, added = saved + more_saved, added + more_added
        heapq.heappush(below, (-saved / added, saved, added))
        links[number] = below
        # Rounding makes equally weak links go together.
        gone_at[number] = math.inf if kept and kept[number] else float(f"{saved / added:.11g}")
    for number, parent in enumerate(tree.parents[1:], 1):
        gone_at[number] = min(gone_at[number], gone_at[parent])
    return PruningPath(tree, gone_at)


def prune_pessimistically(tree: Tree, kept: list[bool]) -> Tree:
    """Make a leaf of each subtree that isn't expected to make fewer errors than a leaf would.

    The margins are C4.5's. Subtrees are not raised.
    """
    errors = [0.0] * len(tree.nodes)
    expected = errors.copy()
    cut, as_leaves = [], _as_leaves(tree)
    for number, node in reversed(list(enumerate(tree.nodes))):
        wrong, as_leaf = as_leaves[number]
        if not node.split:
            errors[number], expected[number] = wrong, as_leaf
        elif not kept[number] and (
            errors[number] >= wrong - 1e-3 or as_leaf <= expected[number] + 0.1
        ):
            cut.append(number)
            expected[number] = as_leaf
        if number:
            errors[tree.parents[number]] += errors[number]
            expected[tree.parents[number]] += expected[number]
    return cut_back(tree, cut)


def _as_leaves(tree: Tree) -> list[tuple[float, float]]:
    """Each node's errors as a leaf, and their upper limit.

    With stakes, an error counts for its loss, in units of the least loss, and those still expected
    for the mean loss of a mistake with that prediction.
    """
    errors = fit(tree, tree).as_leaf
    sizes = [node.summary.size for node in tree.nodes]
    limits = np.array(
        [n and _upper_limit(e, n) for e, n in zip(errors.tolist(), sizes, strict=True)]
    )
    if tree.policy.has_stakes and (losses := tree.policy.losses(tree.classes)).any():
        losses /= losses[losses > 0].min()
        each = (losses.sum(axis=0) / max(len(losses) - 1, 1))[tree.predictions]
        lost = fit(tree, tree, losses).as_leaf
        errors, limits = lost, lost + (limits - errors) * each
    return list(zip(errors.tolist(), limits.tolist(), strict=True))


def _upper_limit(errors: float, size: float) -> float:
    """The upper confidence limit on the errors that a leaf makes."""
    if errors < 1:
        # The normal approximation fails here, so go straight from the exact limit for no errors.
        none: float = size * (1 - CONFIDENCE ** (1 / size))
        return none + errors * (_upper_limit(1, size) - none)
    if errors + 0.5 >= size:
        return max(size, errors)
    rate = (errors + 0.5) / size
    spread = _Z * math.sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2))
    return size * (rate + _Z**2 / (2 * size) + spread) / (1 + _Z**2 / size)
