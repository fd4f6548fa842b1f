"""A browser's tab as a seat's terminal, in the messages of textual-serve's script."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from urllib.parse import quote

from aiohttp import WSMsgType, web
from textual_serve.server import to_int

from tui_tree.classroom.server.admission import KEEPALIVE_EVERY
from tui_tree.classroom.server.protocol import Request
from tui_tree.classroom.server.room import Room
from tui_tree.classroom.server.sessions import Session

LOCALE = {"LC_ALL": "C.UTF-8"}
XTERM = {"TERM": "xterm-256color", "COLORTERM": "truecolor", **LOCALE}
MOST_WAITING = 4
"""Writes. With more on their way, the seat's screen isn't read."""
LONGEST_MESSAGE = 2**20


class Tab:
    way = "web"

    def __init__(self) -> None:
        self._websocket = web.WebSocketResponse(
            heartbeat=KEEPALIVE_EVERY, max_msg_size=LONGEST_MESSAGE
        )
        self._outgoing: asyncio.Queue[bytes | list[str] | None] = asyncio.Queue()
        self._is_behind = False
        self._takes_keys = asyncio.Event()
        self._takes_keys.set()

    async def serve(self, request: web.Request, room: Room, user: str) -> web.WebSocketResponse:
        await self._websocket.prepare(request)
        query = request.query
        size = to_int(query.get("width", ""), 80), to_int(query.get("height", ""), 24)
        wanted = Request(user, LOCALE, "plain") if "plain" in query else Request(user, XTERM)
        self._session = Session(room, self, wanted, size)
        sending = asyncio.create_task(self._send())
        try:
            async for message in self._websocket:
                if message.type is WSMsgType.TEXT:
                    self._take(message.data)
                await self._takes_keys.wait()
        finally:
            self._session.drop()
            self._outgoing.put_nowait(None)
            await sending
        return self._websocket

    def _take(self, text: str) -> None:
        with suppress(ValueError, RecursionError):
            match json.loads(text):
                case ["stdin", str(keys)]:
                    self._session.type(keys.encode(errors="ignore"))
                case ["resize", {"width": int(width), "height": int(height)}]:
                    self._session.resize((width, height))

    async def _send(self) -> None:
        with suppress(ConnectionError):
            while (message := await self._outgoing.get()) is not None:
                if isinstance(message, bytes):
                    await self._websocket.send_bytes(message)
                else:
                    await self._websocket.send_json(message)
                if self._is_behind and self._outgoing.empty():
                    self._hold_screen(False)
            await self._websocket.close()
        self._takes_keys.set()

    def _hold_screen(self, is_behind: bool) -> None:
        self._is_behind = is_behind
        self._session.hold_screen(is_behind)

    def write(self, data: bytes) -> None:
        self._outgoing.put_nowait(data)
        if self._outgoing.qsize() > MOST_WAITING:
            self._hold_screen(True)

    def hold_keys(self, are_held: bool) -> None:
        if are_held:
            self._takes_keys.clear()
        else:
            self._takes_keys.set()

    def offer(self, name: str) -> None:
        self._outgoing.put_nowait(["deliver_file_start", quote(name, safe="", errors="replace")])

    def close(self, last_words: str, status: int) -> None:
        self._outgoing.put_nowait(["ended", last_words.removeprefix("tui-tree: ")])
        self._outgoing.put_nowait(None)
