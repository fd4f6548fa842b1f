"""The results, the leaf table, predictions, another file, and writing files."""

import csv
import random

import pytest

from tests.cli.running import CASES, run_json
from tests.ui.screen import ID3, exploring
from tui_tree.export.formats import FORMATS
from tui_tree.reading.options import Roles
from tui_tree.storage.saved import load_model
from tui_tree.views.results import widget as results

UNSEEN = {"source": str(CASES / "unseen.csv"), "roles": Roles("y")}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def cells(screen, *parts):
    return screen.line_with(*parts).strip("┃█▸ ").split()


async def test_results_of_the_split_on_sex():
    async with exploring("titanic", size=(80, 30)) as screen:
        await screen.press("s", "r")
        assert cells(screen, "training rows", "2,201")[2:5] == ["2,201", "77.6%", "67.7%"]
        assert cells(screen, "1,364") == ["No", "1,364", "126", "1,490", "91.5%", "78.8%"]
        assert "Your own splits are left out" in " ".join(screen.text.replace("┃", "").split())
        assert "By class, on cross-validation" in await screen.press("right")
        assert "held-out rows" in await screen.press("H", "enter", "enter")


async def test_long_cross_validation_waits_to_be_asked(monkeypatch):
    monkeypatch.setattr(results, "MOST_CELLS_UNASKED", 0)
    async with exploring("cars", choices={"max_depth": 1}) as screen:
        assert "Enter cross-validates" in await screen.press("r")
        assert "cross-validation" not in screen.text
        await screen.press("enter")
        screen.line_with("cross-validation", "392")


async def test_small_leaves_hide_and_a_rule_can_be_read_whole():
    async with exploring("titanic", choices=ID3) as screen:
        assert "12 of 14 have 10 rows" in await screen.press("a", "L", "+")
        assert "6 of 14 have 100 rows" in await screen.press("+", "+")
        await screen.press(" ")
        for condition in ("Sex = Female", "Class = 1st", "Age = Adult"):
            screen.line_with(f"┃  {condition}   ")
        assert "Leaves · 14 " in await screen.press("escape", "+", "+")


async def test_a_typed_row_stops_early_and_follows_the_settings():
    async with exploring(**UNSEEN) as screen:
        await screen.press("a", "p", *"type", "enter", "n", "tab", *"pad", "enter")
        screen.line_with("Predicts buy (buy 66.7%, skip 33.3%)")
        screen.line_with("Stopped early", "item = pad")
        assert screen.app.explorer.number == 1
        await screen.press("A", *["down"] * 5, "right", "enter")
        screen.line_with("buy 60.0%", "Laplace")
        await screen.press("enter", "tab", "ctrl+u", *"INK", "enter")
        screen.line_with("Predicts skip")
        assert screen.app.explorer.number == 2 and "Stopped early" not in screen.text


async def test_the_row_under_the_cursor_and_a_wrong_value():
    async with exploring("iris") as screen:
        await screen.press("a", "3", "down", "p", "enter")
        screen.line_with("row 2, a training row")
        screen.line_with("petal_length <= 2.45", "as petal_length = 1.4")
        screen.line_with("Predicts setosa", "That is right")
        assert "needs a number" in await screen.press("enter", "x", "enter")
        assert "a training row" in await screen.press("escape", " ")  # Any row may be drawn.


async def test_laying_over_a_file_with_and_without_the_target(folder):
    (folder / "next.csv").write_text("zone,item,y\nn,pen,buy\n" + "s,pen,buy\n" * 3)
    (folder / "open.csv").write_text("zone,item\nn,pen\ns,pen\n")
    async with exploring(**UNSEEN, size=(110, 30)) as screen:
        await screen.press("s", "D", *"next", "enter")
        assert cells(screen, "zone = s", "75.0%")[4:10] == (
            ["3", "57.1%", "75.0%", "+17.9", "0.0%", "100.0%"]
        )
        screen.line_with("Accuracy is 25.0% here")
        await screen.press("D", *"open", "enter")
        assert cells(screen, "zone = s", "50.0%")[4:] == ["1", "57.1%", "50.0%", "-7.1"]
        await screen.press("a")
        screen.line_with("item = pen", "50.0%")


async def test_saving_and_every_export(folder):
    async with exploring("golf") as screen:
        await screen.press("a", "W", "enter")
        for name in FORMATS:
            await screen.press("E", *name, *["enter"] * (3 if name == "sql" else 2))
    assert len(load_model("golf-tree.json").tree.leaves) == 5
    assert run_json("evaluate", "golf-tree.json", "golf")["accuracy"] == 1
    written = [path.read_text().lower() for path in folder.iterdir()]
    assert len(written) == len(FORMATS) + 1 and all("overcast" in text for text in written)


async def test_a_nodes_rows_and_another_files_predictions(folder):
    (folder / "new.csv").write_text(text := "zone,item\nn,pad\ns,ink\n")
    async with exploring(**UNSEEN) as screen:
        await screen.press("a", "down", "E", *"rows", "enter", "enter")
        await screen.press("E", *"predictions", "enter", *"new", "enter")
        assert "destroy" in await screen.press("ctrl+u", *"new.csv", "enter", "enter")
        assert "stopped early" in await screen.press("ctrl+u", *"out.csv", "enter")
    rows = (folder / "unseen-node-1.csv").read_text()
    assert rows == "zone,item,y\nn,pen,buy\nn,pen,buy\nn,ink,skip\n"
    predictions = csv.DictReader((folder / "out.csv").read_text().splitlines())
    assert [row["prediction"] for row in predictions] == ["buy", "skip"]
    assert (folder / "new.csv").read_text() == text


AWKWARD = {
    "one row": "x,y\n1,a\n",
    "gaps": "x,gap,n,y\n1,,1,a\n2,,0,\n3,,2,b\n,,1,c\n4,,1,b\n",
    "dates": "x,when,y\n1,2024-01-31,2024-02-01\n2,2024-03-05,2024-04-01\n3,,2025-01-01\n",
    "wide": "名前" * 30
    + ",[b]\x1b,y\n"
    + "".join(f"値{n % 3},{n},{n / 7 - 1}\n" for n in range(20)),
}


@pytest.mark.parametrize("name", AWKWARD)
async def test_random_keys_on_awkward_tables(folder, name):
    (folder / "d.csv").write_text(AWKWARD[name])
    chance = random.Random(name)
    moves = [*"rLCpaf+- Nxuz", "up", "down", "down", "left", "right", *["enter"] * 4, "escape"]
    async with exploring("d.csv", roles=Roles("y")) as screen:
        for step in range(250):
            keys = ["D", "d", "enter"] if step % 25 == 0 else [chance.choice(moves)]
            await screen.press(*keys)
            if step % 5 == 4:
                await screen.resize(*chance.choice([(60, 16), (80, 24), (140, 40)]))
                await screen.close_dialogs()
        assert not screen.has_quit
