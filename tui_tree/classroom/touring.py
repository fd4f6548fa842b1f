"""What the tours share. Each step is read off the screen, so it follows a student who wanders."""

from __future__ import annotations

import re
from typing import Any, ClassVar, NamedTuple

from tui_tree.drawing.lines import Line
from tui_tree.reading.read import read
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.guide import note_tour_taken
from tui_tree.ui.modals.picker import Option, Question
from tui_tree.workspace.state import begin


class Stage(NamedTuple):
    """Its texts have {keys} and *terms* marked."""

    number: int
    """0 for finding the way back."""
    words: str
    hint: str


UNDO = "Each press of {u} takes back one change. Keep going until the tour picks up again."
CHANGED = Stage(0, "That changed the question that the tour is about. Press {u} to undo it.", UNDO)
WANDERING = Stage(
    0,
    "Have a look around. Then press {Esc} to go back, and the tour goes on.",
    "This view isn't part of the tour. {Esc} closes it.",
)


class Tour:
    data: ClassVar[str]
    choices: ClassVar[dict[str, Any]]
    steps: ClassVar[int]

    def __init__(self, app: ExplorerApp) -> None:
        self.app, self.explorer = app, app.explorer
        self.start = app.explorer.workspace

    @classmethod
    def begin(cls, app: ExplorerApp) -> None:
        app.jobs.cancel("edit")
        app.open_workspace(begin(read(cls.data), choices=cls.choices))
        # Edits after the tour get a file of their own, so earlier work isn't written over.
        app.autosaver.autosave.close()
        app.autosaver.earlier = None
        note_tour_taken(app.autosaver.autosave.folder)
        app.guide = cls(app)

    def stage(self) -> Stage:
        raise NotImplementedError

    @property
    def is_same_question(self) -> bool:
        now, start = (
            (each.roles, each.settings.scoring, each.reading.options)
            for each in (self.explorer.workspace, self.start)
        )
        return now == start

    def banner(self) -> Line:
        if (dialog := self.app.dialog) and dialog.covers_screen:
            return []
        number, words, _ = self.stage()
        return _marked(f"Tour {number}/{self.steps} " if number else "Tour ", words)

    def hint(self) -> Line:
        return _marked("Hint ", self.stage().hint)

    def leave(self) -> None:
        if self.stage().number == self.steps:
            self._end()
            return
        options = [
            Option("Carry on", "Enter gives a hint at any step", lambda: None),
            Option("End the tour", "Explore this data by yourself", self._end),
        ]
        self.app.show(Question("End the tour?", options))

    def _end(self) -> None:
        self.app.guide = None
        self.app.main.refresh_bindings()


def _marked(heading: str, text: str) -> Line:
    pieces = re.split(r"\{(.+?)\}|\*(.+?)\*", text)
    styled = [(piece, ("", "key", "bold")[at % 3]) for at, piece in enumerate(pieces) if piece]
    return [(heading, "accent bold"), *styled]
