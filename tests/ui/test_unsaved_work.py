"""Work that can't be saved is never dropped in silence, and a seat never makes any."""

import asyncio
import errno
import threading

import pytest

from tests.ui.screen import exploring
from tui_tree.classroom.actions import classroom_actions
from tui_tree.classroom.server import confinement
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.storage import atomic
from tui_tree.storage.saved import load_model
from tui_tree.ui import app, autosaver, jobs

WARNING = "Your work isn't saved: the disk is full."
REFUSAL = "That change wasn't made"
QUESTION = "Unsaved work"


class Disk:
    is_full = False


@pytest.fixture
def disk(monkeypatch, tmp_path):
    disk, real = Disk(), atomic._open

    def opened(file):
        stream = real(file)
        if disk.is_full:
            stream.close()
            raise OSError(errno.ENOSPC, "No space left on device")
        return stream

    monkeypatch.setattr(atomic, "_open", opened)
    monkeypatch.setattr(app, "RETRY_EVERY", 3600)
    monkeypatch.chdir(tmp_path)
    return disk


def explorer(folder, access=None):
    options = {"work_folder": folder / "kept", "more_actions": classroom_actions(folder, None)}
    return exploring("golf", app_options=options | {"access": access})


def seat(folder):
    return explorer(folder, SeatAccess(folder.parent, folder))


def kept_leaves(folder):
    return sorted(len(load_model(path).tree.leaves) for path in folder.glob("kept/*.json"))


async def test_the_warning_outlasts_keys_and_messages_until_a_save_succeeds(disk, tmp_path):
    async with explorer(tmp_path) as screen:
        disk.is_full = True
        for key in ["s", "down", "U", "?", "escape", "w", "n"]:
            assert WARNING in await screen.press(key)
        disk.is_full = False
        assert WARNING not in await screen.press("n")
        assert kept_leaves(tmp_path) == [5]


async def test_saving_is_tried_again_with_no_key(disk, tmp_path, monkeypatch):
    monkeypatch.setattr(app, "RETRY_EVERY", 0.01)
    async with explorer(tmp_path) as screen, asyncio.timeout(60):
        disk.is_full = True
        assert WARNING in await screen.press("s")
        disk.is_full = False
        while WARNING in screen.text:
            await screen.settle()
        assert kept_leaves(tmp_path) == [3]


@pytest.mark.parametrize("key", ["q", "ctrl+c", "ctrl+q"])
async def test_quitting_asks_and_stays_by_default(disk, tmp_path, key):
    async with explorer(tmp_path) as screen:
        disk.is_full = True
        assert QUESTION in await screen.press("s", key, key)
        assert QUESTION not in await screen.press("enter")
        assert not screen.has_quit
        await screen.press(key, "end")
        await screen.press("enter")
        assert screen.has_quit and not screen.app.autosaver.has_kept


async def test_a_window_too_small_for_the_question_still_warns(disk, tmp_path):
    async with explorer(tmp_path) as screen:
        disk.is_full = True
        await screen.press("s")
        await screen.resize(50, 10)
        assert WARNING in await screen.press("q", "end", "enter")
        assert not screen.has_quit


async def test_quitting_asks_when_a_save_under_way_then_fails(disk, tmp_path, monkeypatch):
    async with explorer(tmp_path) as screen:
        app, quitting, flush = screen.app, threading.Event(), screen.app.autosaver.flush

        def slow(progress=None):
            if progress:
                quitting.wait()
            quitting.set()
            flush()

        monkeypatch.setattr(autosaver, "NODE_COST", jobs.SLOW)
        monkeypatch.setattr(app.autosaver, "flush", slow)
        disk.is_full = True
        await screen.press_at_once("s", jobs=False)
        assert "save" in app.jobs.running and not app.autosaver.problem
        assert QUESTION in await screen.press("q")


@pytest.mark.parametrize("keys", [["W"], ["q", "down", "enter"]])
async def test_a_tree_saved_to_a_file_counts_as_kept_until_the_next_edit(tmp_path, keys):
    (tmp_path / "kept").touch()
    async with explorer(tmp_path) as screen:
        await screen.press("s", *keys, "ctrl+u")
        await screen.paste(str(tmp_path / "mine.json"))
        assert "isn't saved" not in await screen.press("enter")
        assert len(load_model(tmp_path / "mine.json").tree.leaves) == 3
        assert "isn't saved" in await screen.press("n")
        await screen.press("u")
        await screen.press("q")
        assert screen.has_quit and not screen.app.autosaver.has_kept


async def test_a_file_that_could_not_be_written_does_not_count(disk, tmp_path):
    async with explorer(tmp_path) as screen:
        disk.is_full = True
        assert QUESTION in await screen.press("s", "W", "enter", "q")


async def test_other_data_asks_first_and_drops_the_work_only_once_it_opens(disk, tmp_path):
    async with explorer(tmp_path) as screen:
        disk.is_full = True
        assert "Open other data and lose it" in await screen.press("s", "o")
        assert WARNING in await screen.press("end", "enter", "escape")
        assert WARNING not in await screen.press("o", "end", "enter", *"iris", "enter")
        assert "target species" in screen.text


async def test_the_tour_asks_first(disk, tmp_path):
    async with explorer(tmp_path) as screen:
        disk.is_full = True
        assert "Start the tour and lose it" in await screen.press("s", ":", *"tour", "enter")
        assert "Tour 1/" in await screen.press("end", "enter")


async def test_a_new_target_does_not_drop_the_unsaved_tree(disk, tmp_path):
    async with explorer(tmp_path) as screen:
        disk.is_full = True
        assert "Your tree for Play isn't saved" in await screen.press("s", "t", *"Wind", "enter")
        assert QUESTION in await screen.press("q")
        disk.is_full = False
        await screen.press("ctrl+c")
        assert screen.has_quit and kept_leaves(tmp_path) == [3]


async def test_a_seat_keeps_a_tree_at_its_limit_and_refuses_a_larger(tmp_path, monkeypatch):
    async with seat(tmp_path) as screen:
        await screen.press("s")
        (kept,) = tmp_path.glob("kept/*.json")
        monkeypatch.setattr(confinement, "MOST_BYTES", kept.stat().st_size)
        assert REFUSAL not in await screen.press("x", "s")
        assert REFUSAL in await screen.press("a")
        assert "3 leaves" in screen.text and "A sets its limits" in screen.text
        await screen.press("q")
        assert screen.has_quit and kept_leaves(tmp_path) == [3]


async def test_a_seat_refuses_edits_on_a_full_disk_but_not_the_tours(disk, tmp_path):
    async with seat(tmp_path) as screen:
        disk.is_full = True
        await screen.press("s")
        screen.line_with(REFUSAL, "the disk is full")
        assert "1 leaf" in screen.text
        assert "3 leaves" in await screen.press(":", *"tour", "enter", "s")


async def test_a_seats_edit_is_turned_into_text_once(tmp_path, monkeypatch):
    made, real = [], autosaver.model_text
    monkeypatch.setattr(autosaver, "model_text", lambda model: made.append(model) or real(model))
    async with seat(tmp_path) as screen:
        await screen.press("s")
    assert len(made) == 1 and kept_leaves(tmp_path) == [3]
