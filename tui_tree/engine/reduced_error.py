"""Reduced-error pruning (Quinlan, 1987): let rows that the tree wasn't grown on judge each split.

Of all the ways to prune a tree, this finds the smallest with the fewest errors on those rows.
"""

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.holdout import held_share
from tui_tree.engine.prune import Verdicts, from_the_leaves
from tui_tree.engine.sizes import losses_on
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree

SHARE = 1 / 3


def validation_share(dataset: Dataset, seed: int) -> Floats:
    """The weight of each row that is kept from growing, to validate with."""
    return held_share(dataset, SHARE, seed)


def reduced_error(tree: Tree, kept: list[bool], validation: Dataset) -> Verdicts:
    """Cut each subtree that does no better than a leaf on the validation rows."""
    errors = losses_on(tree, validation)

    def is_cut(number: int, as_subtree: float) -> bool:
        return errors.as_leaf.item(number) <= as_subtree * (1 + 1e-9)

    return from_the_leaves(tree, kept, errors.as_leaf, errors.stopping, is_cut)
