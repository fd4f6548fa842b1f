"""The files that a seat can reach: the class's tables, the bundled sets and its own work."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from tui_tree.classroom.folders import ASSIGNMENT, AUTOSAVE, TABLES, Stamp, path_of, stamp_of
from tui_tree.classroom.results import SUFFIX as QUIZ_SUFFIX
from tui_tree.classroom.sharing import class_tables, plain_files
from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.databases.address import is_address
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Source
from tui_tree.ui.access import NO_DATABASES, Access

Shared = dict[tuple[str, int, int], Reading]
"""Tables by their name, time of change and size."""

MOST_READ_AHEAD = 200_000_000
MOST_FILES = 200
MOST_BYTES = 50_000_000
_OWN_NAME = re.compile(r"[^./\\\x00-\x1f][^/\\\x00-\x1f]{0,99}")


def read_ahead(folder: Path) -> Shared:
    """Tables that are read before seats are forked take their memory only once."""
    shared, room = {}, MOST_READ_AHEAD
    for name in [*BUNDLED, *map(str, class_tables(folder))]:
        with suppress(OSError, UserError):  # The student who opens it is told what is wrong.
            version = _version(name)
            if version[-1] <= room:
                room -= version[-1]
                reading = read(name)
                _ = reading.table, reading.notes, reading.fingerprint
                shared[version] = reading
    return shared


def _version(name: str) -> tuple[str, int, int]:
    status = path_of(name).stat()
    return name, status.st_ctime_ns, status.st_size


class SeatAccess(Access):
    """A name is looked up among the files that are allowed, and is never followed on the disk."""

    resumes = True
    has_shell = False
    has_databases = False

    def __init__(self, class_folder: Path, own_folder: Path, shared: Shared | None = None) -> None:
        self.class_folder, self.own_folder = class_folder, own_folder
        self._shared = shared or {}
        self._expected: dict[Path, Stamp] = {}
        """Files that may be about to be written, and how each was before."""

    def offered(self) -> list[Path]:
        return class_tables(self.class_folder)

    def home(self) -> Path:
        return self.own_folder

    def listing(self, folder: Path) -> list[Path]:
        return self.own_files() + self.offered()

    def own_files(self) -> list[Path]:
        return [path for path in plain_files(self.own_folder) if self._is_own(path)]

    def to_read(self, name: str) -> str:
        if name in BUNDLED:
            return name
        if is_address(name):
            raise UserError(NO_DATABASES)
        path = self._placed(name)
        if path.parent == self.class_folder:
            # Saved work may name a table where it lay before the lecturer moved it.
            path = self.class_folder / TABLES / path.name
        if path not in self.listing(self.own_folder):
            # The same words whether or not the file exists.
            raise UserError(
                "A seat opens only the class's tables, the bundled sets and your own files. "
                "If a table is missing, ask the lecturer to share it."
            )
        return str(path)

    def former_location(self, location: str) -> str | None:
        path = Path(location)
        is_shared = path.parent == self.class_folder / TABLES
        return str(self.class_folder / path.name) if is_shared else None

    def read(self, source: Source, options: ReadOptions, progress: Progress) -> Reading:
        with suppress(OSError):
            if (shared := self._shared.get(_version(str(source)))) and shared.options == options:
                return shared
        return super().read(source, options, progress)

    def largest_tree(self) -> int:
        return MOST_BYTES

    def to_write(self, name: str) -> Path:
        path, files = self._placed(name), plain_files(self.own_folder)
        if not self._is_own(path) or (os.path.lexists(path) and path not in files):
            raise UserError("A seat writes only among your own files. Type a name with no folder.")
        if path.name.lower() in BUNDLED:
            raise UserError(f"That is a bundled set's name. Add an ending: {path.name}.csv")
        others = [other.stat().st_size for other in files if other != path]
        if len(others) >= MOST_FILES or sum(others) >= MOST_BYTES:
            raise UserError("Your folder is full. Replace one of your files instead.")
        self._expected[path] = stamp_of(path)
        return path

    def newly_written(self) -> list[Path]:
        """Each is given once. A file is replaced in one step, so one that has changed is whole."""
        written = [path for path, before in self._expected.items() if stamp_of(path) != before]
        for path in written:
            del self._expected[path]
        return written

    def _placed(self, name: str) -> Path:
        return Path(os.path.normpath(self.own_folder / name))

    def _is_own(self, path: Path) -> bool:
        name = path.name.lower()
        is_kept_by_us = name.endswith(QUIZ_SUFFIX) or name in (AUTOSAVE, ASSIGNMENT)
        is_inside = path.parent == self.own_folder and bool(_OWN_NAME.fullmatch(path.name))
        return is_inside and not is_kept_by_us
