"""A class that release 0.1.0 (commit 90d319e) wrote, beside that release's marks and questions.

FOLDER stands for the class's path.
"""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from tests.classroom.talking import talked
from tests.cli.running import run
from tests.ui.screen import running
from tui_tree.classroom.answers import right_answers
from tui_tree.classroom.folders import find_data
from tui_tree.classroom.question_tables import given_table
from tui_tree.classroom.results import load_attempt, questions_on
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.classroom.server.seat import seat_app

RELEASED = Path(__file__).with_name("release_0_1_0")
QUESTIONS = json.loads((RELEASED / "questions.json").read_text())
MARKS = list(csv.DictReader(io.StringIO((RELEASED / "marks.csv").read_text())))


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(RELEASED / "class", tmp_path / "class")
    for path in folder.rglob("*.json"):
        path.write_text(path.read_text().replace("FOLDER", str(folder)))
    return folder


def marked(folder, *options):
    return list(csv.DictReader(io.StringIO(run("mark", folder, *options).out)))


def test_every_mark_is_as_it_was(folder):
    now = marked(folder)
    for row in now:  # c45 has since come to spread gaps, so an old tree's method says it didn't.
        row["method"] = row["method"].replace(", gaps branch", "")
    assert now == MARKS


def test_the_gradebook_adds_up_the_old_percentages(folder):
    rows = marked(folder, "--format", "gradebook")
    assert [row["user"] for row in rows] == [f"seat0{number}" for number in range(1, 9)]
    for row in rows:
        old = sum(float(m["percent"]) for m in MARKS if m["student"] == row["user"])
        assert float(row["total"]) == pytest.approx(old, abs=0.11)
    assert rows[-1]["status"] == "absent"


@pytest.mark.parametrize("seat", QUESTIONS)
def test_a_quiz_result_gets_its_old_questions_counts_and_answers(folder, seat):
    (path,) = (folder / "work" / seat).glob("*.quiz.json")
    setup = load_attempt(path).setup
    questions = questions_on(find_data(setup.source, folder), setup)
    assert [[q.text, given_table(q), right_answers(q)] for q in questions] == QUESTIONS[seat]


@pytest.mark.parametrize("seat", list(QUESTIONS)[:6])
async def test_a_seat_opens_on_its_autosave(folder, seat):
    own = folder / "work" / seat
    (kept,) = (own / "autosave").glob("*.json")
    record = json.loads(kept.read_text())
    leaves = sum("branches" not in node for node in record["nodes"])
    async with running(seat_app(SeatAccess(folder, own), seat)) as screen:
        assert f"{leaves} leaves" in screen.text and f"target {record['target']}" in screen.text


def test_an_unfinished_quiz_carries_on_line_by_line(folder):
    said = talked(folder, "seat06", "open golf_numeric", "quiz 6", "leave")
    assert f"Question 4 of 8. {QUESTIONS['seat06'][3][0]}" in said
