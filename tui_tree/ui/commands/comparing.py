"""Pinning a split, to set others beside it."""

from tui_tree.errors import UserError
from tui_tree.ui.commands.moving import toggle_view
from tui_tree.ui.desk import Desk
from tui_tree.ui.widgets.highlight import why_no_trial
from tui_tree.views.compare.widget import CompareView


def compare(desk: Desk) -> None:
    """Pressed again with nothing new to pin, it closes the view."""
    view = desk.view(CompareView)
    is_open = desk.panes[2] is view
    trial = view.rival() if is_open else desk.explorer.trial
    if not trial:
        raise UserError(f"There is nothing to pin. {why_no_trial(desk.explorer)}")
    if is_open and trial.split == desk.explorer.pinned:
        toggle_view(desk, CompareView, focus=False)
        return
    view.pin(trial.split)
    desk.show(CompareView, focus=False)
    if not desk.zoomed:
        desk.focus = 1
