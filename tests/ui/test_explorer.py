"""The main screen, through keys and what they show."""

import shutil
import threading

import numpy as np
import pandas as pd
import pytest

from tests.cli.running import CASES, run
from tests.ui.screen import ID3, exploring
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import Roles
from tui_tree.ui import explorer as explorer_module

Y = Roles("y")


async def test_the_first_screen():
    async with exploring("titanic") as screen:
        screen.line_with("titanic", "2,201 rows", "target Survived", "entropy")
        screen.line_with("1 leaf", "training accuracy 67.7%", "leaf entropy 0.908")
        screen.line_with("all rows", "2,201", "No", "68%", "Sex", "0.142")
        screen.line_with("Class", "0.059")
        screen.line_with("Female", "470", "Yes", "73%", "0.839")
        screen.line_with("Survived", "Class", "Sex", "Age", "Freq")
        screen.line_with("s split", "? help", "q quit")


async def test_all_three_panes_follow_the_cursor():
    async with exploring("titanic") as screen:
        await screen.press("s")
        screen.line_with("2 leaves", "77.6%", "0.765")
        screen.line_with("▸▼ all rows", "in use: 0.142, the best")
        await screen.press("j")
        screen.line_with("▸", "Sex = Female", "470")
        screen.line_with("Class", "0.219")
        screen.line_with("Sex", "one value")
        screen.line_with("Rows", "470", "Sex = Female")
        assert not any("Male " in line for line in screen.lines[-8:])


async def test_a_worse_split_says_what_it_gives_up():
    async with exploring("titanic") as screen:
        await screen.press("2", "down", "enter")
        screen.line_with("Class = Crew", "885")
        screen.line_with("0.059, 0.083 below best")
        screen.line_with("✓Class")


async def test_unsplit_undo_and_redo():
    async with exploring("golf") as screen:
        assert "Outlook = Sunny" in await screen.press("s")
        assert "Outlook = Sunny" not in await screen.press("x")
        assert "Outlook = Sunny" in await screen.press("u")
        assert "1 leaf" in await screen.press("u")
        assert "nothing to undo" in await screen.press("u")
        assert "3 leaves" in await screen.press("ctrl+r")


async def test_folding():
    async with exploring("golf") as screen:
        await screen.press("a", "down", "down")
        assert "Wind = Weak" not in await screen.press(" ")
        screen.line_with("▶ Outlook = Rain")
        await screen.press("down")
        screen.line_with("▸", "Outlook = Sunny")
        assert "Wind = Weak" in await screen.press("up", "right")


async def test_a_pure_node_says_why_it_is_a_leaf():
    async with exploring("golf") as screen:
        assert "Pure" in await screen.press("s", "down")
        assert "3 leaves" in await screen.press("s")


@pytest.mark.parametrize(
    ("data", "typed", "gain", "branch"),
    [
        ("titanic", "class = 3rd", "0.008", "Class != 3rd"),
        ("titanic", "Class = 3rd and Sex = Female", "0.006", "not (Class = 3rd"),
        ("titanic", "Class in 1st, 2nd", "0.050", "Class not in 1st, 2nd"),
        ("iris", "petal_length at 2.45, 4.75", "1.357", "petal_length > 4.75"),
    ],
)
async def test_a_typed_split_shows_its_gain_first(data, typed, gain, branch):
    async with exploring(data, (110, 30)) as screen:
        await screen.type("S" + typed)
        screen.line_with(f"Information gain {gain}")
        assert "Type a split" not in await screen.press("enter")
        screen.line_with("└", branch)


async def test_a_wrong_split_keeps_the_prompt_open():
    async with exploring("titanic") as screen:
        await screen.type("SClas = 1st")
        assert "Did you mean 'Class'?" in await screen.press("enter")
        await screen.press("ctrl+u", *"Survived", "enter")
        assert "is the target" in screen.text
        assert "1 leaf" in await screen.press("escape")


async def test_next_step_says_why_it_won():
    async with exploring("titanic") as screen:
        await screen.press("n", "n")
        screen.line_with("▸", "Sex = Female")
        screen.line_with("Split on Class", "0.219", "21%")
        screen.line_with("0.047; the next best, at Sex = Male, gives 0.009")


async def test_growing_is_one_undo_step_and_keeps_to_limits():
    async with exploring("iris", choices=ID3) as screen:
        assert "9 leaves" in await screen.press("a")
        assert "1 leaf" in await screen.press("u")
        await screen.press("A", "down", "down", "2", "enter")
        assert "3 leaves" in await screen.press("a")
        assert "Growth stops here" in await screen.press("end")


async def test_c45_from_the_dialog():
    async with exploring("titanic", choices=ID3) as screen:
        await screen.press("A", "right", "enter", "a")
        screen.line_with("gain-ratio, c45")
        screen.line_with("10 leaves")


async def test_target_criterion_and_style():
    async with exploring("golf") as screen:
        await screen.press("b")
        screen.line_with("Outlook", "0.226")
        await screen.press("c", *"gini", "enter")
        screen.line_with("Outlook", "0.102")
        assert "target Wind" in await screen.press("t", *"wind", "enter")
        assert "target Play" in await screen.press("u")


async def test_a_numeric_target_shows_mean_and_spread():
    async with exploring("cars") as screen:
        screen.line_with("all rows", "392", "23.45 ± 7.80")
        screen.line_with("Variance reduction")


async def test_rows_sort_search_scroll_and_show_mistakes():
    async with exploring("iris") as screen:
        await screen.press("3", "enter", "enter")
        assert "6.9" in screen.lines[screen.lines.index(screen.line_with("↓petal_length")) + 1]
        await screen.press("end")
        screen.line_with("▸", " 23 ", "setosa")
        assert "Rows · 50 · matching 'VERSI'" in await screen.press("/", *"VERSI", "enter")
        assert "Rows · 3 " in await screen.press("/", *"sepal_width > 4", "enter")
        assert "Rows · 150" in await screen.press("escape")
        assert "Rows · 50 · misclassified" in await screen.press("s", "M")
    async with exploring("mushroom") as screen:
        assert "habitat" in (await screen.press("3", *"l" * 22)).split("Rows")[1]


async def test_a_row_with_no_target_shows_its_prediction():
    frame = pd.DataFrame({"x": list("aabbb"), "y": ["no", "no", "yes", "yes", "?"]})
    async with exploring(frame, roles=Y) as screen:
        await screen.press("s")
        screen.line_with("4 rows")
        screen.line_with("? → yes")


async def test_held_out_rows_have_their_own_figures():
    async with exploring("iris", (120, 30)) as screen:
        await screen.press("H", "enter", "s")
        screen.line_with("training accuracy 66.7%", "test 66.7%")
        screen.line_with("petal_length <=", "35", "setosa", "15", "100%")


async def test_users_text_stays_text(tmp_path):
    async with exploring(CASES / "markup.csv", roles=Y) as screen:
        await screen.press("s")
        for value in ("[red]", "[/x]", "O'Neil"):
            screen.line_with(f"band = {value}")
    (tmp_path / "t.csv").write_text("a\x1b[1m,y\n\x1b[2J,\x07p\nb,q\n")
    async with exploring(tmp_path / "t.csv", roles=Y) as screen:
        assert "\\x1b[2J" in await screen.press("s")
        assert screen.text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("name", "shown"),
    [("tie", "tie"), ("rounded_rule", "dose <= 0.0013"), ("missing_only", "score is missing")],
)
async def test_cases_on_screen(name, shown):
    async with exploring(CASES / f"{name}.csv", roles=Y) as screen:
        assert shown in (await screen.press("s")).split("\n", 1)[1]


async def test_with_no_data_the_sets_and_files_are_offered(tmp_path, monkeypatch):
    shutil.copy(BUNDLED["golf"].path, tmp_path / "mine.csv")
    (tmp_path / "bad.csv").write_text("")
    monkeypatch.chdir(tmp_path)
    async with exploring() as screen:
        for bundled in BUNDLED.values():
            screen.line_with(bundled.name, bundled.teaches)
        assert "empty" in await screen.press(*"file", "enter", *"bad", "enter")
        await screen.press(*"file", "enter", *"mine", "enter")
        screen.line_with("Which column")
        assert screen.chosen.startswith("Play")
        await screen.press("enter")
        screen.line_with("mine", "target Play")


async def test_help_palette_zoom_theme_and_mouse():
    async with exploring("golf") as screen:
        assert "Split this node" in await screen.press("?")
        assert "5 leaves" in await screen.press("escape", ":", *"grow", "enter")
        assert "Information gain" not in await screen.press("z")
        await screen.press("z")

        def ground():
            reds = [part.style.bgcolor.triplet.red for strip in screen.strips for part in strip]
            return min(reds), max(reds)

        darkest, lightest = ground()
        await screen.press("T")
        assert ground()[0] > 200 > 100 > lightest > darkest
        await screen.click(10, screen.lines.index(screen.line_with("Outlook = Sunny")))
        screen.line_with("Rows · 5 · Outlook = Sunny")


async def test_work_is_offered_back():
    async with exploring("golf") as screen:
        await screen.press("a")
    async with exploring("golf") as screen:
        screen.line_with("R resumes", "5 leaves")
        await screen.press("R")
        screen.line_with("Humidity = High")
    async with exploring("golf") as screen:
        assert "R resumes" in await screen.press("down")
        await screen.press("s")
    async with exploring("golf") as screen:
        await screen.press("R")
        assert screen.chosen.startswith("3 leaves")
        await screen.press("down", "enter")
        screen.line_with("Humidity = High")


async def test_growing_again_follows_the_new_settings_and_keeps_splits_by_hand():
    async with exploring("iris") as screen:
        await screen.press("]", "s", "a", "A", "down", "down", "2", "enter", "a")
        screen.line_with("3 leaves")
        screen.line_with("petal_width <= 0.8")


async def test_holding_out_rows_regrows_the_splits_that_saw_them():
    noise = np.random.default_rng(0).random((400, 2))
    frame = pd.DataFrame({"x": noise[:, 0], "y": noise[:, 1] > 0.5})
    async with exploring(frame, roles=Y, choices=ID3) as screen:
        assert "grown again" in await screen.press("a", "H", "enter")
        assert screen.app.explorer.workspace.test_fit.figure() < 0.65
    async with exploring("titanic") as screen:
        assert "2 leaves" in await screen.press("n", "H", "enter")


async def test_a_saved_tree_reopens(tmp_path):
    run("grow", "titanic", "--algorithm", "c45", "-o", tmp_path / "t.json")
    async with exploring(tmp_path / "t.json") as screen:
        screen.line_with("10 leaves")
        screen.line_with("gain-ratio, c45")


async def test_a_slow_ranking_leaves_the_keys_alive_and_no_old_numbers(monkeypatch):
    x = np.arange(400_000.0)
    frame = pd.DataFrame({"x": x / 2, "z": x % 7, "y": x >= 300_000})
    async with exploring(frame, roles=Y) as screen:
        await screen.press("s")
        assert "0.811" in screen.text
        gate, real = threading.Event(), explorer_module.node_view
        monkeypatch.setattr(explorer_module, "node_view", lambda *a: gate.wait(30) and real(*a))
        text = await screen.press_at_once("down", "?", jobs=False)
        assert "Help" in text and "0.811" not in text
        gate.set()
        assert "Pure" in await screen.press("escape")


@pytest.mark.parametrize("frame", ["chain", "bush"])
async def test_very_deep_and_very_large_trees_display(frame):
    rows = np.arange(2001 if frame == "chain" else 5001)
    x = rows / 2 if frame == "chain" else rows.astype(str).astype(object) + "v"
    async with exploring(pd.DataFrame({"x": x, "y": rows % 2}), roles=Y, choices=ID3) as screen:
        assert f"{len(rows):,} leaves" in await screen.press("a")
        await screen.press("end")
        screen.line_with("▸", "▶ x > 1.75" if frame == "chain" else "x = 9v")  # Folded below.
        await screen.press("home")
        screen.line_with("▸", "all rows")
        await screen.press("L")  # So many leaves are listed by a job, which Esc would stop.
        await screen.press_at_once("end", "enter", "escape", "1")
        screen.line_with("▸", "> 999.75" if frame == "chain" else "x = 99")


async def test_keys_do_nothing_unseen_in_a_window_that_is_too_small():
    async with exploring("golf") as screen:
        await screen.press("a")
        await screen.resize(50, 12)
        assert "at least 60x16" in " ".join((await screen.press("x")).split())
        await screen.resize(60, 16)
        screen.line_with("5 leaves")


@pytest.mark.parametrize("keys", [["W"], ["E", "enter"], ["e", "3", "V"]])
async def test_no_dialog_writes_over_the_open_data(keys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(BUNDLED["golf"].path, "d.csv")
    async with exploring("d.csv", roles=Roles("Play")) as screen:
        assert "in use" in await screen.press(*keys, "ctrl+u", *"d.csv", "enter", "enter")
    assert (tmp_path / "d.csv").read_bytes() == BUNDLED["golf"].path.read_bytes()


async def test_missing_values_sort_last_and_dates_are_found_by_month():
    days = ["2024-02-29", "2024-03-01", "2024-03-31", "2024-04-01"]
    frame = pd.DataFrame({"w": ["a", None, "c", "b"], "none": None, "d": days, "y": list("pqrs")})
    async with exploring(frame, roles=Y) as screen:
        await screen.press("3", "enter", "enter")
        top = screen.lines.index(screen.line_with("↓w"))
        assert [line.strip("┃▸ ")[0] for line in screen.lines[top + 1 : top + 5]] == list("3412")
        assert "↓none" in await screen.press("right", "enter", "enter")
        assert "Rows · 2 " in await screen.press("/", *"2024-03", "enter")
        assert "Rows · 0 " in await screen.press("/", *"nat", "enter")


async def test_moving_after_a_long_message_shifts_no_pane():
    async with exploring("cars") as screen:
        await screen.press("a")
        rows = screen.app.main.rows
        assert screen.app.main.status.size.height > 1
        before = rows.region
        assert "auto chose" not in await screen.press("down")
        assert rows.region == before
        await screen.press("x")
        assert rows.region.height > before.height
