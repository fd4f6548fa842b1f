"""Shaping the data on the screen."""

from tests.cli.running import CASES
from tests.ui.screen import ID3, exploring
from tui_tree.classroom.actions import own_actions
from tui_tree.reading.options import Roles


async def test_a_filter_is_previewed_applied_and_undone():
    async with exploring("penguins", (100, 30), choices=ID3) as screen:
        await screen.press("s", "&", *"island = biscoe")
        screen.line_with("Keeps 168 of 344")
        await screen.press("enter")
        screen.line_with("168 rows where island = Biscoe")
        screen.line_with("Rows · 168")
        assert screen.app.explorer.tree.root.split
        assert "344 rows · target" in await screen.press("u")


async def test_a_filter_deals_the_test_rows_afresh():
    async with exploring("penguins", (100, 30), choices={**ID3, "test": 0.3}) as screen:
        await screen.press("s", "&", *"sex = male", "enter")
        assert screen.app.explorer.workspace.is_test_seen


async def test_a_derived_column_is_ranked_predicted_from_and_removed():
    async with exploring("iris", (100, 30), choices=ID3) as screen:
        await screen.press("%", *"area = petal_length * petal_width")
        screen.line_with("petal_length 1.4, petal_width 0.2", "→ 0.2")
        await screen.press("enter", "S", *"area > 1", "enter")
        assert screen.app.explorer.tree.columns == ("area",)
        await screen.press("p", "enter")
        screen.line_with("Predicts setosa")
        await screen.press("C", "end", "enter", *"Remove", "enter")
        assert "area" not in screen.app.explorer.workspace.table.by_name
        await screen.press("u")
        assert screen.app.explorer.tree.columns == ("area",)


async def test_a_derived_target_has_its_source_ignored_and_is_resumed():
    async with exploring("cars", (100, 30), choices=ID3) as screen:
        await screen.press("%", *"thrifty = mpg >= 30", "enter", "t", *"thrifty", "enter", "s")
        assert "mpg" not in [each.name for each in screen.app.explorer.view.ranking.entries]
        await screen.press("C")
        screen.line_with("mpg", "ignored")
    async with exploring("cars", (100, 30)) as screen:
        await screen.press("R", "enter")
        screen.line_with("target thrifty")


async def test_a_category_is_put_in_order_in_the_columns_screen():
    start = {"roles": Roles("response"), "choices": {"splits": "binary"}}
    async with exploring(str(CASES / "ordered.csv"), (100, 30), **start) as screen:
        await screen.press("C", "enter", *"order", "enter", *"low, high", "enter")
        screen.line_with("no place for 'medium'")
        await screen.press(*["backspace"] * 4, *"medium, high", "enter")
        screen.line_with("dose", "0.252", "<= low")
        await screen.press("enter", *"as categories", "enter")
        assert "<= low" not in screen.text


async def test_a_new_order_relabels_a_cut_and_shaping_alone_is_kept():
    start = {"roles": Roles("response"), "choices": {"splits": "binary"}}
    async with exploring(str(CASES / "ordered.csv"), (100, 30), **start) as screen:
        await screen.press("C", "enter", *"order", "enter", *"low, medium, high", "enter")
        await screen.press("1", "S", *"dose <= medium", "enter", "3", "enter", *"order", "enter")
        await screen.press("ctrl+u", *"medium, high, low", "enter")
        screen.line_with("dose in low, medium")
    async with exploring("cars") as screen:
        await screen.press("&", *"year >= 76", "enter")
    async with exploring("cars") as screen:
        assert "where year >= 76" in await screen.press("R")


async def test_a_quiz_can_be_on_the_error():
    options = {"more_actions": own_actions()}
    async with exploring("golf", app_options=options, choices={"criterion": "error"}) as screen:
        assert "error" in await screen.press("Q", "enter", "?")
