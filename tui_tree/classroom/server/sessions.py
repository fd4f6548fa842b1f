"""SSH connections. Each proves a password, and is then joined to a seat's terminal.

AsyncSSH refuses whatever isn't granted here: commands, SFTP and every kind of forwarding.
"""

from __future__ import annotations

import asyncio
import hmac
import json
import os
import termios
import tty
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import asyncssh

from tui_tree.classroom.server.fork_server import CLIENT_VARIABLES, ForkServer
from tui_tree.ui.terminal.streams import LEAVE

TRIES = 3
FIRST_DELAY = 1.0
"""Seconds before a wrong password is refused. It doubles with each try on a connection."""
MOST_STRANGERS = 200
"""Connections without a password yet, beyond one for each seat. The oldest then makes way."""
LARGEST_SCREEN = (200, 500)
HANDOVER_WAIT = 1.0


@dataclass
class Room:
    passwords: Mapping[str, str]
    fork_server: ForkServer
    sessions: dict[str, Session] = field(default_factory=dict)
    trees: dict[str, list[str]] = field(default_factory=dict)
    """Each user's data, leaves and accuracy, as last reported."""
    strangers: list[asyncssh.SSHServerConnection] = field(default_factory=list)
    """Connections that have yet to give a password, oldest first."""


class Door(asyncssh.SSHServer):
    """Nothing is counted against an address or a user, so nobody can be locked out."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self._tries = 0

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self.room.strangers.append(conn)
        if len(self.room.strangers) > len(self.room.passwords) + MOST_STRANGERS:
            self.room.strangers.pop(0).abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._no_stranger()

    def auth_completed(self) -> None:
        self._no_stranger()

    def _no_stranger(self) -> None:
        with suppress(ValueError):
            self.room.strangers.remove(self._connection)

    def password_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        self._tries += 1
        if self._tries > TRIES:
            self._connection.abort()
            return False
        wanted = self.room.passwords.get(username.lower())
        if wanted and hmac.compare_digest(wanted.encode(), password.strip().encode()):
            return True
        await asyncio.sleep(FIRST_DELAY * 2 ** (self._tries - 1))
        return False

    def session_requested(self) -> Session | bool:
        user = self._connection.get_extra_info("username").lower()
        return user in self.room.passwords and Session(self.room, user)


class Session(asyncssh.SSHServerSession[bytes]):
    """Carries bytes between a channel and a pseudo-terminal. Closing that hangs the seat up."""

    def __init__(self, room: Room, user: str) -> None:
        self.room, self.user = room, user
        self.ended = asyncio.Event()
        """Set once the seat's process is gone."""
        self.has_unsaved_work = False
        self._loop = asyncio.get_running_loop()
        self._terminal: int | None = None
        self._keys = self._reports = b""
        self._status: int | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(16_384)

    def shell_requested(self) -> bool:
        return True

    def session_started(self) -> None:
        if self._channel.get_terminal_type() is None:
            self.leave("The explorer needs a terminal. Join with: ssh -t", 2)
            return
        earlier, self.room.sessions[self.user] = self.room.sessions.get(self.user), self
        self._starting = self._loop.create_task(self._start(earlier))

    async def _start(self, earlier: Session | None) -> None:
        if earlier:
            earlier.dismiss("This seat was joined from somewhere else.")
            with suppress(TimeoutError):
                await asyncio.wait_for(earlier.ended.wait(), HANDOVER_WAIT)
        if self.room.sessions.get(self.user) is not self:
            self.ended.set()
            return
        try:
            self._open_seat()
        except OSError:
            self.leave("The server can't start a seat. Please tell the lecturer.", 1)

    def _open_seat(self) -> None:
        self._terminal, seat_side = os.openpty()
        with open(seat_side, "rb", buffering=0):
            modes = termios.tcgetattr(seat_side)
            # Keys that come before the seat is ready must not be echoed, edited or signals.
            modes[tty.LFLAG] = modes[tty.IFLAG] = 0
            termios.tcsetattr(seat_side, termios.TCSANOW, modes)
            os.set_blocking(self._terminal, False)
            self.terminal_size_changed(*self._channel.get_terminal_size())
            reports, reporter = os.pipe()
            self._loop.add_reader(reports, self._read_reports, reports)
            with open(reporter, "wb"):
                self.room.fork_server.start_seat(self.user, self._variables(), seat_side, reporter)
        self.resume_writing()
        self._pass_keys()

    def _variables(self) -> dict[str, str]:
        sent = {**self._channel.get_environment(), "TERM": self._channel.get_terminal_type() or ""}
        chosen = {name: sent[name][:64] for name in CLIENT_VARIABLES if name in sent}
        return {name: text for name, text in chosen.items() if text.isascii() and "\0" not in text}

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._terminal is not None:
            size = min(height, LARGEST_SCREEN[0]), min(width, LARGEST_SCREEN[1])
            termios.tcsetwinsize(self._terminal, size)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._keys += data
        self._pass_keys()

    def _pass_keys(self) -> None:
        if self._terminal is not None:
            with suppress(OSError):
                self._keys = self._keys[os.write(self._terminal, self._keys) :]
            if self._keys:
                self._loop.add_writer(self._terminal, self._pass_keys)
            else:
                self._loop.remove_writer(self._terminal)
        if self._keys:
            self._channel.pause_reading()
        else:
            self._channel.resume_reading()

    def pause_writing(self) -> None:
        if self._terminal is not None:
            self._loop.remove_reader(self._terminal)

    def resume_writing(self) -> None:
        if self._terminal is not None:
            self._loop.add_reader(self._terminal, self._pass_screen)

    def _pass_screen(self) -> bool:
        if self._terminal is None:
            return False
        try:
            data = os.read(self._terminal, 2**16)
            self._channel.write(data)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            self.pause_writing()
        return bool(data)

    def _read_reports(self, reports: int) -> None:
        data = os.read(reports, 2**16)
        *lines, self._reports = (self._reports + data).split(b"\n")
        for facts in map(json.loads, lines):
            self._status = facts.get("status")
            self.has_unsaved_work = facts.get("unsaved", self.has_unsaved_work)
            if "tree" in facts:
                self.room.trees[self.user] = facts["tree"]
        if not data:
            self._loop.remove_reader(reports)
            os.close(reports)
            self.ended.set()
            while self._pass_screen():
                pass
            if self._status is None:
                self.leave("Your seat stopped. Join again to carry on with your work.", 1)
            else:
                self.leave("", self._status)

    def dismiss(self, why: str) -> None:
        fate = (
            "Your latest work couldn't be saved." if self.has_unsaved_work else "Your work is kept."
        )
        self.leave(f"{why} {fate}")

    def leave(self, message: str, status: int = 0) -> None:
        if message and not self._channel.is_closing():
            # A seat that is cut off can't put the student's terminal back itself.
            restored = LEAVE if self._terminal is not None else b""
            with suppress(OSError):
                self._channel.write(restored + f"tui-tree: {message}\r\n".encode())
        self._channel.exit(status)
        self.connection_lost(None)

    def eof_received(self) -> bool:
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if self.room.sessions.get(self.user) is self:
            del self.room.sessions[self.user]
        if self._terminal is not None:
            self._loop.remove_reader(self._terminal)
            self._loop.remove_writer(self._terminal)
            os.close(self._terminal)
            self._terminal = None
