"""The way in by SSH. Each connection proves a password, and is then joined to a seat.

AsyncSSH refuses whatever isn't granted here: commands, SFTP and every kind of forwarding.
"""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

import asyncssh

from tui_tree.classroom.server.addresses import explaining_failure, is_loopback, public_name
from tui_tree.classroom.server.admission import KEEPALIVE_EVERY, LOGIN_WAIT, Claim, Strangers, Tries
from tui_tree.classroom.server.protocol import CLIENT_VARIABLES, Request
from tui_tree.classroom.server.room import Room
from tui_tree.classroom.server.roster import host_key
from tui_tree.classroom.server.seat import PLAIN
from tui_tree.classroom.server.sessions import Session

END_OF_FILE = b"\x04"


@asynccontextmanager
async def ssh_door(host: str, port: int, room: Room) -> AsyncIterator[list[str]]:
    """Gives the lines that say how to join."""
    key, strangers = host_key(room.folder), Strangers(len(room.passwords))
    with explaining_failure(host, port, "--host", "--port"):
        listener = await asyncssh.listen(
            host,
            port,
            server_factory=lambda: Connection(room, strangers),
            server_host_keys=[key],
            config=None,
            encoding=None,
            line_editor=False,
            public_key_auth=False,
            kbdint_auth=False,
            host_based_auth=False,
            gss_host=None,
            agent_forwarding=False,
            x11_forwarding=False,
            allow_scp=False,
            max_startups=None,  # The default turns away a class that is typing its passwords.
            max_sessions=1,
            login_timeout=LOGIN_WAIT,
            keepalive_interval=KEEPALIVE_EVERY,
        )
    addresses = [each.getsockname()[0] for each in listener.sockets]
    if is_loopback(addresses):
        reach = "SSH is on loopback, for this machine only. For a class: --host 0.0.0.0"
    else:
        reach = "Listening where anyone who can reach this machine can try to join."
    login = f"{next(iter(room.passwords))}@{public_name(host, addresses)}"
    with closing(listener):
        yield [
            reach,
            f"Join       ssh -p {listener.get_port()} {login}",
            f"Host key   {key.get_fingerprint()}",
        ]


class Connection(asyncssh.SSHServer):
    def __init__(self, room: Room, strangers: Strangers) -> None:
        self._room, self._strangers, self._tries = room, strangers, Tries(room.passwords)
        self._claim: Claim | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._cut = conn.abort
        self._strangers.add(self._cut)

    def connection_lost(self, exc: Exception | None) -> None:
        self._strangers.forget(self._cut)

    def auth_completed(self) -> None:
        self._strangers.forget(self._cut)

    def password_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        if self._tries.are_spent:
            self._cut()
            return False
        self._claim = await self._tries.check(username, password)
        return bool(self._claim)

    def session_requested(self) -> Channel | bool:
        return Channel(self._room, self._claim) if self._claim else False


class Channel(asyncssh.SSHServerSession[bytes]):
    way = "ssh"

    def __init__(self, room: Room, claim: Claim) -> None:
        self._room, self._claim = room, claim
        self._session: Session | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(16_384)

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return command == PLAIN

    def session_started(self) -> None:
        channel, is_plain = self._channel, self._channel.get_command() == PLAIN
        if not self._claim.holds(self._room.passwords):
            self.close("tui-tree: The lecturer has given this seat a new password.", 2)
        elif channel.get_terminal_type() is None and not is_plain:
            advice = f"Join with: ssh -t. For plain text, end the command with: {PLAIN}"
            self.close(f"tui-tree: The explorer needs a terminal. {advice}", 2)
        else:
            user, variables = self._claim.user, self._variables()
            request = Request(user, variables, "plain" if is_plain else "explorer")
            self._session = Session(self._room, self, request, channel.get_terminal_size()[:2])

    def _variables(self) -> dict[str, str]:
        sent = {**self._channel.get_environment(), "TERM": self._channel.get_terminal_type()}
        chosen = {name: text[:64] for name in CLIENT_VARIABLES if (text := sent.get(name))}
        return {name: text for name, text in chosen.items() if text.isascii() and "\0" not in text}

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._session:
            self._session.resize((width, height))

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        if self._session:
            self._session.type(data)

    def eof_received(self) -> bool:
        if self._session and self._session.is_plain:
            self._session.type(END_OF_FILE * 2)  # The first may only end an unfinished line.
        return True

    def pause_writing(self) -> None:
        if self._session:
            self._session.hold_screen(True)

    def resume_writing(self) -> None:
        if self._session:
            self._session.hold_screen(False)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._session:
            self._session.drop()

    def write(self, data: bytes) -> None:
        with suppress(OSError):  # It has closed.
            self._channel.write(data)

    def hold_keys(self, are_held: bool) -> None:
        if are_held:
            self._channel.pause_reading()
        else:
            self._channel.resume_reading()

    def offer(self, name: str) -> None:
        """SSH has no downloads."""

    def close(self, last_words: str, status: int) -> None:
        if last_words:
            self.write(f"{last_words}\n".replace("\n", "\r\n").encode())
        self._channel.exit(status)
