import math
import re
import sys

import pexpect
import pytest

from tests.classroom.assignment.classes import GOLF, HIDDEN, QUIZ, WHOLE_TREE, assigned, seated
from tests.classroom.talking import talked
from tests.cli.running import run
from tui_tree.classroom.results import best_score
from tui_tree.reading.bundled import BUNDLED

DRAWN = re.compile("[\x00-\x09\x0b-\x1f\u2190-\u21ff\u2500-\u28ff]|  ")
"""Controls, arrows, boxes, bars, and spaces that line up columns."""


def test_a_tree_by_hand_is_kept_and_marked(tmp_path):
    said = talked(tmp_path, "seat01", "open golf", *WHOLE_TREE, "next", "tree")
    assert "Outlook: 0.247, 3 branches.\nHumidity: 0.152" in said
    assert "Node 1, under node 0, Outlook = Overcast: 4 rows, Yes 4. A pure leaf" in said
    assert "Every leaf is pure." in said and "5 leaves, and training accuracy 100.0%" in said
    assert not DRAWN.search(said)
    assert "4 leaves" in talked(tmp_path, "seat01", "open golf", "go 2", "unsplit", "tree")
    assert "seat01,tree,golf,Play,id3,2,3," in run("mark", tmp_path).out


@pytest.mark.parametrize("name", BUNDLED)
def test_every_command_and_question_on_every_bundled_set_is_plain(tmp_path, name):
    first = BUNDLED[name].path.read_text().split(",")[1]
    looks = [f"{command} {first}" for command in ("counts", "working", "split")]
    quiz = ["quiz", *["hint", "again", "show", "working"] * 8, "leave"]
    said = talked(tmp_path, "seat01", f"open {name}", "help", *looks, "rows", "undo", "grow", *quiz)
    assert "Split on" in said and "Undone." in said and "You got 0 of" in said
    assert not DRAWN.search(said), DRAWN.search(said)


def test_mistakes_are_told_and_change_nothing(tmp_path):
    wrong = ["splt", "split", "split Colour", "split Play", "go 9", "go ²", "up", "undo", "unsplit"]
    wrong += ["save", "save ../x", "open ../seats.csv", "quiz x", b"split \xff\x1b[2J", "x" * 9000]
    said = talked(tmp_path, "seat01", "quiz", "open golf", *wrong, "tree")
    answers = said.split("Command: \n")
    assert len(answers) == len(wrong) + 5 and all(each.count("\n") == 1 for each in answers[3:-2])
    assert "1 leaf" in answers[-2] and "\x1b" not in said


def test_the_set_quiz_is_marked_as_on_the_screen(tmp_path):
    run("quiz", "golf", "--seed", 7, "--questions", 2, "--set", tmp_path)
    said = talked(tmp_path, "seat01", "quiz", "", "nonsense", "leave")
    assert "isn't a number" in said and "You have answered 0 of 2." in said
    no, yes = map(int, re.search(r"rows \d+, No (\d+), Yes (\d+)", said).groups())
    entropy = -sum(n / (no + yes) * math.log2(n / (no + yes)) for n in (no, yes))
    said = talked(tmp_path, "seat01", "quiz", f"{entropy:.3f} + 0", "7")
    assert "Right." in said and "Not right." in said and "You got 1 of 2 right." in said
    assert best_score(tmp_path / "work" / "seat01") == (1, 2)


def test_an_assignments_rules_hold(tmp_path):
    assigned(tmp_path, HIDDEN)
    looks = ["here", "counts Outlook", "counts Day", "working Outlook", "working", "rows", "tree"]
    said = talked(tmp_path, "seat01", "step 1", *looks, "split Day", "grow", "open golf", "quiz")
    assert not re.search(r"0\.\d|2\.5", said)
    assert "Sunny: rows 5, No 3, Yes 2." in said and said.count("There is no command") == 3
    assert "Outlook: 0.247" in talked(tmp_path, "seat01", "step 1", "split Wind")


async def test_a_student_can_move_between_the_lines_and_the_screen(tmp_path):
    assigned(tmp_path, GOLF + QUIZ)
    talked(tmp_path, "seat01", "step 2", "show", "leave", "step 1", "split Outlook")
    async with seated(tmp_path) as screen:
        screen.line_with("Quiz", "1 answered")
        assert "4 leaves" in await screen.press("enter", "end", "s")
        await screen.press("t", "H", "enter")
    said = talked(tmp_path, "seat01", "step 1", "unsplit", "take back", "unsplit")
    assert "Golf: 4 leaves." in said and "first take it back" in said and "Removed" in said


@pytest.mark.parametrize(
    ("arguments", "prompt", "typed", "heard"),
    [
        ("golf", "Command: ", "split Outlook", "information gain 0.247"),
        ("quiz golf", "Answer: ", "show", "Question 2 of 8"),
        ("assignment .", "Command: ", "step 1", "You are on step 1"),
    ],
)
def test_on_a_dumb_terminal_no_cursor_moves(tmp_path, monkeypatch, arguments, prompt, typed, heard):
    assigned(tmp_path, GOLF)
    monkeypatch.setenv("TERM", "dumb")
    child = pexpect.spawn(f"{sys.executable} -m tui_tree {arguments} --plain", cwd=tmp_path)
    said = b""
    for line in (typed, "quit"):
        child.expect_exact(prompt, timeout=60)
        said += child.before
        child.sendline(line)
    said = (said + child.read()).decode().replace("\r\n", "\n")
    child.close()
    assert child.exitstatus == 0 and heard in said and not DRAWN.search(said)
