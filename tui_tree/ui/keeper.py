"""Saves the work after every edit, and remembers what could be resumed."""

from __future__ import annotations

import threading

from tui_tree.engine.progress import Progress
from tui_tree.model import Model
from tui_tree.render.lines import Line
from tui_tree.storage.autosave import Autosave
from tui_tree.text import leaves_text
from tui_tree.ui.explorer import NODE_COST
from tui_tree.ui.host import Host
from tui_tree.workspace.state import Workspace


class Keeper:
    def __init__(self, host: Host, autosave: Autosave) -> None:
        self.host, self.autosave = host, autosave
        self.earlier: Model | None = None
        """Work on this data from another time, not yet resumed."""
        self._unsaved: Workspace | None = None
        self._saved: Workspace | None = None
        self._writing = threading.Lock()

    @property
    def has_kept(self) -> bool:
        return bool(self._saved and self._saved.tree.root.split)

    def offer(self) -> Line:
        """A reminder of the earlier work, until the first edit."""
        if not self.earlier:
            return []
        leaves = leaves_text(len(self.earlier.tree.leaves))
        return [("R", "key"), (f" resumes your earlier work ({leaves}).  ", "")]

    def keep(self, workspace: Workspace) -> None:
        self._unsaved, self.earlier = workspace, None
        cost = NODE_COST * (len(workspace.tree.nodes) + len(workspace.table.columns))
        self.host.jobs.start("save", "Saving", self.flush, lambda _: None, cost)

    def flush(self, _progress: Progress | None = None) -> None:
        """Write the latest work, if it isn't yet written. Any thread may call this."""
        with self._writing:
            latest = self._unsaved
            if latest and latest is not self._saved:
                self.autosave.save(latest.model)
                self._saved = latest
