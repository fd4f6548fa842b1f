"""What panes and commands can ask of the screen."""

from __future__ import annotations

from collections.abc import Callable

from tui_tree.drawing.lines import Line
from tui_tree.ui.access import Access
from tui_tree.ui.jobs import Jobs
from tui_tree.ui.widgets.pane import Dialog


class Host:
    def __init__(self, jobs: Jobs, access: Access) -> None:
        self.jobs = jobs
        self.access = access
        self.dialogs: list[Dialog] = []
        self.message: Line = []
        """Shown above the footer until the next key."""
        self.banner: Callable[[], Line] | None = None
        """Asked at every frame for a lasting message, as in the guided tour."""

    def say(self, text: str, style: str = "") -> None:
        self.message = [(text, style)]

    def show(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog)

    def close(self, dialog: Dialog) -> None:
        if dialog in self.dialogs:
            self.dialogs.remove(dialog)
