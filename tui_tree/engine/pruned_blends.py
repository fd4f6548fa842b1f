"""The errors of the rows that are blended, at each size along a pruning path.

Counts at the nodes can't give these. A row's blend changes only when a node that it reaches is
pruned, so each row is judged once for each such change.
"""

from dataclasses import replace

import numpy as np

from tui_tree.engine.blending import spread_rows, visits
from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.prune import PruningPath
from tui_tree.engine.runs import run_starts
from tui_tree.engine.table import Floats, Ints, Rows, Table
from tui_tree.engine.tree import Tree

FIGURES_AT_ONCE = 1 << 26
"""Rows times nodes times classes, which is the most that their changes could take."""


def blends_along(
    path: PruningPath, data: Dataset, alphas: Floats, is_brier: bool
) -> tuple[Dataset, Floats]:
    """The data without the rows that the whole tree blends, and their error at each alpha."""
    tree, table = path.tree, data.table
    spread = spread_rows(tree, table, tree.stops(table, data.rows), data.rows)
    weights = np.ones(table.length) if data.weights is None else data.weights.copy()
    changes = np.zeros(len(alphas) + 1)
    at_once = max(FIGURES_AT_ONCE // tree.estimates.size, 500)
    for start in range(0, len(spread), at_once):
        rows, since, blends = _changing(path, table, spread[start : start + at_once], alphas)
        lost = weights[rows] * _losses(tree, blends, data, rows, is_brier)
        # A row's last change takes it past the last alpha, and its loss back to 0.
        lost[since == len(alphas)] = 0
        changes += np.bincount(since, np.diff(lost, prepend=0), len(changes))
    weights[spread] = 0
    return replace(data, weights=weights), changes.cumsum()[:-1]


def _changing(
    path: PruningPath, table: Table, rows: Rows, alphas: Floats
) -> tuple[Rows, Ints, Floats]:
    """Row by row: each place among the alphas at which its blend changes, and to what."""
    tree, places = path.tree, len(alphas) + 1
    reached = list(visits(tree, table, Cases(rows)))
    cases = Cases.joined([each.cases for each in reached])
    node = np.repeat([each.number for each in reached], [len(each.cases) for each in reached])
    part = cases.each_weight
    ending = part * np.concatenate([each.ending for each in reached])
    becomes_leaf, goes = (each[node] for each in path.as_a_leaf(alphas))
    keys = np.tile(cases.rows * places, 3) + np.concatenate([0 * goes, becomes_leaf, goes])
    order = keys.argsort(kind="stable")
    amounts = np.concatenate([ending, part - ending, -part])[order]
    values = tree.estimates.reshape(len(tree.nodes), -1)[np.tile(node, 3)[order]]
    starts = run_starts(keys[order])
    blends = np.add.reduceat(amounts[:, None] * values, starts).cumsum(axis=0)
    changed, since = np.divmod(keys[order][starts], places)
    return changed, since, blends


def _losses(tree: Tree, blends: Floats, data: Dataset, rows: Rows, is_brier: bool) -> Floats:
    actual = data.target.values[rows]
    if not tree.classes:
        return np.asarray((blends[:, 0] - actual) ** 2)
    if is_brier:
        is_actual = actual[:, None] == np.arange(len(tree.classes))
        return np.asarray((1 + (blends**2).sum(axis=1)) / 2 - (blends * is_actual).sum(axis=1))
    predicted = tree.policy.decide(blends.clip(0), tree.classes)
    return np.asarray(tree.policy.losses(data.classes)[actual, predicted])
