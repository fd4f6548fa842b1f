"""How a newcomer finds things: the palette, the help and the related views."""

from pathlib import Path

import pytest

from tests.ui.screen import exploring, running
from tui_tree.classroom.actions import classroom_actions
from tui_tree.ui.actions import ACTIONS
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start
from tui_tree.ui.modals.help import FIRST_KEYS, MOVE
from tui_tree.ui.modals.palette_search import OTHER_NAMES, found
from tui_tree.ui.related import PLACES

EVERY = (*classroom_actions(Path(), None), *ACTIONS)
LISTED = [action for action in EVERY if action.group != MOVE]
WANTED = {
    "stakes": "cost; costs; Cost matrix; false alarm cost; class weights; imbalanced; payoff; $",
    "curves": "ROC; roc curve; gains curve; lift chart; specificity",
    "forest": "forest; random forest; random forests; bagging; OOB; out of bag; ensemble; forrest",
    "filter": "filter; filtering; where; subset; filter rows; how do I filter the rows; fitler",
    "prune": "pruning; overfit; overfitting; cost complexity; alpha; simplify the tree",
    "results": "confusion matrix; accuracy; cross validation; cross-validate; recall; RMSE; AUC",
    "hold out": "test set; train/test split; holdout; validation set; test size; stratify",
    "algorithm": "max depth; max_depth; depth; settings; C4.5; ID3; CART; hyperparameters",
    "gaps": "missing; missing data; NaN; nulls; impute",
    "export": "SQL; report; HTML; download; Graphviz; export to python",
    "importance": "feature importance; importances; drivers",
    "derive": "new column; add a column; formula; calculated field",
    "columns": "ignore; drop a column; histogram; features; data types",
    "open": "load; import; Excel; database; DuckDB",
    "grow": "train; fit; build; grow the tree",
    "partition map": "scatter; decision boundary",
    "is it real": "p-value; significance",
    "leaves": "segments; rules; leaf",
    "theme": "dark; light mode; projector; colors",
    "target": "label; outcome; regression",
    "working": "explain; information gain",
    "diagram": "visualize; draw the tree",
    "tour": "tutorial; tour",
    "quit": "exit",
    "unsplit": "delete; reset",
    "predict": "what if; prediction",
}


@pytest.mark.parametrize("name", WANTED)
def test_peoples_words_find_it_first(name):
    firsts = {words: found(LISTED, words)[:1] for words in WANTED[name].split("; ")}
    assert [words for words, first in firsts.items() if [a.name for a in first] != [name]] == []


def test_a_name_finds_its_own_action_and_nonsense_finds_none():
    assert [found(LISTED, action.name)[0] for action in LISTED] == LISTED == found(LISTED, " ")
    assert found(LISTED, "zebra") == found(LISTED, "~") == []


def test_the_tables_name_real_actions():
    named = {*OTHER_NAMES, *FIRST_KEYS, *(name for place in PLACES for name in place)}
    assert named - {action.name for action in EVERY} == {"task"}


async def test_the_palette_leads_to_a_field_of_a_form():
    async with exploring("watermelon") as screen:
        assert "cost, ROC" in await screen.press(":")
        await screen.press(*"gaps", "enter", "right", "enter")
        screen.line_with("watermelon", "gaps fractions")
        await screen.press("A", "right")
        screen.line_with("Algorithm", "[id3]")


async def test_the_help_says_when_it_scrolls():
    for size, scrolls in (((60, 16), True), ((80, 24), False)):
        async with exploring("golf", size) as screen:
            assert ("↑↓ scroll" in await screen.press("?")) == scrolls


async def test_the_help_is_one_page_with_every_key_behind_it():
    async with exploring("golf") as screen:
        first = await screen.press("?")
        assert "Find anything else" in first and "unfold it or go in" in first
        assert "Type a split of your own" in await screen.press("space")
        assert "Every key" not in await screen.press("escape") and not screen.app.dialog
        assert "Switch between bagging" in await screen.press("f", "?")


@pytest.mark.parametrize("place", PLACES, ids=lambda place: place[0])
async def test_related_views_are_turned_through(place):
    async with exploring("golf_numeric") as screen:
        await screen.press("a", *screen.app.actions[place[0]].keys)
        for name in (*place[1:], place[0]):
            await screen.press(">")
            assert type(screen.app.main.lower) is screen.app.actions[name].view()
            screen.line_with("< >", f"[{name}]", *place)
        assert f"[{place[-1]}]" in await screen.press("<")


async def test_turning_starts_at_the_working_and_stops_at_a_lone_view():
    async with exploring("golf") as screen:
        assert "The working" in await screen.press(">")
        assert "No other view" in await screen.press("C", ">")


async def test_the_end_of_a_long_list_is_in_sight_at_any_size():
    async with exploring("mushroom") as screen:
        await screen.press("o", "end")
        screen.line_with("▸hitters")
        await screen.resize(80, 16)
        await screen.press("up")
        screen.line_with("▸carseats")
        await screen.resize(80, 40)
        assert "Open a file" in screen.text and "hitters" in screen.text
    async with running(ExplorerApp(Start())) as screen:
        assert "▸hitters" in await screen.press("end")


async def test_the_footer_in_a_view_has_that_views_keys():
    async with exploring("iris", (160, 40)) as screen:
        await screen.press("r")
        assert screen.lines[-1].split("  ")[:6] == [
            *(" ← → other rows", "Esc back", "z zoom", ": more", "? help", "q quit")
        ]
