from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import tui_tree
from tests.cli.running import run_json
from tui_tree.reading.bundled import BUNDLED

SEEDS = range(3)
"""One forest of 100 trees varies by a point or so."""


def table(name):
    if name in ("wine", "cancer"):
        return (load_wine if name == "wine" else load_breast_cancer)(as_frame=True).frame
    frame = pd.read_csv(BUNDLED[name].path)
    return frame.loc[frame.index.repeat(frame.pop("Freq"))] if name == "titanic" else frame


def for_peer(frame):
    return pd.get_dummies(frame.iloc[:, :-1], drop_first=True), frame.iloc[:, -1]


@pytest.mark.parametrize(
    ("name", "drawn"),
    [("carseats", None), ("carseats", "all"), ("titanic", None), ("wine", None), ("cancer", None)],
)
def test_out_of_bag_accuracy_is_level_with_scikit_learns(name, drawn):
    frame, features = table(name), None if drawn else "sqrt"
    ours = [tui_tree.forest(frame, attributes=drawn, seed=n, importance=False) for n in SEEDS]
    theirs = [
        RandomForestClassifier(max_features=features, oob_score=True, random_state=seed)
        .fit(*for_peer(frame))
        .oob_score_
        for seed in SEEDS
    ]
    assert fmean(each.oob_accuracy for each in ours) == pytest.approx(fmean(theirs), abs=0.015)


def test_out_of_bag_rmse_is_level_with_scikit_learns():
    x, y = for_peer(table("hitters"))
    peer = RandomForestRegressor(max_features=1 / 3, oob_score=True, random_state=0).fit(x, y)
    forest = tui_tree.forest("hitters")
    expected = np.sqrt(((peer.oob_prediction_ - y) ** 2).mean())
    assert (forest.oob_rmse, forest.oob_accuracy) == (pytest.approx(expected, rel=0.04), None)
    assert forest.importance.index[0] == "Years"


def test_python_gives_what_the_command_does():
    forest = tui_tree.forest("penguins", trees=12, attributes=3, seed=4, algorithm="id3")
    options = "--trees", 12, "--attributes", 3, "--seed", 4, "--algorithm", "id3"
    working = "--show-vote", 9, "--show-tree", 12, "--show-importance", "island"
    printed = run_json("forest", "penguins", *options, *working)
    assert forest.curve.tolist() == printed["curve"]
    assert forest.single_tree == printed["single_tree_accuracy"]
    assert forest.roots.to_dict() == printed["roots"]
    assert forest.importance.to_dict() == printed["importance"]
    assert forest.explain_importance("island").to_dict("records") == printed["shuffles"]
    assert list(forest.vote(9)["votes"].values()) == list(printed["vote"]["votes"].values())
    assert forest.tree(12).endswith(printed["tree"])


def test_what_a_forest_has_no_use_for_is_refused():
    with pytest.raises(tui_tree.UserError, match="takes no prune"):
        tui_tree.forest("golf", prune="cv")
    with pytest.raises(tui_tree.UserError, match="whole number"):
        tui_tree.forest("golf", trees=2.5)
    with pytest.raises(tui_tree.UserError, match="importance=False"):
        tui_tree.forest("golf", importance=False).explain_importance("Wind")
