import random
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

import tui_tree
from tests.ui.screen import ID3, exploring


async def resize_to(screen, trees):
    return await screen.press("N", "ctrl+u", *str(trees), "enter")


async def test_stepping_shows_the_forest_of_that_many_trees():
    few, one = (tui_tree.forest("iris", trees=count, **ID3) for count in (3, 100))
    async with exploring("iris", choices=ID3) as screen:
        await screen.press("f")
        errors = (f"{1 - figure:.1%}" for figure in (one.oob_accuracy, one.single_tree))
        screen.line_with("100 trees", *errors)
        await screen.press("right", "right", "right")
        screen.line_with(" 3 trees", f"out-of-bag error {1 - few.oob_accuracy:.1%}")
        name = few.importance.index[0]
        figures = rf"{name} +{few.roots[name]} +\+{few.importance[name]:.1%}"
        assert re.search(figures, screen.text)
        assert few.tree(3).split(";")[0] in await screen.press("space")
        voters = len(few.vote(2)["votes"])
        await screen.press("space", "down")
        screen.line_with("Row 2: species is setosa", f"{voters} of 3" if voters else "seen it")
        assert "✗ wrong" in await screen.press("enter")
        assert "the sum of the rises" in await screen.press("space")
        assert "[forest]" in await screen.press("escape")
        assert "[forest]" not in await screen.press("escape")


async def test_bagging_the_size_and_the_held_out_rows():
    async with exploring("carseats", choices=ID3) as screen:
        assert "3 of 10 attributes" in await screen.press("f")
        assert "from 1 to 2,000" in await resize_to(screen, 0)
        await screen.press("escape")
        assert " 8 trees" in await resize_to(screen, 8)
        assert "Bagging" in await screen.press("B")
        await screen.press("H", "enter")
        bagged = tui_tree.forest("carseats", trees=8, attributes="all", test=0.3, **ID3)
        screen.line_with("8 trees", f"{1 - bagged.oob_accuracy:.1%}")
        assert "Its 280 draws" in await screen.press("space")
        assert "3 of 10 attributes" in await screen.press("B")


async def test_a_tree_is_grown_again_to_be_shown():
    first_branch = tui_tree.forest("golf").tree(100).splitlines()[2]
    async with exploring("golf") as screen:
        await screen.press("f", "space", "z")
        screen.line_with(re.search(r"\w+ (=|in) \S+", first_branch)[0])


async def test_the_chart_is_saved_as_a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with exploring("golf") as screen:
        await screen.press("f", "V", "enter")
    picture = ElementTree.parse(tmp_path / "out-of-bag-error.svg").getroot()
    assert "one tree" in "".join(picture.itertext())


async def test_with_nothing_to_grow_on_it_says_so():
    async with exploring(pd.DataFrame({"x": ["a"], "y": ["p"]})) as screen:
        await screen.close_dialogs() if screen.app.opened else await screen.press("enter")
        assert "two training rows" in await screen.press("f", "right", "space", "enter", "B")


@pytest.mark.parametrize("name", ["titanic", "hitters", "watermelon"])
async def test_any_keys_on_the_smallest_screen(name):
    keys = ["left", "right", "up", "down", "end", "space", "space", "enter", "B", "z", "b"]
    async with exploring(name, (60, 16), choices={**ID3, "max_depth": 3}) as screen:
        await screen.press("f")
        await resize_to(screen, 3)
        for key in random.Random(0).choices(keys, k=60):
            assert "nan" not in await screen.press(key)
            screen.line_with("forest", "tree", "vote", "importance")
