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
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading

TABLES = "tables"
WORK = "work"
AUTOSAVE = "autosave"
ASSIGNMENT = "assignment"
PLACE = "place.json"
"""In a student's ASSIGNMENT folder: their step, and whether they have handed in."""
SEATS = "seats.csv"
CLASS_QUIZ = "class.quiz"
Stamp = tuple[int, int, int] | None
"""It changes whenever a file does. None if there is no such file."""


def class_folder_of(student_folder: Path) -> Path | None:
    return student_folder.parent.parent if student_folder.parent.name == WORK else None


def files_in(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir(), key=lambda path: path.name.casefold())
    except OSError:
        return []


def lecturers_files(folder: Path) -> list[Path]:
    """Where the lecturer's own commands look for data. A seat sees less: see `sharing`."""
    return [path for path in (*files_in(folder / TABLES), *files_in(folder)) if path.name != SEATS]


def find_data(source: Source, folder: Path | None) -> Path:
    """For marking: a bundled set, or a file directly inside `folder` or its tables."""
    if found := matching_data(source, lecturers_files(folder) if folder else []):
        return found
    if source.database:
        raise UserError(
            f"The data, '{source.name}', is in a database, and marking opens none that work names."
        )
    raise UserError(f"The data, '{source.name}', isn't in the folder, or has changed.")


def matching_data(source: Source, files: list[Path]) -> Path | None:
    """The bundled set, or the one of `files`, that has the source's contents."""
    for path in [*(bundled.path for bundled in BUNDLED.values()), *files]:
        with suppress(OSError):
            if path.is_file() and _fingerprint(path, path.stat().st_mtime_ns) == source.fingerprint:
                return path
    return BUNDLED[source.location].path if source.location in BUNDLED else None


def path_of(data: str) -> Path:
    """`data` is a bundled set's name, or a path."""
    return BUNDLED[data].path if data in BUNDLED else Path(data)


def stamp_of(path: Path) -> Stamp:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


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
