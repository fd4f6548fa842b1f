import re

import pytest

from tests.classroom.assignment.classes import GOLF, HIDDEN, assigned
from tests.cli.running import run
from tui_tree.classroom.assignment.checking import check_assignment
from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.errors import UserError

HERE = "  # here"
TEXT = 'text = """\ntarget = "a decoy"\n[[step]]\n"""\n'
STEP = '[[step]]\ntable = "golf"\ntarget = "Play"\n'


def test_a_folder_with_no_assignment(tmp_path):
    assert load_assignment(tmp_path) is None
    assert "add --new" in run("assignment", tmp_path).err


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        (f"{TEXT}title = Lab{HERE}\n{STEP}", '"quotes"'),
        (f"title = “Lab”{HERE}\n{STEP}", "curly"),
        (f'title =\xa0"Lab"{HERE}\n{STEP}', "no-break space"),
        (f'title = "Lab"\ntext = """never closed{HERE}\n\nmore\n', "Unterminated"),
        (f'{STEP}target = "Wind"{HERE}\n', "twice"),
        (f"{STEP}max_depth = 1\nmax-depth = 2\n".replace("= 1", f"= 1{HERE}"), "twice"),
        (f"{TEXT}hide_score = true{HERE}\n{STEP}", "Did you mean 'hide_scores'"),
        (f'{STEP}{STEP}hide_scores = "yes"{HERE}\n', "true or false"),
        (f'{STEP}title = "Lab"{HERE}\n', "above the first [[step]]"),
        (f"quiz = 3{HERE}\n{STEP}", "under a [[step]]"),
        (f'[step]{HERE}\ntable = "golf"\n', "two pairs of brackets"),
        (f'title = "Lab"{HERE}\n', "no step"),
        (f'{STEP}\n[[step]]{HERE}\ntable = "golf"\n', "needs a target"),
        (f'{TEXT}[[step]]\ntable = "golf"\ntarget = "Ply"{HERE}\n', "Did you mean 'Play'"),
        (f'target = "Play"{HERE}\n[[step]]\ntable = "golf"\n[[step]]\ntable = "iris"\n', "Play"),
        (f'[[step]]\ntarget = "Play"\ntable = "../seats.csv"{HERE}\n', "a file in tables/"),
        (f'{STEP}algorithm = "auto"{HERE}\n', "id3, c45, cart"),
        (f'{STEP}max_depth = 2\ncriterion = "gnii"{HERE}\nseed = 1\n', "Did you mean 'gini'"),
        (f'{STEP}ignore = [{HERE}\n  "Wind",\n  "Colour",\n]\n', "Colour"),
        (f'{STEP}where = "Wind ="{HERE}\n', ""),
        (f'{STEP}derive = "Day + 1"{HERE}\n', "NAME = FORMULA"),
        (f"{STEP}points = -1{HERE}\n", "0 or more"),
        (f"{STEP}points = nan{HERE}\n", "0 or more"),
        (f"{STEP}quiz = true{HERE}\n", "number of questions"),
        (f'{STEP}starter = "absent.json"{HERE}\n', "no file"),
        (f"{STEP}hide_scores = true\nautomatic_growth = true{HERE}\n", "give away"),
        (f'{STEP}name = "A"\n{STEP}name = "a"{HERE}\n', "Two steps"),
        (f"{STEP}{STEP.replace(']]', ']]' + HERE)}max_depth = 0\n", "nothing to do"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, toml, words):
    line = toml[: toml.index(HERE)].count("\n") + 1
    with pytest.raises(UserError, match=rf"^assignment.toml, line {line}: .*{re.escape(words)}"):
        check_assignment(assigned(tmp_path, toml))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad(tmp_path, encoding):
    toml = f'title = "Übung"\n{GOLF}'.replace("\n", "\r\n")
    (tmp_path / "assignment.toml").write_bytes(toml.encode(encoding))
    assert load_assignment(tmp_path).title == "Übung"


def test_another_encoding_is_refused_at_its_line(tmp_path):
    (tmp_path / "assignment.toml").write_bytes(f'{GOLF}text = "Übung"'.encode("cp1252"))
    assert "line 6: This isn't UTF-8" in run("assignment", tmp_path).err


def test_the_top_holds_for_each_step_and_the_defaults_are_by_hand_with_id3(tmp_path):
    toml = 'table = "golf"\ntarget = "Play"\nmax-depth = 1\n[[step]]\n[[step]]\nmax_depth = 2\n'
    first, second = assigned(tmp_path, toml).steps
    assert (first.name, first.choices) == ("Step 1", {"algorithm": "id3", "max_depth": 1})
    assert second.choices["max_depth"] == 2 and not second.automatic_growth
    assert first.key != second.key


@pytest.mark.parametrize("example", ["--new", "--example=id3", "--example=cuts"])
def test_what_is_shipped_checks_cleanly_and_is_never_written_over(tmp_path, example):
    folder = tmp_path / "class"
    result = run("assignment", example, folder)
    assert (result.status, result.err) == (0, "")
    (folder / "assignment.toml").write_text("mine")
    assert "is there already" in run("assignment", example, folder).err
    assert (folder / "assignment.toml").read_text() == "mine"


def test_the_starting_points_optional_lines_work(tmp_path):
    run("assignment", tmp_path, "--new")
    run("grow", "golf", "--algorithm", "id3", "--max-depth", 1, "-o", tmp_path / "starter.json")
    toml = re.sub(r"(?m)^# (\w+ = )", r"\1", (tmp_path / "assignment.toml").read_text())
    assignment = assigned(tmp_path, toml)
    assert check_assignment(assignment) == []
    assert assignment.steps[0].starter and assignment.steps[0].choices["criterion"] == "gini"


def test_a_step_that_would_give_another_away_is_warned_of(tmp_path):
    assigned(tmp_path, f"{HIDDEN}{STEP}quiz = 3\n")
    assert "'Step 2' shows scores that 'Golf' hides" in run("assignment", tmp_path).err


def test_only_a_shared_table_can_be_set(tmp_path):
    toml = '[[step]]\ntable = "weather.csv"\ntarget = "go"\n'
    (tmp_path / "weather.csv").write_text("sky,go\nsun,yes\nrain,no\nsun,yes\nrain,no\n")
    assigned(tmp_path, toml)
    assert "line 2: There is no table" in run("assignment", tmp_path).err
    (tmp_path / "weather.csv").rename(tmp_path / "tables" / "weather.csv")
    assert "id3 for go in weather.csv, by hand" in run("assignment", tmp_path).out
