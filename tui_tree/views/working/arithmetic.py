"""Every figure on the way from a split's count table to its score."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_tree.engine import impurity as formulas
from tui_tree.engine.conditions import tests_in
from tui_tree.engine.settings import Criterion
from tui_tree.engine.table import Floats
from tui_tree.workspace.node import Trial


@dataclass(frozen=True, eq=False)
class Working:
    trial: Trial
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
    def known_gain(self) -> float:
        """Among the cases that have a value, which is all of them unless gaps are spread."""
        return formulas.gain(self.trial.parent, self.trial.branches, self.criterion)

    @cached_property
    def known_share(self) -> float:
        return formulas.known_share(self.trial.parent, self.trial.gaps)

    @cached_property
    def gain(self) -> float:
        return self.known_gain * self.known_share

    @cached_property
    def split_information(self) -> float:
        return formulas.split_information(self.trial.branches, self.trial.gaps)

    @cached_property
    def score(self) -> float:
        trial = self.trial
        return formulas.score(trial.parent, trial.branches, self.criterion, trial.gaps)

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
    def has_gaps(self) -> bool:
        """Whether any case here lacks a value that the split asks for."""
        tests = (test for branch in self.trial.split.branches for test in tests_in(branch))
        return bool(self.trial.gaps or self.stopped or any(test.or_missing for test in tests))

    @cached_property
    def equivalents(self) -> dict[str, float]:
        """The same split in other units."""
        rows = self.trial.parent.size + self.trial.gaps
        if self.criterion is Criterion.VARIANCE:
            deviation_after = float(self.shares @ np.sqrt(self.impurities))
            return {
                "variance": self.gain,
                "sum_of_squares": rows * self.gain,
                "rpart_improve": self.gain / (self.impurity or 1.0),
                "standard_deviation": max(math.sqrt(self.impurity) - deviation_after, 0.0)
                * self.known_share,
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
