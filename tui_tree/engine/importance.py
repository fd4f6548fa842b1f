"""Each attribute's share of all the impurity that a tree removes from its training rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Summary
from tui_tree.engine.impurity import ROUNDING, impurities, impurity
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree


@dataclass(frozen=True)
class Importance:
    name: str
    share: float
    splits: int
    best_node: int
    """The node where it removes the most."""


def importances(tree: Tree, criterion: Criterion) -> list[Importance]:
    """The attributes that the tree asks about, most important first.

    A split on several columns is shared equally among them.
    """
    parts: dict[str, float] = defaultdict(float)
    splits: Counter[str] = Counter()
    best: dict[str, tuple[float, int]] = {}
    for number, removed in enumerate(_removed(tree, criterion).tolist()):
        split = tree.nodes[number].split
        for name in (names := split.columns if split else ()):
            parts[name] += (part := removed / len(names))
            splits[name] += 1
            if name not in best or part > best[name][0]:
                best[name] = part, number
    total = sum(parts.values()) or 1.0
    found = [Importance(name, parts[name] / total, splits[name], best[name][1]) for name in parts]
    return sorted(found, key=lambda each: -round(each.share, 12))


def _removed(tree: Tree, criterion: Criterion) -> Floats:
    """Each split's gain times its rows. Rows that stop at the node count for nothing."""
    summaries = [node.summary for node in tree.nodes]
    sizes = np.array([summary.size for summary in summaries])
    before = sizes * impurities(summaries, criterion)
    parents = np.array(tree.parents[1:], np.intp)
    going_on, after = (np.bincount(parents, each[1:], len(sizes)) for each in (sizes, before))
    for number in np.flatnonzero((going_on > 0) & (going_on < sizes * (1 - 1e-9))).tolist():
        together = _together([summaries[child] for child in tree.children[number]])
        before[number] = together.size * impurity(together, criterion)
    removed = before - after
    return np.where((going_on > 0) & (removed > ROUNDING * before), removed, 0.0)


def _together(parts: Sequence[Summary]) -> Summary:
    size = sum(part.size for part in parts)
    if counts := [part.counts for part in parts if part.counts is not None]:
        return Summary(size, np.sum(counts, axis=0))
    mean = sum(part.size * part.mean for part in parts) / size
    squares = sum(part.size * (part.variance + (part.mean - mean) ** 2) for part in parts)
    return Summary(size, None, mean, squares / size)
