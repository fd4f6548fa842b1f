"""Random keys and window sizes on awkward tables: nothing crashes, and undo leads back."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len
from textual import events

from tests.ui.screen import exploring
from tui_tree.classroom.actions import classroom_actions
from tui_tree.errors import UserError
from tui_tree.reading.options import Roles
from tui_tree.ui.access import Access
from tui_tree.ui.actions import ACTIONS

GENERATOR = np.random.default_rng(0)
LONG, WIDE = "a very long name " * 12, "列名の幅が広い🙂"
TABLES = {
    "one row": pd.DataFrame({"a": [1.5], "b": ["x"], "y": ["yes"]}),
    "one class": pd.DataFrame({"a": [1, 2, 3, 4], "b": [2, 2, 1, 0], "y": ["yes"] * 4}),
    "all missing": pd.DataFrame({"a": [np.nan] * 6, "b": [None] * 6, "y": list("pqpq?p")}),
    "long and wide names": pd.DataFrame(
        {
            LONG: GENERATOR.choice([LONG, WIDE, "[/x]\x1b[2J\n"], 40),
            WIDE: GENERATOR.normal(size=40),
            "n": GENERATOR.integers(0, 9, 40),
            "y": GENERATOR.choice([WIDE * 3, LONG, "é"], 40),
        }
    ),
    "500 columns": pd.DataFrame(GENERATOR.integers(0, 3, (12, 500))).assign(y=list("pq") * 6),
    "extremes": pd.DataFrame(
        {
            "huge": GENERATOR.choice([-1e300, 0, 1e-300, 1e300, np.nan], 30),
            "when": pd.to_datetime(GENERATOR.integers(-2e9, 4e9, 30), unit="s"),
            "y": 1e12 + GENERATOR.normal(size=30),
            "Freq": GENERATOR.choice([0, 0.25, 3], 30),
        }
    ),
    "many classes": pd.DataFrame(
        {"a": np.arange(90) / 3, "b": list("uvw") * 30, "y": [f"c{n % 30}" for n in range(90)]}
    ),
}
LEAVING = {"quit", "open", "suspend"}
KEYS = [key for action in ACTIONS if action.name not in LEAVING for key in action.keys]
KEYS += ["enter", "escape", "escape", "down", "right", "s", "n"] * 5 + [*"dfyV+-.,<>05Q"]
SIZES = [(80, 24), (60, 16), (61, 40), (200, 60), (120, 17), (20, 5), (1, 1)]


class Fenced(Access):
    """Random typing must not write all over the disk, or open other data."""

    def __init__(self, folder):
        self.folder = folder

    def home(self):
        return self.folder

    def to_read(self, name):
        raise UserError("Not in this test.")

    def to_write(self, name):
        return self.folder / (Path(name).name.strip(".") or "file")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", TABLES)
async def test_random_keys(name, seed, tmp_path):
    chance = random.Random(f"{name} {seed}")
    options = {"access": Fenced(tmp_path), "more_actions": classroom_actions(tmp_path, None)}
    async with exploring(TABLES[name], app_options=options, roles=Roles("y")) as screen:
        for name in (*LEAVING, "tour", "forest tour"):
            screen.app.actions[name] = replace(screen.app.actions[name], run=lambda app: None)
        explorer, start = screen.app.explorer, screen.app.explorer.workspace
        for _ in range(200):
            if chance.random() < 0.02:
                await screen.resize(*chance.choice(SIZES))
            if chance.random() < 0.1:
                x, y = (chance.randrange(extent) for extent in screen.app.size)
                await screen.point(events.MouseScrollDown, x, y)
                await screen.click(x, y)
            await screen.press(chance.choice(KEYS))
            width, height = screen.app.size
            assert [cell_len(text) for text in screen.lines] == [width] * height
            assert "\x1b" not in screen.text
            if chance.random() < 0.3 and not screen.app.dialog:
                screen.app.clear_notifications()  # They come and go by the clock.
                await screen.settle()
                assert screen.text == await screen.drawn_afresh()
        await screen.resize(80, 24)
        await screen.close_dialogs()
        await screen.press("1", *"u" * len(explorer.past))
        assert screen.app.explorer.workspace is start
