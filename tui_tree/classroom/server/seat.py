"""One student's explorer, in a process of its own."""

from __future__ import annotations

import fcntl
import os
import resource
import signal
import socket
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from tui_tree.classroom.actions import classroom_actions
from tui_tree.classroom.assignment.app import assignment_app
from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.classroom.folders import AUTOSAVE, TABLES
from tui_tree.classroom.server.confinement import MOST_BYTES, SeatAccess
from tui_tree.engine.evaluate import Fit, fit
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.limits import memory_size
from tui_tree.storage.saved import load_model
from tui_tree.text import percent, short_number
from tui_tree.ui.access import Access
from tui_tree.ui.actions import Action
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start
from tui_tree.workspace.outputs import files_of

PLAIN = "plain"
"""The one command that a seat takes over SSH."""
LEAST_MEMORY = 2 * 2**30
NICENESS = 5
TAKEOVER_WAIT = 5.0
"""Seconds that a stale seat gets to save its work and end, before it is killed."""


def class_folder(name: str) -> Path:
    if not os.path.isdir(folder := os.path.realpath(os.path.expanduser(name))):
        raise UserError(
            f"There is no folder '{name}'. Make it, with the class's data in {TABLES}/."
        )
    return Path(folder)


def claim_folder(folder: Path) -> bool:
    """Make a seat's folder. False if that can't be done, or it is a link or someone else's."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return False
    is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid()
    return is_ours and os.access(folder, os.W_OK)


def seat_app(
    access: SeatAccess, user: str, light: bool = False, more_actions: Sequence[Action] = ()
) -> ExplorerApp:
    if assignment := load_assignment(access.class_folder):
        return assignment_app(assignment, access, user, access.own_folder, more_actions, light)
    actions = (*more_actions, *classroom_actions(access.own_folder, user, access.class_folder))
    last = last_work(access.own_folder)
    missing = _out_of_reach(access, last[0]) if last else []
    start = Start(None if missing else first_data(access, last))
    app = ExplorerApp(start, access, actions, access.own_folder / AUTOSAVE, light)
    if missing:
        app.say(
            f"Your last tree is kept, but it needs {' and '.join(missing)}, which the class can't "
            f"read. It will open once the lecturer moves the data into {TABLES}/.",
            "accent",
        )
    return app


def tree_facts(data: str, on_training: Fit) -> dict[str, str]:
    """For the lecturer's table."""
    tree, figure = on_training.counted, on_training.figure() or 0
    written = percent(figure, 1) if tree.classes else f"±{short_number(figure)}"
    names = {"data": data[:100], "target": tree.target[:100]}
    return names | {"leaves": f"{len(tree.leaves):,}", "accuracy": written}


def last_facts(own_folder: Path) -> dict[str, str] | None:
    """Those of the tree that a seat last worked on."""
    if last := last_work(own_folder):
        model, _ = last
        return tree_facts(model.source.name, fit(model.tree, model.tree))
    return None


def last_work(own_folder: Path) -> tuple[Model, int] | None:
    """The tree that was last kept, and when."""
    with suppress(OSError, UserError):
        kept = [(path.stat().st_mtime_ns, path) for path in (own_folder / AUTOSAVE).glob("*.json")]
        if kept:
            when, path = max(kept)
            return load_model(path), when
    return None


def _out_of_reach(access: SeatAccess, model: Model) -> list[str]:
    """The tables that a tree needs, and that the seat can't read."""
    missing = []
    for name in files_of(model):
        try:
            access.to_read(name)
        except UserError:
            missing.append(Path(name).name)
    return missing


def first_data(access: Access, last: tuple[Model, int] | None) -> str | None:
    """What the student last worked on, unless a table has come since; else the only table."""
    tables = access.offered()
    with suppress(OSError, UserError):
        if last:
            model, when = last
            data = access.to_read(model.source.location or "")
            # Tables that were moved along with this one have a new ctime, but aren't new.
            was_moved = data != model.source.location
            times = [s.st_mtime_ns if was_moved else s.st_ctime_ns for s in map(os.stat, tables)]
            if max(times, default=0) < when:
                return data
    return str(tables[0]) if len(tables) == 1 else None


@contextmanager
def seated(own_folder: Path) -> Iterator[None]:
    """Limit this process, and make it the only one that works in the folder."""
    os.chdir(own_folder)
    _limit()
    with open(os.open(".seat", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600), "rb") as lock:
        _take_over(lock.fileno())
        yield


def _limit() -> None:
    memory = int(memory_size())
    for kind, most in (
        (resource.RLIMIT_DATA, max(memory // 4, LEAST_MEMORY)),
        (resource.RLIMIT_FSIZE, MOST_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):  # The limit is lower already.
            resource.setrlimit(kind, (most, most))
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # A slow job starts no other processes.
    # The server carries everyone's keys: it gets the processor first, and is killed last.
    os.nice(NICENESS)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("500")


def _take_over(lock: int) -> None:
    """The lock's holder writes who it is. The folder may be shared with other machines."""
    here, start = socket.gethostname(), time.monotonic()
    while (waited := time.monotonic() - start) < 2 * TAKEOVER_WAIT:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            machine, _, process = os.pread(lock, 512, 0).decode(errors="replace").partition(" ")
            if machine == here and process.isdecimal():
                with suppress(OSError):
                    os.kill(
                        int(process), signal.SIGHUP if waited < TAKEOVER_WAIT else signal.SIGKILL
                    )
            time.sleep(0.02)
        else:
            os.ftruncate(lock, 0)
            with suppress(OSError):  # A full disk is reported when there is work to save.
                os.pwrite(lock, f"{here} {os.getpid()}".encode(), 0)
            return
    raise UserError("This seat is still open on another machine. Quit there, then join again.")
