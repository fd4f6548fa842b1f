"""Running the explorer, and keeping the work however that ends."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue

from tui_tree.errors import UserError
from tui_tree.text import visible
from tui_tree.ui.app import ExplorerApp
from tui_tree.workspace.state import Workspace


def run(app: ExplorerApp, in_terminal: bool = True) -> Workspace | None:
    """Run until the user quits, and give what they left. A crash ends the process."""
    try:
        with ExitStack() as stack:
            give_back: Callable[[str], object] = sys.stderr.write
            terminal = find_terminal() if in_terminal else None
            if terminal is not None and sys.platform != "win32":
                from tui_tree.ui.terminal.driver import CarefulDriver
                from tui_tree.ui.terminal.streams import on_terminal

                app.driver_class = CarefulDriver
                give_back = stack.enter_context(on_terminal(terminal))
            stack.enter_context(_ending_on_signals(app, give_back))
            # A loop of our own isn't kept waiting for a worker that can't be cancelled.
            app.run(loop=stack.enter_context(closing(asyncio.new_event_loop())))
    finally:
        unsaved = _save(app)
    if app.crash:
        raise SystemExit(_crash_report(app.crash, unsaved))
    if problem := app.failure or unsaved:
        raise problem
    return app.opened.workspace if app.opened else None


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


@contextmanager
def _ending_on_signals(app: ExplorerApp, give_back: Callable[[str], object]) -> Iterator[None]:
    """End from a thread, which needs neither the event loop nor a terminal that still reads."""
    endings: SimpleQueue[int] = SimpleQueue()

    def end() -> None:
        if number := endings.get():
            try:
                unsaved = _save(app)
                give_back(f"tui-tree: {visible(str(unsaved))}\n" if unsaved else "")
            finally:
                os._exit(128 + number)

    ender = threading.Thread(target=end, daemon=True)
    ender.start()
    before = {
        number: signal.signal(number, lambda received, _: endings.put(received))
        for number in signal.Signals
        if number.name in ("SIGHUP", "SIGTERM")
    }
    try:
        yield
    finally:
        with suppress(Exception):  # `run` tries again, and reports.
            app.autosaver.flush()
        endings.put(0)
        ender.join()
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)


def _save(app: ExplorerApp) -> UserError | None:
    autosaver = app.autosaver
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
