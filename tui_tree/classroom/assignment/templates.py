"""Writing a commented starting point, or one of the examples, into a class folder."""

import os
from pathlib import Path

from tui_tree.errors import UserError
from tui_tree.reading.bundled import FOLDER
from tui_tree.storage.atomic import write_atomically, write_error

START = "start"


def write_assignment(folder: Path, example: str = START) -> list[Path]:
    """No file is ever replaced."""
    files = {
        folder / path.name: path for path in sorted((FOLDER / "assignments" / example).iterdir())
    }
    for path in filter(os.path.lexists, files):
        raise UserError(f"{path} is there already. Rename it first, or name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(folder, error) from error
    for path, original in files.items():
        write_atomically(path, original.read_text("utf-8"))
    return list(files)
