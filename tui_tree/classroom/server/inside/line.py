"""A seat's end of its socket to the server."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress

from tui_tree.classroom.server.protocol import Decoder, Notices, Report, encoded


class ServerLine:
    def __init__(self, descriptor: int) -> None:
        self._socket, self._decoder = socket.socket(fileno=descriptor), Decoder()

    def report(self, report: Report) -> None:
        with suppress(OSError):  # With the server gone, the seat is about to be hung up.
            self._socket.sendall(encoded(report))

    def listen(self, take: Callable[[Notices], object]) -> None:
        """On the running loop."""
        loop = asyncio.get_running_loop()

        def read() -> None:
            if (notices := self._read()) is None:
                loop.remove_reader(self._socket)
            else:
                take(notices)

        loop.add_reader(self._socket, read)

    def __iter__(self) -> Iterator[Notices]:
        """For a thread that can wait."""
        return iter(self._read, None)

    def _read(self) -> Notices | None:
        """All that has come, or None if the server has gone."""
        with suppress(OSError):
            if data := self._socket.recv(2**18):
                latest: Notices = {}
                for notices in self._decoder.feed(data):
                    latest |= notices
                return latest
        return None
