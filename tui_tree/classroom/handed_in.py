"""Whose work is in a folder: a served class's, or files that were handed in."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tui_tree.classroom.folders import ASSIGNMENT, AUTOSAVE, CLASS_QUIZ, PLACE, SEATS, TABLES, WORK
from tui_tree.errors import UserError

_NOT_PEOPLE = (".", "__MACOSX")


@dataclass(frozen=True)
class Work:
    path: Path
    is_in_own_folder: bool
    """The folder then says whose it is, whatever the file says."""
    is_automatic: bool = False


def students_folder(folder: Path) -> Path:
    """`work` in a served class; else the folder itself."""
    try:
        is_served = (folder / WORK).is_dir() and (
            (folder / SEATS).exists() or any(path.is_dir() for path in _listed(folder / WORK))
        )
    except OSError as error:
        raise UserError(f"Can't open the folder {folder}: {error.strerror}.") from error
    return folder / WORK if is_served else folder


def handed_in(folder: Path) -> dict[str, list[Work]]:
    """A student is a folder's name or, for a loose file, the file's."""
    try:
        entries = _listed(students_folder(folder))
    except OSError as error:
        raise UserError(f"Can't open the folder {folder}: {error.strerror}.") from error
    students: dict[str, list[Work]] = {}
    for entry in entries:
        if entry == folder / TABLES:
            continue
        if entry.is_dir() and not entry.is_symlink():
            students.setdefault(entry.name, []).extend(_in_own_folder(entry))
        elif _may_be_work(entry):
            name = entry.stem.removesuffix(".quiz")
            students.setdefault(name, []).append(Work(entry, is_in_own_folder=False))
    return students


def _in_own_folder(folder: Path) -> list[Work]:
    """Saved files, and then those kept automatically, newest first.

    Work on an assignment is left to that assignment.
    """
    assigned = folder / ASSIGNMENT
    has_steps = os.path.exists(assigned / PLACE)
    paths = [path for path in _files_below(folder) if not (has_steps and assigned in path.parents)]
    kept = [path for path in paths if path.parent.name == AUTOSAVE]
    kept.sort(key=lambda path: -path.lstat().st_mtime_ns)
    saved = [Work(path, True) for path in paths if path.parent.name != AUTOSAVE]
    return saved + [Work(path, True, is_automatic=True) for path in kept]


def _files_below(folder: Path) -> Iterator[Path]:
    try:
        entries = _listed(folder)
    except OSError:
        yield folder  # Marking it fails, and so the gradebook tells of it.
        return
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink():
            yield from _files_below(entry)
        elif _may_be_work(entry):
            yield entry


def _listed(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith(_NOT_PEOPLE))


def _may_be_work(path: Path) -> bool:
    """Any JSON but a table's records, and any file that says it is ours, as mail renames files."""
    is_json = path.suffix.lower() == ".json"
    if path.is_symlink():
        return is_json
    if path.name == CLASS_QUIZ or not path.is_file():
        return False
    head = _head(path)
    return b'"format": "tui-tree' in head or (is_json and not head.startswith(b"["))


def _head(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(100).replace(b"\0", b"")
    return b""
