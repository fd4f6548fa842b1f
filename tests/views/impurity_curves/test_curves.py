import math
from xml.etree import ElementTree

import pytest

import tui_tree
from tests.cli.running import run
from tests.ui.screen import exploring


def test_the_points_are_the_textbooks():
    curves = tui_tree.explain("golf", split="Outlook")["curves"]
    node, overcast, rain, _ = curves["points"]
    assert curves["class"] == "No"
    assert (node["p"], node["gini"], node["error"]) == pytest.approx((5 / 14, 90 / 196, 5 / 14))
    assert rain["entropy"] == pytest.approx(-0.4 * math.log2(0.4) - 0.6 * math.log2(0.6))
    assert overcast == {"label": "Overcast", "p": 0, "entropy": 0, "gini": 0, "error": 0}


def test_the_command_draws_them_and_the_drop_is_each_gain():
    printed = run("explain", "golf", "--split", "Outlook", "--format", "curves").out
    drop = next(line for line in printed.splitlines() if "drop" in line)
    assert list(map(float, drop.split()[-3:])) == pytest.approx([0.2467, 0.1163, 1 / 14], abs=5e-4)


@pytest.mark.parametrize("size", [(80, 24), (60, 16), (160, 50)])
async def test_the_view_follows_the_highlighted_attribute(size):
    async with exploring("golf", size) as screen:
        assert "Outlook" in await screen.press("y")
        assert "●" in screen.text
        if size[0] >= 80:
            await screen.press("]")
            screen.line_with("drop", "0.152")
            svg = screen.app.main.lower.picture()[1](None)
            assert "Normal" in "".join(ElementTree.fromstring(svg).itertext())


async def test_many_classes_are_one_against_the_rest_and_a_number_has_none():
    async with exploring("iris") as screen:
        assert "p(setosa) against the rest" in await screen.press("y")
    async with exploring("cars") as screen:
        assert "the target is a number" in await screen.press("y")
