"""Finding the data that some work was done on.

Work names a path on its maker's machine, and that path is never opened: the data is known by
its fingerprint.
"""

from __future__ import annotations

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from tui_tree.errors import UserError
from tui_tree.model import Source
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import Reading, read

WORK = "work"
AUTOSAVE = "autosave"
SEATS = "seats.csv"
CLASS_QUIZ = "class.quiz"


def class_folder_of(student_folder: Path) -> Path | None:
    return student_folder.parent.parent if student_folder.parent.name == WORK else None


def find_data(source: Source, folder: Path | None) -> Path:
    """A bundled set, or a file directly inside `folder`."""
    candidates = [bundled.path for bundled in BUNDLED.values()]
    with suppress(OSError):
        candidates += sorted(folder.iterdir()) if folder else []
    for path in candidates:
        with suppress(OSError):
            is_table = path.is_file() and path.name != SEATS
            if is_table and _fingerprint(path, path.stat().st_mtime_ns) == source.fingerprint:
                return path
    if source.location in BUNDLED:
        return BUNDLED[source.location].path
    raise UserError(f"The data, '{source.name}', isn't in the folder, or has changed.")


def read_data(path: Path, options: ReadOptions) -> Reading:
    """A whole class shares a table or two, so each is read once."""
    return _read(path, path.stat().st_mtime_ns, options)


@lru_cache(maxsize=4096)
def _fingerprint(path: Path, _written_at: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=4)
def _read(path: Path, _written_at: int, options: ReadOptions) -> Reading:
    return read(path, options)
