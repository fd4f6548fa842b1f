"""Serving a class, until the lecturer stops it."""

from __future__ import annotations

import asyncio
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from pathlib import Path

from tui_tree.classroom.folders import SEATS, TABLES
from tui_tree.classroom.server.fork_server import ForkServer
from tui_tree.classroom.server.offer import assignment_lines, offer_lines
from tui_tree.classroom.server.room import Room
from tui_tree.classroom.server.roster import passwords
from tui_tree.text import counted, visible

Door = Callable[[Room], AbstractAsyncContextManager[list[str]]]
"""It listens while it is open, and gives the lines that say how to join."""
Front = Callable[[Room, list[str]], None]
"""What the lecturer sees, given those lines. It returns when it or the room has ended."""
FRONT_WAIT = 3.0
SWITCH_EVERY = 0.001
"""Seconds for which the lecturer's thread can keep a student's key waiting."""


def serve(
    folder: Path, seats: int, doors: Sequence[Door], fork_server: ForkServer, front: Front
) -> None:
    """The class has a thread of its own, so a stalled terminal here holds up no student."""
    assignment = assignment_lines(folder)
    room = Room(folder, passwords(folder, seats), fork_server)
    with suppress(OSError):  # If something else has its name, the welcome says so.
        (folder / TABLES).mkdir()
    with suppress(ValueError, OSError):  # Each seat takes three descriptors, or nine in a browser.
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192) if most > 0 else 8192, most))
    sys.setswitchinterval(SWITCH_EVERY)
    joining: Future[list[str]] = Future()
    front_ended = threading.Event()

    def run() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: room.loop) as runner:
                runner.run(_run(room, doors, joining))
        except Exception as error:
            if joining.done():
                raise
            joining.set_exception(error)
        finally:
            room.end()
            room.has_closed.set()
        if not front_ended.wait(FRONT_WAIT):  # Its terminal has stalled, or gone.
            os._exit(0)

    server = threading.Thread(target=run, daemon=True)
    server.start()
    try:
        welcome = _welcome(room, joining.result(), assignment)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
                signal.signal(number, lambda *_: room.end())
        front(room, welcome)
    finally:
        front_ended.set()
        room.end()
        server.join()


async def _run(room: Room, doors: Sequence[Door], joining: Future[list[str]]) -> None:
    async with AsyncExitStack() as stack:
        opened = [await stack.enter_async_context(door(room)) for door in doors]
        joining.set_result([line for lines in opened for line in lines])
        await room.until_over()


def _welcome(room: Room, joining: list[str], assignment: list[str]) -> list[str]:
    lines = [
        *joining,
        f"Passwords  {counted(len(room.passwords), 'seat')} in {room.folder / SEATS}",
        *offer_lines(room.folder),
        *assignment,
    ]
    return list(map(visible, lines))
