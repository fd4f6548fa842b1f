"""The server's end of a seat's process: its pseudo-terminal, and a socket for all else."""

from __future__ import annotations

import asyncio
import os
import socket
import termios
import tty
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Protocol

from tui_tree.classroom.server.protocol import Decoder, Notices, Report, Request, encoded

if TYPE_CHECKING:
    from tui_tree.classroom.server.fork_server import ForkServer

Size = tuple[int, int]
"""Columns, then lines."""
LARGEST_SCREEN = (500, 200)


class Listener(Protocol):
    def drew(self, data: bytes) -> None: ...

    def reported(self, report: Report) -> None: ...

    def keys_wait(self, are_waiting: bool) -> None:
        """While some wait, no more should be read from whoever types them."""

    def process_ended(self) -> None: ...


def bounded(size: Size) -> Size:
    """A client that doesn't know its size says 0."""
    width, height = size if min(size) > 0 else (80, 24)
    return min(width, LARGEST_SCREEN[0]), min(height, LARGEST_SCREEN[1])


class SeatProcess:
    """Nothing here ever waits for the process, which may be busy or stuck."""

    def __init__(
        self, fork_server: ForkServer, request: Request, size: Size, listener: Listener
    ) -> None:
        self._listener, self._loop = listener, asyncio.get_running_loop()
        self._keys = self._unsent = b""
        self._notices: Notices = {}
        self._reports = Decoder()
        self._is_open = self._is_running = True
        with ExitStack() as theirs, ExitStack() as ours:
            self._terminal, seat_side = os.openpty()
            ours.callback(os.close, self._terminal)
            theirs.callback(os.close, seat_side)
            self._socket, seats_socket = socket.socketpair()
            ours.enter_context(self._socket)
            theirs.enter_context(seats_socket)
            _set_modes(seat_side, request)
            self.resize(size)
            fork_server.start_seat(request, seat_side, seats_socket.fileno())
            ours.pop_all()
        os.set_blocking(self._terminal, False)
        self._socket.setblocking(False)
        self._loop.add_reader(self._socket, self._read_reports)
        self.hold_screen(False)

    def resize(self, size: Size) -> None:
        if self._is_open:
            termios.tcsetwinsize(self._terminal, bounded(size)[::-1])

    def type(self, keys: bytes) -> None:
        if self._is_open:
            self._keys += keys
            self._pass_keys()

    def _pass_keys(self) -> None:
        with suppress(OSError):
            self._keys = self._keys[os.write(self._terminal, self._keys) :]
        if self._keys:
            self._loop.add_writer(self._terminal, self._pass_keys)
        else:
            self._loop.remove_writer(self._terminal)
        self._listener.keys_wait(bool(self._keys))

    def hold_screen(self, is_held: bool) -> None:
        """While whoever shows it is behind."""
        if self._is_open and is_held:
            self._loop.remove_reader(self._terminal)
        elif self._is_open:
            self._loop.add_reader(self._terminal, self._pass_screen)

    def _pass_screen(self) -> bool:
        try:
            data = os.read(self._terminal, 2**16)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if data:
            self._listener.drew(data)
        else:
            self.hold_screen(True)
        return bool(data)

    def tell(self, notices: Notices) -> None:
        """A process that is behind gets only the latest of each."""
        if self._is_running:
            self._notices |= notices
            self._loop.add_writer(self._socket, self._pass_notices)

    def _pass_notices(self) -> None:
        if not self._unsent:
            self._unsent, self._notices = encoded(self._notices), {}
        with suppress(OSError):  # If it has gone, reading its reports finds that out.
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        if not (self._unsent or self._notices):
            self._loop.remove_writer(self._socket)

    def _read_reports(self) -> None:
        data = b""
        with suppress(ConnectionError):  # It ended with notices unread.
            data = self._socket.recv(2**16)
        for report in self._reports.feed(data):
            self._listener.reported(report)
        if not data:
            self._is_running = False
            self._loop.remove_reader(self._socket)
            self._loop.remove_writer(self._socket)
            self._socket.close()
            while self._is_open and self._pass_screen():
                pass
            self.hang_up()
            self._listener.process_ended()

    def hang_up(self) -> None:
        """The process then saves its work, and ends."""
        if self._is_open:
            self._is_open = False
            self._loop.remove_reader(self._terminal)
            self._loop.remove_writer(self._terminal)
            os.close(self._terminal)


def _set_modes(terminal: int, request: Request) -> None:
    modes = termios.tcgetattr(terminal)
    if request.kind != "plain":
        # Keys that come before the seat is ready must not be echoed, edited or signals.
        modes[tty.LFLAG] = modes[tty.IFLAG] = 0
    elif "TERM" not in request.variables:
        # The client has no terminal here, so it shows and edits each line itself.
        modes[tty.LFLAG], modes[tty.IFLAG], modes[tty.OFLAG] = termios.ICANON, termios.IGNCR, 0
    termios.tcsetattr(terminal, termios.TCSANOW, modes)
