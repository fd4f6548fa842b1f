"""What a seat tells the server of its work."""

from __future__ import annotations

from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.classroom.server.inside.line import ServerLine
from tui_tree.classroom.server.seat import tree_facts
from tui_tree.ui.app import ExplorerApp
from tui_tree.workspace.state import Workspace


class Reporter:
    def __init__(self, app: ExplorerApp, access: SeatAccess, line: ServerLine) -> None:
        self._app, self._access, self._line = app, access, line
        self._reported: Workspace | None = None
        self._was_unsaved = False

    def follow(self) -> None:
        app, report = self._app, self._line.report
        if self._was_unsaved != bool(app.autosaver.problem):
            self._was_unsaved = not self._was_unsaved
            report({"has_unsaved_work": self._was_unsaved})
        if app.opened and app.opened.workspace is not self._reported:
            self._reported = workspace = app.opened.workspace
            report({"tree": tree_facts(workspace.reading.name, workspace.train_fit)})
        for path in self._access.newly_written():
            report({"wrote": path.name})
