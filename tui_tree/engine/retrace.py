"""Going over a tree's pruning again, to show it.

A tree keeps nothing of what was cut. Growth is repeatable, so that is grown again when asked for.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.learn import (
    FOLDS,
    cross_validated,
    fold_errors,
    grow_unpruned,
    middles,
    verdicts_on,
)
from tui_tree.engine.memory import collecting_seldom
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.prune import PruningPath, fixed_part, pruning_path
from tui_tree.engine.settings import Pruning, Settings
from tui_tree.engine.sizes import SizeCurve, errors_along
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree, stump
from tui_tree.errors import UserError


class Unpruned(NamedTuple):
    tree: Tree
    is_whole: bool
    """It is all that the settings grow, and not only a part."""


def before_pruning(
    tree: Tree, train: Dataset, settings: Settings, progress: Progress = unwatched
) -> Unpruned:
    """The tree with a subtree again at each leaf that pruning left."""
    grown = grow_unpruned(train, fixed_part(tree), 0, settings, progress).tree
    places = places_in(grown, tree)
    is_as_grown = places is not None
    if places is None:
        if settings.prune is Pruning.REDUCED_ERROR:
            raise UserError(
                "This tree was grown on other rows or by other settings, so the validation rows "
                "may have had a part in it. Grow it again: a, at the root."
            )
        if any(node.pruned for node in tree.nodes):
            grown = grow_unpruned(train, tree, 0, settings, lambda _: progress(1)).tree
        places = places_in(grown, tree) or []
    cut = {n: grown.nodes[at] for n, at in enumerate(places) if tree.nodes[n].pruned}
    whole = tree.with_nodes(cut)
    return Unpruned(whole, is_as_grown and len(whole.nodes) == len(grown.nodes))


def places_in(whole: Tree, part: Tree) -> list[int] | None:
    """Each node's number in a tree that has all the same splits and more; None if it hasn't."""
    places = [0] * len(part.nodes)
    for number, node in enumerate(part.nodes):
        if node.split:
            other = whole.nodes[places[number]].split
            if node.split is not other and node.split != other:
                return None
            for child, at in zip(
                part.children[number], whole.children[places[number]], strict=True
            ):
                places[child] = at
    return places


def is_judged_by_brier(tree: Tree, settings: Settings) -> bool:
    """Auto's tree is sized for its probabilities, and accuracy would call most of it useless."""
    counts_errors = settings.prune.is_by_folds or settings.prune is Pruning.REDUCED_ERROR
    return bool(settings.chosen and tree.classes and not (tree.policy.has_stakes or counts_errors))


@collecting_seldom()
def size_curve(
    tree: Tree,
    train: Dataset,
    test: Dataset | None,
    settings: Settings,
    progress: Progress = unwatched,
    validation: Dataset | None = None,
) -> SizeCurve:
    """From the tree before pruning down: by the cuts of reduced-error, or else by weakest links."""
    growing = 0.9 if validation else 1 / (FOLDS + 1)
    whole = before_pruning(tree, train, settings, portion(progress, 0, growing))
    if validation:
        path = verdicts_on(whole.tree, settings, validation).path
        on_training, validated = (errors_along(path, r, path.alphas) for r in (train, validation))
        curve = SizeCurve(path, path.leaves, on_training, validated, prune=settings.prune)
    else:
        curve = _by_folds(whole, train, settings, portion(progress, growing, 1))
    return with_test(curve, test)


def with_test(curve: SizeCurve, test: Dataset | None) -> SizeCurve:
    if not test:
        return curve
    on_test = errors_along(curve.path, test, curve.path.alphas, curve.is_brier)
    return replace(curve, test_error=on_test)


def _by_folds(whole: Unpruned, train: Dataset, settings: Settings, progress: Progress) -> SizeCurve:
    """Every split is up for pruning, and every fold grows a tree from nothing.

    Splits by hand were chosen on all the training rows, so no fold may use them. Their alphas
    say little of the algorithm's, so such a tree is matched by its number of leaves instead. So is
    one that auto sized.
    """
    tree = whole.tree
    is_brier, path = is_judged_by_brier(tree, settings), pruning_path(tree, settings.criterion)
    by_size = tree.has_splits_by_hand or bool(settings.chosen and not settings.prune.is_by_folds)
    start, leaves = stump(train).under(tree.policy), len(tree.leaves) if by_size else None
    sizes, between, is_whole = path.leaves, middles(path), whole.is_whole

    def alphas_for(own: PruningPath) -> Floats:
        alphas = own.alphas_for(sizes)
        # No larger tree may stand in for one that is only partly grown.
        return alphas if by_size else np.maximum(between, 0 if is_whole else alphas[0])

    tried = fold_errors(train, settings, progress, start, 0, alphas_for, leaves, is_brier)
    return replace(cross_validated(path, train, settings, tried, is_brier), is_by_size=by_size)
