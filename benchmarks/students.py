"""The clients of the classroom benchmark. No terminal is emulated while a clock runs."""

import asyncio
import os
import signal
import socket
import time
from contextlib import AsyncExitStack, suppress

import aiohttp

from tests.classroom.server.served import Class
from tests.ui.terminal.session import PATIENCE
from tests.web.served import Terminal
from tui_tree.ui.terminal.driver import ASK_FOR_RECEIPT
from tui_tree.ui.terminal.sequences import RECEIPT

COLUMNS, LINES = 80, 24


class Student:
    def __init__(self) -> None:
        self.timings: list[list[float]] = []
        """For each key, when it was pressed, and when the last of its repaint came."""
        self._unseen = bytearray()
        self._terminal, self._came = Terminal(COLUMNS, LINES), asyncio.Event()

    async def join(self, server: Class, user: str, stack: AsyncExitStack) -> float:
        """Gives the moment when the password was sent."""
        raise NotImplementedError

    def send(self, keys: str) -> None:
        raise NotImplementedError

    def cut(self) -> None:
        raise NotImplementedError

    def press(self, key: str) -> None:
        self.timings.append([time.perf_counter()])
        self.send(key)

    def take(self, data: bytes) -> None:
        for timing in reversed(self.timings):  # The latest key, and any still unanswered.
            if timing[1:] and timing is not self.timings[-1]:
                break
            timing[1:] = [time.perf_counter()]
        if asked := data.count(ASK_FOR_RECEIPT.encode()):
            self.send(RECEIPT * asked)
        self._unseen += data
        self._came.set()

    async def _next_data(self) -> None:
        self._came.clear()
        await asyncio.wait_for(self._came.wait(), PATIENCE)

    async def arrival(self, mark: bytes) -> float:
        while mark not in self._unseen:
            await self._next_data()
        return time.perf_counter()

    @property
    def text(self) -> str:
        self._terminal.feed(bytes(self._unseen))
        self._unseen.clear()
        return self._terminal.text

    async def sees(self, text: str) -> None:
        while text not in self.text:
            await self._next_data()


class OverSsh(Student):
    """OpenSSH's own client."""

    async def join(self, server: Class, user: str, stack: AsyncExitStack) -> float:
        self._ssh = stack.enter_context(server.knock(user, LC_ALL="C.UTF-8", TERM="xterm-256color"))
        loop, password = asyncio.get_running_loop(), server.passwords[user]

        def read() -> None:
            if data := self._ssh.receive():
                self.take(data)
            else:
                loop.remove_reader(self._ssh.fd)

        loop.add_reader(self._ssh.fd, read)
        stack.callback(loop.remove_reader, self._ssh.fd)
        self.send(password + "\r")
        return time.perf_counter()

    def send(self, keys: str) -> None:
        self._ssh.send(keys)

    def cut(self) -> None:
        os.kill(self._ssh.pid, signal.SIGKILL)


class InBrowser(Student):
    """What a page sends and is sent, with TLS and compression. Nothing is drawn."""

    async def join(self, server: Class, user: str, stack: AsyncExitStack) -> float:
        start, trusting = time.perf_counter(), aiohttp.TCPConnector(ssl=False)
        client = await stack.enter_async_context(server.browser(user, connector=trusting))
        self._socket = await client.ws_connect(
            f"/ws?width={COLUMNS}&height={LINES}", origin=server.address.rstrip("/"), compress=15
        )
        self._keys = asyncio.Queue[str]()
        for work in (self._read(), self._write()):
            stack.callback(asyncio.create_task(work).cancel)
        return start

    async def _read(self) -> None:
        async for message in self._socket:
            if message.type is aiohttp.WSMsgType.BINARY:
                self.take(message.data)

    async def _write(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self._socket.send_json(["stdin", await self._keys.get()])

    def send(self, keys: str) -> None:
        self._keys.put_nowait(keys)

    def cut(self) -> None:
        with self._socket.get_extra_info("socket").dup() as connection:
            connection.shutdown(socket.SHUT_RDWR)
