"""A tree's leaves as columns of figures, to be sorted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Floats, Ints
from tui_tree.engine.tree import Tree
from tui_tree.workspace.state import Workspace


@dataclass(frozen=True, eq=False)
class LeafTable:
    tree: Tree
    columns: dict[str, NDArray[Any]]
    """An entry for each leaf in reading order, with NaN where there is none to give.

    `value` is a class's share of the leaf, or its mean, and `lift` is that over the root's.
    """

    def row(self, index: int) -> dict[str, float]:
        return {name: column.item(index) for name, column in self.columns.items()}

    def order(self, sort_by: str, descending: bool, least_rows: float) -> Ints:
        """Of equals the larger comes first, and leaves with no figure come last either way."""
        keys, sizes = self.columns[sort_by], self.columns["rows"]
        order: Ints = np.lexsort((-sizes, -keys if descending else keys))
        return order[sizes[order] >= least_rows]


def leaf_table(workspace: Workspace, focus: int | None) -> LeafTable:
    tree = workspace.tree
    columns: dict[str, NDArray[Any]] = {"leaf": np.array(tree.leaves)}
    classes = np.full(len(tree.leaves), focus or 0)
    if tree.classes and focus is None:
        columns["class"] = classes = tree.predictions[tree.leaves]
    columns |= _figures(tree, tree.leaves, classes)
    if workspace.test_fit:
        on_test = _figures(workspace.test_fit.counted, tree.leaves, classes)
        columns |= {f"{workspace.test_word} {name}": column for name, column in on_test.items()}
    return LeafTable(tree, columns)


def _figures(tree: Tree, leaves: list[int], classes: Ints) -> dict[str, Floats]:
    summaries = [tree.nodes[number].summary for number in leaves]
    sizes, root = np.array([summary.size for summary in summaries]), tree.root.summary
    with np.errstate(all="ignore"):
        if root.counts is None:
            values = np.where(sizes > 0, [summary.mean for summary in summaries], np.nan)
            usual = np.full(len(sizes), root.mean)
        else:
            pairs = zip(summaries, classes.tolist(), strict=True)
            values = [s.counts.item(at) for s, at in pairs if s.counts is not None] / sizes
            usual = root.probabilities()[classes]
        return {"rows": sizes, "value": values, "lift": np.where(usual > 0, values / usual, np.nan)}
