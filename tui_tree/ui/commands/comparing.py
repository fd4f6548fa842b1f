"""Pinning a split, to set others beside it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_tree.errors import UserError
from tui_tree.ui.commands.moving import toggle_view
from tui_tree.ui.widgets.highlight import why_no_trial
from tui_tree.views.compare.widget import CompareView

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp


def compare(app: ExplorerApp) -> None:
    """Pressed again with nothing new to pin, it closes the view."""
    view = app.main.view(CompareView)
    is_open = app.main.lower is view
    trial = view.rival() if is_open else app.explorer.trial
    if not trial:
        raise UserError(f"There is nothing to pin. {why_no_trial(app.explorer)}")
    if is_open and trial.split == app.explorer.pinned:
        toggle_view(app, CompareView, focus=False)
        return
    view.pin(trial.split)
    app.main.show(CompareView, focus=False)
    if not app.main.is_zoomed:
        app.main.go_to(app.main.ranking)
