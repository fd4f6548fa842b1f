import random
import re

import pytest

from tests.classroom.assignment.classes import GOLF, HIDDEN, QUIZ, assigned, scores, seated
from tests.cli.running import run
from tui_tree.classroom.actions import classroom_actions
from tui_tree.classroom.assignment import rules
from tui_tree.classroom.assignment.hand_in import set_closed
from tui_tree.export.formats import FORMATS
from tui_tree.ui.actions import ACTIONS, Action

# The gains for golf, from Mitchell's Machine Learning, less those that are also a node's entropy.
AT_THE_ROOT = re.compile(r"\.24[67]|\.15[12]|\.048|\.029")
AT_SUNNY = re.compile(r"\.57[01]|\.0(19|20)")
NUMBERS = HIDDEN.replace('"golf"', '"golf_numeric"')


async def perform(screen, name):
    await screen.app.run_action(f"refuse({name!r})")
    await screen.app.run_action(f"perform({name!r})")
    await screen.settle()
    return screen.text


async def test_a_seat_opens_on_the_task_which_stays_one_key_away(tmp_path):
    assigned(tmp_path, f'title = "[b]Lab"\ntext = "Do \\u001b[2Jit."\n{GOLF}text = "All of it."\n')
    async with seated(tmp_path) as screen:
        assert "[b]Lab" in screen.text and "Do \\x1b[2Jit." in screen.text
        assert "Build the tree that id3 grows for Play in golf" in screen.text
        assert "target Play" in await screen.press("enter")
        assert "t task" in screen.lines[-1] and "grow" not in screen.lines[-1]
        assert "All of it." in await screen.press("s", "t")
        assert "3 leaves" in await screen.press("escape")
    async with seated(tmp_path) as screen:
        screen.line_with("Golf", "3 leaves")
        assert "Outlook = Sunny" in await screen.press("enter")


async def test_by_hand_no_key_grows_the_tree_or_changes_the_question(tmp_path):
    assigned(tmp_path, GOLF)
    async with seated(tmp_path) as screen:
        assert "0.247" in await screen.press("enter")
        for key in "anAXFfP":
            assert "build the tree by hand" in await screen.press(key)
        for key in "oRCH%&@D":
            assert "off during the assignment" in await screen.press(key)
        assert "1 leaf" in screen.text
        assert "handing in" in await screen.press("?") and "Grow" not in screen.text
        assert "Grow below" not in await screen.press("space")


async def test_with_growth_allowed_the_marks_still_follow_the_assignment(tmp_path):
    assigned(tmp_path, GOLF + "automatic_growth = true\n")
    async with seated(tmp_path) as screen:
        assert "5 leaves" in await screen.press("enter", "a")
        assert scores(tmp_path) == [("3", "3")]
        assert "binary" in await screen.press("x", "b", "a")
    assert scores(tmp_path) == [("0", "3")]


@pytest.mark.parametrize(
    ("keys", "secret"), [((), AT_THE_ROOT), (("s", "end"), AT_SUNNY)], ids=["root", "sunny"]
)
async def test_no_action_shows_a_score_before_the_choice(tmp_path, keys, secret):
    assigned(tmp_path, HIDDEN)
    more = classroom_actions(tmp_path / "work" / "seat01", "seat01", tmp_path)
    async with seated(tmp_path, size=(140, 50), more_actions=more) as screen:
        await screen.press("enter", *keys)
        tree = screen.app.explorer.tree
        assert not {"tour", "forest tour", "quiz"} & set(screen.app.actions)
        for name in sorted(set(screen.app.actions) - {"quit", "split", "undo", "suspend"}):
            screen.app.explorer.select(tree.leaves[-1])
            await screen.press("2")
            text = await perform(screen, name)
            if screen.app.explorer.number == tree.leaves[-1]:
                assert not secret.search(text), name
            await screen.close_dialogs()
            await screen.press("escape", "escape")
            assert screen.app.explorer.tree is tree, name
        screen.app.explorer.select(tree.leaves[-1])
        assert secret.search(await screen.press("s"))


async def test_the_order_the_highlight_and_the_hint_say_nothing_of_the_best(tmp_path):
    assigned(tmp_path, HIDDEN.replace('"golf"', '"restaurant"').replace("Play", "WillWait"))
    async with seated(tmp_path, size=(140, 60)) as screen:
        await screen.press("enter")
        header = "Alternate Bar FriSat Hungry Patrons Price Raining Reservation Type WaitEstimate"
        places = [screen.text.index(f" {name} ") for name in header.split()]
        assert places == sorted(places)
        screen.line_with("▸ Alternate")
        assert "splits this node on" not in screen.text


async def test_an_action_that_is_added_later_is_off(tmp_path, monkeypatch):
    added = Action("oracle", ("!",), "See why", "", lambda app: app.say("Outlook wins"))
    monkeypatch.setattr("tui_tree.ui.app.ACTIONS", (*ACTIONS, added))
    assigned(tmp_path, HIDDEN)
    hand = Action("hand", ("^",), "Class", "", lambda app: app.say("Hand raised"))
    async with seated(tmp_path, more_actions=[hand]) as screen:
        assert "That is off" in await screen.press("enter", "!")
        assert "Hand raised" in await screen.press("^")


def test_every_name_in_the_rules_is_an_action_or_an_export():
    known = {action.name for action in ACTIONS} | {f"export {name}" for name in FORMATS}
    lists = [names for names in vars(rules).values() if isinstance(names, frozenset)]
    assert lists and all(names <= known for names in lists)


@pytest.mark.parametrize("key", "weyv=i")
async def test_a_view_opens_after_the_choice_and_closes_on_the_way_to_the_next(tmp_path, key):
    assigned(tmp_path, HIDDEN)
    async with seated(tmp_path, size=(120, 40)) as screen:
        assert "hidden until you have split" in await screen.press("enter", key)
        assert "3 Rows" not in await screen.press("s", key)
        assert "3 Rows" in await screen.press("1", "end")
        assert not AT_SUNNY.search(screen.text)


async def test_no_export_holds_a_score(tmp_path):
    assigned(tmp_path, HIDDEN)
    async with seated(tmp_path, size=(120, 40)) as screen:
        await screen.press("enter", "s", "E")
        offered = [option.name for option in screen.app.dialog.options]
        assert set(FORMATS) - set(offered) == {"report"}
        await screen.close_dialogs()
        for name in set(FORMATS) & set(offered):
            await screen.press("E", *name, *["enter"] * (3 if name == "sql" else 2))
        await screen.press("W", "enter")
    files = [path for path in (tmp_path / "work" / "seat01").iterdir() if path.is_file()]
    assert len(files) == len(FORMATS)
    assert not [path for path in files if re.search(r"0\.57[01]|0\.019", path.read_text())]


async def test_the_best_cut_is_hidden_with_its_score(tmp_path):
    assigned(tmp_path, NUMBERS)
    async with seated(tmp_path) as screen:
        await screen.press("enter", "s", "end", "]")
        assert "you say where" in screen.line_with("▸ Humidity")
        assert "77.5" not in screen.text
        assert "Humidity <= " in await screen.press("s")
        await screen.press("escape", "S", *"Humidity", "enter")
        assert "Say where to split it" in screen.text and "77.5" not in screen.text
        await screen.type(" <= 80")
        assert re.search(r"<= 80 +2 +0 +2", screen.text) and "gain" not in screen.text
        assert "information gain 0.971" in await screen.press("enter")
    assert scores(tmp_path) == [("2", "3")]


async def test_cuts_can_be_offered(tmp_path):
    assigned(tmp_path, NUMBERS + "show_cuts = true\n")
    async with seated(tmp_path) as screen:
        assert "<= 77.5" in await screen.press("enter", "s", "end", "]")
        assert "Humidity <= 77.5" in await screen.press("s")


async def test_a_look_at_the_scores_costs_the_mark_even_after_undo_and_rejoining(tmp_path):
    assigned(tmp_path, HIDDEN)
    async with seated(tmp_path) as screen:
        assert "Split on Temperature" in await screen.press("enter", "]", "s")
        assert "0.247" in await screen.press("u")
    async with seated(tmp_path) as screen:
        assert "Split on Outlook" in await screen.press("enter", "s")
        assert "Split on Humidity" in await screen.press("end", "]", "s")
    assert scores(tmp_path) == [("1", "3")]


async def test_down_picks_a_step_and_handing_in_tells_of_a_quiz_left_half_done(tmp_path):
    assigned(tmp_path, GOLF + QUIZ)
    async with seated(tmp_path) as screen:
        assert "question 1 of 2" in await screen.press("down", "enter")
        assert "Quiz: 1 answered, of 2." in await screen.press("tab", "escape", "H")


async def test_handing_in_locks_the_work_until_it_is_taken_back(tmp_path):
    assigned(tmp_path, GOLF + QUIZ)
    async with seated(tmp_path) as screen:
        assert "You haven't begun: Quiz." in await screen.press("enter", "s", "t", "H")
        assert "Handed in." in await screen.press("enter", "escape")
        for key in "xu":
            assert "first take it back" in await screen.press(key)
        assert "first take it back" in await screen.press("end", "]", "v", "enter")
        assert "3 leaves" in screen.text
        assert "1 leaf" in await screen.press("t", "H", "escape", "escape", "u")


async def test_closing_the_hand_in_holds_open_seats_and_their_quizzes_at_once(tmp_path):
    assignment = assigned(tmp_path, GOLF + QUIZ)
    async with seated(tmp_path) as screen:
        assert "question 1 of 2" in await screen.press("enter", "s", "t", "2", "enter")
        set_closed(assignment, True)
        assert "The answer is" not in await screen.press("tab")
        assert "The hand-in is closed" in await screen.press("escape", "H")
        assert "3 leaves" in await screen.press("escape", "x")
        run("assignment", tmp_path, "--reopen")
        assert "1 leaf" in await screen.press("x")


async def test_a_quiz_leads_back_to_the_task_at_the_next_step(tmp_path):
    assigned(tmp_path, QUIZ + GOLF)
    async with seated(tmp_path) as screen:
        await screen.press("enter", "tab", "enter", "tab", "enter")
        assert "saved for your lecturer" in screen.text
        await screen.press("enter")
        screen.line_with("Quiz", "2 answered")
        screen.line_with("▸ 2. Golf")
        await screen.press("q")
        assert screen.has_quit


async def test_a_table_that_has_gone_is_told_of_and_the_task_stays(tmp_path):
    assigned(tmp_path, GOLF.replace('"golf"', '"gone.csv"'))
    async with seated(tmp_path) as screen:
        assert "There is no table 'gone.csv'" in await screen.press("enter")
        assert not screen.has_quit


async def test_a_long_task_scrolls_to_the_step(tmp_path):
    assigned(tmp_path, f'text = "{"word " * 600}"\n{GOLF}{QUIZ}')
    async with seated(tmp_path) as screen:
        assert "↓ more" in screen.text and "Golf" not in screen.text
        assert "A quiz on WriteOff" in await screen.press("right")


@pytest.mark.parametrize("seed", range(3))
async def test_random_keys_never_crash_or_show_a_node_that_is_still_to_choose(tmp_path, seed):
    assigned(tmp_path, HIDDEN + QUIZ + NUMBERS.replace('"Golf"', '"Numbers"'))
    keys = [
        key for action in ACTIONS for key in action.keys if action.name not in ("quit", "suspend")
    ]
    keys += ["enter", "down", "up", "right", "escape", "t", "s", "ctrl+p"] * 4
    async with seated(tmp_path) as screen:
        for key in random.Random(seed).choices(keys, k=150):
            await screen.press(key)
            app = screen.app
            assert not app.crash and not screen.has_quit
            if "Choose an attribute" in screen.text and app.main.has_view:
                assert type(app.main.lower).__name__ == "DiagramView"
