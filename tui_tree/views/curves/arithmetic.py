"""What each cutoff gives, from the counts at a tree's nodes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_tree.engine.evaluate import outcomes_of
from tui_tree.engine.impurity import TIE
from tui_tree.engine.intervals import ratios
from tui_tree.engine.ordering import levels, ordered_pairs
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.text import plain_count

NUMERIC = "Curves show how well a class is found, and the target is a number."
NO_FOCUS = "Curves are for one class against the rest. Grow the tree with --focus to say which."


@dataclass(frozen=True, eq=False)
class Curve:
    """Some rows, at each point. A share of no rows is NaN."""

    name: str
    hits: Floats
    """The cases picked that are of the class."""
    others: Floats
    """The cases picked that aren't."""
    payoff: Floats | None
    """What all the cases earn, picked or not."""

    @cached_property
    def picked(self) -> Floats:
        return self.hits + self.others

    @cached_property
    def share(self) -> Floats:
        return ratios(self.picked, self.picked[-1])

    @cached_property
    def recall(self) -> Floats:
        return ratios(self.hits, self.hits[-1])

    @cached_property
    def false_positive_rate(self) -> Floats:
        return ratios(self.others, self.others[-1])

    @cached_property
    def precision(self) -> Floats:
        return ratios(self.hits, self.picked)

    @cached_property
    def auc(self) -> float | None:
        in_order, pairs = ordered_pairs(np.diff(self.hits), np.diff(self.others))
        return in_order / pairs if pairs else None


class Curves:
    """Point 0 picks no row, and point `n` those of the `n` highest probabilities.

    `tree` is `with_outcomes` of its training rows, and `tested` is `tree.recounted(test_rows)`.
    """

    def __init__(self, tree: Tree, tested: Tree | None = None, test_word: str = "test") -> None:
        focus = tree.focus
        if not tree.classes or focus is None:
            raise UserError(NO_FOCUS if tree.classes else NUMERIC)
        self.tree, self.focus, self.class_name = tree, focus, tree.classes[focus]
        counted = [("training", tree), *([(test_word, tested)] if tested else [])]
        found = [outcomes_of(tree, each) for _, each in counted]
        reached = [each.counts.any(axis=1) for each in found]
        self._estimates = np.concatenate(
            [f.estimates[r] for f, r in zip(found, reached, strict=True)]
        )
        starts = np.cumsum([0, *map(np.count_nonzero, reached)]).tolist()
        self.probabilities, self._levels = levels(self._estimates[:, focus])
        never = replace(tree.policy, focus=self.class_name, cutoff=math.inf)
        self._unpicked = never.decide(self._estimates, tree.classes)
        self.curves = [
            self._curve(
                name, found[at].counts[reached[at]], slice(*starts[at : at + 2]), each.classes
            )
            for at, (name, each) in enumerate(counted)
        ]
        # No cutoff is above 1, so rows that are certain are always picked.
        self.points = range(int(self.probabilities[0] >= 1 - TIE), len(self.probabilities) + 1)
        """Those that a cutoff can give."""
        predicted = tree.policy.decide(self._estimates, tree.classes)
        self.nearest_in_use = max(len(np.unique(self._levels[predicted == focus])), self.points[0])
        at_cutoff = np.where(self._levels < self.nearest_in_use, focus, self._unpicked)
        self.in_use = self.nearest_in_use if (predicted == at_cutoff).all() else None
        """The point that predicts as the tree does. Among many classes, there may be none."""

    def _curve(self, name: str, counts: Floats, own: slice, classes: tuple[str, ...]) -> Curve:
        def running(values: Floats) -> Floats:
            return np.append(
                0.0, np.bincount(self._levels[own], values, len(self.probabilities)).cumsum()
            )

        payoff = None
        if self.tree.policy.payoff:
            payoffs = self.tree.policy.payoffs(classes)
            unpicked = (counts * payoffs.T[self._unpicked[own]]).sum(axis=1)
            payoff = unpicked.sum() + running(counts @ payoffs[:, self.focus] - unpicked)
        others = np.delete(counts, self.focus, axis=1).sum(axis=1)
        return Curve(name, running(counts[:, self.focus]), running(others), payoff)

    def cutoff(self, point: int) -> float:
        """A round cutoff that gives a point."""
        if point == 0:
            return 1.0
        if point == len(self.probabilities):
            return 0.0
        lowest, next_down = map(float, self.probabilities[point - 1 : point + 1])
        rounded = (math.floor(lowest * 10.0**n + 1e-9) / 10.0**n for n in range(2, 16))
        return next((c for c in rounded if next_down < c * (1 - TIE) <= lowest), lowest)

    @cached_property
    def own_cutoff(self) -> float | None:
        """The one that was set or, between two classes, where their losses break even."""
        policy = self.tree.policy
        if policy.cutoff is not None:
            return policy.cutoff
        even = policy.break_even(self.tree.classes, self.focus)
        return None if even is None else round(even, 4)

    def records(self) -> list[dict[str, Any]]:
        """Every point of every curve. Its cutoff is the lowest probability that it picks."""
        records = []
        for curve in self.curves:
            figures = {
                "cutoff": np.append(np.nan, self.probabilities),
                "picked": curve.picked,
                "share_picked": curve.share,
                "recall": curve.recall,
                "false_positive_rate": curve.false_positive_rate,
                "precision": curve.precision,
                **({} if curve.payoff is None else {"payoff": curve.payoff}),
            }
            for row in np.column_stack(list(figures.values())).tolist():
                cells = (None if math.isnan(value) else plain_count(value) for value in row)
                named = dict(zip(figures, cells, strict=True))
                records.append({"on": curve.name, "class": self.class_name, **named})
        return records
