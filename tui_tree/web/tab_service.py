"""The server's end of one tab's process."""

from __future__ import annotations

import shlex
import sys
from contextlib import suppress

from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

# textual-serve gives this to a shell, so it holds nothing of the user's.
# -P keeps Python from importing files that lie beside the data.
if sys.platform == "win32":
    COMMAND = f'"{sys.executable}" -P -m tui_tree.web.tab'
else:
    # Ctrl-C reaches the tabs too, and one that is still starting would print a traceback.
    COMMAND = f"trap '' INT; exec {shlex.quote(sys.executable)} -P -m tui_tree.web.tab"


class TabService(AppService):
    def __init__(
        self, websocket: web.WebSocketResponse, handover: bytes, downloads: DownloadManager
    ) -> None:
        super().__init__(
            COMMAND,
            write_bytes=self._send,
            write_str=self._send,
            close=self._leave_open,
            download_manager=downloads,
        )
        self.websocket, self.handover = websocket, handover

    async def start(self, width: int, height: int) -> None:
        await super().start(width, height)
        self.stdin.write(self.handover)

    async def run(self) -> None:
        """The page hears of the end however the process ends, and only once the work is saved."""
        try:
            await super().run()
            assert self._process
            await self._process.wait()
        finally:
            sys.stdout.flush()  # textual-serve has copied the process's last words there.
            await self.websocket.close()

    async def _send(self, message: bytes | str) -> None:
        # With the tab gone, keep reading: a process that is stuck on a full pipe can't save.
        with suppress(ConnectionError):
            if isinstance(message, str):
                await self.websocket.send_str(message)
            else:
                await self.websocket.send_bytes(message)

    async def _leave_open(self) -> None:
        """The app says that it is ending before it has saved. `run` closes the socket after."""
