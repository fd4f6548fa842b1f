import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.cli.running import CASES, run_json
from tui_tree.reading.bundled import BUNDLED

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")


@pytest.fixture
def penguins():
    frame = pd.read_csv(BUNDLED["penguins"].path)
    return frame.set_axis(frame.index[::-1] * 2)


def test_rank_takes_a_frame_or_a_path_and_the_commands_options():
    path = BUNDLED["titanic"].path
    ranking = tui_tree.rank(pd.read_csv(path), target="survived", where="Sex = Female")
    assert list(ranking.name) == ["Class", "Age", "Sex"]
    assert ranking.score[0] == pytest.approx(0.219070640310)
    binary = tui_tree.rank(path, criterion="gini", splits="binary", ignore="Sex")
    assert binary.score[0] == pytest.approx(0.031660199774)
    assert tui_tree.rank(path, pairs=True).score[0] == pytest.approx(0.198518, abs=1e-6)
    assert tui_tree.explain(path, split="Class = 3rd")["score"] == pytest.approx(0.008030400990)


def test_grow_predict_save_and_load(penguins, tmp_path):
    untouched = penguins.copy()
    tree = tui_tree.grow(penguins, target="species", algorithm="id3")
    assert (tree.predict(penguins) == penguins.species).sum() >= 343
    tree.save(tmp_path / "t.json")
    loaded = tui_tree.load(tmp_path / "t.json")
    pd.testing.assert_series_equal(loaded.predict(penguins), tree.predict(penguins))
    assert list(loaded.probabilities(penguins).idxmax(axis=1)) == list(tree.predict(penguins))
    assert set(loaded.leaf(penguins)) == set(tree.leaves().leaf)
    by_command = run_json("evaluate", tmp_path / "t.json", "penguins")
    assert loaded.evaluate(penguins).items() <= by_command.items()
    assert loaded.export("sql").startswith("CASE")
    pd.testing.assert_frame_equal(penguins, untouched)


def test_leaves_take_a_class_in_any_spelling_of_its_number():
    tree = tui_tree.grow({"x": list("aab")}, [0.0, 0.0, 1.0], algorithm="id3", task="classify")
    assert list(tree.leaves(1.0).rule) == ["x = b", "x = a"]
    assert list(tree.leaves(0.0).rule) == ["x = a", "x = b"]


@pytest.mark.parametrize("classes", [[0, 1], [False, True], ["a", "b"], [0.5, 7.25]])
def test_predictions_have_the_targets_type(classes):
    frame = pd.DataFrame({0: [1, 2, 3, 4], 1: np.repeat(classes, 2)})
    predicted = tui_tree.grow(frame, target=1).predict(frame)
    pd.testing.assert_series_equal(predicted, frame[1], check_names=False)


def test_held_out_rows_and_folds():
    tree = tui_tree.grow("iris", max_depth=1, test=0.3)
    assert (tree.evaluate()["rows"], tree.evaluate()["accuracy"]) == (45, pytest.approx(2 / 3))
    assert tree.cross_validate()["rows"] == 105


def test_rows_that_stop_early_are_reported():
    tree = tui_tree.grow(CASES / "unseen.csv")
    new = pd.DataFrame({"zone": ["n"], "item": ["pad"]})
    with pytest.warns(tui_tree.DataWarning, match="1 row stopped early"):
        assert tree.probabilities(new).buy[0] == pytest.approx(2 / 3)


def test_importance_and_curves():
    tree = tui_tree.grow("golf", algorithm="id3")
    # Of 0.940 bits, Outlook removes 0.247, and the others 5/14 of 0.971 each.
    expected = {"Humidity": 0.3688, "Wind": 0.3688, "Outlook": 0.2624}
    assert tree.importance().to_dict() == pytest.approx(expected, abs=1e-4)
    assert tree.curves().recall.tolist() == [0, 1, 1]
