"""`tui-tree --web` in a process of its own, and a tab that is only a WebSocket."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import aiohttp
import pyte
from yarl import URL

from tests.cli.running import run

PATIENCE = 60
COLUMNS, LINES = 120, 36


class Served:
    def __init__(self, process):
        self.process = process
        printed = process.stdout.readline().decode()
        assert printed, process.stderr.read().decode()
        self.address = printed.strip()
        self.origin = str(URL(self.address).origin())
        self.token = URL(self.address).path.strip("/")

    def ending(self):
        """The exit status, and all that was printed but for the address."""
        self.process.wait(PATIENCE)
        printed = self.process.stdout.read() + self.process.stderr.read()
        return self.process.returncode, printed.decode()

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def explorers(self):
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for each in lists for pid in each.read_text().split()]

    @asynccontextmanager
    async def tab(self):
        address = f"{self.address}ws?width={COLUMNS}&height={LINES}"
        async with (
            aiohttp.ClientSession() as client,
            client.ws_connect(address, origin=self.origin) as websocket,
        ):
            yield Tab(websocket)


@contextmanager
def serving(*arguments, piped=b"", cwd=None):
    command = [sys.executable, "-P", "-m", "tui_tree", *map(str, arguments), "--web"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=cwd, start_new_session=True, **pipes) as process:
        try:
            process.stdin.write(piped)
            process.stdin.close()
            yield Served(process)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


class Terminal:
    """What the server's messages would show."""

    def __init__(self, columns=COLUMNS, lines=LINES):
        self.screen = pyte.Screen(columns, lines)
        self.feed = pyte.ByteStream(self.screen).feed

    @property
    def text(self):
        return "\n".join(self.screen.display)


class Tab:
    def __init__(self, websocket):
        self.websocket, self.terminal, self.downloads = websocket, Terminal(), []

    async def type(self, keys):
        await self.websocket.send_json(["stdin", keys])

    async def sees(self, text):
        await self.until(lambda: text in self.terminal.text)

    async def download_key(self):
        await self.until(lambda: self.downloads)
        return self.downloads.pop()

    async def until(self, condition):
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while not condition() and not self.websocket.closed:
                    self._take(await self.websocket.receive())
        assert condition(), self.terminal.text

    def _take(self, message):
        if message.type is aiohttp.WSMsgType.BINARY:
            self.terminal.feed(message.data)
        elif message.type is aiohttp.WSMsgType.TEXT:
            kind, content = json.loads(message.data)
            if kind == "deliver_file_start":
                self.downloads.append(content)


def golf_after_one_split(folder, format_):
    """What `tui-tree export` writes for the tree that one press of `s` makes."""
    run("grow", "golf", "--max-depth", 1, "-o", folder / "golf.json")
    return run("export", folder / "golf.json", "--format", format_).out.encode()
