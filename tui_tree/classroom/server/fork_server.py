"""The process that seats are forked from.

It has imported everything, so a seat starts at once and shares its memory. It parts from the
server before there is any thread, password, key or connection, so a seat inherits none.
"""

from __future__ import annotations

import fcntl
import gc
import json
import os
import select
import signal
import socket
import sys
import tempfile
import termios
from collections.abc import Callable
from contextlib import chdir, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from tui_tree.classroom.server.confinement import read_ahead
from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.inside.main import sit
from tui_tree.classroom.server.inside.preloading import preload
from tui_tree.classroom.server.protocol import Request

Life = Callable[[Request, ServerLine], int]
LONGEST_MESSAGE = 16_384


class ForkServer:
    def __init__(self, folder: Path, light: bool) -> None:
        # A file in the server's own folder must not stand in for the bundled set of that name.
        with tempfile.TemporaryDirectory() as empty, chdir(empty):
            life = partial(sit, folder, read_ahead(folder), light)
            preload(Path(empty))
        gc.collect()
        gc.freeze()
        self._requests, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        # Datagrams have no end of file, so the pipe tells the fork server that the server is gone.
        server_ended, self._lifeline = os.pipe()
        sys.stdout.flush()
        self.process = _fork(partial(_tend, theirs, server_ended, life))
        theirs.close()
        os.close(server_ended)

    def start_seat(self, request: Request, tty: int, line: int) -> None:
        """The seat runs on `tty`, and keeps the socket `line` open until it ends."""
        socket.send_fds(self._requests, [json.dumps(asdict(request)).encode()], [tty, line])

    def close(self) -> None:
        self._requests.close()
        os.close(self._lifeline)
        os.waitpid(self.process, 0)


def _fork(child: Callable[[], int]) -> int:
    """The child leads a session of its own, and never returns into its parent's code."""
    if process := os.fork():
        return process
    status = 1
    try:
        os.setsid()
        status = child()
    finally:
        os._exit(status)


def _close_all_but(*kept: int) -> None:
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor > 2 and descriptor not in kept:
            with suppress(OSError):
                os.close(descriptor)


def _tend(requests: socket.socket, server_ended: int, life: Life) -> int:
    _close_all_but(requests.fileno(), server_ended)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while server_ended not in select.select([requests.fileno(), server_ended], [], [])[0]:
        request, descriptors, _, _ = socket.recv_fds(requests, LONGEST_MESSAGE, 2)
        with suppress(OSError):  # With no room for a process, that student is told to try again.
            _fork(partial(_start, life, Request(**json.loads(request)), *descriptors))
        for descriptor in descriptors:
            os.close(descriptor)
    return 0


def _start(life: Life, request: Request, tty: int, line: int) -> int:
    for number in (signal.SIGCHLD, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    fcntl.ioctl(tty, termios.TIOCSCTTY, 0)
    for descriptor in range(3):
        os.dup2(tty, descriptor)
    _close_all_but(line)
    return life(request, ServerLine(line))
