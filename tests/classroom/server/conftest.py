import shutil

import pytest

from tests.web.chromium import page
from tui_tree.reading.bundled import BUNDLED

__all__ = ["page"]


@pytest.fixture
def folder(tmp_path):
    """A class's folder with one table."""
    (tmp_path / "class" / "tables").mkdir(parents=True)
    shutil.copy(BUNDLED["golf"].path, tmp_path / "class" / "tables" / "weather.csv")
    return tmp_path / "class"


@pytest.fixture
def assigned(folder):
    """Quinlan's tree for these rows has three splits: Outlook, then Humidity and Wind."""
    (folder / "assignment.toml").write_text(
        """title = "First lab"
table = "weather.csv"
target = "Play"
hide_scores = true

[[step]]
name = "Weather"
text = "Find out when to play."
points = 9
"""
    )
    return folder
