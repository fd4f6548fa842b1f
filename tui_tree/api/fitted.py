"""A tree that scikit-learn fitted, as one of ours that sends every row the same way."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tui_tree.api.arguments import described
from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import decide
from tui_tree.engine.impurity import TIE
from tui_tree.engine.seen import Seen
from tui_tree.engine.settings import Algorithm, Criterion, Settings, SplitStyle
from tui_tree.engine.splits import by_cuts, by_presence
from tui_tree.engine.table import Column, Floats
from tui_tree.engine.tree import Node, Tree, assemble
from tui_tree.errors import UserError
from tui_tree.model import Model, Source
from tui_tree.reading.categories import MISSING
from tui_tree.reading.cell_parser import clean_text
from tui_tree.reading.cells import text_of
from tui_tree.reading.options import GUESS_FORM, ColumnFormat, ReadOptions, Roles
from tui_tree.reading.read import read
from tui_tree.reading.roles import CLASSIFY, REGRESS

_CRITERIA = {"gini": Criterion.GINI, "entropy": Criterion.ENTROPY, "log_loss": Criterion.ENTROPY}
_HOLDERS = {
    "steps": "Give its last step, pipeline[-1], and the data as that step gets it.",
    "best_estimator_": "Give its best_estimator_.",
    "estimators_": "It has many trees: give one of its estimators_.",
}
"""By the attribute that marks it, what to do with an estimator that holds trees."""


def check_fitted(fitted: Any) -> None:
    advice = next((text for name, text in _HOLDERS.items() if hasattr(fitted, name)), "")
    if hasattr(fitted, "get_params") and not (advice or hasattr(fitted, "n_features_in_")):
        raise UserError("The estimator isn't fitted. Call its fit first.")
    # Whoever has such a tree has imported this, and others needn't have it installed.
    library = sys.modules.get("sklearn.tree")
    if not (library and isinstance(fitted, library.BaseDecisionTree)):
        raise UserError(
            "The tree must be a DecisionTreeClassifier, a DecisionTreeRegressor or one of "
            f"tui-tree's own, not {described(fitted)}. {advice}".rstrip()
        )
    if fitted.n_outputs_ > 1:
        raise UserError(
            f"This tree predicts {fitted.n_outputs_} targets, and ours have one. Fit one for each."
        )


def has_variances(fitted: Any) -> bool:
    return fitted.criterion in ("squared_error", "friedman_mse")


def has_text_labels(fitted: Any) -> bool:
    return isinstance(getattr(fitted, "classes_", [0])[0], str)


def label_options(fitted: Any, target: str, options: ReadOptions) -> ReadOptions:
    """So that the reader takes no class that is text for a number or a gap."""
    if not has_text_labels(fitted):
        return options
    labels = set(map(clean_text, fitted.classes_))
    if options.missing is None and not labels.isdisjoint(MISSING):
        options = replace(options, missing=tuple(text for text in MISSING if text not in labels))
    return replace(options, categorical=(*options.categorical, target))


def model_of(fitted: Any, names: Sequence[str], target: str) -> Model:
    """Its splits count as made by hand, so that nothing automatic replaces them."""
    labels = getattr(fitted, "classes_", None)
    # A table of the right types, for the reader to say how such columns are read.
    outcomes = np.zeros(1) if labels is None else labels.tolist()
    frame = pd.DataFrame(np.zeros((len(outcomes), len(names))), columns=list(names))
    frame.insert(len(names), target, outcomes, allow_duplicates=True)
    if has_text_labels(fitted):
        frame = frame.astype({target: "string"})
    reading = read(frame, label_options(fitted, target, GUESS_FORM))
    *columns, outcome = reading.table.columns
    classes, formats = () if labels is None else tuple(map(text_of, outcomes)), reading.formats
    if has_text_labels(fitted) and len(outcome.levels) == len(classes):
        classes = tuple(outcome.levels[code] for code in outcome.values)
    elif has_text_labels(fitted):  # The reader would merge some, so they match only as written.
        formats = (*formats[:-1], ColumnFormat(outcome.name, outcome.kind.value, stored_as="text"))
    tree = Tree(_root(fitted, columns), outcome.name, classes)
    criterion = _CRITERIA[fitted.criterion] if classes else Criterion.VARIANCE
    return Model(
        tree,
        Settings(Algorithm.CART, criterion, SplitStyle.BINARY),
        Roles(tree.target, "", CLASSIFY if classes else REGRESS, use=tree.columns, count=""),
        replace(reading.options, numeric=tree.columns),
        formats,
        Source(type(fitted).__name__, None, ""),
        seen=Seen(unknown_rows=True),
    )


def _root(fitted: Any, columns: Sequence[Column]) -> Node:
    nodes = fitted.tree_
    pairs = zip(nodes.children_left.tolist(), nodes.children_right.tolist(), strict=True)
    children = [pair if pair[0] >= 0 else () for pair in pairs]
    features, cuts = nodes.feature.tolist(), in_float64(nodes.threshold).tolist()
    gaps_go_left, summaries = nodes.missing_go_to_left.tolist(), _summaries(fitted, children)

    def make(number: int, below: tuple[Node, ...]) -> Node:
        if not below:
            return Node(summaries[number])
        column, cut = columns[features[number]], cuts[number]
        if cut == math.inf:  # It parts the gaps from all the values.
            split = by_presence(column)
        else:
            split = by_cuts(column, [cut], 0 if gaps_go_left[number] else 1)
        return Node(summaries[number], split, below, by_hand=True)

    return assemble(children, make)


def in_float64(thresholds: Floats) -> Floats:
    """scikit-learn asks `float32(x) <= threshold`. This is the greatest float64 x that passes."""
    with np.errstate(over="ignore"):
        nearest = thresholds.astype(np.float32)
        low = np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)
        middle = (low.astype(np.float64) + np.nextafter(low, np.inf)) / 2
        # The middle itself rounds to whichever of its neighbours is even.
        return np.where(middle.astype(np.float32) == low, middle, np.nextafter(middle, -np.inf))


def _summaries(fitted: Any, children: Sequence[Sequence[int]]) -> list[Summary]:
    nodes = fitted.tree_
    sizes, values = nodes.weighted_n_node_samples, nodes.value[:, 0]
    if hasattr(fitted, "classes_"):
        counts = _counts(values, sizes)
        return list(map(Summary, counts.sum(axis=1).tolist(), counts))
    means = values[:, 0]
    variances = nodes.impurity.clip(0) if has_variances(fitted) else _spread(means, sizes, children)
    figures = zip(sizes.tolist(), means.tolist(), variances.tolist(), strict=True)
    return [Summary(size, None, mean, variance) for size, mean, variance in figures]


def _counts(shares: Floats, sizes: Floats) -> Floats:
    counts = shares * sizes[:, None]
    counts = np.where(np.isclose(counts, counts.round(), TIE, 0), counts.round(), counts)
    # Under weights, rounding error breaks a tie for scikit-learn, where we take the first class.
    winners = shares.argmax(axis=1)
    tied = np.flatnonzero(decide(counts) != winners)
    counts[tied, winners[tied]] *= 1 + 4 * TIE
    return counts


def _spread(means: Floats, sizes: Floats, children: Sequence[Sequence[int]]) -> Floats:
    """The variance of the predictions below each node, where that of the target wasn't kept."""
    squares = np.zeros(len(means))
    for number in reversed(range(len(means))):
        for child in children[number]:
            squares[number] += squares[child] + sizes[child] * (means[child] - means[number]) ** 2
    return squares / sizes
