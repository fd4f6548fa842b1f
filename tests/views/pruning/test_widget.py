import pytest

import tui_tree
from tests.ui.screen import exploring
from tui_tree.describing.outline import outline_text

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
REDUCED = {"algorithm": "id3", "prune": "reduced-error", "test": 0.3}


async def test_the_plot_marks_both_choices_and_names_its_sequence():
    choices = {"algorithm": "cart", "prune": "cv-1se", "test": 0.3}
    table = tui_tree.grow("carseats", **choices).pruning()
    best, chosen = table[table.best].iloc[0], table[table.one_se].iloc[0]
    async with exploring("carseats", choices=choices) as screen:
        text = await screen.press("a", "X")
        screen.line_with("scikit-learn's sequence by Gini, not rpart's")
        screen.line_with(f"◆ best: {best.leaves} leaves", f"◇ 1 SE: {chosen.leaves}")
        figures = f"{1 - chosen.cv_error:.1%} ± {chosen.cv_se * 100:.1f}"
        screen.line_with(
            f"{chosen.leaves} leaves", figures, f"{1 - chosen.test_error:.1%}", "in use"
        )
        screen.line_with(" α ", f"{chosen.alpha:.3g}")
        assert "┿" in text and "┴" in text and "error" not in text
        assert f"Grew back from {chosen.leaves} to {best.leaves}" in await screen.press(
            "B", "enter"
        )


@pytest.mark.parametrize("prune", ["reduced-error", "pessimistic"])
async def test_stepping_ends_at_the_tree_that_grow_makes(prune):
    choices = REDUCED | {"prune": prune}
    expected = str(tui_tree.grow("carseats", **choices))
    async with exploring("carseats", choices=choices) as screen:
        explorer = screen.app.explorer
        assert "No cut is left" in await screen.press("a", "X", "space")
        text, sizes = await screen.press("B"), []
        while "To be cut." in text:
            sizes.append(len(explorer.tree.leaves))
            text = await screen.press("enter")
        assert "That was the last cut." in text and "┃ Cut. " in text
        assert len(sizes) >= 3 and sizes == sorted(set(sizes), reverse=True)
        assert outline_text(explorer.tree) == expected and not explorer.workspace.is_test_seen
        assert "1 cut to go" in await screen.press("u")


async def test_a_leaf_that_pruning_left_says_where_to_ask_why():
    async with exploring("carseats", (120, 40), choices=REDUCED) as screen:
        explorer = screen.app.explorer
        await screen.press("a")
        explorer.select(next(n for n, node in enumerate(explorer.tree.nodes) if node.pruned))
        assert "X then" in await screen.press("1")
        await screen.press("X", "space")
        screen.line_with("Cut. ")
        screen.line_with("as a subtree", "leaves")


async def test_a_tree_grown_on_the_validation_rows_is_not_judged_by_them():
    async with exploring("carseats", choices={"algorithm": "id3"}) as screen:
        text = await screen.press("a", "A", "down", *["right"] * 4, "enter")
        assert "kept for validation" in text and "v validation" in text
        screen.line_with(f" {screen.app.explorer.workspace.validation.rows[0] + 1}v ")
        assert "grown on other rows" in await screen.press("X")
        assert "grown on other rows" in await screen.press("space")
        await screen.press("a", "space")
        screen.line_with("training", "validation", "in use")
        assert "test" not in screen.text.replace("to test it", "")


async def test_the_working_follows_a_change_of_settings_after_growing_back():
    async with exploring("carseats", choices={"algorithm": "cart"}) as screen:
        await screen.press("a", "X", "space", "B", "b")
        screen.line_with("as a subtree")


async def test_the_working_owns_up_to_a_split_by_hand_that_the_plot_removed():
    async with exploring("iris", choices={"algorithm": "id3"}) as screen:
        text = await screen.press("s", "a", "X", "home", "enter", "space")
        assert "Cut by hand. Automatic pruning would have left it." in text
