import os
import shutil
from dataclasses import replace

import pytest

from tests.ui.screen import exploring
from tui_tree.classroom.server import confinement
from tui_tree.classroom.server.confinement import SeatAccess, class_tables, kept_back, read_ahead
from tui_tree.cli.main import main
from tui_tree.engine.progress import unwatched
from tui_tree.errors import UserError
from tui_tree.reading.options import ReadOptions
from tui_tree.storage.saved import load_model, save_model

TABLE = "secret,label\nx,yes\ny,no\n"
REFUSED = "A seat opens only"


@pytest.fixture
def access(folder):
    own, other = folder / "work" / "ann", folder / "work" / "bob"
    (own / "autosave").mkdir(parents=True)
    other.mkdir()
    names = ["host_key", "key.md", "answers.csv", "Grade book.xlsx", ".hidden.csv", "notes.txt"]
    for path in [*map(folder.joinpath, names), other / "rows.csv", folder.parent / "outside.csv"]:
        path.write_text(TABLE)
    (own / "mine.csv").write_text("a,b\nx,yes\ny,no\n")
    (folder / "seats.csv").write_text("user,password\nann,secret\n")
    (folder / "slips.csv").write_text('"User";"Password"\r\nann;secret\r\n', encoding="utf-16")
    (folder / "link.csv").symlink_to(folder.parent / "outside.csv")
    (own / "link.csv").symlink_to(folder / "seats.csv")
    (own / "up").symlink_to(folder)
    os.link(other / "rows.csv", folder / "hard.csv")
    os.mkfifo(folder / "pipe.csv")
    assert main(["grow", "golf", "-o", str(folder / "model.json")]) == 0
    return SeatAccess(folder, own)


def seat(access, source):
    options = {"access": access, "work_folder": access.own_folder / "autosave"}
    return exploring(str(source), app_options=options)


def test_only_the_classs_tables_and_own_files_are_listed(access, folder):
    assert access.offered() == [folder / "weather.csv"]
    assert [path.name for path in access.listing(folder)] == ["mine.csv", "weather.csv"]
    assert {"seats.csv", "answers.csv", "link.csv"} <= {path.name for path in kept_back(folder)}
    for path in access.listing(access.home()):
        assert access.to_read(str(path)) == str(path)
    assert access.to_read("iris") == "iris"


def test_a_gradebook_is_kept_back_under_any_name(folder, capsys):
    (folder / "work" / "ann").mkdir(parents=True)
    main(["grow", "golf", "-o", str(folder / "work" / "ann" / "tree.json")])
    capsys.readouterr()
    assert main(["mark", str(folder)]) == 0
    gradebook = capsys.readouterr().out
    assert "ann" in gradebook
    (folder / "week1.csv").write_text(gradebook)
    assert class_tables(folder) == [folder / "weather.csv"]


def test_a_table_is_shared_until_it_changes(access, folder):
    (folder / "empty.csv").touch()
    table, shared = folder / "weather.csv", read_ahead(folder)
    ann, bob = (SeatAccess(folder, folder / "work" / name, shared) for name in ("ann", "bob"))
    asked = (str(table), ReadOptions(), unwatched)
    assert ann.read(*asked) is bob.read(*asked)
    assert [name for name, _, _ in shared if "/" in name] == [str(table)]
    table.write_text(TABLE)
    assert ann.read(*asked).table.length == 2


def test_every_other_file_is_refused_in_the_same_words(access, folder):
    allowed = {folder / "weather.csv", access.own_folder / "mine.csv"}
    paths = [str(path) for path in folder.parent.rglob("*") if path not in allowed]
    typed = ["../../seats.csv", "../bob/rows.csv", "up/seats.csv", "~/x", "-", "", "absent", "a\0"]
    for name in [*paths, *typed]:
        with pytest.raises(UserError, match=REFUSED):
            access.to_read(name)


def test_writing_stays_among_own_files(access, folder):
    assert access.to_write("my tree.json") == access.own_folder / "my tree.json"
    assert access.to_write("mine.csv") == access.own_folder / "mine.csv"
    outside = [str(folder / "weather.csv"), "../bob/x", "../x", "..", "link.csv", "up/x", "~/x"]
    for name in [*outside, "autosave", "autosave/x", ".seat", "a.quiz.json", "a\0", "x" * 300]:
        with pytest.raises(UserError, match="only among your own files"):
            access.to_write(name)


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_BYTES"])
def test_a_full_folder_only_replaces(access, monkeypatch, limit):
    monkeypatch.setattr(confinement, limit, 1)
    with pytest.raises(UserError, match="full"):
        access.to_write("more.csv")
    assert access.to_write("mine.csv").name == "mine.csv"


@pytest.mark.parametrize("action", ["Open other data", "Lay the tree over"])
async def test_the_palette_and_picker_refuse_a_typed_path(access, folder, action):
    async with seat(access, folder / "weather.csv") as screen:
        await screen.type("s:" + action)
        await screen.press("enter")
        if "Open a file" in screen.text:
            await screen.type("Open a file")
            await screen.press("enter")
        assert "mine.csv" in screen.text and "../" not in screen.text
        await screen.type("../../seats.csv")
        assert REFUSED in await screen.press("enter")
        assert "secret" not in screen.text


@pytest.mark.parametrize("keys", [["W"], ["E", "enter"]])
async def test_saving_and_exporting_refuse_other_places(access, folder, keys):
    before = (folder / "seats.csv").read_text()
    async with seat(access, folder / "weather.csv") as screen:
        await screen.press("s", *keys, "ctrl+u")
        await screen.type("../../seats.csv")
        assert "only among your own files" in await screen.press("enter", "enter")
        await screen.press("ctrl+u", *"out.txt", "enter")
    assert (folder / "seats.csv").read_text() == before
    assert "overcast" in (access.own_folder / "out.txt").read_text().lower()


@pytest.mark.parametrize("part", ["data", "test file"])
async def test_a_saved_tree_cannot_name_a_way_out(access, folder, part):
    outside = str(shutil.copy(folder / "weather.csv", folder.parent / "elsewhere.csv"))
    model = load_model(folder / "model.json")
    if part == "data":
        model = replace(model, source=replace(model.source, location=outside))
    else:
        model = replace(model, test_file=outside)
    save_model(model, access.own_folder / "tree.json")
    async with seat(access, folder / "weather.csv") as screen:
        await screen.press("o", *"Open a file", "enter", *"tree.json", "enter")
        assert REFUSED in screen.text


async def test_work_that_no_longer_fits_does_not_bar_the_table(access, folder):
    table = folder / "weather.csv"
    async with seat(access, table) as screen:
        assert "3 leaves" in await screen.press("s")
    table.write_text("colour,ripe\nred,yes\ngreen,no\n")
    async with seat(access, table) as screen:
        assert "target ripe" in screen.text
