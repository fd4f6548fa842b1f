"""What rows are predicted, when a gap can send a row down several branches at once.

Such a row gets a blend: the estimates of the nodes where its parts end, each weighted by its part.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import Estimate
from tui_tree.engine.routing import route
from tui_tree.engine.table import Floats, Ints, Mask, Rows, Table

if TYPE_CHECKING:
    from tui_tree.engine.tree import Tree


class Visit(NamedTuple):
    """The parts of some cases that reach a node, and which of them end there."""

    number: int
    cases: Cases
    ending: Mask


def visits(tree: Tree, table: Table, cases: Cases) -> Iterator[Visit]:
    """To each node that any of the cases reach, in reading order."""
    waiting = [(0, cases)]
    while waiting:
        number, here = waiting.pop()
        node, ending = tree.nodes[number], np.ones(len(here), dtype=bool)
        parts = route(node.split, table, here, node.shares) if node.split else []
        for child, part in zip(reversed(tree.children[number]), reversed(parts), strict=True):
            if len(part):
                ending[here.rows.searchsorted(part.rows)] = False
                waiting.append((child, part))
        yield Visit(number, here, ending)


def could_blend(tree: Tree, table: Table) -> bool:
    return any(table[name].has_gaps for name in tree.spread_columns)


def spread_rows(tree: Tree, table: Table, stops: Ints, rows: Rows | None = None) -> Rows:
    """Those that stop at a node because it spreads them. `stops` is `tree.stops(table, rows)`."""
    if not could_blend(tree, table):
        return np.zeros(0, np.intp)
    rows = np.arange(table.length) if rows is None else np.sort(rows)
    rows = rows[tree.is_split[stops[rows]]]
    forks = [node.split.column if node.split and any(node.shares) else None for node in tree.nodes]
    is_spread = np.zeros(len(rows), dtype=bool)
    for name in tree.spread_columns:
        asks = np.array([fork == name for fork in forks])
        is_spread |= asks[stops[rows]] & table[name].is_missing(table[name].values[rows])
    return rows[is_spread]


@dataclass(frozen=True, eq=False)
class Ends:
    """Where a table's rows end, and what they get.

    An outcome is a node's number or, counting on from the last node, one row's blend.
    """

    tree: Tree
    stops: Ints
    """As `Tree.stops` gives them."""
    blended: Rows
    blends: Floats
    """[blended row, class or mean]"""

    @cached_property
    def outcomes(self) -> Ints:
        """Each row's."""
        if not len(self.blended):
            return self.stops
        outcomes = self.stops.copy()
        outcomes[self.blended] = len(self.tree.nodes) + np.arange(len(self.blended))
        return outcomes

    @cached_property
    def estimates(self) -> Floats:
        """Each outcome's probabilities, or its number."""
        blends = self.blends if self.tree.classes else self.blends[:, 0]
        return np.concatenate([self.tree.estimates, blends])

    @cached_property
    def predictions(self) -> np.ndarray:
        """Each outcome's class index or number."""
        tree = self.tree
        blends = tree.policy.decide(self.blends, tree.classes) if tree.classes else self.blends
        return np.append(tree.predictions, blends)

    def estimate(self, row: int) -> Estimate:
        """With the cases of the node where the row stops."""
        node, outcome = self.tree.estimate(self.stops.item(row)), self.outcomes.item(row)
        if (blend := outcome - len(self.tree.nodes)) < 0:
            return node
        decision = self.predictions.item(outcome) if self.tree.classes else 0
        return Estimate(node.summary, self.blends[blend], decision)

    @cached_property
    def is_early(self) -> Mask:
        """Which rows end at a node that has no branch for them."""
        early = self.tree.is_split.take(self.stops)
        early[self.blended] = False
        return early


def ends_of(tree: Tree, table: Table, rows: Rows | None = None) -> Ends:
    """If `rows` is given, only their entries mean anything."""
    stops = tree.stops(table, rows)
    blended = spread_rows(tree, table, stops, rows)
    blends = np.zeros((len(blended), len(tree.classes) or 1))
    for number, cases, ending in visits(tree, table, Cases(blended)) if len(blended) else ():
        if len(ended := cases.where(ending)):
            places = blended.searchsorted(ended.rows)
            blends[places] += ended.each_weight[:, None] * tree.estimates[number]
    return Ends(tree, stops, blended, blends)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """How some cases were predicted, without their rows."""

    early: float
    """The cases that stopped at a node with no branch for them."""
    estimates: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    """[outcome, class]: the probabilities given."""
    counts: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    """[outcome, class]: the cases that were given them."""
    squared_error: float = 0.0
    """For a numeric target, in place of those two."""

    def error(self, tree: Tree, losses: Floats | None = None) -> float:
        """The cases that are wrong, or their `losses`, or the squared error."""
        if not tree.classes:
            return self.squared_error
        predicted = tree.policy.decide(self.estimates, tree.classes)
        is_wrong = np.arange(self.counts.shape[1]) != predicted[:, None]
        return float((self.counts * (is_wrong if losses is None else losses.T[predicted])).sum())


def blended_outcomes(tree: Tree, dataset: Dataset) -> Outcomes | None:
    """None if no case is blended, since the counts at the nodes then tell as much."""
    table, rows, weights = dataset.table, dataset.rows, dataset.cases.each_weight
    if not could_blend(tree, table) or not len((ends := ends_of(tree, table, rows)).blended):
        return None
    early = float(weights[ends.is_early[rows]].sum())
    actual, outcomes = dataset.target.values[rows], ends.outcomes[rows]
    if not tree.classes:
        return Outcomes(
            early, squared_error=float(weights @ (actual - ends.estimates[outcomes]) ** 2)
        )
    estimates, alike = np.unique(ends.estimates, axis=0, return_inverse=True)
    classes = len(dataset.classes)
    counts = np.bincount(alike[outcomes] * classes + actual, weights, len(estimates) * classes)
    counts = counts.reshape(-1, classes)
    return Outcomes(early, estimates[counts.any(axis=1)], counts[counts.any(axis=1)] * 1.0)
