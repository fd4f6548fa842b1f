import os
import shutil
from dataclasses import replace

import pytest

from tests.cli.running import run
from tests.ui.screen import exploring, running
from tui_tree.classroom.server import confinement
from tui_tree.classroom.server.confinement import SeatAccess, read_ahead
from tui_tree.classroom.server.offer import offer_lines
from tui_tree.classroom.server.seat import seat_app
from tui_tree.cli.main import main
from tui_tree.engine.progress import unwatched
from tui_tree.errors import UserError
from tui_tree.reading.options import ReadOptions
from tui_tree.storage.saved import load_model, save_model

TABLE = "secret,label\nx,yes\ny,no\n"
WEATHER = "tables/weather.csv"
REFUSED = "A seat opens only"


@pytest.fixture
def access(folder):
    own, other = folder / "work" / "ann", folder / "work" / "bob"
    (own / "autosave").mkdir(parents=True)
    other.mkdir()
    names = ["host_key", "logins.xlsx", "AnswerKey.csv", "final_grades.csv", "tables/.hidden.csv"]
    for path in [*map(folder.joinpath, names), other / "rows.csv", folder.parent / "outside.csv"]:
        path.write_text(TABLE)
    (own / "mine.csv").write_text("a,b\nx,yes\ny,no\n")
    (folder / "seats.csv").write_text("user,password\nann,secret\n")
    (folder / "tables" / "link.csv").symlink_to(folder.parent / "outside.csv")
    (own / "link.csv").symlink_to(folder / "seats.csv")
    (own / "up").symlink_to(folder)
    os.link(other / "rows.csv", folder / "tables" / "hard.csv")
    os.mkfifo(folder / "tables" / "pipe.csv")
    assert main(["grow", "golf", "-o", str(folder / "model.json")]) == 0
    return SeatAccess(folder, own)


def seat(access, source):
    options = {"access": access, "work_folder": access.own_folder / "autosave"}
    return exploring(str(source), app_options=options)


def test_only_the_classs_tables_and_own_files_are_listed(access, folder):
    assert access.offered() == [folder / WEATHER]
    assert [path.name for path in access.listing(folder)] == ["mine.csv", "weather.csv"]
    for path in access.listing(access.home()):
        assert access.to_read(str(path)) == str(path)
    assert access.to_read("iris") == "iris"


def test_a_table_in_tables_is_shared_whatever_its_name_or_header(access, folder):
    (folder / "tables" / "quiz answers.csv").write_text("user,password\na,b\n")
    assert [path.name for path in access.offered()] == ["quiz answers.csv", "weather.csv"]


def test_tables_as_a_link_shares_nothing(access, folder):
    (folder / "tables").rename(folder / "aside")
    (folder / "tables").symlink_to(folder)
    assert access.offered() == []
    for name in (folder / "seats.csv", folder / "tables" / "seats.csv"):
        with pytest.raises(UserError, match=REFUSED):
            access.to_read(str(name))
    assert "must be a folder, and not a link" in offer_lines(folder)[1]


def test_a_loose_files_place_leads_only_to_the_shared_table_of_that_name(access, folder):
    (folder / "weather.csv").write_text(TABLE)
    assert access.to_read(str(folder / "weather.csv")) == str(folder / WEATHER)


def test_the_lecturer_is_told_what_is_shared_and_what_is_not(access, folder):
    lines = offer_lines(folder)
    assert lines[0] == "Tables     weather.csv"
    assert "Skipped    hard.csv, link.csv, pipe.csv" in lines
    assert "Not shared AnswerKey.csv, final_grades.csv, logins.xlsx" in lines
    assert f"To share one, move it into {folder}/tables/" in "".join(lines)
    assert "seats.csv" not in "".join(lines)


def test_a_quiz_is_set_only_on_shared_data(folder, capsys):
    loose = folder / "loose.csv"
    loose.write_text((folder / WEATHER).read_text() + "\n")
    assert main(["quiz", str(loose), "--set", str(folder)]) == 2
    assert f"{folder}/tables/" in capsys.readouterr().err
    shutil.copy(loose, folder / "tables")
    assert main(["quiz", str(loose), "--set", str(folder)]) == 0


@pytest.mark.parametrize("name", ["marks.csv", "weather.csv"])
def test_marks_are_not_written_where_the_class_reads(folder, capsys, name):
    main(["grow", "golf", "-o", str(folder / "ann.json")])
    assert main(["mark", str(folder), "-o", str(folder / "tables" / name)]) == 2
    assert "The class can read" in capsys.readouterr().err
    assert main(["mark", str(folder)]) == 0
    assert [row.split(",")[0] for row in capsys.readouterr().out.split("\n")[1:-1]] == ["ann"]


def test_a_table_is_shared_until_it_changes(access, folder):
    (folder / "tables" / "empty.csv").touch()
    table, shared = folder / WEATHER, read_ahead(folder)
    ann, bob = (SeatAccess(folder, folder / "work" / name, shared) for name in ("ann", "bob"))
    asked = (str(table), ReadOptions(), unwatched)
    assert ann.read(*asked) is bob.read(*asked)
    assert [name for name, _, _ in shared if "/" in name] == [str(table)]
    table.write_text(TABLE)
    assert ann.read(*asked).table.length == 2


def test_every_other_file_is_refused_in_the_same_words(access, folder):
    allowed = {folder / WEATHER, access.own_folder / "mine.csv"}
    paths = [str(path) for path in folder.parent.rglob("*") if path not in allowed]
    typed = ["../../seats.csv", "../bob/rows.csv", "up/seats.csv", "~/x", "-", "", "absent", "a\0"]
    for name in [*paths, *typed]:
        with pytest.raises(UserError, match=REFUSED):
            access.to_read(name)


def test_writing_stays_among_own_files(access, folder):
    assert access.to_write("my tree.json") == access.own_folder / "my tree.json"
    assert access.to_write("mine.csv") == access.own_folder / "mine.csv"
    outside = [str(folder / WEATHER), "../bob/x", "../x", "..", "link.csv", "up/x", "~/x"]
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
    async with seat(access, folder / WEATHER) as screen:
        await screen.type("s:" + action)
        await screen.press("enter")
        if "Open a file" in screen.text:
            await screen.type("Open a file")
            await screen.press("enter")
        assert "mine.csv" in screen.text and "../" not in screen.text
        await screen.type("../../seats.csv")
        await screen.press("enter")
        screen.line_with(REFUSED)
        assert "secret" not in screen.text


@pytest.mark.parametrize("keys", [["W"], ["E", "enter"]])
async def test_saving_and_exporting_refuse_other_places(access, folder, keys):
    before = (folder / "seats.csv").read_text()
    async with seat(access, folder / WEATHER) as screen:
        await screen.press("s", *keys, "ctrl+u")
        await screen.type("../../seats.csv")
        assert "only among your own files" in await screen.press("enter", "enter")
        await screen.press("ctrl+u", *"out.txt", "enter")
    assert (folder / "seats.csv").read_text() == before
    assert "overcast" in (access.own_folder / "out.txt").read_text().lower()


@pytest.mark.parametrize("place", ["../elsewhere.csv", "loose.csv"])
@pytest.mark.parametrize("part", ["data", "test file"])
async def test_a_saved_tree_cannot_name_a_way_out(access, folder, part, place):
    outside = str(shutil.copy(folder / WEATHER, (folder / place).resolve()))
    model = load_model(folder / "model.json")
    if part == "data":
        model = replace(model, source=replace(model.source, location=outside))
    else:
        model = replace(model, test_file=outside)
    save_model(model, access.own_folder / "tree.json")
    async with seat(access, folder / WEATHER) as screen:
        await screen.press("o", *"Open a file", "enter", *"tree.json", "enter")
        assert REFUSED in screen.text


async def test_work_that_no_longer_fits_does_not_bar_the_table(access, folder):
    table = folder / WEATHER
    async with seat(access, table) as screen:
        assert "3 leaves" in await screen.press("s")
    table.write_text("colour,ripe\nred,yes\ngreen,no\n")
    async with seat(access, table) as screen:
        assert "target ripe" in screen.text


async def test_a_class_table_comes_before_the_bundled_set_of_its_name(tmp_path):
    (tmp_path / "tables").mkdir()
    for name in ("carseats", "other"):
        (tmp_path / "tables" / f"{name}.csv").write_text(f"{name},sold\na,p\nb,q\nb,q\n")
    own = tmp_path / "work" / "ann"
    own.mkdir(parents=True)
    async with running(seat_app(SeatAccess(tmp_path, own), "ann")) as screen:
        assert "3 rows · target sold" in await screen.press(*"carseats", "enter", "s")
    async with running(seat_app(SeatAccess(tmp_path, own), "ann")) as screen:
        assert "3 rows · target sold" in screen.text
    assert ",tree,carseats,sold,id3,1,1,100," in run("mark", tmp_path).out
