"""A tree's error at each size that pruning can give it, and the choice among those sizes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_tree.engine.blending import could_blend
from tui_tree.engine.brier import brier_fit
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Fit, fit
from tui_tree.engine.prune import PruningPath
from tui_tree.engine.pruned_blends import blends_along
from tui_tree.engine.settings import Pruning
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree


@dataclass(frozen=True, eq=False)
class SizeCurve:
    """Mean error, or loss if there are stakes, along a pruning path from the whole tree down."""

    path: PruningPath
    leaves: Floats
    train_error: Floats
    validation_error: Floats
    """Cross-validated on the training rows or, for reduced-error, on its validation rows."""
    test_error: Floats | None = None
    """For showing beside it. It has no part in the choice of size."""
    standard_error: Floats | None = None
    """That of the cross-validated error; None for reduced-error."""
    prune: Pruning = Pruning.NONE
    is_brier: bool = False
    """The errors are Brier scores."""
    is_by_size: bool = False
    """The folds' trees were matched by their number of leaves, and not by alpha."""

    @property
    def is_cross_validated(self) -> bool:
        return self.standard_error is not None

    @cached_property
    def best(self) -> int:
        """The smallest tree with the lowest error. Reduced-error goes on to its last cut."""
        if not self.is_cross_validated:
            return len(self.leaves) - 1
        return self._smallest_within(self.validation_error.min())

    @property
    def one_se_limit(self) -> float:
        margin = 0 if self.standard_error is None else self.standard_error[self.best]
        return float(self.validation_error[self.best] + margin)

    @cached_property
    def one_se(self) -> int:
        """The smallest tree within one standard error of the best."""
        return self._smallest_within(self.one_se_limit)

    @property
    def chosen(self) -> int:
        return self.one_se if self.prune is Pruning.CV_1SE else self.best

    def _smallest_within(self, limit: float) -> int:
        return int((self.validation_error <= limit * (1 + 1e-9) + 1e-300).nonzero()[0][-1])

    def is_helped_by_test(self, index: int) -> bool:
        """Whether this size beats the chosen one on the test rows, as one picked by them would."""
        errors, is_as_grown = self.test_error, index == 0 and self.prune is Pruning.NONE
        if errors is None or is_as_grown:
            return False
        return bool(errors[index] < errors[self.chosen] * (1 - 1e-9))

    def tree(self, index: int) -> Tree:
        return self.path.at(self.path.alphas[index])


def losses_on(tree: Tree, rows: Dataset) -> Fit:
    """What pruning counts: errors, squared errors or, with stakes, what the errors lose."""
    losses = tree.policy.losses(rows.classes) if tree.policy.has_stakes else None
    return fit(tree, tree.recounted(rows), losses)


def errors_along(
    path: PruningPath, rows: Dataset, alphas: Floats, is_brier: bool = False
) -> Floats:
    """The mean error on some rows of the tree at each alpha."""
    tree = path.tree
    whole = rows = rows.for_tree(tree)
    blended: Floats = np.zeros(len(alphas))
    if could_blend(tree, rows.table):
        whole, blended = blends_along(path, rows, alphas, is_brier)
    errors = brier_fit(tree, tree.recounted(whole)) if is_brier else losses_on(tree, whole)
    totals = path.totals(errors.as_leaf, alphas, errors.stopping) + blended
    return np.asarray(np.maximum(totals, 0) / rows.size)


def over_folds(errors: Sequence[Floats], sizes: Sequence[float]) -> tuple[Floats, Floats]:
    """The mean of the folds' errors, each weighted by its rows, and that mean's standard error."""
    mean = np.average(errors, axis=0, weights=sizes)
    unit = float(np.max(errors)) or 1.0  # Squared errors could overflow when squared again.
    variance = np.average(((errors - mean) / unit) ** 2, axis=0, weights=sizes)
    return mean, unit * np.sqrt(variance / max(len(sizes) - 1, 1))
