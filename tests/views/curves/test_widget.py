from pathlib import Path

from tests.engine.test_decisions import CALLS, DATA
from tests.ui.screen import exploring
from tests.views.curves.test_chart import LATER
from tui_tree.reading.options import Roles

ID3 = {"algorithm": "id3"}
PAID = ID3 | {"payoff": CALLS}


async def opened(screen, *keys):
    return await screen.press(*keys, "O")


async def test_the_cutoff_is_moved_used_undone_and_reset():
    async with exploring(DATA, roles=Roles("y"), choices=PAID) as screen:
        explorer = screen.app.explorer
        assert "✓ in use" in await opened(screen, "a")
        screen.line_with("cutoff 0.0833", "picks 60", "payoff 5,640")
        assert "already" in await screen.press("enter")
        await screen.press("left")
        screen.line_with("cutoff 0.4", "picks 40", "payoff 5,600")
        assert explorer.tree.policy.cutoff is None
        await screen.press("enter")
        assert explorer.tree.predictions[1:].tolist() == [0, 0, 0, 1, 1]
        await screen.press("u")
        screen.line_with("cutoff 0.0833")
        await screen.press("U", "home")
        screen.line_with("picks 0", "precision –")
        await screen.press("B")
        assert explorer.tree.policy.cutoff is None
        screen.line_with("cutoff 0.0833")


async def test_a_cutoff_that_the_test_rows_favour_makes_them_seen():
    async with exploring(DATA, roles=Roles("y"), choices=PAID, test_file=LATER) as screen:
        assert "test, AUC" in await opened(screen, "a")
        text = await screen.press("right", "enter")
        assert "seen, AUC" in text and "test, AUC" not in text and "count as seen" in text
        assert "test" not in screen.app.main.lower.picture()[1](None)
        assert "test, AUC" in await screen.press("u")


async def test_space_goes_between_the_curves_and_each_is_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with exploring("titanic", choices=ID3) as screen:
        assert "false positive rate" in await opened(screen, "a")
        assert "share of rows picked" in await screen.press("space")
        await screen.press("V", "enter")
        assert "Cumulative gains curve" in Path("cumulative-gains-curve.svg").read_text("utf-8")
        assert "$ sets payoffs" in await screen.press("space")
        assert "ROC curve" in await screen.press("space")


async def test_a_number_has_no_curves():
    async with exploring("cars", choices=ID3) as screen:
        assert "the target is a number" in await opened(screen)
        assert "the target is a number" in await screen.press("right", "enter", "B", "V", "space")


async def test_among_many_classes_one_is_chosen():
    async with exploring("iris", choices=ID3) as screen:
        assert "Press f" in await opened(screen, "s")
        await screen.press("f", "down", "enter", "end", "enter")
        policy = screen.app.explorer.tree.policy
        assert "setosa" in policy.focus and policy.cutoff == 0
