import pandas as pd
import pytest

from tests.ui.screen import ID3, exploring
from tests.workspace.noise import coin_flips, is_chance
from tui_tree.reading.options import Roles

Y = Roles("y")
FOURTEEN_SPLITS = ["s", "down"] * 14


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    coin_flips().to_csv("d.csv", index=False)


async def test_splits_by_hand_start_again_by_default_and_that_can_be_undone():
    async with exploring("d.csv", roles=Y) as screen:
        await screen.press(*FOURTEEN_SPLITS)
        explorer, before = screen.app.explorer, screen.app.explorer.workspace
        assert "Start again" in await screen.press("H", "enter")
        assert explorer.workspace is before
        await screen.press("enter")
        screen.line_with("1 leaf", "· test ")
        await screen.press("u")
        assert explorer.workspace is before


async def test_splits_that_are_kept_have_no_test_on_any_screen():
    async with exploring("d.csv", size=(120, 40), roles=Y) as screen:
        await screen.press(*FOURTEEN_SPLITS, "H", "enter", "down", "enter", "home")
        screen.line_with("leaves", "· seen ")
        screen.line_with("*", "set apart, but seen")
        for key in "rXLi":
            text = (await screen.press(key)).replace("holds out rows to test on", "")
            assert " test " not in text and "held out" not in text and "held-out" not in text
        await screen.press("H", "enter")
        screen.line_with("1 leaf", "· test ")


async def test_automatic_splits_are_grown_again_unasked():
    async with exploring("d.csv", roles=Y, choices=ID3) as screen:
        assert "grown again without them" in await screen.press("a", "H", "enter")
        workspace = screen.app.explorer.workspace
        assert workspace.test_word == "test" and is_chance(workspace.test_fit.figure(), 120)


async def test_rows_are_held_out_by_a_condition_and_marked_in_the_export():
    async with exploring("d.csv", roles=Y) as screen:
        await screen.press("H", *"condition", "enter")
        assert "Did you mean 'year'" in await screen.press(*"yaer = 2024", "enter")
        await screen.press(*["backspace"] * 11, *"year = 2024", "enter")
        screen.line_with("Held out the", "rows where year = 2024")
        await screen.press("E", *"rows", "enter", "enter")
    exported = pd.read_csv("d-node-0.csv")
    assert list(exported["held out"]) == list(exported.year == 2024)


async def test_resuming_on_a_table_that_has_changed_keeps_the_test():
    async with exploring("d.csv", roles=Y, choices=ID3) as screen:
        await screen.press("H", "enter", "a")
        figure = screen.app.explorer.workspace.test_fit.figure()
    coin_flips().sort_values("a").to_csv("d.csv", index=False)
    async with exploring("d.csv", roles=Y) as screen:
        await screen.press("R")
        screen.line_with(f"test {figure:.1%}")
