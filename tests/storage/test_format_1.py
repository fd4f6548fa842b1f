"""Work saved by release 0.1.0 opens whole. That release wrote the files, and figures.json."""

import json
import shutil
from pathlib import Path

import pytest

import tui_tree
from tests.cli.running import run
from tui_tree.classroom.results import Setup, load_attempt, marks, questions_on
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model, save_model
from tui_tree.views.results.arithmetic import own_results
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import begin

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
FOLDER = Path(__file__).with_name("format-1")
FIGURES = json.loads((FOLDER / "figures.json").read_text())


@pytest.fixture(autouse=True)
def copied(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOLDER, tmp_path / "old"))


@pytest.mark.parametrize("saved_again", ["never", "unopened", "reopened"])
@pytest.mark.parametrize("name", FIGURES)
def test_the_predictions_and_figures_are_the_same(name, saved_again):
    path, expected = f"{name}.json", FIGURES[name]
    nodes = len(load_model(path).tree.nodes)
    if saved_again != "never":
        model = load_model(path)
        save_model(reopened(model).model if saved_again == "reopened" else model, path)
    workspace = reopened(load_model(path))
    figures = [[each.size, each.accuracy] for each in own_results(workspace).values()]
    assert len(workspace.tree.nodes) == nodes
    assert figures == [pytest.approx(pair) for pair in expected["figures"]]
    tree = tui_tree.load(path)
    predicted = [workspace.tree.classes.index(c) for c in tree.predict(tree.model.source.location)]
    assert "".join(map(str, predicted)) == expected["predictions"]
    if workspace.test:
        assert tree.evaluate()["accuracy"] == pytest.approx(expected["figures"][1][1])


@pytest.mark.parametrize(
    ("name", "is_test"),
    [("count", True), ("best-by-hand", True), ("by-hand-first", False), ("fractions", False)],
)
def test_a_figure_is_a_test_only_if_the_training_rows_alone_give_the_tree(name, is_test):
    assert reopened(load_model(f"{name}.json")).is_test_seen is not is_test
    assert tui_tree.load(f"{name}.json").evaluate()["is_test"] is is_test


def test_on_data_that_has_changed_it_is_no_test():
    lines = Path("doses.csv").read_text().splitlines(keepends=True)
    Path("doses.csv").write_text("".join([lines[0], *lines[:0:-1]]))
    assert reopened(load_model("count.json")).is_test_seen


def test_a_quiz_result_gets_its_old_questions():
    attempt = load_attempt(Path("doses.quiz.json"))
    assert marks(attempt, questions_on(Path("doses.csv"), attempt.setup)) == [True] * 8
    assert "student,quiz,doses,y," in run("mark", ".").out


@pytest.mark.parametrize("role", ["count", "weight"])
def test_an_old_attempt_is_still_at_the_same_quiz(role):
    workspace = begin(read("doses.csv"), Roles("y", ignore=("w",), **{role: "n"}))
    assert load_attempt(Path("doses.quiz.json")).setup.matches(Setup.of(workspace, 5, 8))
