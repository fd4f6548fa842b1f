"""Importance, against scikit-learn and sums by hand."""

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tui_tree.engine.conditions import OneOf
from tui_tree.engine.importance import importances
from tui_tree.engine.splits import Split
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.workspace.edits import with_split
from tui_tree.workspace.node import view_where
from tui_tree.workspace.state import begin


def shares(model):
    return {each.name: each.share for each in importances(model.tree, model.settings.criterion)}


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
def test_it_equals_scikit_learns(criterion):
    peers = pytest.importorskip("sklearn.tree")
    chance = np.random.default_rng(0)
    x = pd.DataFrame(chance.integers(1000, size=(2000, 4)), columns=list("abcd"))
    y, w = x.a + x.b * x.c / 700 + chance.normal(0, 200, 2000), chance.uniform(0.5, 2, 2000)
    peer = peers.DecisionTreeRegressor(max_depth=3)
    if criterion != "variance":
        y = pd.qcut(y, 3, labels=list("pqr")).astype(str)
        peer = peers.DecisionTreeClassifier(max_depth=3, criterion=criterion)
    options = {"algorithm": "cart", "prune": "none", "max_depth": 3, "criterion": criterion}
    ours = shares(tui_tree.grow(x.assign(y=y, w=w), "y", weight="w", **options).model)
    expected = peer.fit(x, y, sample_weight=w).feature_importances_
    assert [ours.get(name, 0) for name in x] == pytest.approx(expected, abs=1e-9)
    assert list(ours.values()) == sorted(ours.values(), reverse=True)


def test_a_split_on_two_columns_is_shared_equally():
    start = begin(read("titanic"), choices={"algorithm": "id3"})
    trial = view_where(start.train, [], start.settings.scoring).typed("Sex = Male and Age = Adult")
    assert shares(start) == {}
    assert shares(with_split(start, 0, trial.split)) == {"Sex": 0.5, "Age": 0.5}


def test_rows_that_stop_at_a_node_earn_its_split_nothing():
    frame = pd.DataFrame({"a": list("ppqqrr"), "b": list("uvuvuv"), "y": list("010101")})
    work = begin(read(frame), Roles("y", task="classify"), {"algorithm": "id3"})
    work = with_split(work, 0, Split((OneOf("a", ("p",)), OneOf("a", ("q",)))))
    work = with_split(work, 1, Split((OneOf("b", ("u",)), OneOf("b", ("v",)))))
    assert shares(work) == {"b": 1, "a": 0}
