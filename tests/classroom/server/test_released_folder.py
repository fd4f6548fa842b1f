"""A class folder that release 0.1.0 wrote, with its tables loose. FOLDER stands for its path."""

import csv
import hashlib
import io
import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tests.ui.screen import Screen
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.classroom.server.offer import offer_lines
from tui_tree.classroom.server.seat import seat_app
from tui_tree.cli.main import main

OPEN_SAVED = ("o", *"Open a file", "enter", *"weather-tree", "enter")


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("released"), tmp_path / "class")
    for path in [folder / "class.quiz", *folder.rglob("*.json")]:
        path.write_text(path.read_text().replace("FOLDER", str(folder)))
    for path in folder.glob("*.csv"):
        os.utime(path, (1, 1))
    own = folder / "work" / "root"
    place = hashlib.sha256(ascii(str(folder / "weather.csv")).encode()).hexdigest()[:16]
    kept = own / "autosave" / f"work-{place}-5a2c2d0259077ad5-433ff93964ea.json"
    kept.parent.mkdir()
    shutil.copy(own / "weather-tree.json", kept)
    (folder / "tables").mkdir()
    return folder


def move(folder, *names):
    for name in names:
        (folder / name).rename(folder / "tables" / name)


def work_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json")}


@asynccontextmanager
async def joined(folder):
    app = seat_app(SeatAccess(folder, folder / "work" / "root"), "root")
    async with app.run_test(size=(80, 24)) as pilot:
        screen = Screen(app, pilot)
        await screen.settle()
        yield screen
    app.autosaver.autosave.close()


def test_marks_are_the_same_before_and_after_the_move(folder, capsys):
    assert main(["mark", str(folder)]) == 0
    before = capsys.readouterr().out
    scores = [(row["exercise"], row["score"]) for row in csv.DictReader(io.StringIO(before))]
    assert scores == [("quiz", "0"), ("tree", "1")]
    move(folder, "weather.csv")
    assert main(["mark", str(folder)]) == 0
    assert capsys.readouterr().out == before


async def test_before_the_move_nothing_is_read_or_lost_and_everyone_is_told(folder):
    before = work_in(folder)
    assert "its data, weather, isn't shared" in offer_lines(folder)[-1]
    async with joined(folder) as screen:
        assert "Your last tree is kept, but it needs weather.csv and later.csv" in screen.text
        await screen.press(*"golf", "enter", "s")
        assert "'weather', isn't shared" in await screen.press("Q")
        assert "A seat opens only" in await screen.press(*OPEN_SAVED)
    assert before.items() <= work_in(folder).items()


async def test_a_test_file_that_was_left_behind_is_named(folder):
    move(folder, "weather.csv")
    async with joined(folder) as screen:
        assert "it needs later.csv" in screen.text


async def test_after_the_move_trees_and_the_quiz_carry_on(folder):
    move(folder, "weather.csv", "later.csv")
    async with joined(folder) as screen:
        screen.line_with("3 leaves", "75.0%")
        assert "4 leaves" in await screen.press("n")
    async with joined(folder) as screen:
        assert "4 leaves" in screen.text
        await screen.press(*OPEN_SAVED)
        screen.line_with("3 leaves", "75.0%")
        assert "question 2 of 2 · weather, seed 7" in await screen.press("Q")


async def test_work_resumes_on_a_table_that_was_moved_and_then_changed(folder):
    move(folder, "weather.csv", "later.csv")
    with (folder / "tables" / "weather.csv").open("a") as table:
        table.write("sun,no,yes\n")
    async with joined(folder) as screen:
        await screen.press(*"weather", "enter")
        assert "7 rows" in screen.text and "3 leaves" in screen.text
