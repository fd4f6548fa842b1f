"""Listening for a class, until the lecturer stops it."""

from __future__ import annotations

import asyncio
import errno
import ipaddress
import os
import resource
import signal
import socket
import threading
from contextlib import suppress
from pathlib import Path

import asyncssh

from tui_tree.classroom.folders import SEATS, TABLES
from tui_tree.classroom.server.board import show_board
from tui_tree.classroom.server.fork_server import ForkServer
from tui_tree.classroom.server.offer import offer_lines
from tui_tree.classroom.server.roster import host_key, passwords
from tui_tree.classroom.server.sessions import Door, Room
from tui_tree.errors import UserError
from tui_tree.text import counted, visible

LOGIN_WAIT = 120
KEEPALIVE_EVERY = 30
"""Seconds. After three go unanswered, a link that died silently is hung up."""
CLOSING_WAIT = 2.0


async def serve(folder: Path, seats: int, host: str, port: int, fork_server: ForkServer) -> None:
    room, key = Room(passwords(folder, seats), fork_server), host_key(folder)
    with suppress(OSError):  # If something else has its name, the welcome says so.
        (folder / TABLES).mkdir()
    with suppress(ValueError, OSError):  # Each seat takes three descriptors.
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4096) if most > 0 else 4096, most))
    listener = await _listen(room, key, host, port)
    loop, stop, is_over = asyncio.get_running_loop(), asyncio.Event(), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
            loop.add_signal_handler(number, stop.set)
    print(_welcome(folder, room, key, host, listener), flush=True)
    board = threading.Thread(target=show_board, args=(room, folder, is_over), daemon=True)
    board.start()
    await stop.wait()
    listener.close()
    sessions = list(room.sessions.values())
    for session in sessions:
        session.dismiss("The class is over.")
    with suppress(TimeoutError):
        async with asyncio.timeout(CLOSING_WAIT):
            for session in sessions:
                await session.ended.wait()
    is_over.set()
    board.join(CLOSING_WAIT)


async def _listen(room: Room, key: asyncssh.SSHKey, host: str, port: int) -> asyncssh.SSHAcceptor:
    if not 0 <= port < 2**16:
        raise UserError("--port must be from 0 to 65535.")
    try:
        return await asyncssh.listen(
            host,
            port,
            server_factory=lambda: Door(room),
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
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        if number in (errno.EADDRINUSE, errno.EACCES):
            advice = f"{os.strerror(number).lower()}. Choose another with --port"
            raise UserError(f"Can't listen on port {port}: {advice}.") from error
        raise UserError(
            f"Can't listen on '{host}'. Give --host an address of this machine, or 0.0.0.0."
        ) from error


def _welcome(
    folder: Path, room: Room, key: asyncssh.SSHKey, host: str, listener: asyncssh.SSHAcceptor
) -> str:
    addresses = [ipaddress.ip_address(each.getsockname()[0]) for each in listener.sockets]
    if all(address.is_loopback for address in addresses):
        reach = "on loopback, for this machine only. For a class: --host 0.0.0.0"
    else:
        reach = "where anyone who can reach this machine can try to join."
    name = socket.gethostname() if any(address.is_unspecified for address in addresses) else host
    lines = [
        f"Listening {reach}",
        f"Join       ssh -p {listener.get_port()} {next(iter(room.passwords))}@{name}",
        f"Host key   {key.get_fingerprint()}",
        f"Passwords  {counted(len(room.passwords), 'seat')} in {folder / SEATS}",
        *offer_lines(folder),
        "Ctrl-C ends the class. Everyone's work is kept.",
    ]
    return "\n".join(map(visible, lines))
