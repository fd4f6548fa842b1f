"""Lasting lines at the top of an explorer, whichever of its screens is in sight."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from tui_tree.drawing.lines import Line, indented
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.modals.dialog import Caption


class _Notice(Caption):
    DEFAULT_CSS = "_Notice { dock: top; width: 100%; background: $accent 22%; }"


class NoticeBoard:
    """The lines take room of their own, so they hide nothing, and they take no keys."""

    def __init__(self, app: ExplorerApp, lines: Callable[[int], list[Line]]) -> None:
        self._app, self._make_lines = app, lines
        self._notices: dict[Screen[Any], _Notice] = {}
        self._shown: list[Line] = []

    def _lines(self, width: int) -> list[Line]:
        return indented(self._make_lines(width - 2))

    def follow(self) -> None:
        lines, stack = self._lines(self._app.size.width), self._app.screen_stack
        self._notices = {each: notice for each, notice in self._notices.items() if each in stack}
        # They are hidden, never removed: a screen that is out of sight would paint a removed one.
        for notice in self._notices.values() if lines != self._shown else []:
            notice.display = bool(lines)
            notice.refresh(layout=True)
            notice.redraw()
        self._shown = lines
        for screen in stack if lines else []:
            # The main screen shows through the other dialogs.
            is_opaque = screen is self._app.main or screen.has_class("covering")
            if is_opaque and screen not in self._notices and screen.is_attached:
                self._notices[screen] = _Notice(self._lines)
                screen.mount(self._notices[screen])
