"""Where a node and its branches lie on the three curves, for one class against the rest."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import majority
from tui_tree.engine.impurity import ROUNDING, impurities
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.language.labels import branch_label
from tui_tree.workspace.node import Trial

CRITERIA = (Criterion.ENTROPY, Criterion.GINI, Criterion.ERROR)
NUMERIC = "These curves are of a class's share, and the target is a number."


def heights(shares: Floats) -> Floats:
    """[share, criterion]"""
    nodes = [Summary(1.0, np.array([p, 1 - p])) for p in shares.tolist()]
    return np.column_stack([impurities(nodes, criterion) for criterion in CRITERIA])


@dataclass(frozen=True, eq=False)
class Points:
    """The node first, and then each of its branches that has rows."""

    class_name: str
    has_more_classes: bool
    names: list[str]
    sizes: Floats
    shares: Floats
    heights: Floats

    @classmethod
    def of(cls, tree: Tree, node: Summary, trial: Trial | None) -> Points:
        if node.counts is None:
            raise UserError(NUMERIC)
        named = [("this node", trial.parent if trial else node)]
        if trial:
            named[0] = ("with a value", trial.parent) if trial.gaps else named[0]
            branches = zip(map(branch_label, trial.split.branches), trial.branches, strict=True)
            named += [(name, branch) for name, branch in branches if branch.size]
        index = majority(node) if tree.focus is None else tree.focus
        sizes = np.array([each.size for _, each in named])
        shares = np.array([each.probabilities()[index] for _, each in named])
        names, has_more = [name for name, _ in named], np.count_nonzero(node.counts) > 2
        return cls(tree.classes[index], bool(has_more), names, sizes, shares, heights(shares))

    @property
    def after(self) -> Floats:
        """The branches' mean height on each curve, weighted by their rows."""
        return np.asarray(self.sizes[1:] @ self.heights[1:] / self.sizes[1:].sum())

    @property
    def gain(self) -> Floats:
        gain = self.heights[0] - self.after
        return np.where(gain > ROUNDING, gain, 0.0)

    def record(self) -> dict[str, Any]:
        places = zip(self.names, self.shares.tolist(), self.heights.tolist(), strict=True)
        points = [
            {"label": name, "p": p, **dict(zip(map(str, CRITERIA), each, strict=True))}
            for name, p, each in places
        ]
        return {"class": self.class_name, "points": points}
