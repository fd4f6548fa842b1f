"""Getting about the screen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tui_tree.ui.commands.unsaved import asking_first
from tui_tree.ui.desk import Desk
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.ui.view import View
from tui_tree.ui.widgets.rows import RowsPane


def to_pane(index: int) -> Callable[[Desk], None]:
    def go(desk: Desk) -> None:
        desk.focus = index

    return go


def next_pane(desk: Desk) -> None:
    desk.focus = (desk.focus + 1) % 3


def previous_pane(desk: Desk) -> None:
    desk.focus = (desk.focus - 1) % 3


def toggle_view(desk: Desk, kind: type[View], focus: bool) -> None:
    if type(desk.panes[2]) is kind:
        _close_view(desk)
    else:
        desk.show(kind, focus)


def _close_view(desk: Desk) -> None:
    desk.zoomed = False
    desk.focus %= 2
    desk.show(RowsPane, focus=False)


def back(desk: Desk) -> None:
    """Out of the innermost thing: a dialog, slow work, a filter, the zoom or a view."""
    host = desk.host
    slots = [slot for slot in host.jobs.running if slot != "save"]
    if host.dialogs:
        if not host.dialogs[-1].back():
            host.close(host.dialogs[-1])
    elif slots:
        for slot in slots:
            host.jobs.cancel(slot)
        host.say("Cancelled.")
    elif not desk.opened or desk.active.back() or desk.panes[2].back():
        return
    elif desk.zoomed:
        desk.zoomed = False
    elif desk.has_view:
        _close_view(desk)
    else:
        desk.focus = 0
        desk.explorer.retry()
        host.banner = None


def zoom(desk: Desk) -> None:
    desk.zoomed = not desk.zoomed
    if desk.zoomed and desk.has_view:
        desk.focus = 2


def switch_theme(desk: Desk) -> None:
    desk.is_light = not desk.is_light


def _leave(desk: Desk) -> None:
    desk.autosaver.let_go()
    desk.finished = True


leave = asking_first("Quit", _leave)


def search(desk: Desk) -> None:
    def accept(text: str) -> None:
        rows = desk.show(RowsPane)
        rows.choice = replace(rows.choice, search=text)

    hint = "Part of a value, a number, a date such as 2024-03, or a condition such as Age > 30."
    desk.host.show(Prompt(desk.host, "Search the rows", accept, hint, lines=2, verb="search"))


def only_wrong(desk: Desk) -> None:
    rows = desk.show(RowsPane, focus=desk.focus == 2)
    rows.choice = replace(rows.choice, only_wrong=not rows.choice.only_wrong)
