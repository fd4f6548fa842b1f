"""Golf's tree has three splits: Outlook, then Wind under Rain and Humidity under Sunny."""

import pytest

from tests.classroom.assignment.classes import (
    GOLF,
    HIDDEN,
    QUIZ,
    WHOLE_TREE,
    assigned,
    marked,
    scores,
)
from tests.classroom.talking import talked
from tests.cli.running import run
from tui_tree.classroom.assignment.exercise import opened
from tui_tree.classroom.assignment.hand_in import is_closed, set_closed
from tui_tree.classroom.assignment.standing import commonest_mistake, standing_of
from tui_tree.classroom.assignment.work import StudentWork
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.errors import UserError
from tui_tree.storage.saved import load_model
from tui_tree.ui.access import Access
from tui_tree.workspace.edits import with_split

ROSTER = (
    "Student ID,User,Password,Name,old password,total\n"
    "007,seat01,secret-one,=1+1,secret-old,a\n"
    '0120,Seat02,secret-two,"Group, B",,b\n'
    "3,seat03,secret-three,NA,,c\n"
    "4,seat04,secret-four,\x1b[2J,,d\n"
)


def test_the_gradebook_has_the_roster_a_column_a_step_and_a_total(tmp_path):
    assigned(tmp_path, GOLF + QUIZ)
    (tmp_path / "seats.csv").write_text(ROSTER)
    talked(tmp_path, "seat01", "step 1", *WHOLE_TREE, "step 2", "show", "show", "hand in")
    talked(tmp_path, "seat02", "step 1", "split Outlook")
    talked(tmp_path, "seat04")
    talked(tmp_path, "visitor", "step 1", "split Outlook")
    result = run("mark", tmp_path, "--format", "gradebook")
    assert result.out == (
        "Student ID,User,Name,total,Golf,Quiz,total_,out_of,status\n"
        "007,seat01,'=1+1,a,9,0,9,13,handed in\n"
        '0120,Seat02,"Group, B",b,3,,3,13,not handed in\n'
        "3,seat03,NA,c,,,0,13,absent\n"
        "4,seat04,\\x1b[2J,d,,,0,13,no work\n"
    )
    assert "Left out, as not in seats.csv: visitor." in result.err


def test_a_class_that_nobody_joined_is_all_absent(tmp_path):
    assigned(tmp_path, GOLF)
    (tmp_path / "seats.csv").write_text("user,password\nseat01,secret-one\n")
    out = run("mark", tmp_path, "--format", "gradebook").out
    assert out == "user,Golf,total,out_of,status\nseat01,,0,9,absent\n"


@pytest.mark.parametrize("name", ["seats.csv", "assignment.toml", "tables/marks.csv"])
def test_the_gradebook_replaces_nothing_of_the_class(tmp_path, name):
    assigned(tmp_path, GOLF)
    (tmp_path / "seats.csv").write_text(ROSTER)
    assert run("mark", tmp_path, "--format", "gradebook", "-o", tmp_path / name).status == 2


def test_a_tree_grown_on_a_seat_before_the_assignment_earns_nothing(tmp_path):
    talked(tmp_path, "seat01", "open golf", "grow", "save mine.json", "target Wind", "grow")
    assert len(marked(tmp_path)) == 2
    assigned(tmp_path, GOLF)
    assert [(row["exercise"], row["note"]) for row in marked(tmp_path)] == [("Golf", "Not begun.")]
    assert len(marked(tmp_path, "--assignment", "none")) == 2
    assert "sets the data, the target" in run("mark", tmp_path, "--target", "Wind").err


def test_files_that_are_sent_in_are_held_to_the_assignment(tmp_path):
    assigned(tmp_path, GOLF + "automatic_growth = true\n")
    trees = {"right": [], "short": ["--max-depth", 1], "wrong": ["--target", "Wind"]}
    for name, options in trees.items():
        run("grow", "golf", "--algorithm", "id3", *options, "-o", tmp_path / f"{name}.json")
    assert scores(tmp_path) == [("3", "3"), ("1", "3"), ("", "")]
    assigned(tmp_path, GOLF)
    assert scores(tmp_path) == [("0", "3"), ("0", "3"), ("", "")]


def test_a_starter_is_given_stays_and_earns_nothing_even_if_the_algorithm_differs(tmp_path):
    talked(tmp_path, "lecturer", "open golf", "split Humidity", "save starter.json")
    (tmp_path / "work" / "lecturer" / "starter.json").rename(tmp_path / "starter.json")
    assigned(tmp_path, GOLF + 'starter = "starter.json"\nmax_depth = 2\n')
    said = talked(tmp_path, "seat01", "step 1", "unsplit", "split Outlook", "next", "split Outlook")
    assert said.count("That split came with the task") == 2
    # Under High, Outlook gains 0.70. Under Normal there is one more split to make.
    assert scores(tmp_path) == [("", ""), ("1", "2")]


@pytest.mark.parametrize(
    ("table", "target", "settings"),
    [
        ("watermelon", "ripe", {"algorithm": "c45"}),
        ("titanic", "Survived", {"criterion": "gini", "splits": "binary"}),
        ("penguins", "species", {"algorithm": "cart", "test": 0.3, "seed": 2}),
        ("carseats", "High", {"prune": "reduced-error", "max_depth": 3}),
        ("cars", "mpg", {"max_leaves": 6}),
    ],
)
def test_making_the_splits_that_grow_makes_earns_full_marks(tmp_path, table, target, settings):
    asked = {"target": target, "algorithm": "id3", **settings}
    toml = "".join(f"{key} = {value!r}\n" for key, value in {"table": table, **asked}.items())
    assignment = assigned(tmp_path, f"[[step]]\nhide_scores = true\n{toml}")
    options = [f"--{key.replace('_', '-')}={value}" for key, value in asked.items()]
    assert run("grow", table, *options, "-o", tmp_path / "answer.json").status == 0
    answer = load_model(tmp_path / "answer.json").tree
    work = StudentWork(assignment, tmp_path / "work" / "seat01")
    exercise = opened(work, assignment.steps[0], Access(), "seat01")
    workspace = exercise.start
    for number, node in enumerate(answer.nodes):
        if node.split:
            workspace = with_split(workspace, number, node.split)
            exercise.check(workspace)
    exercise.autosave.save(workspace.model)
    splits = str(len(answer.nodes) - len(answer.leaves))
    assert scores(tmp_path) == [(splits, splits)] and splits != "0"


def test_a_tie_is_a_right_first_choice_and_an_extra_split_costs(tmp_path):
    assigned(tmp_path, '[[step]]\ntable = "t"\ntarget = "y"\nhide_scores = true\nmax_depth = 1\n')
    rows = "a,b,c,y\n" + "p,p,u,yes\np,p,v,yes\np,p,v,no\nq,q,u,no\nq,q,v,no\nq,q,v,no\n" * 2
    (tmp_path / "tables" / "t.csv").write_text(rows)
    talked(tmp_path, "seat01", "step 1", "split b", "split a")
    talked(tmp_path, "seat02", "step 1", "split c", "split a")
    talked(tmp_path, "seat03", "step 1", "split a", "next", "split c")
    assert scores(tmp_path) == [("1", "1"), ("0", "1"), ("1", "2")]


def test_another_way_to_the_same_rows_is_no_second_go(tmp_path):
    assigned(tmp_path, HIDDEN)
    peek = ("split Outlook = Sunny", "go 1", "split Wind", "go 0")
    talked(tmp_path, "seat01", "step 1", "split Outlook", *peek, *WHOLE_TREE)
    (row,) = marked(tmp_path)
    assert (row["score"], row["out_of"]) == ("2", "3")
    assert row["first_difference"] == "At Outlook = Sunny: the first choice was Wind."


def test_renaming_a_step_keeps_its_work_and_a_new_question_starts_afresh_and_open(tmp_path):
    first = assigned(tmp_path, GOLF)
    talked(tmp_path, "seat01", "step 1", *WHOLE_TREE, "hand in")
    set_closed(first, True)
    mended = assigned(tmp_path, GOLF.replace('"Golf"', '"Lab 1"') + 'criterion = "entropy"\n')
    assert scores(tmp_path) == [("3", "3")] and is_closed(mended)
    (tmp_path / "assignment.toml").rename(tmp_path / "week1.toml")
    second = assigned(tmp_path, GOLF + 'criterion = "gini"\n')
    assert not is_closed(second) and not standing_of(second, tmp_path / "work/seat01").handed_in
    assert "steps that the assignment doesn't have" in marked(tmp_path)[0]["note"]
    assert marked(tmp_path, "--assignment", tmp_path / "week1.toml")[0]["score"] == "3"


@pytest.mark.parametrize("name", ["tree.json", "first-choices.json"])
@pytest.mark.parametrize("damage", ["{", "[1]"])
def test_damaged_work_is_told_of_and_left_alone(tmp_path, name, damage):
    assignment = assigned(tmp_path, HIDDEN)
    talked(tmp_path, "seat01", "step 1", "split Outlook")
    (path,) = tmp_path.rglob(name)
    path.write_text(damage)
    assert marked(tmp_path)[0]["note"].startswith("Not marked:")
    assert marked(tmp_path, "--format", "gradebook")[0]["status"] == "some work couldn't be marked"
    assert standing_of(assignment, tmp_path / "work" / "seat01").problems
    talked(tmp_path, "seat01", "step 1", "split Wind")
    assert path.read_text() == damage


def test_the_console_sees_each_students_standing_and_the_commonest_mistake(tmp_path):
    assignment = assigned(tmp_path, HIDDEN + QUIZ)
    talked(tmp_path, "seat01", "step 1", "split Humidity", *WHOLE_TREE, "step 2", "show", "leave")
    talked(tmp_path, "seat02", "step 1", "split Humidity", "hand in", "yes")
    talked(tmp_path, "seat03", "step 1", "split Wind")
    one, two, three, absent = all = [
        standing_of(assignment, tmp_path / "work" / f"seat0{number}") for number in (1, 2, 3, 4)
    ]
    assert (one.step.name, one.step.target, one.handed_in) == ("Quiz", "WriteOff", None)
    assert (one.tree.right, one.tree.out_of) == (2, 3)
    assert (one.quiz.right, one.quiz.done, one.quiz.out_of) == (0, 1, 2)
    assert two.handed_in and (two.tree.right, two.quiz) == (0, None)
    assert (absent.step, absent.tree, absent.mistakes) == (None, None, ())
    assert commonest_mistake(all) == ("Golf, at all rows: split on Humidity", 2)
    assert three.tree.done == 1
    talked(tmp_path, "seat03", "step 1", "unsplit")
    assert standing_of(assignment, tmp_path / "work" / "seat03").tree.done == 0


def test_a_seat_can_reach_neither_the_assignment_nor_any_work_on_it(tmp_path):
    assigned(tmp_path, HIDDEN)
    for user in ("seat01", "seat02"):
        talked(tmp_path, user, "step 1", "split Wind")
    access = SeatAccess(tmp_path, tmp_path / "work" / "seat01")
    paths = [tmp_path / "assignment.toml", *tmp_path.rglob("*.json")]
    assert len(paths) == 7
    for path in [*paths, "assignment"]:
        for reach in (access.to_read, access.to_write):
            with pytest.raises(UserError):
                reach(str(path))
