"""The process that seats are forked from.

It has imported everything, so a seat starts at once and shares its memory. It parts from the
server before there is any thread, password, key or connection, so a seat inherits none.
"""

from __future__ import annotations

import fcntl
import gc
import json
import os
import pkgutil
import select
import signal
import socket
import sys
import tempfile
import termios
from collections.abc import Callable, Mapping
from contextlib import chdir, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from tui_tree.classroom.folders import WORK
from tui_tree.classroom.server.confinement import SeatAccess, Shared, read_ahead
from tui_tree.classroom.server.seat import claim_folder, seat_app, seated, tree_facts
from tui_tree.errors import UserError
from tui_tree.text import visible
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start
from tui_tree.ui.running import find_terminal, run
from tui_tree.ui.terminal.ascii import LOCALE_VARIABLES
from tui_tree.workspace.state import Workspace

CLIENT_VARIABLES = ("TERM", "COLORTERM", "NO_COLOR", *LOCALE_VARIABLES)
"""All that a seat takes from its student's environment."""
LONGEST_MESSAGE = 16_384
_PRELOADED = ("ui", "views", "export", "reading", "classroom")
_NOT_FOR_SEATS = (f"{__package__}.", "tui_tree.reading.databases.")
"""The databases' drivers are an extra, which the server may not have."""


class ForkServer:
    def __init__(self, folder: Path, light: bool) -> None:
        # A file in the server's own folder must not stand in for the bundled set of that name.
        with tempfile.TemporaryDirectory() as empty, chdir(empty):
            sit = partial(_sit, folder, read_ahead(folder), light)
            _preload(Path(empty))
        gc.collect()
        gc.freeze()
        self._requests, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        # Datagrams have no end of file, so the pipe tells the fork server that the server is gone.
        server_ended, self._lifeline = os.pipe()
        sys.stdout.flush()
        self.process = _fork(partial(_tend, theirs, server_ended, sit))
        theirs.close()
        os.close(server_ended)

    def start_seat(self, user: str, variables: Mapping[str, str], tty: int, reports: int) -> None:
        """The seat runs on `tty`, and writes lines of JSON to `reports` until it ends."""
        request = json.dumps([user, variables]).encode()
        socket.send_fds(self._requests, [request], [tty, reports])

    def close(self) -> None:
        self._requests.close()
        os.close(self._lifeline)
        os.waitpid(self.process, 0)


def _preload(empty: Path) -> None:
    for name in _PRELOADED:
        package = import_module(f"tui_tree.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.startswith(_NOT_FOR_SEATS):
                import_module(module.name)
    # Libraries load more on first use, so one explorer is run here, unseen.
    app = ExplorerApp(Start("penguins"), SeatAccess(empty, empty), work_folder=empty)
    app.after_update = lambda: None if app.jobs.running else app.exit()
    app.run(headless=True, size=(80, 24))
    app.autosaver.autosave.close()


def _fork(child: Callable[[], int]) -> int:
    """The child leads a session of its own, and never returns into its parent's code."""
    if process := os.fork():
        return process
    status = 1
    try:
        os.setsid()
        status = child()
    finally:
        os._exit(status)


def _close_all_but(*kept: int) -> None:
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor > 2 and descriptor not in kept:
            with suppress(OSError):
                os.close(descriptor)


def _tend(requests: socket.socket, server_ended: int, sit: Callable[..., int]) -> int:
    _close_all_but(requests.fileno(), server_ended)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while server_ended not in select.select([requests.fileno(), server_ended], [], [])[0]:
        request, descriptors, _, _ = socket.recv_fds(requests, LONGEST_MESSAGE, 2)
        with suppress(OSError):  # With no room for a process, that student is told to try again.
            _fork(partial(sit, *json.loads(request), *descriptors))
        for descriptor in descriptors:
            os.close(descriptor)
    return 0


def _sit(
    folder: Path,
    shared: Shared,
    light: bool,
    user: str,
    variables: dict[str, str],
    tty: int,
    reports: int,
) -> int:
    for number in (signal.SIGCHLD, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    fcntl.ioctl(tty, termios.TIOCSCTTY, 0)
    for descriptor in range(3):
        os.dup2(tty, descriptor)
    _close_all_but(reports)
    _adopt_variables(variables)
    os.umask(0o077)
    os.set_blocking(reports, False)

    def report(**facts: Any) -> None:
        with suppress(OSError):
            os.write(reports, json.dumps(facts).encode() + b"\n")

    status, own = 0, folder / WORK / user
    try:
        find_terminal()
        if not claim_folder(own):
            raise UserError("Your work folder can't be made. Please tell the lecturer.")
        with seated(own):
            app = seat_app(SeatAccess(folder, own, shared), user, light)
            _report_progress(app, report)
            run(app)
    except UserError as error:
        status = 2
        print(f"tui-tree: {visible(str(error))}", file=sys.stderr, flush=True)
    except SystemExit as crash:
        status = 1
        print(crash, file=sys.stderr, flush=True)
    report(status=status)
    return status


def _adopt_variables(variables: Mapping[str, str]) -> None:
    """A client that names no locale, as PuTTY and Windows don't, gets the server's."""
    names_locale = any(variables.get(name) for name in LOCALE_VARIABLES)
    for name in CLIENT_VARIABLES:
        if names_locale or name not in LOCALE_VARIABLES:
            os.environ.pop(name, None)
    os.environ.update(variables)


def _report_progress(app: ExplorerApp, report: Callable[..., None]) -> None:
    reported: Workspace | None = None
    was_unsaved = False

    def after_update() -> None:
        nonlocal reported, was_unsaved
        if was_unsaved != bool(app.autosaver.problem):
            was_unsaved = not was_unsaved
            report(unsaved=was_unsaved)
        if app.opened and app.opened.workspace is not reported:
            reported = app.opened.workspace
            report(tree=tree_facts(reported.reading.name, reported.train_fit))

    app.after_update = after_update
