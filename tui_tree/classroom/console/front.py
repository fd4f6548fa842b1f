"""Choosing between the console and the log, and running it until the class is over."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
from contextlib import closing, suppress
from typing import Any

from textual.app import App

from tui_tree.classroom.console.app import Console, Place, Wish
from tui_tree.classroom.console.log import log, say
from tui_tree.classroom.console.showing import run_own_explorer
from tui_tree.classroom.console.survey import recall_trees
from tui_tree.classroom.server.room import Room
from tui_tree.errors import UserError
from tui_tree.text import visible
from tui_tree.ui.running import find_terminal
from tui_tree.ui.terminal.driver import CarefulDriver
from tui_tree.ui.terminal.streams import on_terminal


class _UnsuspendedDriver(CarefulDriver):
    """Suspending would freeze the class. And a lost terminal sends SIGCONT, which isn't `fg`."""

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)
        signal.signal(signal.SIGCONT, signal.SIG_DFL)


def run_front(room: Room, welcome: list[str], light: bool) -> None:
    try:
        say("\n".join([*welcome, "Ctrl-C ends the class. Everyone's work is kept."]))
        recall_trees(room)
        if _has_terminal():
            with on_terminal(sys.stdout.fileno()):
                _run_console(room, welcome, light)
        log(room)
    except Exception as error:  # Such as a full disk under the log. The students work on.
        with suppress(OSError):
            print(f"tui-tree: The log has stopped: {visible(str(error))}", file=sys.stderr)
        room.has_closed.wait()


def _has_terminal() -> bool:
    """An app in the background would be stopped, and the class with it."""
    with suppress(UserError, OSError):
        find_terminal()
        return os.isatty(0) and os.isatty(1) and os.tcgetpgrp(0) == os.getpgrp()
    return False


def _run_console(room: Room, welcome: list[str], light: bool) -> None:
    place = Place()
    while not room.is_over:
        console = Console(room, welcome, place, light)
        console.driver_class = _UnsuspendedDriver
        with closing(asyncio.new_event_loop()) as loop:
            wish = console.run(loop=loop)
        if console.return_code:
            say("The console stopped on a fault of its own. The class goes on; Ctrl-C ends it.")
            return
        if wish in (Wish.EXPLORE, Wish.SHOW):
            place.news = asyncio.run(run_own_explorer(room, wish is Wish.SHOW))
        else:
            room.end()
