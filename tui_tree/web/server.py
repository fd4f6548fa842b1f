"""textual-serve's server, with our page and with every route behind the guards."""

from __future__ import annotations

import asyncio
import secrets
from pathlib import Path

from aiohttp import web
from textual_serve.server import Server, to_int

from tui_tree.ui.commands.opening import Start
from tui_tree.web import guards, handover
from tui_tree.web.downloads import Downloads
from tui_tree.web.pages import FILES, PAGE, page, static_files
from tui_tree.web.tab_service import COMMAND, TabService

SECONDS_FOR_SAVING = 10


class ExplorerServer(Server):
    download_manager: Downloads

    def __init__(self, start: Start, light: bool, host: str, port: int) -> None:
        name = Path(start.source).name if isinstance(start.source, str) else ""
        title = f"{name} · tui-tree" if name else "tui-tree"
        super().__init__(COMMAND, host, port, title, templates_path=PAGE)
        self.download_manager = Downloads()
        self.light = light
        self.token = secrets.token_urlsafe(24)
        self.handover = handover.packed(start, light)
        self.websockets: set[web.WebSocketResponse] = set()
        self.endings: set[asyncio.Task[None]] = set()
        """Of explorers whose tabs have closed."""

    @property
    def address(self) -> str:
        return f"{self.public_url}/{self.token}/"

    def application(self) -> web.Application:
        """In place of textual-serve's own, whose routes are open to all."""
        token_only = guards.requiring_token(self.token)
        app = web.Application(
            middlewares=[guards.loopback_only, guards.same_origin_only(), token_only]
        )
        app.router.add_get("/{token}", self.handle_missing_slash)
        app.router.add_get("/{token}/", self.handle_page)
        app.router.add_get("/{token}/static/{name}", static_files(FILES))
        app.router.add_get("/{token}/ws", self.handle_websocket)
        app.router.add_get("/{token}/download/{key}", self.handle_download, allow_head=False)
        app.on_response_prepare.append(guards.adding(guards.HEADERS))
        app.on_shutdown.append(self.on_shutdown)
        return app

    async def handle_missing_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{self.token}/")

    async def handle_page(self, request: web.Request) -> web.Response:
        return page(PAGE / "index.html", self.light, title=self.title)

    async def handle_download(self, request: web.Request) -> web.Response:
        return await self.download_manager.response(request.match_info["key"])

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        websocket = web.WebSocketResponse(heartbeat=30)
        await websocket.prepare(request)
        self.websockets.add(websocket)
        if self.endings:
            # After a reload, the work can be offered only once the last explorer lets go of it.
            await asyncio.wait(self.endings, timeout=SECONDS_FOR_SAVING)
        tab = TabService(websocket, self.handover, self.download_manager)
        try:
            await tab.start(
                to_int(request.query.get("width", ""), 80),
                to_int(request.query.get("height", ""), 24),
            )
            await self._process_messages(websocket, tab)
        finally:
            self.websockets.remove(websocket)
            ending = asyncio.create_task(tab.stop())
            self.endings.add(ending)
            ending.add_done_callback(self.endings.discard)
            await ending
        return websocket

    async def on_shutdown(self, app: web.Application) -> None:
        """As if every tab were closed. aiohttp then waits for their handlers."""
        await asyncio.gather(*(websocket.close() for websocket in self.websockets))
