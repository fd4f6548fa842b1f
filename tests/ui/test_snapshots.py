"""What users see at 80x24, against pictures that have been read and approved."""

import os
from pathlib import Path

import pytest

from tests.ui.screen import ID3, exploring

SCENES = {
    "start": ("golf", ""),
    "grown": ("cars", "H enter a"),
    "deep": ("cars", "H enter a + + + + G"),
    "counts_and_diagram": ("golf", "a # d down right"),
    "working": ("golf", "w"),
    "entropy_chart": ("golf", "e"),
    "threshold_curve": ("iris", "v"),
    "typed_split": ("titanic", "S C l a s s space = space 3 r d"),
    "growth_form": ("golf", "A down"),
    "palette": ("golf", ": l e v e l"),
    "picker": ("golf", "t"),
}


@pytest.mark.parametrize("scene", SCENES)
async def test_the_screen_is_as_approved(scene):
    data, keys = SCENES[scene]
    path = Path(__file__).with_name("snapshots") / f"{scene}.txt"
    async with exploring(data, choices=ID3 if scene == "deep" else {}) as screen:
        await screen.press(*keys.split())
        shown = "".join(line.rstrip() + "\n" for line in screen.lines)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(shown, encoding="utf-8")
    assert shown == path.read_text(encoding="utf-8")
