"""One seat's screen, live. No key of the lecturer's reaches it."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, ScrollableContainer
from textual.screen import Screen
from textual.widgets import Footer, Label

from tui_tree.classroom.console.mirror import Mirror
from tui_tree.classroom.server.inside.picture import PictureView
from tui_tree.classroom.server.room import Room, Watch
from tui_tree.classroom.server.sessions import Session

LOOK_EVERY = 0.1


class Watching(Screen[None]):
    BINDINGS = [
        Binding("escape,q,w", "dismiss", "back", key_display="Esc"),
        Binding("m", "app.message", "message"),
        Binding("l", "app.lower_hand", "lower hand"),
    ]

    def __init__(self, room: Room, user: str) -> None:
        super().__init__()
        self._room, self._watch = room, Watch(user)
        self._view, self._label = PictureView(), Label(markup=False)
        self._window = ScrollableContainer(self._view)
        self._mirrored: tuple[Session, Mirror] | None = None

    def compose(self) -> ComposeResult:
        yield self._window
        yield Horizontal(self._label, Footer(compact=True), id="under")

    def on_mount(self) -> None:
        self._room.soon(self._room.watch, self._watch)
        self.set_interval(LOOK_EVERY, self._look)

    def on_unmount(self) -> None:
        self._room.soon(self._room.watch, None)

    def _look(self) -> None:
        for _ in range(len(self._watch.copied)):
            session, size, data = self._watch.copied.popleft()
            if not self._mirrored or self._mirrored[0] is not session:
                self._mirrored = session, Mirror(size)
            self._mirrored[1].feed(data, size)
        if self._mirrored:
            session, mirror = self._mirrored
            # An explorer's top line says that it is watched, and the room is needed for our own.
            self._view.show(mirror.picture()[0 if session.is_plain else 1 :])
        if (text := self._caption()) != self._label.content:
            self._label.update(text)

    def _caption(self) -> str:
        user = self._watch.user
        if user not in self._room.sessions:
            return f"{user} isn't connected"
        is_cut = self._window.max_scroll_x or self._window.max_scroll_y
        hand = ", hand up" if user in self._room.hands else ""
        return f"Watching {user}{hand}{'; arrows scroll' if is_cut else ''}"
