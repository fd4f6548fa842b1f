"""One student's stay in a seat, whichever way they came."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from tui_tree.classroom.server.process import SeatProcess, Size, bounded
from tui_tree.classroom.server.protocol import Notices, Report, Request
from tui_tree.ui.terminal.sequences import RECEIPT
from tui_tree.ui.terminal.streams import LEAVE

if TYPE_CHECKING:
    from tui_tree.classroom.server.room import Room

HANDOVER_WAIT = 1.0
RECENT_WRITES = 100
STOPPED = "tui-tree: Your seat stopped. Join again to carry on with your work."


class Link(Protocol):
    """The way to a student's screen: an SSH channel, or a WebSocket."""

    way: str

    def write(self, data: bytes) -> None: ...

    def hold_keys(self, are_held: bool) -> None: ...

    def offer(self, name: str) -> None:
        """The student has just saved this file."""

    def close(self, last_words: str, status: int) -> None: ...


class Session:
    """It takes the seat from whoever has it, and starts a process there."""

    def __init__(self, room: Room, link: Link, request: Request, size: Size) -> None:
        self.room, self.link, self.request, self.size = room, link, request, bounded(size)
        self.user, self.is_plain = request.user, request.kind == "plain"
        self.ended = asyncio.Event()
        """Set once the seat's process is gone."""
        self.has_unsaved_work = False
        self.last_key = time.monotonic()
        self.recent: deque[bytes] = deque(maxlen=RECENT_WRITES)
        """What a plain seat last wrote. Unlike the explorer, it can't be asked to draw again."""
        self._process: SeatProcess | None = None
        self._early_keys = b""
        self._farewell: tuple[str, int] | None = None
        earlier, room.sessions[self.user] = room.sessions.get(self.user), self
        self._starting = asyncio.create_task(self._start(earlier))

    @property
    def is_seated(self) -> bool:
        return self.room.sessions.get(self.user) is self

    async def _start(self, earlier: Session | None) -> None:
        if earlier:
            earlier.dismiss("This seat was joined from somewhere else.")
            with suppress(TimeoutError):
                await asyncio.wait_for(earlier.ended.wait(), HANDOVER_WAIT)
        if not self.is_seated:
            self.ended.set()
            return
        try:
            self._process = SeatProcess(self.room.fork_server, self.request, self.size, self)
        except OSError:
            self.ended.set()
            self.leave("tui-tree: The server can't start a seat. Please tell the lecturer.", 1)
        else:
            self._process.type(self._early_keys)
            self.room.welcome(self)

    def type(self, keys: bytes) -> None:
        if keys.replace(RECEIPT.encode(), b""):  # A terminal sends those by itself.
            self.last_key = time.monotonic()
        if self._process:
            self._process.type(keys)
        else:
            self._early_keys += keys
            self.link.hold_keys(True)
        if self.is_plain and "TERM" not in self.request.variables:
            self._copy(keys)  # Nothing echoes them.

    def resize(self, size: Size) -> None:
        self.size = bounded(size)
        if self._process:
            self._process.resize(self.size)
            self._copy(b"")

    def hold_screen(self, is_held: bool) -> None:
        if self._process:
            self._process.hold_screen(is_held)

    def tell(self, notices: Notices) -> None:
        if self._process:
            self._process.tell(notices)

    def drew(self, data: bytes) -> None:
        self.link.write(data)
        self._copy(data)

    def _copy(self, data: bytes) -> None:
        if self.is_plain:
            self.recent.append(data)
        self.room.copy_to_watcher(self, data)

    def keys_wait(self, are_waiting: bool) -> None:
        self.link.hold_keys(are_waiting)

    def reported(self, report: Report) -> None:
        self.has_unsaved_work = report.get("has_unsaved_work", self.has_unsaved_work)
        if "tree" in report:
            self.room.trees[self.user] = report["tree"]
        if "has_hand_up" in report:
            self.room.set_hand(self.user, report["has_hand_up"])
        if "wrote" in report:
            self.link.offer(report["wrote"])
        if "status" in report:
            self._farewell = report["last_words"], report["status"]

    def process_ended(self) -> None:
        self.ended.set()
        if self._farewell:
            self.link.close(*self._farewell)
            self.drop()
        else:
            self.leave(STOPPED, 1)

    def dismiss(self, why: str) -> None:
        fate = (
            "Your latest work couldn't be saved." if self.has_unsaved_work else "Your work is kept."
        )
        self.leave(f"tui-tree: {why} {fate}", 0)

    def leave(self, last_words: str, status: int) -> None:
        if self._process:
            # A seat that is cut off can't put the student's terminal back itself.
            self.link.write(b"\r\n" if self.is_plain else LEAVE)
        self.link.close(last_words, status)
        self.drop()

    def drop(self) -> None:
        """The link has gone."""
        if self.is_seated:
            del self.room.sessions[self.user]
        if self._process:
            self._process.hang_up()
