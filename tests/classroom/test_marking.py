import csv
import io
import os
import shutil
from dataclasses import replace

import pytest

from tui_tree.classroom.answers import right_answers
from tui_tree.classroom.questions import make_questions
from tui_tree.classroom.results import Answer, Attempt, Setup, save_attempt
from tui_tree.classroom.server.confinement import class_tables
from tui_tree.cli.main import main
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.autosave import Autosave
from tui_tree.storage.saved import save_model
from tui_tree.workspace.edits import grown, with_split
from tui_tree.workspace.node import node_view
from tui_tree.workspace.state import begin


@pytest.fixture
def mark(tmp_path, capsys):
    def run(*options):
        assert main(["mark", str(tmp_path), *options]) == 0
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    return run


def built(source, *splits, roles=Roles(), **choices):
    """Each split is (the node's number, what is typed)."""
    workspace = begin(read(source), roles, choices)
    for number, text in splits:
        view = node_view(workspace.train, workspace.tree.steps(number), workspace.settings.scoring)
        workspace = with_split(workspace, number, view.typed(text).split)
    return workspace


def hand_in(workspace, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    save_model(workspace.model, path)


def sit(folder, right, seed=0, **details):
    workspace = begin(read("golf"))
    setup = Setup.of(workspace, seed, 4)
    questions = make_questions(workspace.train, setup.settings, 4)
    answers = [Answer(q.text, right_answers(q)[0] * (n < right)) for n, q in enumerate(questions)]
    attempt = Attempt(setup, answers=tuple(answers), **details)
    save_attempt(attempt, attempt.path_in(folder))
    return attempt.path_in(folder)


def scores(rows):
    return [(row["student"], row["score"], row["out_of"]) for row in rows]


def test_the_first_node_that_leaves_the_algorithm_is_named(tmp_path, mark):
    start = (0, "Outlook"), (3, "Humidity")
    hand_in(built("golf", *start, (2, "Wind = Weak")), tmp_path / "ann.json")
    hand_in(built("golf", *start, (2, "Temperature")), tmp_path / "bob.json")
    hand_in(built("golf", *start), tmp_path / "cy.json")
    hand_in(built("golf", (0, "Outlook = Overcast")), tmp_path / "di.json")
    hand_in(built("golf", *start, (2, "Wind"), (1, "Wind")), tmp_path / "ed.json")
    rows = mark()
    assert [row["percent"] for row in rows] == ["100", "66.7", "66.7", "0", "75"]
    ann, bob, cy, di, ed = (row["first_difference"] for row in rows)
    assert ann == ""
    assert bob.startswith("At Outlook = Rain: the tree splits on Temperature")
    assert cy.startswith("At Outlook = Rain: the tree stops, where the algorithm splits on Wind")
    assert di.startswith("At all rows")
    assert ed.startswith("At Outlook = Overcast") and ed.endswith("the algorithm stops.")


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("name", ["titanic", "penguins", "golf_numeric"])
def test_the_algorithms_own_tree_gets_full_marks(tmp_path, mark, name, algorithm):
    hand_in(grown(built(name, algorithm=algorithm, test=0.2, seed=3)), tmp_path / "ann.json")
    assert [(row["percent"], row["first_difference"]) for row in mark()] == [("100", "")]


def test_tied_attributes_cuts_and_groupings_are_accepted(tmp_path, mark):
    cuts, groups = tmp_path / "cuts.csv", tmp_path / "groups.csv"
    cuts.write_text("n,y\n1.0,p\n2.5,p\n3.0,q\n4.5,q\n5.0,p\n7.0,p\n")
    groups.write_text("a,y\nx,p\nx,p\ny,p\ny,q\nz,q\nz,q\n")
    # Both petal measures part setosa from the rest.
    hand_in(grown(built("iris", (0, "petal_width"))), tmp_path / "a.json")
    hand_in(grown(built("iris", (0, "petal_length > 2"))), tmp_path / "b.json")
    hand_in(grown(built(cuts, (0, "n <= 4.6"))), tmp_path / "c.json")
    hand_in(grown(built(groups, (0, "a = x"), splits="binary")), tmp_path / "d.json")
    hand_in(grown(built(groups, (0, "a = z"), splits="binary")), tmp_path / "e.json")
    hand_in(grown(built(groups, (0, "a = y"), splits="binary")), tmp_path / "f.json")
    hand_in(grown(built(cuts, (0, "2.7 < n <= 4.6"))), tmp_path / "g.json")
    assert [row["percent"] for row in mark()] == ["100"] * 5 + ["0"] * 2


def test_the_lecturer_can_fix_the_target_and_the_algorithm(tmp_path, mark):
    hand_in(grown(built("golf", max_depth=1)), tmp_path / "ann.json")
    hand_in(grown(built("golf", roles=Roles("Wind"))), tmp_path / "bob.json")
    assert [row["method"] for row in mark()] == ["id3, max-depth 1", "id3"]
    rows = mark("--target", "play", "--algorithm", "id3")
    assert scores(rows) == [("ann", "1", "3"), ("bob", "", "")]
    assert "target is 'Wind', not 'Play'" in rows[1]["note"]


def test_a_path_in_a_students_file_is_never_opened(tmp_path, tmp_path_factory, mark):
    data = tmp_path_factory.mktemp("elsewhere") / "loans.csv"
    data.write_text("a,y\nx,p\nx,p\ny,q\ny,q\n")
    model = replace(grown(built(data)).model, test_file=str(data.with_name("absent.csv")))
    save_model(model, tmp_path / "ann.json")
    assert "--data" in mark()[0]["note"]
    assert scores(mark("--data", str(data))) == [("ann", "1", "1")]
    shutil.copy(data, tmp_path / "renamed.txt")
    assert scores(mark()) == [("ann", "1", "1")]


def test_one_damaged_file_does_not_stop_the_rest(tmp_path, mark):
    hand_in(grown(built("golf")), tmp_path / "z.json")
    tree, quiz = (tmp_path / "z.json").read_text(), sit(tmp_path, 3, student="y").read_text()
    damaged = [tree[:400], quiz[:400], "", "{}", "\0\1", tree.replace('"Play"', '"Gone"')]
    damaged += [quiz.replace('"version": 2', '"version": 3'), quiz.replace("What", "Who")]
    damaged += [quiz.replace('"seed": 0', '"seed": -1'), tree.replace('"Wind"', '"Gale"')]
    for number, text in enumerate(damaged):
        (tmp_path / f"{number}.json").write_text(text)
    (tmp_path / "link.json").symlink_to(tmp_path / "z.json")
    rows = mark()
    assert scores(row for row in rows if row["score"]) == [("y", "3", "4"), ("z", "3", "3")]
    assert sum(row["note"].startswith("Not marked") for row in rows) == len(damaged) + 1


def test_a_served_class(tmp_path, mark, capsys):
    (tmp_path / "seats.csv").write_text("user,password\nann,secret-words\n")
    ann, bob, cy = (tmp_path / "work" / name for name in ("ann", "bob", "cy"))
    cy.mkdir(parents=True)
    assert main(["quiz", "golf", "--questions", "4", "--seed", "7", "--set", str(tmp_path)]) == 0
    capsys.readouterr()
    sit(ann, 1, seed=7, student="bob")
    sit(ann, 4, seed=7, number=2)
    sit(bob, 4, seed=8)
    hand_in(built("golf", (0, "Outlook")), ann / "tree.json")
    for age, (folder, work) in enumerate(
        [
            (ann, grown(built("golf"))),
            (bob, grown(built("golf"))),
            (bob, built("golf", (0, "Wind"))),
        ]
    ):
        autosave = Autosave(folder / "autosave")
        autosave.save(work.model)
        os.utime(autosave._held.path, (100 - age, 100 - age))
        autosave.close()
    assert [(row["student"], row["exercise"], row["score"]) for row in mark()] == [
        ("ann", "quiz", "1"),
        ("ann", "retake", ""),
        ("ann", "tree", "1"),
        ("bob", "quiz", ""),
        ("bob", "tree", "3"),
        ("cy", "", ""),
    ]
    assert ("bob", "4", "4") in scores(mark("--quiz-seed", "8"))


def test_the_gradebook_is_private_and_runs_no_formula(tmp_path):
    sit(tmp_path, 2, student="=1+cmd")
    assert main(["mark", str(tmp_path), "-o", str(tmp_path / "marks.csv")]) == 0
    assert "\n'=1+cmd,quiz" in (tmp_path / "marks.csv").read_text()
    assert (tmp_path / "marks.csv").stat().st_mode & 0o077 == 0
    assert class_tables(tmp_path) == [], "A served class must not be offered it as data."


def test_a_dash_is_standard_output(tmp_path, mark, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sit(tmp_path, 2, student="ann")
    assert scores(mark("-o", "-")) == [("ann", "2", "4")]
    assert not (tmp_path / "-").exists()


@pytest.mark.parametrize("name", ["absent", "."])
def test_a_folder_with_no_work_is_a_mistake(tmp_path, name):
    assert main(["mark", str(tmp_path / name)]) == 2


def test_work_after_the_last_save_is_pointed_out(tmp_path, mark):
    begun = built("golf", (0, "Outlook"))
    hand_in(begun, tmp_path / "a" / "tree.json")
    hand_in(grown(begun), tmp_path / "a" / "autosave" / "work.json")
    saved, later = mark()
    assert (saved["score"], later["score"]) == ("1", "")
    assert later["note"] == "Kept after the last save: 3 of 3."


def test_a_quiz_is_marked_on_its_own_data_whatever_the_trees_are_held_to(tmp_path, mark):
    sit(tmp_path / "a", right=3)
    (row,) = mark("--data", "iris", "--target", "species")
    assert (row["score"], row["out_of"]) == ("3", "4")


@pytest.mark.parametrize("name", ["weather.csv", "a/tree.json"])
def test_the_gradebook_never_replaces_what_it_marks(tmp_path, name):
    shutil.copy(BUNDLED["golf"].path, tmp_path / "weather.csv")
    hand_in(built(tmp_path / "weather.csv", (0, "Outlook")), tmp_path / "a" / "tree.json")
    before = (tmp_path / name).read_bytes()
    assert main(["mark", str(tmp_path), "-o", str(tmp_path / name)]) == 2
    assert (tmp_path / name).read_bytes() == before


def test_a_tree_with_payoffs_is_marked_on_its_own_settings(tmp_path, mark):
    workspace = built("golf", algorithm="id3", payoff={("No", "No"): 3})
    hand_in(grown(workspace), tmp_path / "ann.json")
    assert scores(mark()) == [("ann", "3", "3")]
