"""Listening on loopback until the user has had enough."""

from __future__ import annotations

import asyncio
import os
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress

from aiohttp import web

from tui_tree.errors import UserError
from tui_tree.ui.commands.opening import Start
from tui_tree.web.checking import checked
from tui_tree.web.guards import log_only_our_faults
from tui_tree.web.server import ExplorerServer

HOST = "127.0.0.1"


def serve(start: Start, light: bool, port: int) -> None:
    """Port 0 is any that is free."""
    with _listen(port) as listener:
        server = ExplorerServer(checked(start), light, HOST, listener.getsockname()[1])
        asyncio.run(_run(server, listener))


def serve_in_background(start: Start, light: bool) -> tuple[str, Callable[[], None]]:
    """For a program that goes on working. Gives the address, and what stops the server."""
    start, listener = checked(start), _listen(0)
    server = ExplorerServer(start, light, HOST, listener.getsockname()[1])
    stopping: Future[None] = Future()

    async def run() -> None:
        async with _serving(server, listener):
            await asyncio.wrap_future(stopping)

    thread = threading.Thread(target=asyncio.run, args=[run()], daemon=True)
    thread.start()

    def stop() -> None:
        stopping.set_result(None)
        thread.join()  # Its tabs save their work, for the next explorer to offer.

    return server.address, stop


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise UserError(
            f"Can't use port {port}: {reason}. Choose another, or leave out --port."
        ) from error


async def _run(server: ExplorerServer, listener: socket.socket) -> None:
    async with _serving(server, listener):
        stopping = _stopping_on_signals()
        print(server.address, flush=True)
        print("Open that address in a browser, and keep it secret. Ctrl-C stops.", file=sys.stderr)
        await stopping.wait()


@asynccontextmanager
async def _serving(server: ExplorerServer, listener: socket.socket) -> AsyncIterator[None]:
    log_only_our_faults()
    runner = web.AppRunner(server.application(), access_log=None)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield
    finally:
        await runner.cleanup()


def _stopping_on_signals() -> asyncio.Event:
    """The first signal waits for every explorer to save. A second doesn't."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(number: int) -> None:
        loop.remove_signal_handler(number)
        signal.signal(number, signal.SIG_DFL)
        stopping.set()

    with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels `_run` instead.
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stop, number)
    return stopping
