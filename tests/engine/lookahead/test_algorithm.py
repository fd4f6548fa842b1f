import pytest

import tui_tree
from tests.engine.test_decisions import CALLS, sales
from tests.ui.screen import exploring
from tests.views.lookahead.test_widget import XOR
from tui_tree.cli.main import main
from tui_tree.reading.options import Roles


def test_it_solves_xor_from_python_and_the_tree_reopens(tmp_path):
    tree = tui_tree.grow(XOR, "y", algorithm="lookahead")
    tree.save(tmp_path / "tree.json")
    assert tui_tree.load(tmp_path / "tree.json").evaluate(XOR)["accuracy"] == 1
    assert len(tree.leaves()) == 4
    assert tui_tree.grow(XOR, "y", algorithm="id3", max_depth=2).evaluate(XOR)["accuracy"] == 0.75


def test_payoffs_decide_what_is_best():
    data = sales(a=1, b=30)
    assert len(tui_tree.grow(data, "y", algorithm="lookahead").leaves()) == 1
    paying = tui_tree.grow(data, "y", algorithm="lookahead", payoff=CALLS)
    assert paying.evaluate(data)["payoff"] == 30 * 55 - 70 * 5


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("iris --max-depth 2", "proven the best"),
        ("iris --max-depth 2 --shrinkage 50", "is the best found"),
        ("cars --max-depth 4", "is the best found"),
        ("titanic", "where looking ahead found no split that helps"),
        ("iris --max-depth 2 --prune cv", "cv pruning"),
    ],
)
def test_grow_says_what_it_found(words, said, capsys):
    assert main(["grow", *words.split(), "--algorithm", "lookahead"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert said in printed
    assert ("Within these limits" in printed) == ("--prune" not in words)


def test_a_number_of_leaves_is_refused():
    with pytest.raises(tui_tree.UserError, match="takes a max depth"):
        tui_tree.grow("iris", algorithm="lookahead", max_leaves=4)


async def test_the_explorer_keeps_a_split_by_hand_and_looks_ahead_under_it():
    async with exploring(XOR, roles=Roles("y")) as screen:
        await screen.press("s", "A", "left", "enter", "a")
        screen.line_with("Grew with lookahead", "proven")
        screen.line_with("accuracy 100.0%")
        assert screen.app.explorer.tree.root.split.columns == ("decoy",)
