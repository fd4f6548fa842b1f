from itertools import product

import pandas as pd

from tests.ui.screen import exploring
from tui_tree.reading.options import Roles

# The target is a XOR b, and the decoy agrees with it three times in four.
ROWS = [(a, b, (a != b) == (n > 0), a != b) for a, b, n in product("pq", "pq", range(4))]
XOR = pd.DataFrame(ROWS, columns=["a", "b", "decoy", "y"]).astype(str)


def xor():
    return exploring(XOR, roles=Roles("y"))


async def test_the_greedy_split_stands_beside_a_better_one_and_enter_makes_it():
    async with xor() as screen:
        await screen.press("F")
        screen.line_with("Greedy: 4 of 16 wrong", "Best possible: 0 of 16 wrong")
        screen.line_with("only 0.000, against 0.189")
        await screen.press("enter")
        tree = screen.app.explorer.tree
        assert tree.root.split.columns[0] in "ab" and len(tree.leaves) == 2


async def test_the_whole_subtree_is_one_edit_and_is_kept_by_growing():
    async with xor() as screen:
        await screen.press("F", "space", "a")
        screen.line_with("4 leaves", "accuracy 100.0%")
        assert "decoy" not in screen.app.explorer.tree.columns


async def test_one_level_ahead_nothing_beats_greedy_and_a_pure_node_has_no_search():
    async with xor() as screen:
        assert "Nothing does better" in await screen.press("F", "left")
        await screen.press("right", "space", "1", "end", "3")
        screen.line_with("don't differ")
        assert "No split helps" in await screen.press("enter")


async def test_a_number_is_judged_by_its_rmse():
    async with exploring("cars") as screen:
        await screen.press("F")
        screen.line_with("Greedy: RMSE", "Best", "RMSE")
