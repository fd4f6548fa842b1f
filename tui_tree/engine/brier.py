"""The squared error of a tree's estimates: for classes, the Brier score."""

import numpy as np

from tui_tree.engine.evaluate import Fit
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree


def squared_errors(tree: Tree, counted: Tree) -> tuple[Floats, Floats]:
    """On each node's cases in `counted`: the error of its own estimate, and of its parent's.

    For classes it is half the sum over them, so that it runs from 0 to 1 a case.
    """
    estimates = np.stack([tree.estimates, tree.estimates[tree.parents]])
    if tree.classes:
        # The data's classes may go on past the tree's.
        counts = np.array([node.summary.counts for node in counted.nodes])[:, : len(tree.classes)]
        squares, products = (estimates**2).sum(axis=2), (counts * estimates).sum(axis=2)
        errors = counted.sizes * (1 + squares) / 2 - products
    else:
        errors = counted.squared_errors(estimates)
    return errors[0], errors[1]


def brier_fit(tree: Tree, counted: Tree) -> Fit:
    own, as_parent = squared_errors(tree, counted)
    passed_on = np.bincount(np.array(tree.parents[1:], np.intp), as_parent[1:], len(own))
    return Fit(counted, own, own - passed_on)
