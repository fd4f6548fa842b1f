"""What the ways of pruning share, and CART's weakest links.

The others are in pessimistic.py and reduced_error.py.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_tree.engine.impurity import impurities
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats, Ints
from tui_tree.engine.tree import Node, Tree

Link = tuple[float, float, int]


def cut_back(tree: Tree, numbers: Iterable[int]) -> Tree:
    """The tree with these nodes turned into leaves."""
    return tree.with_nodes({n: Node(tree.nodes[n].summary, pruned=True) for n in numbers})


def protected(tree: Tree, below: int = 0) -> list[bool]:
    """The nodes that pruning must leave: splits by hand, those above them, and all that is not
    under `below`."""
    if not below and not tree.has_splits_by_hand:
        return [False] * len(tree.nodes)
    kept = [n.by_hand or not below <= i < tree.ends[below] for i, n in enumerate(tree.nodes)]
    for number in range(len(kept) - 1, 0, -1):
        kept[tree.parents[number]] |= kept[number] and bool(tree.nodes[number].split)
    return kept


def fixed_part(tree: Tree, below: int = 0) -> Tree:
    """The tree with only the splits that pruning must leave."""
    return PruningPath(tree, np.where(protected(tree, below), np.inf, 0.0)).at(0)


@dataclass(frozen=True, eq=False)
class PruningPath:
    """Ever smaller trees, each the cheapest when every leaf costs `alpha` in impurity.

    For a rule that works up from the leaves, `alpha` counts the cuts that it has made.
    """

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

    def as_a_leaf(self, alphas: Floats) -> tuple[Ints, Ints]:
        """The places among some alphas at which each node starts, and stops, being a leaf."""
        gone = alphas.searchsorted(self.gone_at)
        return gone, np.append(len(alphas), gone[self.tree.parents[1:]])

    def totals(self, as_leaf: Floats, alphas: Floats, as_parent: Floats | None = None) -> Floats:
        """For the tree at each alpha, the sum of one figure over its leaves, and of another over
        its inner nodes."""
        gone, parent_gone = self.as_a_leaf(alphas)
        inner = np.zeros(len(gone)) if as_parent is None else as_parent
        changes = np.bincount(gone, as_leaf - inner, len(alphas) + 1)
        changes -= np.bincount(parent_gone, as_leaf, len(alphas) + 1)
        changes[0] += inner.sum()
        return changes.cumsum()[:-1]


@dataclass(frozen=True, eq=False)
class Verdicts:
    """How a rule weighed each split against a leaf. Pruning and its working both read this."""

    tree: Tree
    kept: list[bool]
    """The nodes that it had to leave."""
    as_leaf: Floats
    """What each node costs as a leaf."""
    own: Floats
    """What it costs as a split, apart from its branches: the cases that have none."""
    as_subtree: Floats
    """What it costs with all that is left below it at its turn."""
    turn: Floats
    """When each split goes, unless one above it has gone: an alpha, or the number of a cut.

    It is infinite for one that stays, and 0 for a leaf.
    """

    @cached_property
    def path(self) -> PruningPath:
        gone_at = np.where(np.array(self.kept) & self.tree.is_split, np.inf, self.turn)
        for number, parent in enumerate(self.tree.parents[1:], 1):
            gone_at[number] = min(gone_at[number], gone_at[parent])
        return PruningPath(self.tree, gone_at)

    def pruned(self) -> Tree:
        """With every cut made."""
        return self.path.at(self.path.alphas[-1])

    def stands(self, number: int, judged: int) -> bool:
        """Whether a node still has its split when one above it is judged."""
        return bool(self.tree.children[number]) and self.turn.item(number) >= self.turn.item(judged)


def pruning_path(tree: Tree, criterion: Criterion, kept: list[bool] | None = None) -> PruningPath:
    return weakest_links(tree, criterion, kept).path


def weakest_links(tree: Tree, criterion: Criterion, kept: list[bool] | None = None) -> Verdicts:
    """Breiman's sequence, by impurity as scikit-learn has it, in one pass from the leaves up.

    Each subtree passes up its links as (alpha, impurity saved, leaves added), strongest first. A
    split takes with it every link below that is stronger than the two together.
    """
    summaries, parents = [node.summary for node in tree.nodes], tree.parents
    as_leaf = tree.sizes / (tree.sizes[0] or 1.0) * impurities(summaries, criterion)
    costs, as_subtree, turn = as_leaf.tolist(), as_leaf.copy(), np.zeros(len(summaries))
    above = np.array(parents[1:], np.intp)
    ways = np.bincount(above, minlength=len(costs)).tolist()
    savings = (as_leaf - np.bincount(above, as_leaf[1:], len(costs))).clip(1e-300).tolist()
    links: dict[int, list[Link]] = {}
    for number in np.flatnonzero(ways)[::-1].tolist():
        below, saved, added = links.pop(number, []), savings[number], ways[number] - 1
        while below and -below[0][0] >= saved / added:
            _, more_saved, more_added = heapq.heappop(below)
            saved, added = saved + more_saved, added + more_added
        heapq.heappush(below, (-saved / added, saved, added))
        links[parents[number]] = _merged(below, links.get(parents[number], []))
        as_subtree[number] = max(costs[number] - saved, 0)
        # Rounding makes equally weak links go together.
        turn[number] = float(f"{saved / added:.11g}")
    return Verdicts(
        tree, kept or [False] * len(costs), as_leaf, np.zeros(len(costs)), as_subtree, turn
    )


def _merged(one: list[Link], other: list[Link]) -> list[Link]:
    """Two heaps as one. Moving the smaller keeps a deep tree from taking quadratic time."""
    smaller, larger = (one, other) if len(one) < len(other) else (other, one)
    for link in smaller:
        heapq.heappush(larger, link)
    return larger


def from_the_leaves(
    tree: Tree,
    kept: list[bool],
    as_leaf: Floats,
    own: Floats,
    is_cut: Callable[[int, float], bool],
) -> Verdicts:
    """Judge each split once, after all those below it. `is_cut` gets it and its subtree's cost."""
    as_subtree = np.where(tree.is_split, own, as_leaf).tolist()
    turn, cuts = np.where(tree.is_split, math.inf, 0.0), 0
    # A subtree ends where its last leaf does, so this is left to right and children first.
    for number in np.lexsort((-np.array(tree.depths), np.array(tree.ends))).tolist():
        cost = as_subtree[number]
        if tree.children[number] and not kept[number] and is_cut(number, cost):
            turn[number] = cuts = cuts + 1
            cost = as_leaf.item(number)
        if number:
            as_subtree[tree.parents[number]] += cost
    return Verdicts(tree, kept, as_leaf, own, np.array(as_subtree), turn)
