"""Running the explorer in a real terminal."""

from __future__ import annotations

from tui_tree.ui.app import ExplorerApp
from tui_tree.workspace.state import Workspace


def run(app: ExplorerApp) -> Workspace | None:
    """Run until the user quits, and give what they left."""
    app.run()
    desk = app.desk
    desk.keeper.flush()
    desk.keeper.autosave.close()
    if desk.failure:
        raise desk.failure
    return desk.opened.workspace if desk.opened else None
