"""The help and the palette, both made from the action table."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from tui_tree.drawing.lines import Line, fit, wrapped
from tui_tree.ui.desk import Action, Desk
from tui_tree.ui.margins import key_name
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.widgets.pane import BACK, Dialog, PaneKey, TextPane, key_hints

INTRODUCTION = (
    "A decision tree explains one column, the target, by asking about the others. The ranking "
    "shows how much each attribute would unmix the target at the selected node: its gain. Split "
    "on the best, go down to a branch, and do it again."
)
KEY_WIDTH = 13


def key_names(entry: Action | PaneKey) -> str:
    if isinstance(entry, Action) and not entry.keys:
        return f": {entry.name}"
    return " ".join(map(key_name, entry.keys[:2]))


class Help(TextPane, Dialog):
    def __init__(self, desk: Desk) -> None:
        self.host = desk.host
        self.sections: dict[str, list[Action | PaneKey]] = {}
        if desk.active.KEYS:
            self.sections["In this pane"] = list(desk.active.KEYS)
        for action in sorted(desk.actions, key=lambda action: action.group == "Move"):
            self.sections.setdefault(action.group, []).append(action)

    def title(self) -> str:
        return "Help"

    def legend(self) -> Line:
        return key_hints([("↑↓", "scroll"), BACK])

    def lines(self, width: int) -> list[Line]:
        lines = wrapped(INTRODUCTION, width)
        for heading, entries in self.sections.items():
            lines += [[], [(heading, "heading")], *self._entries(entries, width)]
        return lines

    @staticmethod
    def _entries(entries: Iterable[Action | PaneKey], width: int) -> list[Line]:
        return [
            [(fit("" if index else " " + key_names(entry), KEY_WIDTH), "key"), *line]
            for entry in entries
            for index, line in enumerate(wrapped(entry.help, width - KEY_WIDTH))
        ]

    def press(self, key: str) -> bool:
        if key in ("?", "q", "enter"):
            self.host.close(self)
        elif key == " ":
            self.move(self.page)
        return key in ("?", "q", "enter", " ")


def show_help(desk: Desk) -> None:
    desk.host.show(Help(desk))


def show_palette(desk: Desk) -> None:
    options = [
        Option(
            action.name,
            f"{key_name(action.keys[0]) if action.keys else '':<6} {action.help}",
            partial(action.run, desk),
        )
        for action in desk.actions
        if action.group != "Move"
    ]
    desk.host.show(Picker(desk.host, "All actions", options))
