"""The estimators, imported trees and other frames, beside scikit-learn."""

from functools import partial

import polars as pl
from sklearn.tree import DecisionTreeClassifier

import tui_tree
from benchmarks import tables
from benchmarks.timing import BESIDE, beside, best, heading
from tui_tree.sklearn import TreeClassifier


def report():
    heading("From Python, with Gini trees of depth 8", *BESIDE)
    for rows, columns in [(150, 4), (200_000, 20), (100, 5_000)]:
        size, frame = f"{rows:,} × {columns:,}", tables.floats(rows, columns)
        x, y = frame.drop(columns="y").to_numpy().copy(), frame.y.to_numpy()
        ours = TreeClassifier(algorithm="cart", prune="none", max_depth=8)
        theirs = DecisionTreeClassifier(max_depth=8)
        for job, method, arguments in [("Fit", "fit", (x, y)), ("Predict", "predict", (x,))]:
            times = [best(partial(getattr(each, method), *arguments)) for each in (ours, theirs)]
            beside(f"{job} an array, {size}", times[0], "scikit-learn", times[1])
    frame = tables.with_categories(tables.floats(200_000), 5, 20)
    grow = partial(tui_tree.grow, algorithm="cart", prune="none", max_depth=8)
    times = [best(partial(grow, each)) for each in (pl.from_pandas(frame), frame)]
    beside("Grow from polars, 200,000 × 20, five of text", times[0], "From pandas", times[1])
    for rows in (150, 100_000):
        frame = tables.floats(rows, 4)
        fit = partial(DecisionTreeClassifier().fit, frame.drop(columns="y"), frame.y)
        fitted = fit()
        job = f"`from_sklearn`, a full tree of {fitted.tree_.node_count:,} nodes"
        beside(job, best(partial(tui_tree.from_sklearn, fitted)), "Fitting it", best(fit))
