"""Every figure on the way from a split's count table to its score."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from tui_tree.engine import impurity as formulas
from tui_tree.engine.dataset import Summary
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Floats


class Counted(Protocol):
    """A split with its count table."""

    @property
    def split(self) -> Split: ...
    @property
    def parent(self) -> Summary: ...
    @property
    def branches(self) -> Sequence[Summary]: ...


@dataclass(frozen=True, eq=False)
class Working:
    trial: Counted
    criterion: Criterion

    @cached_property
    def impurity(self) -> float:
        return formulas.impurity(self.trial.parent, self.criterion)

    @cached_property
    def impurities(self) -> Floats:
        return formulas.impurities(self.trial.branches, self.criterion)

    @cached_property
    def shares(self) -> Floats:
        sizes = np.array([branch.size for branch in self.trial.branches])
        return np.asarray(sizes / (sizes.sum() or 1.0))

    @cached_property
    def stopped(self) -> float:
        """The cases that meet no branch, as when a split was made on other rows."""
        size = self.trial.parent.size
        rest = size - sum(branch.size for branch in self.trial.branches)
        return rest if rest > 1e-9 * size else 0.0

    @cached_property
    def remaining(self) -> float:
        return formulas.remaining(self.trial.branches, self.criterion)

    @cached_property
    def gain(self) -> float:
        return formulas.gain(self.trial.parent, self.trial.branches, self.criterion)

    @cached_property
    def split_information(self) -> float:
        return formulas.split_information(self.trial.branches)

    @cached_property
    def score(self) -> float:
        return formulas.score(self.trial.parent, self.trial.branches, self.criterion)

    def under(self, criterion: Criterion) -> Working:
        return self if criterion is self.criterion else Working(self.trial, criterion)

    @cached_property
    def divergences(self) -> Floats:
        """How far each branch has moved from the parent. Weighted by the shares, they add up to
        the entropy gain (Kullback-Leibler divergences) or the variance gain (squared shifts)."""
        parent, branches = self.trial.parent, self.trial.branches
        if parent.counts is None:
            return np.array([(each.mean - parent.mean) ** 2 * bool(each.size) for each in branches])
        inside = np.array([branch.probabilities() for branch in branches])
        ratios = np.divide(inside, parent.probabilities(), np.ones(inside.shape), where=inside > 0)
        return np.asarray(np.maximum((inside * np.log2(ratios)).sum(axis=1), 0))

    @cached_property
    def equivalents(self) -> dict[str, float]:
        """The same split in the units that other tools report."""
        rows = self.trial.parent.size
        if self.criterion is Criterion.VARIANCE:
            deviation_after = float(self.shares @ np.sqrt(self.impurities))
            return {
                "variance": self.gain,
                "sum_of_squares": rows * self.gain,
                "rpart_improve": self.gain / (self.impurity or 1.0),
                "standard_deviation": max(math.sqrt(self.impurity) - deviation_after, 0.0),
            }
        bits, gini = self.under(Criterion.ENTROPY).gain, self.under(Criterion.GINI).gain
        return {
            "bits": bits,
            "nats": bits * math.log(2),
            "gain_ratio": self.under(Criterion.GAIN_RATIO).score,
            "gini": gini,
            "rpart_improve": rows * bits * math.log(2),
            "rpart_improve_gini": rows * gini,
        }
