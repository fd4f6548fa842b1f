"""Random keys and window sizes on awkward tables: nothing crashes, and undo leads back."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rich.cells import cell_len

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
LEAVING = {"quit", "open"}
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
        explorer, start = screen.desk.explorer, screen.desk.explorer.workspace
        for _ in range(200):
            if chance.random() < 0.02:
                await screen.resize(*chance.choice(SIZES))
            chosen = getattr(screen.desk.active, "matches", None)
            key = chance.choice(KEYS)
            if (
                key == "enter"
                and chosen
                and chosen[screen.desk.active.cursor].name in {*LEAVING, "tour"}
            ):
                continue
            screen.desk.attempt(
                lambda: screen.desk.point(chance.randrange(80), chance.randrange(24), 3)
            )
            await screen.press(key)
            width, height = screen.app.size
            frame = screen.desk.frame(width, height)
            texts = ["".join(text for piece in line for text, _ in piece) for line in frame]
            assert [cell_len(text) for text in texts] == [width] * height
            assert "\x1b" not in "".join(texts)
        screen.desk.host.dialogs.clear()
        await screen.resize(80, 24)
        await screen.press("1", *"u" * len(explorer.past))
        assert screen.desk.explorer.workspace is start
