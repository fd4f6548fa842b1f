"""The manual's teaching table works as written, and shows what it promises."""

import re
from pathlib import Path

import pytest

from tests.cli.running import run
from tests.ui.screen import exploring, running
from tui_tree.cli.explore import start_from
from tui_tree.cli.parser import parse
from tui_tree.ui.app import ExplorerApp

MANUAL = Path(__file__).parent.parent / "docs" / "exploring.md"
KEYS = {"Enter": "enter", "Space": "space", "↓": "down", "→": "right"}

# The figures are those of Quinlan, of Provost and Fawcett, and of James and others.
ON_SCREEN = {
    "The textbook's picture": [r"\[9\+, 5−\]", "5 leaves", r"\[4\+, 0−\]"],
    "Gain is entropy removed": [r"odor .* 0\.906", r"Entropy chart · gill-color", r"gain 0\.417"],
    "The sum behind it": [r"13/30 × 0\.39\d* \+ 17/30 × 0\.78\d*", r"gain 0\.381"],
    "Why not count errors?": [r"Impurity against p · Residence", r"drop +0\.136 +0\.085 +0\.133"],
    "A branch with no rows": [r"Type = French +null"],
    "[Missing values](gaps.md)": [r"7\.93 in 9 lines · texture = clear"],
    "The best question differs by branch": [r"▸ Class .* 0\.219", r"Age .* 0\.004"],
    "Where to cut a number": ["the best cut", r"petal_length <= 2\.45 +50"],
    "Cuts make boxes": ["Partition map", "│ setosa +│ virginica"],
    "The identifier trap": ["14 leaves · training accuracy 100", r"Day: information gain 0\.940"],
    "Greedy isn't best": ["split on island does better further down"],
    "Overfitting": [r"training accuracy 100\.0% · test 7\d\.\d%", "overfitting"],
    "[Pruning](pruning.md) cures it": [r"13 leaves .* test 75\.0%"],
    "From a tree to [a forest](forests.md)": [r"bag error 1\d\.\d% .* cross-validated 2\d\.\d%"],
    "A regression tree": [r"Years <= 4\.5 .* 5\.107", r"Hits > 117\.5 .* 6\.740"],
}


def lessons():
    section = MANUAL.read_text("utf-8").split("## Teach with it")[1].split("\n## ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if line[:2] == "| "]
    return {idea: (opened, keys) for idea, opened, keys, _ in rows[1:]}


@pytest.mark.parametrize("idea", sorted({*lessons(), *ON_SCREEN}))
async def test_a_lesson_shows_what_it_promises(idea):
    opened, keys = (cell.replace("`", "").split() for cell in lessons()[idea])
    async with running(ExplorerApp(start_from(parse(opened)))) as screen:
        text = await screen.press(*(KEYS.get(key, key) for key in keys))
    assert [shown for shown in ON_SCREEN[idea] if not re.search(shown, text)] == [], text


async def test_a_regression_tree_is_not_said_to_be_grown_by_id3(tmp_path):
    tree = tmp_path / "t.json"
    options = "--algorithm", "id3", "--max-depth", 2, "--cross-validate"
    printed = run("grow", "hitters", *options, "-o", tree).out
    assert "greedy splitting (variance" in printed
    report = run("export", tree, "--format", "report").out
    assert "greedy splitting (variance" in report
    assert "id3" not in printed.lower()
    assert "id3 (entropy" in run("grow", "golf", *options).out
    async with exploring("hitters", choices={"algorithm": "id3", "max_depth": 2}) as screen:
        assert "Grew with greedy splitting" in await screen.press("a")
        for key in "xsrXz":
            assert "id3" not in (await screen.press(key)).lower()
