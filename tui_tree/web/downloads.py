"""Files that an explorer hands to the browser: whole or not at all, and only to be saved."""

from __future__ import annotations

from urllib.parse import quote

from aiohttp import web
from textual_serve.download_manager import DownloadManager


def as_attachment(name: str) -> dict[str, str]:
    """Headers. Whatever its name, an SVG or HTML file never runs in our origin."""
    return {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": "attachment; filename*=UTF-8''"
        + quote(name, safe="", errors="replace"),
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }


class Downloads(DownloadManager):
    def __init__(self) -> None:
        super().__init__()
        self._is_whole: dict[str, bool] = {}
        """For each file that is on its way. textual-serve ends one quietly if it is cut short."""

    async def chunk_received(self, delivery_key: str, chunk: bytes | str) -> None:
        if not chunk and delivery_key in self._is_whole:
            self._is_whole[delivery_key] = True
        await super().chunk_received(delivery_key, chunk)

    async def response(self, key: str) -> web.Response:
        try:
            name = (await self.get_download_metadata(key)).file_name
        except KeyError:
            raise web.HTTPNotFound(text="That file has gone. Export it again.\n") from None
        if key in self._is_whole:
            raise web.HTTPConflict(text="That file is already on its way.\n")
        self._is_whole[key] = False
        chunks = [chunk async for chunk in self.download(key)]
        if not self._is_whole.pop(key):
            raise web.HTTPBadGateway(text="The explorer didn't send the whole file.\n")
        return web.Response(body=b"".join(chunks), headers=as_attachment(name))
