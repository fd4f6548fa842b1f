"""A forest of 100 trees beside scikit-learn's, which has every core."""

from functools import partial

from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.inspection import permutation_importance

import tui_tree
from benchmarks import tables
from benchmarks.timing import BESIDE, beside, best, heading


def scikit(frame, is_bagging, with_importance):
    x = frame.drop(columns="y")
    kind = RandomForestRegressor if frame.y.dtype == float else RandomForestClassifier
    usual = 1 / 3 if frame.y.dtype == float else "sqrt"
    model = kind(max_features=None if is_bagging else usual, oob_score=True, n_jobs=-1)
    model.fit(x, frame.y)
    if with_importance:  # On the training rows, as it has no way to use those out of bag.
        permutation_importance(model, x, frame.y, n_repeats=1)


def report():
    heading("A forest of 100 trees, with its out-of-bag error", *BESIDE)
    cases = [
        ("400 × 10", tables.floats(400, 10), False, False),
        ("400 × 10, with importance", tables.floats(400, 10), False, True),
        ("10,000 × 20", tables.floats(10_000), False, False),
        ("10,000 × 20, with importance", tables.floats(10_000), False, True),
        ("10,000 × 20, bagging", tables.floats(10_000), True, False),
        ("2,000 × 20, a numeric target", tables.floats(2000, classes=0), False, False),
    ]
    for name, frame, is_bagging, with_importance in cases:
        options = {"attributes": "all" if is_bagging else None, "importance": with_importance}
        criterion = "variance" if frame.y.dtype == float else "gini"
        ours = best(partial(tui_tree.forest, frame, criterion=criterion, **options))
        theirs = best(partial(scikit, frame, is_bagging, with_importance))
        beside(name, ours, "scikit-learn", theirs, 1)
