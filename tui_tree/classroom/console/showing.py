"""The lecturer's own explorer, on this terminal and, while they wish, on every seat."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
import termios
import tty
from contextlib import suppress

from tui_tree.classroom.console.mirror import Mirror
from tui_tree.classroom.server.process import SeatProcess, Size, bounded
from tui_tree.classroom.server.protocol import CLIENT_VARIABLES, Report, Request
from tui_tree.classroom.server.room import Room
from tui_tree.ui.terminal.streams import LEAVE

FRAME_EVERY = 0.1
SMALLEST_SHOWN = (80, 24)
"""One student's tiny window mustn't cramp everyone's view."""
CLEAR = b"\x1b[0m\x1b[2J"
ASK_FOR_SIZES = b"\x1b[?2048$p"
"""A terminal that heard this would tell the explorer its own size, rather than the class's."""


async def run_own_explorer(room: Room, is_showing: bool) -> str:
    """Until it is quit. Gives what it had to say, if it ended badly."""
    loop, modes = asyncio.get_running_loop(), termios.tcgetattr(0)
    try:
        explorer = _OwnExplorer(room, is_showing)
    except OSError as error:
        return f"Your explorer can't start: {error.strerror}."
    tty.setraw(0)
    loop.add_signal_handler(signal.SIGWINCH, explorer.fit)
    try:
        while explorer.is_running and not room.is_over:
            await asyncio.sleep(FRAME_EVERY)
            explorer.publish()
    finally:
        room.soon(room.show, None)
        explorer.process.hang_up()
        loop.remove_reader(0)
        with suppress(OSError, termios.error):
            _write(LEAVE)
            termios.tcsetattr(0, termios.TCSAFLUSH, modes)
    return explorer.last_words


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


class _OwnExplorer:
    def __init__(self, room: Room, is_showing: bool) -> None:
        self._room, self._is_showing = room, is_showing
        self.is_running, self.last_words = True, "Your explorer stopped."
        self._size = self._wanted_size()
        self._mirror, self._has_drawn = Mirror(self._size), False
        variables = {name: os.environ[name] for name in CLIENT_VARIABLES if name in os.environ}
        request = Request("", variables, "lecturer")
        self.process = SeatProcess(room.fork_server, request, self._size, self)
        self.process.tell({"is_watched": is_showing})
        self.keys_wait(False)

    def _wanted_size(self) -> Size:
        """While it is shown, it is no larger than the smallest screen that shows it."""
        width, height = bounded(os.get_terminal_size(0)[:2])
        for session in list(self._room.sessions.values()) if self._is_showing else []:
            if not session.is_plain:
                width = min(width, max(session.size[0], SMALLEST_SHOWN[0]))
                height = min(height, max(session.size[1], SMALLEST_SHOWN[1]))
        return width, height

    def fit(self) -> None:
        if (size := self._wanted_size()) != self._size:
            self._size = size
            _write(CLEAR)
            self.process.resize(size)

    def publish(self) -> None:
        self.fit()
        if self._is_showing and self._has_drawn and self.is_running:
            # The top line is for the lecturer, and each seat has one of its own there.
            self._room.soon(self._room.show, self._mirror.picture()[1:])
            self._has_drawn = False

    def _pass_keys(self) -> None:
        keys = b""
        with suppress(OSError):
            keys = os.read(0, 4096)
        if keys:
            self.process.type(keys)
        else:
            self._room.end()  # The terminal has gone.

    def keys_wait(self, are_waiting: bool) -> None:
        if are_waiting:
            asyncio.get_running_loop().remove_reader(0)
        else:
            asyncio.get_running_loop().add_reader(0, self._pass_keys)

    def drew(self, data: bytes) -> None:
        with suppress(OSError):
            _write(data.replace(ASK_FOR_SIZES, b""))
        self._mirror.feed(data, self._size)
        self._has_drawn = True

    def reported(self, report: Report) -> None:
        if "switches_showing" in report:
            self._is_showing = not self._is_showing
            self._room.soon(self._room.show, None)
            self.process.tell({"is_watched": self._is_showing})
        self.last_words = report.get("last_words", self.last_words)

    def process_ended(self) -> None:
        self.is_running = False
