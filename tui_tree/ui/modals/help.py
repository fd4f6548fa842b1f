"""The help, made from the action table and the panes' bindings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tui_tree.drawing.lines import Line, fit, wrapped
from tui_tree.ui.keyboard import key_name
from tui_tree.ui.modals.text import TextDialog
from tui_tree.ui.widgets.pane import Pane

if TYPE_CHECKING:
    from tui_tree.ui.actions import Action
    from tui_tree.ui.app import ExplorerApp

INTRODUCTION = (
    "A decision tree explains one column, the target, by asking about the others. The ranking "
    "shows how much each attribute would unmix the target at the selected node: its gain. Split "
    "on the best, go down to a branch, and do it again."
)
MOVE = "Move"
KEY_WIDTH = 13
Entry = tuple[list[str], str]
"""Some keys' names, and what they do."""


def pane_entries(pane: type[Pane]) -> list[Entry]:
    return [((each.key_display or "").split(), each.tooltip) for each in pane.own_keys()]


def sections(actions: Iterable[Action]) -> dict[str, list[Entry]]:
    """Every key that works in any pane, by group."""
    found = {MOVE: pane_entries(Pane)}
    for action in actions:
        keys = list(map(key_name, action.keys)) or [f": {action.name}"]
        found.setdefault(action.group, []).append((keys, action.help))
    return found


def show_help(app: ExplorerApp) -> None:
    groups = sections(app.offered_actions)
    moving = groups.pop(MOVE)
    groups = {"In this pane": pane_entries(type(app.main.active)), **groups, MOVE: moving}

    def lines(width: int) -> list[Line]:
        written = wrapped(INTRODUCTION, width)
        for heading, entries in groups.items():
            written += [[], [(heading, "heading")]] if entries else []
            written += [
                [(fit("" if index else " " + " ".join(keys[:4]), KEY_WIDTH), "key"), *line]
                for keys, text in entries
                for index, line in enumerate(wrapped(text, width - KEY_WIDTH))
            ]
        return written

    app.show(TextDialog("Help", lines))
