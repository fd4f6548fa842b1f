"""Whole algorithms: grow, then prune; and cross-validation of the two together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Evaluation, evaluate, fit
from tui_tree.engine.grow import grow_below
from tui_tree.engine.holdout import folds
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.prune import PruningPath, protected, prune_pessimistically, pruning_path
from tui_tree.engine.settings import Pruning, Settings
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree, stump

FOLDS = 10


@dataclass(frozen=True, eq=False)
class SizeCurve:
    """Mean error against size, along a pruning path from the whole tree down."""

    path: PruningPath
    leaves: Floats
    train_error: Floats
    test_error: Floats

    @property
    def best(self) -> int:
        """The smallest tree with the lowest test error."""
        return int(
            (self.test_error <= self.test_error.min() * (1 + 1e-9) + 1e-300).nonzero()[0][-1]
        )

    def tree(self, index: int) -> Tree:
        return self.path.at(self.path.alphas[index])


def learn(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = unwatched,
    start: Tree | None = None,
    below: int = 0,
) -> Tree:
    """Grow and prune a new tree, or the part of `start` under a node. Splits by hand stay."""
    start = start or stump(dataset)
    growing = 1 / (FOLDS + 1) if settings.prune is Pruning.CV else 1.0
    tree = grow_below(dataset, start, below, settings, portion(progress, 0, growing))
    if settings.prune is Pruning.NONE or not tree.root.split:
        return tree
    if settings.prune is Pruning.PESSIMISTIC:
        return prune_pessimistically(tree, protected(tree, below))
    curve = size_curve(tree, dataset, None, settings, portion(progress, growing, 1), below)
    return curve.tree(curve.best)


def size_curve(
    tree: Tree,
    train: Dataset,
    test: Dataset | None,
    settings: Settings,
    progress: Progress = unwatched,
    below: int | None = None,
) -> SizeCurve:
    """With no test data, the test error is cross-validated.

    With `below`, only the automatic splits under that node are up for pruning.
    """
    kept = protected(tree, below or 0)
    path = pruning_path(tree, settings.criterion, None if below is None else kept)
    alphas = path.alphas
    if test is not None:
        test_error = _errors_along(path, tree.recounted(test), alphas) / test.size
    else:
        # Each size is best over a span of alphas, and the folds are pruned at its geometric middle.
        middles = np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), np.finfo(float).max)
        test_error = np.zeros(len(alphas))
        fixed = _fixed_part(tree, kept)
        for index, (fold, held) in enumerate(folds(train, FOLDS, settings.seed)):
            watch = portion(progress, index / FOLDS, (index + 1) / FOLDS)
            start = fixed.recounted(fold)
            top = start.number(tree.address(below or 0))
            grown = grow_below(fold, start, top, settings, watch)
            keep = None if below is None else protected(grown, top)
            fold_path = pruning_path(grown, settings.criterion, keep)
            # The tree may be only partly grown, and no larger one may stand in for it.
            least = fold_path.alpha_for(len(tree.leaves)) if below is None else 0.0
            tried = np.maximum(middles, least)
            test_error += _errors_along(fold_path, grown.recounted(held), tried) / train.size
    return SizeCurve(
        path,
        path.leaves,
        _errors_along(path, tree, alphas) / train.size,
        test_error,
    )


def cross_validate(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched, tree: Tree | None = None
) -> list[Evaluation]:
    """How the algorithm does on each fold, grown afresh below any splits by hand in `tree`."""
    fixed = _fixed_part(tree, protected(tree)) if tree else stump(dataset)
    results = []
    for index, (fold, held) in enumerate(folds(dataset, FOLDS, settings.seed)):
        watch = portion(progress, index / FOLDS, (index + 1) / FOLDS)
        results.append(evaluate(learn(fold, settings, watch, fixed.recounted(fold)), held))
    return results


def _fixed_part(tree: Tree, kept: list[bool]) -> Tree:
    """The splits that each fold starts from."""
    return PruningPath(tree, np.where(kept, np.inf, 0.0)).at(0)


def _errors_along(path: PruningPath, seen: Tree, alphas: Floats) -> Floats:
    errors = fit(path.tree, seen)
    return np.maximum(path.totals(errors.as_leaf, alphas, errors.stopping), 0)
