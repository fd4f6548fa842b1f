"""The keyboard of an explorer that is joined to the server."""

from __future__ import annotations

from collections.abc import Callable

from textual import events

from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.protocol import Notices
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.keyboard import Keyboard

CLASS = "In class"
SIGNAL_KEYS = ("!", "ctrl+g")
"""For a student's hand, and the lecturer's showing. The second works in a dialog too."""


class ClassKeyboard(Keyboard):
    """The server's notices are input as well, and are heard from when keys are."""

    def __init__(
        self,
        app: ExplorerApp,
        line: ServerLine,
        take: Callable[[Notices], None],
        signal: Callable[[], None],
    ) -> None:
        super().__init__(app)
        self._line, self._take, self._signal = line, take, signal

    def start(self) -> None:
        super().start()
        self._line.listen(lambda notices: self.app.call_later(self._take, notices))

    def holds(self, event: events.Event) -> bool:
        if isinstance(event, events.Key) and event.key == SIGNAL_KEYS[1]:
            self._signal()
            return True
        return super().holds(event)
