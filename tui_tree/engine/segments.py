"""The figures of a tree's leaves, on one set of rows. NaN stands where there is none."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_tree.engine.intervals import Z, mean_interval, ratios, share_interval
from tui_tree.engine.table import Floats, Ints, Mask
from tui_tree.engine.tree import Tree


@dataclass(frozen=True, eq=False)
class Figures:
    """Each array has an entry for each leaf, in the order that they were given."""

    rows: Floats
    cases: Floats
    """The rows' worth in cases of equal weight."""
    coverage: Floats
    value: Floats
    """A class's share, or the mean."""
    low: Floats
    high: Floats
    spread: Floats | None
    """For a number, the population standard deviation."""
    overall: Floats
    """The same value among all the rows."""
    lift: Floats
    cumulative_coverage: Floats
    cumulative_lift: Floats
    """Of this leaf and those before it, taken together."""


def best_first(tree: Tree, focus: int | None) -> tuple[Ints, Ints, Floats]:
    """The leaves by the tree's estimate, with the class that it is of, and the estimate.

    With no focus, that is each leaf's own class. Of equals the larger leaf comes first, and those
    with no rows come last.
    """
    leaves = np.array(tree.leaves)
    sizes = np.array([tree.nodes[leaf].summary.size for leaf in tree.leaves])
    classes = np.full(len(leaves), focus or 0)
    if tree.classes and focus is None:
        classes = tree.predictions[leaves]
    estimates = tree.estimates[leaves, classes] if tree.classes else tree.estimates[leaves]
    order = np.lexsort((-sizes, -estimates, sizes == 0))
    return leaves[order], classes[order], estimates[order]


def figures_of(counted: Tree, leaves: Ints, classes: Ints, case_weight: float) -> Figures:
    nodes, root = counted.nodes, counted.root.summary
    # Reading order is also the order in memory, and so much the quicker.
    summaries = [nodes[leaf].summary for leaf in counted.leaves]
    places = np.searchsorted(counted.leaves, leaves)
    rows = np.array([summary.size for summary in summaries])[places]
    cases, spread = rows / case_weight, None
    if root.counts is None:
        value = np.where(rows > 0, np.array([each.mean for each in summaries])[places], np.nan)
        variances = np.array([each.variance for each in summaries])[places]
        spread = np.where(rows > 0, np.sqrt(variances), np.nan)
        low, high = mean_interval(value, variances, cases)
        overall = np.full(len(rows), root.mean)
    else:
        value = ratios(np.array([each.counts for each in summaries])[places, classes], rows)
        low, high = share_interval(value, cases)
        overall = root.probabilities()[classes]
    whole = np.full(len(rows), root.size)
    return Figures(
        rows,
        cases,
        ratios(rows, whole),
        value,
        low,
        high,
        spread,
        overall,
        ratios(value, overall),
        ratios(rows.cumsum(), whole),
        ratios(np.nancumsum(rows * value), (rows * overall).cumsum()),
    )


def faded(train: Figures, test: Figures) -> Mask:
    """Whether each test interval lies clear of the training one, on the side of all the rows."""
    low, high = test.low, test.high
    if train.spread is not None:
        # A few test rows of a skewed number often lack its tail, and so look too sure.
        margin = Z * ratios(train.spread, np.sqrt(test.cases))
        low, high = np.minimum(low, test.value - margin), np.maximum(high, test.value + margin)
    fell = (train.value > train.overall) & (high < train.low)
    rose = (train.value < train.overall) & (low > train.high)
    return np.asarray((fell | rose) & ~np.isclose(train.value, test.value, rtol=1e-12, atol=0))
