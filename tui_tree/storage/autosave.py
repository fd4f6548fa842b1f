"""Work that is saved after every edit, and offered back later.

Each explorer writes a file of its own and holds a lock beside it. The system frees the lock
however the process ends, so an unlocked file is work that nobody has open.
"""

from __future__ import annotations

import hashlib
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_state_path

from tui_tree.errors import UserError
from tui_tree.model import Model, Source
from tui_tree.reading.typed import FROM_NO_FILE
from tui_tree.storage.atomic import DRAFTS, try_writing, write_atomically, write_error
from tui_tree.storage.saved import load_model, model_text

if TYPE_CHECKING:
    from filelock import BaseFileLock

KEPT_FOR_EACH_TARGET = 10
KEPT_FILES = 200
KEPT_BYTES = 100_000_000
ABANDONED_AFTER_SECONDS = 3600
_NO_LOCATION, _TYPED = "none", "typed"
_TARGET_MARK = 8


def state_folder() -> Path:
    """Where this user's work is kept. If it can't be made, saving says so."""
    chosen = os.environ.get("TUI_TREE_STATE")
    folder = Path(chosen).expanduser() if chosen else user_state_path("tui-tree", appauthor=False)
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


@dataclass(frozen=True)
class _Work:
    path: Path
    source: Source
    target: str
    lock: BaseFileLock
    is_resumed: bool

    def is_for(self, model: Model) -> bool:
        """Editing the table is an edit like any other, and goes on in the same file."""
        sources = (self.source, model.source)
        is_edit = any(each.typed for each in sources) and len({_marks(s)[0] for s in sources}) == 1
        return (is_edit or self.source == model.source) and self.target == model.tree.target


class Autosave:
    def __init__(
        self, folder: Path, former_location: Callable[[str], str | None] = lambda _: None
    ) -> None:
        self.folder = Path(folder)
        self._former_location = former_location
        self._held: _Work | None = None
        self._offered: dict[int, tuple[Path, int, Model]] = {}
        self._one_at_a_time = threading.RLock()

    def save(self, model: Model, text: str | None = None) -> None:
        """Keep the latest state. Other data or another target is other work, in another file.

        `text` is the model's, if the caller has it already.
        """
        with self._one_at_a_time:
            if self._held and not self._held.is_for(model):
                self.close()
            try:
                if model.tree.root.children or model.is_shaped:
                    self._write(model, text or model_text(model))
                elif self._held and self._held.is_resumed:
                    self.close()  # Starting afresh leaves the resumed work as it last was.
                elif self._held:
                    # A bare tree on the data as it came is no work, and must not hide any.
                    self._held.path.unlink(missing_ok=True)
            except OSError as error:
                raise write_error(self.folder, error) from error

    def require_room(self, model: Model, text: str, most_bytes: int) -> None:
        """Raise unless the model can be saved, and without pushing out any other latest tree."""
        try:
            self._require_within_limits(
                model, len(text.encode(errors="backslashreplace")), most_bytes
            )
            self._make_folder()
            try_writing(self.folder, text)
        except UserError:
            # The refused edit may have been to resume work, which must not now be written over.
            if (held := self._held) and held.is_resumed:
                self.close()
            raise

    def _require_within_limits(self, model: Model, size: int, most_bytes: int) -> None:
        if size > most_bytes:
            raise UserError(
                f"The tree would be over the limit of {most_bytes / 1e6:g} MB. "
                "Grow a smaller one: A sets its limits."
            )
        subject, held = _subject(self._new_path(model)), self._held
        own = held.path if held and held.is_for(model) else None
        others = [
            status.st_size
            for age, path, status in self._by_age()
            if not age and path != own and _subject(path) != subject
        ]
        if len(others) >= KEPT_FILES or size + sum(others) > KEPT_BYTES:
            raise UserError(
                f"Your trees together would be over the limit of {KEPT_FILES} trees or "
                f"{KEPT_BYTES / 1e6:g} MB. Make this one or another smaller."
            )

    def recoverable(self, source: Source) -> Model | None:
        """The newest work on this data, or an earlier state of its file, that nobody has open."""
        return next(self.all_recoverable(source), None)

    def all_recoverable(self, source: Source) -> Iterator[Model]:
        place, contents = _marks(source)
        former = source.location and self._former_location(source.location)
        places = {place, _mark(former) if former else place} - {_NO_LOCATION}
        return self._unlocked(lambda at, its_contents: its_contents == contents or at in places)

    def typed_tables(self) -> Iterator[Model]:
        """The work on tables that came from no file, newest first."""
        return self._unlocked(lambda place, _: place.startswith(_TYPED))

    def _unlocked(self, is_wanted: Callable[[str, str], bool]) -> Iterator[Model]:
        for path, status in self._newest_first():
            if is_wanted(*path.stem.split("-")[1:3]):
                try:
                    with _lock(path):
                        model = load_model(path)
                except (OSError, UserError):
                    continue
                self._offered[id(model)] = (path, status.st_mtime_ns, model)
                yield model

    def adopt(self, model: Model) -> None:
        """Carry on in the file that a recoverable model came from.

        If another explorer has taken or changed it meanwhile, this one gets a file of its own.
        """
        with self._one_at_a_time, suppress(OSError):
            offered, self._offered = self._offered.get(id(model)), {}
            if offered:
                path, written_at, _ = offered
                self.close()
                self._hold(path, model, is_resumed=True)
                if path.stat().st_mtime_ns != written_at:
                    self.close()

    def close(self) -> None:
        """Let go of the work, which stays on disk to be offered next time."""
        with self._one_at_a_time:
            if self._held:
                self._held.lock.release()
            self._held = None

    def _write(self, model: Model, text: str) -> None:
        self._make_folder()
        held = self._held or self._hold(self._new_path(model), model)
        is_new = not held.path.exists()
        write_atomically(held.path, text, private=True)
        if is_new:
            self._tidy()

    def _make_folder(self) -> None:
        """At each save, as someone may have deleted it to make room."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(self.folder, error) from error

    def _new_path(self, model: Model) -> Path:
        ending = _mark(model.tree.target)[:_TARGET_MARK] + os.urandom(6).hex()
        return self.folder / ("-".join(["work", *_marks(model.source), ending]) + ".json")

    def _hold(self, path: Path, model: Model, is_resumed: bool = False) -> _Work:
        lock = _lock(path)
        lock.acquire()
        self._held = _Work(path, model.source, model.tree.target, lock, is_resumed)
        return self._held

    def _newest_first(self) -> list[tuple[Path, os.stat_result]]:
        found = []
        for path in self.folder.glob("work-*-*-*.json"):
            with suppress(OSError):
                found.append((path, path.stat()))
        ours = [(path, status) for path, status in found if path.stem.count("-") == 3]
        return sorted(ours, key=lambda pair: -pair[1].st_mtime_ns)

    def _by_age(self) -> list[tuple[int, Path, os.stat_result]]:
        """Each file with the number of later ones on its table and target: the latest first."""
        later: Counter[tuple[str, str]] = Counter()
        aged = []
        for path, status in self._newest_first():
            aged.append((later[_subject(path)], path, status))
            later[_subject(path)] += 1
        return sorted(aged, key=lambda each: each[0])

    def _tidy(self) -> None:
        """Drop the oldest work past the limits, and what killed processes left behind."""
        files = size = 0
        for age, path, status in self._by_age():
            if age >= KEPT_FOR_EACH_TARGET or files >= KEPT_FILES or size > KEPT_BYTES:
                with suppress(OSError), _lock(path):
                    path.unlink()
            else:
                files, size = files + 1, size + status.st_size
        for path in self.folder.glob("work-*.lock"):
            with suppress(OSError), _lock(path):
                if not path.with_suffix(".json").exists():
                    path.unlink()
        for path in self.folder.glob(DRAFTS):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
                    path.unlink()


def _lock(path: Path) -> BaseFileLock:
    """A lock that raises TimeoutError, an OSError, at once if someone holds it."""
    from filelock import FileLock  # Slow to import, and a first visit has nothing to lock.

    return FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)


def _subject(path: Path) -> tuple[str, str]:
    """Stand-ins for the table and the target that a file's work is on."""
    _, place, contents, ending = path.stem.split("-")
    return contents if place == _NO_LOCATION else place, ending[:_TARGET_MARK]


def _marks(source: Source) -> tuple[str, str]:
    """Stand-ins for the data's location and contents."""
    location = source.typed.original if source.typed else source.location
    location = source.database.place if source.database else location
    place = _mark(location) if location else _NO_LOCATION
    is_from_no_file = bool(location and location.startswith(FROM_NO_FILE))
    return _TYPED + place if is_from_no_file else place, _mark(source.fingerprint)


def _mark(text: str) -> str:
    """A short stand-in for a text, which doesn't give it away."""
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]
