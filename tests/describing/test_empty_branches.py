import re

import tui_tree
from tests.cli.running import REFERENCE
from tests.ui.screen import ID3, exploring


def test_they_are_the_null_branches_of_wekas_id3():
    printed = (REFERENCE / "id3_mushroom.txt").read_text()
    tree = tui_tree.grow("mushroom", algorithm="id3", ignore="stalk-root")
    ours = re.findall(r"(\S+ = \S+) +0 rows +null →", tree.text(empty_branches=True))
    assert sorted(ours) == sorted(re.findall(r"(\S+ = \S+): null", printed))
    assert ours and tree.text() == str(tree)


def test_under_c45_they_have_their_parents_class():
    tree = tui_tree.grow("mushroom", algorithm="c45")
    assert re.search(r"purple +0 rows +edible \(0.0\)", tree.text(empty_branches=True))


async def test_the_cursor_passes_over_them():
    async with exploring("restaurant", (120, 40), choices=ID3) as screen:
        assert "null →" not in await screen.press("a")
        await screen.press("0")
        screen.line_with("Type = French", "null →")
        explorer, visited = screen.app.explorer, []
        for key in ["down"] * (len(explorer.tree.nodes) - 1) + ["up"] * (
            len(explorer.tree.nodes) - 1
        ):
            await screen.press(key)
            visited.append(explorer.number)
        last = len(explorer.tree.nodes) - 1
        assert visited == [*range(1, last + 1), *reversed(range(last))]
        assert "null →" not in await screen.press("0")
