"""The lecturer's own explorer, which can be shown on every seat. It isn't confined."""

from __future__ import annotations

from pathlib import Path

from tui_tree.classroom.actions import own_actions
from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.classroom.folders import AUTOSAVE
from tui_tree.classroom.server.inside.keyboard import CLASS, SIGNAL_KEYS, ClassKeyboard
from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.inside.notice_board import NoticeBoard
from tui_tree.classroom.server.protocol import Notices
from tui_tree.classroom.server.seat import first_data, last_work
from tui_tree.classroom.sharing import class_tables
from tui_tree.drawing.lines import Line
from tui_tree.ui.access import Access
from tui_tree.ui.actions import Action
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start

LECTERN = "lectern"
"""Apart from the lecturer's other work, or a worked answer might be resumed before the class."""


class _LecturersAccess(Access):
    resumes = True
    has_shell = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def offered(self) -> list[Path]:
        return class_tables(self._folder)


def lecturers_app(folder: Path, line: ServerLine, light: bool) -> ExplorerApp:
    is_shown = False

    def switch() -> None:
        line.report({"switches_showing": True})

    def take(notices: Notices) -> None:
        nonlocal is_shown
        is_shown = notices.get("is_watched", is_shown)
        app.update()
        app.screen.refresh()

    def lines(_width: int) -> list[Line]:
        """Exactly one, which the seats aren't sent."""
        state, does = ("ON EVERY SEAT", "gives back") if is_shown else ("Private", "shows it")
        keys = [("Ctrl-G" if app.dialog else "!", does), ("q", "returns to the console")]
        spans = [span for key, text in keys for span in ((f"  {key}", "key"), (f" {text}", ""))]
        return [[(state, "bad" if is_shown else "bold"), *spans]]

    text = "Show this screen on every seat, or give their screens back"
    show = Action("show the class", SIGNAL_KEYS, CLASS, text, lambda _: switch())
    access, actions = _LecturersAccess(folder), [show, *own_actions()]
    app = ExplorerApp(_start(access, folder), access, actions, folder / LECTERN / AUTOSAVE, light)
    app.keyboard = ClassKeyboard(app, line, take, switch)
    app.after_update = NoticeBoard(app, lines).follow
    return app


def _start(access: Access, folder: Path) -> Start:
    """Not on an assignment's table, whose scores may be hidden from those who'd be shown it."""
    last = last_work(folder / LECTERN)
    return Start(first_data(access, last) if last or not load_assignment(folder) else None)
