"""From a node's counts to what it predicts. No other file knows the rule."""

import numpy as np

from tui_tree.engine.dataset import Summary
from tui_tree.engine.impurity import TIE
from tui_tree.engine.table import Floats, Ints, Mask


def best_classes(counts: Floats) -> Mask:
    """The classes that a node does best to predict: its commonest. Counts are [..., class]."""
    return np.asarray(counts >= counts.max(axis=-1, keepdims=True) * (1 - TIE))


def decide(counts: Floats) -> Ints:
    """The class that is predicted: of the best, the earliest."""
    return np.asarray(best_classes(counts).argmax(axis=-1))


def decision(node: Summary) -> int:
    """One node's class."""
    assert node.counts is not None
    return int(decide(node.counts))


def leaf_errors(node: Summary) -> float:
    """What a leaf gets wrong: its misclassified cases, or its sum of squared errors."""
    if node.counts is None:
        return node.size * node.variance
    return node.size - node.counts.item(decision(node))
