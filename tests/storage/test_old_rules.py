"""Release 0.1.0 read these tables on hunches, and made these trees and this quiz result on them."""

import csv
import io
import shutil
from pathlib import Path

import pytest

import tui_tree
from tests.cli.running import run
from tui_tree.classroom.results import load_attempt, marks, questions_on
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model, save_model
from tui_tree.workspace.reopening import reopened

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
# Its predictions. It gave none for Total Recall, which it took for a totals row.
PREDICTED = "1100100100101101110001010110110001011011"


@pytest.fixture(autouse=True)
def copied(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old"))


def nodes(tree):
    return [(node.split, node.summary.counts.tolist()) for node in tree.nodes]


@pytest.mark.parametrize("is_open_already", [False, True])
@pytest.mark.parametrize("name", ["hunches", "short", "quoted"])
def test_a_tree_opens_whole_and_again_once_it_is_saved(name, is_open_already):
    saved = nodes(load_model(f"{name}.json").tree)
    for _ in range(2):
        data = read(f"{name}.csv") if is_open_already else None
        workspace = reopened(load_model(f"{name}.json"), data)
        assert nodes(workspace.tree) == saved
        save_model(workspace.model, f"{name}.json")


def test_it_predicts_as_it_did_and_so_does_its_export():
    tree = tui_tree.load("hunches.json")
    assert "".join(map(str, tree.predict("hunches.csv"))) == PREDICTED
    module = {}
    exec(run("export", "hunches.json", "--format", "python").out, module)
    rows = csv.DictReader(io.StringIO(Path("hunches.csv").read_text()))
    assert "".join(str(module["predict"](row)) for row in rows)[:-1] == PREDICTED
    assert list(tui_tree.load("quoted.json").predict("quoted.csv")) == ["'yes'"] * 2 + ["'no'"] * 2


def test_a_quiz_result_gets_its_old_questions():
    attempt = load_attempt(Path("hunches.quiz.json"))
    for data in (Path("hunches.csv"), read("hunches.csv", attempt.setup.options)):
        assert marks(attempt, questions_on(data, attempt.setup)) == [True] * 8
    marked = run("mark", ".", "--data", "hunches.csv").out
    assert 'student,quiz,hunches,y,"seed 3, entropy",8,8,100' in marked
