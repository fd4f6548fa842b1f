"""From a node's counts to what it predicts. No other file knows the rule."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from tui_tree.engine.dataset import Summary
from tui_tree.engine.impurity import TIE
from tui_tree.engine.settings import Settings
from tui_tree.engine.table import Floats, Ints, Mask


@dataclass(frozen=True, slots=True, eq=False)
class Estimate:
    """What a node predicts."""

    summary: Summary
    """Its own cases."""
    values: Floats
    """Each class's probability, or else the mean alone."""
    decision: int
    """The predicted class; 0 for a number."""


@dataclass(frozen=True)
class Policy:
    """How counts become probabilities, and probabilities a prediction."""

    laplace: bool = False
    shrinkage: float = 0.0
    focus: str | None = None
    cutoff: float | None = None
    payoff: tuple[tuple[str, str, float], ...] = ()
    """What each actual class earns under each prediction."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(*(getattr(settings, field.name) for field in fields(cls)))

    @property
    def has_stakes(self) -> bool:
        """Whether some mistakes matter more than others."""
        return bool(self.payoff) or self.cutoff is not None

    def loses_least(self, classes: Sequence[str]) -> bool:
        """Whether each node predicts what loses least on its own cases."""
        is_overruled = self.cutoff is not None and (bool(self.payoff) or len(classes) > 2)
        return not (self.shrinkage or (self.laplace and self.has_stakes) or is_overruled)

    def own_values(self, summaries: Sequence[Summary]) -> Floats:
        """[node, class or mean], from each node's cases alone."""
        if summaries[0].counts is None:
            return np.array([summary.mean for summary in summaries])[:, None]
        counts = np.array([summary.counts for summary in summaries]) + self.laplace
        totals = counts.sum(axis=1, keepdims=True)
        return np.asarray(counts / np.where(totals, totals, 1))

    def shrunk(self, own: Floats, parent_own: Floats, parent: Floats, size: Floats) -> Floats:
        """Hierarchical shrinkage: a step down from a parent counts for less the smaller that is."""
        if not self.shrinkage:
            return own
        return parent + (own - parent_own) * (size / (size + self.shrinkage))[:, None]

    def decide(self, shares: Floats, classes: Sequence[str]) -> Ints:
        """The predicted class, for each row of probabilities."""
        if self.cutoff is not None and self.focus in classes:
            is_focus = np.array([name == self.focus for name in classes])
            is_likely = shares[:, is_focus] >= self.cutoff * (1 - TIE)
            return decide(np.where(is_likely == is_focus, shares + 1, 0))
        if not self.payoff:
            return decide(shares)
        payoffs = self.payoffs(classes)
        worth = shares @ payoffs
        is_best = worth >= worth.max(axis=1, keepdims=True) - TIE * np.abs(payoffs).max()
        return decide(np.where(is_best, shares + 1, 0))

    def payoffs(self, classes: Sequence[str]) -> Floats:
        """[actual, predicted]"""
        table = np.zeros((len(classes), len(classes)))
        for actual, predicted, value in self.payoff:
            if actual in classes and predicted in classes:
                table[classes.index(actual), classes.index(predicted)] = value
        return table

    def break_even(self, classes: Sequence[str], focus: int) -> float | None:
        """Of two classes, the probability above which predicting `focus` loses less."""
        if len(classes) != 2:
            return None
        losses = self.losses(classes)
        wasted, missed = losses.item(1 - focus, focus), losses.item(focus, 1 - focus)
        return wasted / (wasted + missed) if wasted and missed else None

    def losses(self, classes: Sequence[str]) -> Floats:
        """[actual, predicted]: what is lost beside the best prediction. A cutoff implies costs."""
        if self.payoff:
            payoffs = self.payoffs(classes)
            return np.asarray(payoffs.max(axis=1, keepdims=True) - payoffs)
        wrong = 1 - np.eye(len(classes))
        if self.cutoff is None or self.focus not in classes:
            return wrong
        costs, focus = wrong * min(self.cutoff, 1 - self.cutoff), classes.index(self.focus)
        costs[:, focus], costs[focus] = self.cutoff, 1 - self.cutoff
        return costs * wrong


def best_classes(counts: Floats) -> Mask:
    """A node's commonest classes. Counts are [..., class]."""
    return np.asarray(counts >= counts.max(axis=-1, keepdims=True) * (1 - TIE))


def decide(counts: Floats) -> Ints:
    """Of the commonest classes, the earliest."""
    return np.asarray(best_classes(counts).argmax(axis=-1))


def majority(node: Summary) -> int:
    assert node.counts is not None
    return int(decide(node.counts))


def rarer(node: Summary) -> int | None:
    """Of two classes, the one that people look for."""
    return 1 - majority(node) if node.counts is not None and len(node.counts) == 2 else None


def leaf_errors(node: Summary) -> float:
    """The cases outside a node's commonest class, or its sum of squared errors."""
    if node.counts is None:
        return node.size * node.variance
    return node.size - node.counts.item(majority(node))
