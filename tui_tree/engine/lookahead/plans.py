"""Subtrees on trial, and what they lose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.impurity import TIE
from tui_tree.engine.lookahead.goals import Classes, Goal, Numbers
from tui_tree.engine.routing import route
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Node, Tree


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    node: Node
    loss: float
    leaves: int = 1

    def beats(self, other: Plan) -> bool:
        """It loses less, or as little with fewer leaves."""
        if abs(self.loss - other.loss) <= TIE * other.loss:
            return self.leaves < other.leaves
        return self.loss < other.loss

    def unless(self, rival: Plan) -> Plan:
        return rival if rival.beats(self) else self


class Loss:
    """Counted from what a perfect prediction would lose, so that 0 is the least possible."""

    def __init__(self, dataset: Dataset, losses: Floats | None) -> None:
        self.dataset = dataset
        self.regrets = None if losses is None else losses - losses.min(axis=1, keepdims=True)
        self.counts_errors = self.regrets is not None and np.array_equal(
            self.regrets, ~np.eye(len(self.regrets), dtype=bool)
        )

    def _by_prediction(self, counts: Floats) -> Floats:
        assert self.regrets is not None
        present = counts.nonzero()[0]
        return np.asarray(counts[present] @ self.regrets[present])

    def leaf(self, summary: Summary) -> Plan:
        if summary.counts is None:
            return Plan(Node(summary), summary.size * summary.variance)
        return Plan(Node(summary), float(self._by_prediction(summary.counts).min()))

    def joined(self, summary: Summary, split: Split, children: Sequence[Plan]) -> Plan:
        """A split above some subtrees, or a leaf if they gain nothing."""
        node = Node(summary, split, tuple(child.node for child in children))
        loss, leaves = sum(c.loss for c in children), sum(c.leaves for c in children)
        return self.leaf(summary).unless(Plan(node, loss, leaves))

    def planned(self, tree: Tree, top: int) -> Plan:
        """A grown subtree, without the splits that gain nothing."""
        plans: dict[int, Plan] = {}
        for number in reversed(range(top, tree.ends[top])):
            node, below = tree.nodes[number], [plans.pop(each) for each in tree.children[number]]
            split, summary = node.split, node.summary
            plans[number] = self.joined(summary, split, below) if split else self.leaf(summary)
        return plans[top]

    def of_cases(self, top: Node, cases: Cases) -> Floats:
        """What each case would lose under a subtree, whether or not it was made for them."""
        predictions = np.empty(len(cases))
        waiting = [(top, cases)]
        while waiting:
            node, here = waiting.pop()
            parts = route(node.split, self.dataset.table, here) if node.split and len(here) else []
            waiting.extend(zip(node.children, parts, strict=False))
            if sum(map(len, parts)) < len(here):
                counts = node.summary.counts
                predictions[cases.rows.searchsorted(here.rows)] = (
                    node.summary.mean if counts is None else self._by_prediction(counts).argmin()
                )
        outcomes = self.dataset.target.values[cases.rows]
        if self.regrets is None:
            lost: Floats = (outcomes - predictions) ** 2
        else:
            lost = self.regrets[outcomes, predictions.astype(np.intp)]
        return lost if cases.weights is None else lost * cases.weights

    def goal(self, cases: Cases, summary: Summary) -> Goal:
        outcomes, speck = self.dataset.target.values[cases.rows], TIE * summary.size
        if self.regrets is None or summary.counts is None:
            amounts = (outcomes - summary.mean) * (1 if cases.weights is None else cases.weights)
            return Numbers(cases.weights, 2, speck, amounts)
        order = (-summary.counts).argsort(kind="stable")
        present = order[: np.count_nonzero(summary.counts)]
        losses = None if self.counts_errors else self.regrets[present]
        return Classes(cases.weights, len(present), speck, order.argsort()[outcomes], losses)
