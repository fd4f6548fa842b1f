"""The working, compare, pairs and is-it-real views."""

import pytest

from tests.cli.running import CASES
from tests.ui.screen import exploring
from tui_tree.reading.options import Roles


def written(tmp_path, text):
    path = tmp_path / "data.csv"
    path.write_text(text)
    return exploring(str(path), roles=Roles("y"))


async def test_the_working_tells_the_story_without_scrolling_and_follows_the_selection():
    async with exploring("golf") as screen:
        await screen.press("w")
        screen.line_with("Outlook = Sunny", "3/5 = 0.600", "2/5 = 0.400", "0.97095")
        screen.line_with("4/14 × 0.00000 + 5/14 × 0.97095 + 5/14 × 0.97095 = 0.69354")
        screen.line_with("gain", "0.94029 − 0.69354 = 0.24675")
        assert "0.9403 − 0.7885 = 0.1518" in await screen.press("]")
        assert "0.971 − 0.000 = 0.971" in await screen.press("[", "s", "down", "down")
        assert "rpart's improve" in await screen.press("3", "end")


async def test_the_working_of_a_typed_split_in_use():
    async with exploring("titanic") as screen:
        await screen.press("S", *"Class = 3rd", "enter", "w")
        screen.line_with("Space shows the split in use")
        await screen.press("3", " ")
        screen.line_with("gain", "= 0.0080")
        await screen.press("]")
        screen.line_with("The working · Class")


async def test_the_working_explains_why_c45_ranks_a_number_lower():
    async with exploring("iris", choices={"algorithm": "c45"}) as screen:
        assert "c45 first takes" in await screen.press("w")


async def test_a_broad_reduction_beats_one_small_pure_branch():
    async with exploring(str(CASES / "weighted_children.csv"), roles=Roles("y")) as screen:
        await screen.press("=", "down")
        left, right = screen.line_with("Information gain", "0.278", "0.108").split("0.108")
        assert "✓" in left and "✓" not in right
        screen.line_with("Every criterion prefers broad.", "Only lone makes a pure branch")
        await screen.press("=")
        screen.line_with("pinned  lone")
        assert "Compare" not in await screen.press("=")


async def test_compare_marks_where_the_criteria_disagree(tmp_path):
    # Four pure branches gain 1 bit, a ratio of 1/2. The two gain 0.549, a ratio of 0.575.
    rows = zip("aabbccdd", "pppppqqq", "nnnnyyyy", strict=True)
    async with written(tmp_path, "many,two,y\n" + "\n".join(map(",".join, rows))) as screen:
        await screen.press("=", "down")
        assert "≠" in screen.line_with("Gain ratio", "0.500", "0.575")
        assert "≠" not in screen.line_with("Gini gain")
        screen.line_with("The criteria disagree.")


async def test_a_typed_split_is_compared_and_pinned_without_being_made():
    async with exploring("titanic") as screen:
        await screen.press("=", "3", "S", *"Class = 3rd", "enter")
        screen.line_with("Information gain", "0.142", "0.008")
        await screen.press("=")
        screen.line_with("pinned  Class = 3rd", "Sex")
        assert not screen.app.explorer.node.split


async def test_a_pair_solves_xor_in_one_undoable_step(tmp_path):
    rows = [f"{x},{z},{'ny'[(x > 2) ^ (z > 2)]}" for x in range(6) for z in range(6)]
    async with written(tmp_path, "x,z,y\n" + "\n".join(rows)) as screen:
        await screen.press("P")
        screen.line_with("x <= 2.5", "with z <= 2.5", "0.000 + 0.000", "+1.000")
        screen.line_with("Each number is cut once")
        await screen.press("enter")
        screen.line_with("4 leaves", "100.0%")
        await screen.press("u")
        screen.line_with("1 leaf")


async def test_pairs_sort_by_their_extra_gain():
    async with exploring("titanic") as screen:
        await screen.press("P")
        screen.line_with("▸Class", "with Sex", "0.199")
        await screen.press(" ")
        screen.line_with("▸Class", "with Age", "+0.012")


async def test_is_it_real_follows_the_highlight_and_tests_held_out_rows():
    async with exploring("titanic", choices={"test": 0.3}) as screen:
        await screen.press("i")
        screen.line_with("gain", "shuffled", "wins", "held out")
        screen.line_with("▸Sex", "100%", "✓ real")
        await screen.press("]")
        screen.line_with("▸Class", "0%", "✓ real")
        await screen.press("3", "down")
        assert screen.app.explorer.highlighted.name == "Age"


@pytest.mark.parametrize(
    ("key", "at_a_pure_leaf"),
    [("w", "0.000 − 0.000"), ("=", "pinned"), ("P", "no pairs"), ("i", "nothing to test")],
)
async def test_each_view_bears_the_smallest_screen_and_a_pure_leaf(key, at_a_pure_leaf):
    async with exploring("golf", (60, 16)) as screen:
        await screen.press(key, "]", "3", "end", "home", "[", "1", "s", "down")
        await screen.resize(100, 36)
        assert at_a_pure_leaf in screen.text


async def test_a_pinned_split_may_send_rows_down_only_one_branch():
    async with exploring("golf") as screen:
        await screen.press(*"sjj]=1gS", *"Temperature = Cool", "enter", "j", "j")
        screen.line_with("has no branch for")
