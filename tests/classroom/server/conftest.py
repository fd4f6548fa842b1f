import shutil

import pytest

from tui_tree.reading.bundled import BUNDLED


@pytest.fixture
def folder(tmp_path):
    """A class's folder with one table."""
    (tmp_path / "class" / "tables").mkdir(parents=True)
    shutil.copy(BUNDLED["golf"].path, tmp_path / "class" / "tables" / "weather.csv")
    return tmp_path / "class"
