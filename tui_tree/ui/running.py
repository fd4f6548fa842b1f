"""Running the explorer in a real terminal, and keeping the work however that ends."""

from __future__ import annotations

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from tui_tree.errors import UserError
from tui_tree.text import visible
from tui_tree.ui.app import ExplorerApp
from tui_tree.workspace.state import Workspace

if TYPE_CHECKING:
    from tui_tree.ui.terminal.driver import Link


def run(app: ExplorerApp) -> Workspace | None:
    """Run until the user quits, and give what they left. A crash ends the process."""
    output = find_terminal()
    try:
        if sys.platform == "win32":
            app.run()
        else:
            _run_on(output, app)
    finally:
        unsaved = _save(app)
    if app.crash:
        raise SystemExit(_crash_report(app.crash, unsaved))
    if problem := app.desk.failure or unsaved:
        raise problem
    return app.desk.opened.workspace if app.desk.opened else None


def find_terminal() -> int:
    """The descriptor to draw on."""
    streams = [stream for stream in (sys.stderr, sys.stdout) if stream and stream.isatty()]
    instead = "For plain text, use: tui-tree rank DATA"
    if not streams:
        raise UserError(f"The explorer needs a terminal. Over SSH, ask for one: ssh -t. {instead}")
    if sys.platform != "win32" and os.environ.get("TERM", "") in ("", "dumb", "unknown"):
        raise UserError(
            "The explorer needs a terminal that can move its cursor, and TERM names none. "
            f"If this one can, set TERM=xterm-256color. {instead}"
        )
    return streams[0].fileno()


def _run_on(output: int, app: ExplorerApp) -> None:
    # Windows has no termios, and keeps Textual's own driver.
    from tui_tree.ui.terminal.driver import Link, TerminalDriver

    with _keyboard_of(output):
        link = Link(output)
        with _ending_on_signals(app, link) as hung_up:
            app.make_driver = lambda: TerminalDriver(app, link, hung_up)
            try:
                app.run()
            finally:
                link.give_back()


@contextmanager
def _keyboard_of(output: int) -> Iterator[None]:
    """Put the terminal on descriptor 0, where there may be a pipe that brought the data."""
    before = os.dup(0)
    if not os.isatty(0):
        os.dup2(output, 0)
    try:
        yield
    finally:
        os.dup2(before, 0)
        os.close(before)


@contextmanager
def _ending_on_signals(app: ExplorerApp, link: Link) -> Iterator[Callable[[], None]]:
    """End from a thread, which needs neither the event loop nor a terminal that still reads."""
    endings: SimpleQueue[int] = SimpleQueue()

    def end() -> None:
        if number := endings.get():
            try:
                unsaved = _save(app)
                link.give_back(wait=0.1)
                if unsaved:
                    link.send(f"tui-tree: {visible(str(unsaved))}\n".encode())
            finally:
                os._exit(128 + number)

    ender = threading.Thread(target=end, daemon=True)
    ender.start()
    before = {
        number: signal.signal(number, lambda received, _: endings.put(received))
        for number in (signal.SIGHUP, signal.SIGTERM)
    }
    try:
        yield lambda: endings.put(signal.SIGHUP)
    finally:
        with suppress(Exception):  # `run` tries again, and reports.
            app.desk.autosaver.flush()
        endings.put(0)
        ender.join()
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)


def _save(app: ExplorerApp) -> UserError | None:
    autosaver = app.desk.autosaver
    try:
        autosaver.flush()
    finally:
        autosaver.autosave.close()
    return autosaver.problem and UserError(f"Your latest work was not saved. {autosaver.problem}")


def _crash_report(crash: Exception, unsaved: UserError | None) -> str:
    """Where it happened, without the error's text or any variable: they may hold the data."""
    places = "".join(
        f"\n  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"
        for frame in traceback.extract_tb(crash.__traceback__)[-8:]
    )
    kept = visible(str(unsaved)) if unsaved else "Your work is kept: open the same data again."
    if isinstance(crash, MemoryError):
        return f"tui-tree: There isn't enough memory for that. {kept}"
    return f"tui-tree stopped on a fault of its own. {kept}\n{type(crash).__name__} at{places}"
