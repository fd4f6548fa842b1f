"""A class while it is served: who is there, and what the lecturer is doing to their screens.

Its methods run on the server's loop. The console, on another thread, reads it and uses `soon`.
"""

from __future__ import annotations

import asyncio
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ParamSpec

from tui_tree.classroom.server.fork_server import ForkServer
from tui_tree.classroom.server.process import Size
from tui_tree.classroom.server.protocol import Notices, Picture
from tui_tree.classroom.server.sessions import Session

P = ParamSpec("P")
CLOSING_WAIT = 2.0
MOST_COPIED = 1000


@dataclass(frozen=True)
class Watch:
    user: str
    copied: deque[tuple[Session, Size, bytes]] = field(
        default_factory=lambda: deque(maxlen=MOST_COPIED)
    )
    """What the seat has drawn, and at what size, until the console takes it."""


class Room:
    def __init__(self, folder: Path, passwords: dict[str, str], fork_server: ForkServer) -> None:
        self.folder, self.passwords, self.fork_server = folder, passwords, fork_server
        self.sessions: dict[str, Session] = {}
        self.trees: dict[str, dict[str, str]] = {}
        """Each user's, as last reported."""
        self.hands: dict[str, float] = {}
        """When each was raised, the earliest first."""
        self._messages: dict[str, list[str]] = defaultdict(list)
        self._watch: Watch | None = None
        self._shown: Picture | None = None
        self.loop = asyncio.new_event_loop()
        self.is_over = False
        self.has_closed = threading.Event()
        """Set once the seats and the doors have been closed."""
        self._ending = asyncio.Event()

    def soon(self, call: Callable[P, object], *arguments: P.args, **options: P.kwargs) -> None:
        with suppress(RuntimeError):  # The class is over.
            self.loop.call_soon_threadsafe(lambda: call(*arguments, **options))

    def welcome(self, session: Session) -> None:
        """Whoever joins, or joins again, gets what the others have."""
        user = session.user
        notices: Notices = {"messages": self._messages[user], "shown": self._shown}
        is_watched = bool(self._watch and self._watch.user == user)
        session.tell(notices | {"has_hand_up": user in self.hands, "is_watched": is_watched})

    def _tell(self, user: str, notices: Notices) -> None:
        if session := self.sessions.get(user):
            session.tell(notices)

    def set_hand(self, user: str, is_up: bool) -> None:
        if is_up:
            self.hands.setdefault(user, time.monotonic())
        else:
            self.hands.pop(user, None)
        self._tell(user, {"has_hand_up": is_up})

    def send(self, users: list[str], text: str) -> None:
        for user in users:
            self._messages[user].append(f"{time.strftime('%H:%M')} {text}")
            self._tell(user, {"messages": self._messages[user]})

    def watch(self, watch: Watch | None) -> None:
        if self._watch:
            self._tell(self._watch.user, {"is_watched": False})
        self._watch = watch
        if watch and (session := self.sessions.get(watch.user)):
            self.copy_to_watcher(session, b"".join(session.recent))
            session.tell({"is_watched": True})

    def copy_to_watcher(self, session: Session, data: bytes) -> None:
        if self._watch and self._watch.user == session.user:
            self._watch.copied.append((session, session.size, data))

    def show(self, picture: Picture | None) -> None:
        """None gives the screens back."""
        self._shown = picture
        for session in self.sessions.values():
            session.tell({"shown": picture})

    def change_password(self, user: str, password: str) -> None:
        self.passwords[user] = password
        if session := self.sessions.get(user):
            session.dismiss("The lecturer has given this seat a new password.")

    def end(self) -> None:
        """From any thread, or a signal's handler."""
        self.is_over = True
        self.soon(self._ending.set)

    async def until_over(self) -> None:
        await self._ending.wait()
        sessions = list(self.sessions.values())
        for session in sessions:
            session.dismiss("The class is over.")
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSING_WAIT):
                for session in sessions:
                    await session.ended.wait()
