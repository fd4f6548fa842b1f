import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tests.ui.screen import ID3, exploring
from tui_tree.drawing.canvas import RISING
from tui_tree.drawing.lines import line_width, plain
from tui_tree.language.labels import label
from tui_tree.reading.options import Roles

HOSTILE = "<b>&[/]\x1b日本"


@pytest.fixture
def awkward(tmp_path):
    """Dates, gaps, outliers and text that must stay text."""
    random = np.random.default_rng(0)
    days, size = random.integers(0, 900, 240), random.lognormal(0, 2, 240)
    frame = pd.DataFrame(
        {
            "day": pd.Timestamp("2021-01-01") + pd.to_timedelta(days, unit="D"),
            HOSTILE: np.where(random.random(240) < 0.2, np.nan, size),
            "word": random.choice([HOSTILE, "plain", ""], 240),
            "same": 1.5,
            "amount": size + days / 100,
            "y": np.where((days > 400) ^ (random.random(240) < 0.1), HOSTILE, "no"),
        }
    )
    frame.to_csv(tmp_path / "awkward.csv", index=False)
    return str(tmp_path / "awkward.csv")


def drawn(screen, width=78, height=11):
    return plain(screen.app.main.lower.draw(width, height).lines)


def branches(screen):
    return [label(branch) for branch in screen.app.explorer.node.split.branches]


async def test_the_shaded_area_is_what_remains_of_the_entropy():
    async with exploring("mushroom") as screen:
        await screen.press("e")
        for gain in (0.906075, 0.480705, 0.416978):
            assert f"= gain {gain:.3f}" in screen.text
            _, top, *rest = drawn(screen, 140, 30).splitlines()
            plot = [line for line in rest if "│" in line]
            cells = re.sub(r"(?<=█)[\d.]{5}|▉", lambda found: "█" * len(found[0]), "".join(plot))
            shaded = sum(RISING.find(cell) / 8 for cell in cells if cell in RISING)
            assert shaded / (top.count("▁") * len(plot)) == pytest.approx(1 - gain, abs=0.02)
            await screen.press("]")


async def test_a_pure_node_has_no_chart_and_says_why():
    async with exploring("iris") as screen:
        await screen.press("s", "down", "e")
        assert "Pure" in drawn(screen)


async def test_the_cut_starts_at_the_peak_moves_and_splits():
    async with exploring("writeoff") as screen:
        await screen.press("v")
        screen.line_with("gain 0.381", "the best cut")
        screen.line_with("Balance <= 50000", "13", "0.391")
        await screen.press("down", "down")
        screen.line_with("Balance <= ", " 15 ")
        await screen.press("enter")
        assert [node.summary.size for node in screen.app.explorer.node.children] == [15, 15]
        await screen.press("right", "left", "left", "B", "s")
        assert branches(screen) == ["Balance <= 50000", "Balance > 50000"]


async def test_several_cuts_make_ranges():
    async with exploring("iris") as screen:
        await screen.press("v", " ", "end")
        assert "2 cuts" in screen.text
        await screen.press("enter")
        assert branches(screen) == [
            "petal_length <= 2.45",
            "2.45 < petal_length <= 6.8",
            "petal_length > 6.8",
        ]


async def test_values_move_between_groups():
    async with exploring("titanic") as screen:
        await screen.press("]", "v", "end", "left")
        await screen.press("up", "left", "enter")
        assert "Every value is in one group" in screen.text
        await screen.press("up", "right")
        screen.line_with("2 groups", "gain 0.008")
        await screen.press("enter")
        assert branches(screen) == ["Class in 1st, 2nd, Crew", "Class = 3rd"]


async def test_dates_are_cut_and_labelled_as_dates(awkward):
    async with exploring(awkward, roles=Roles("y")) as screen:
        await screen.press("v")
        screen.line_with("┴2021", "┴2022", "┴2023")
        screen.line_with("day <= 2022-02")


async def test_the_map_draws_cuts_and_marks_the_selected_region():
    async with exploring("iris") as screen:
        await screen.press("s", "m")
        lines = drawn(screen).splitlines()
        assert "↑ petal_width" in lines[0]
        assert "petal_length →" in lines[-1]
        cut = lines[1].rindex("│")
        assert {mark for line in lines for mark in "●○▲" if mark in line[:cut]} == {"●"}
        assert {mark for line in lines for mark in "●○▲" if mark in line[cut:]} == {"○", "▲"}
        await screen.press("1", "down")
        assert drawn(screen).splitlines()[1].index("┓") == cut
        await screen.press("3", " ")
        assert "○" not in drawn(screen)


async def test_the_axes_change_by_arrow_list_or_ranking():
    async with exploring("iris") as screen:
        await screen.press("m", "down")
        assert "↑ sepal_length" in screen.text
        await screen.press("enter", *"sepal_w", "enter", *"petal_w", "enter")
        assert "sepal_width →" in screen.text
        assert "↑ petal_width" in screen.text
        await screen.press("]", "]")
        assert "↑ sepal_length" in screen.text


async def test_the_map_owns_up_to_splits_on_other_attributes():
    async with exploring("penguins") as screen:
        await screen.press("S", *"island", "enter", "m")
        assert "splits on island not drawn" in screen.text
        await screen.press("1", "down")
        assert "only island = Biscoe" in screen.text
        assert "○" not in drawn(screen), "No Chinstrap penguin lives on Biscoe."


async def test_the_map_needs_two_numbers():
    async with exploring("titanic") as screen:
        assert "needs two attributes that are numbers or dates" in await screen.press("m", "right")


async def test_pruning_is_one_undo_step_and_owns_up_to_removing_hand_splits():
    async with exploring("iris", choices=ID3) as screen:
        explorer = screen.app.explorer
        assert "grow the tree first" in await screen.press("X")
        await screen.press("s", "a", "end")
        screen.line_with("9 leaves", "training 100.0%", "cross-validated", "in use")
        await screen.press("home", "down", "enter")
        assert len(explorer.tree.leaves) == 2
        screen.line_with("training 66.7%", "cross-validated 66.7%", "in use")
        assert "by hand" not in screen.text
        assert "removing 1 split made by hand" in await screen.press("left", "enter")
        await screen.press("u", "u")
        assert len(explorer.tree.leaves) == 9


async def test_the_plot_shows_the_test_rows_rmse_as_the_header_does():
    async with exploring("cars") as screen:
        await screen.press("H", "enter", "a", "X", "enter")
        figure = screen.app.explorer.workspace.test_fit.figure()
        screen.line_with("training", "cross-validated", f"test {figure:.3f}", "✓")


@pytest.mark.parametrize("target", ["y", "amount"])
@pytest.mark.parametrize("key", "evmX")
async def test_every_chart_fits_any_room_and_saves_as_svg(
    key, target, awkward, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    async with exploring(awkward, roles=Roles(target)) as screen:
        await screen.press("n", "n", "n", "1", "home", key, "3")
        view = screen.app.main.lower
        for _ in range(4):
            for width, height in [(58, 3), (58, 6), (78, 11), (138, 24)]:
                lines = view.draw(width, height).lines
                assert len(lines) <= height
                assert max(map(line_width, lines[1:])) <= width
            picture = ElementTree.fromstring(view.picture()[1](lambda _: None))
            assert not picture.findall(".//{*}b")
            assert "nan" not in ElementTree.tostring(picture, "unicode")
            await screen.press("]")
        await screen.press("[", "V", "enter")
        (saved,) = tmp_path.glob("*.svg")
        assert ElementTree.parse(saved).getroot().get("viewBox") == "0 0 960 540"
