"""Saves the work after every edit, knows what isn't saved, and what could be resumed."""

from __future__ import annotations

import threading

from tui_tree.drawing.lines import Line
from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.storage.atomic import CantWrite
from tui_tree.storage.autosave import Autosave
from tui_tree.storage.saved import model_text
from tui_tree.text import leaves_text
from tui_tree.ui.access import Access
from tui_tree.ui.explorer import NODE_COST
from tui_tree.ui.jobs import Jobs
from tui_tree.workspace.state import Workspace


class Autosaver:
    def __init__(self, jobs: Jobs, access: Access, autosave: Autosave) -> None:
        self.jobs, self.access, self.autosave = jobs, access, autosave
        self.earlier: Model | None = None
        """Work on this data from another time, not yet resumed."""
        self.has_kept = False
        """The latest tree has splits, and can be resumed."""
        self._waiting: list[Workspace] = []
        """The latest unsaved work on each target, oldest first. Each target is work of its own."""
        self._problem: UserError | None = None
        self._in_file: Workspace | None = None
        self._checked: tuple[Workspace, str] | None = None
        self._listing, self._writing = threading.Lock(), threading.Lock()

    @property
    def unsaved(self) -> Workspace | None:
        return next(iter(self._waiting), None)

    @property
    def problem(self) -> UserError | None:
        """Why there is work that couldn't be saved, if there is."""
        return self._problem if self._waiting else None

    def offer(self) -> Line:
        """A reminder of the earlier work, until the first edit."""
        if not self.earlier:
            return []
        leaves = leaves_text(len(self.earlier.tree.leaves))
        return [("R", "key"), (f" resumes your earlier work ({leaves}).  ", "")]

    def check(self, workspace: Workspace) -> None:
        """Where there is a limit, refuse an edit that couldn't be kept."""
        most = self.access.largest_tree()
        if most is None or not workspace.tree.root.children:
            return
        try:
            text = self._text(workspace)
            self.autosave.require_room(workspace.model, text, most)
        except UserError as error:
            raise UserError(
                f"That change wasn't made, as it couldn't be kept: {reason_for(error)}."
            ) from error
        self._checked = workspace, text  # A large tree is slow to turn into text.

    def keep(self, workspace: Workspace) -> None:
        self.earlier = None
        with self._listing:
            others = [each for each in self._waiting if each.tree.target != workspace.tree.target]
            self._waiting = [*others, workspace]
        self._save_soon()

    def retry(self) -> None:
        if "save" not in self.jobs.running:
            self._save_soon()

    def note_file(self, workspace: Workspace) -> None:
        """The user has saved this work to a file, so it is safe even if it can't be kept here."""
        self._in_file = workspace
        self.flush()

    def let_go(self) -> None:
        """The user has chosen to lose whatever is unsaved."""
        with self._listing:
            self._waiting, self._problem = [], None

    def flush(self, _progress: Progress | None = None) -> None:
        """Write what isn't yet written, or else set `problem`. Any thread may call this."""
        with self._writing:
            while workspace := self.unsaved:
                try:
                    self.autosave.save(workspace.model, self._text(workspace))
                    self.has_kept = bool(workspace.tree.root.split)
                except UserError as error:
                    self.has_kept = False
                    if workspace is not self._in_file:
                        self._problem = error
                        return
                with self._listing:
                    self._waiting = [each for each in self._waiting if each is not workspace]
                    self._problem = None

    def _save_soon(self) -> None:
        if waiting := self._waiting:
            size = sum(len(each.tree.nodes) + len(each.table.columns) for each in waiting)
            cells = sum(each.table.length * len(each.table.columns) for each in waiting)
            self.jobs.start("save", "Saving", self.flush, lambda _: None, NODE_COST * size + cells)

    def _text(self, workspace: Workspace) -> str:
        if (checked := self._checked) and checked[0] is workspace:
            return checked[1]
        try:
            return model_text(workspace.model)
        except MemoryError:
            raise UserError("There isn't enough memory to save so large a tree.") from None


def reason_for(error: UserError) -> str:
    """Without the path of a file that the user never chose."""
    text = error.reason if isinstance(error, CantWrite) else str(error)
    return text[0].lower() + text[1:].rstrip(".")
