"""The help, made from the action table and the panes' bindings."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from textual.binding import Binding

from tui_tree.drawing.lines import Line, fit, wrapped
from tui_tree.ui.keyboard import key_name
from tui_tree.ui.modals.dialog import BACK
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
FIRST_KEYS = {
    "task": "The task, and handing in",
    "split": "Split this node",
    "unsplit": "Remove its split",
    "grow": "Grow the whole tree",
    "undo": "Undo",
    "working": "The working of a gain",
    "diagram": "The tree as a diagram",
    "target": "Choose what to explain",
    "hold out": "Hold out rows to test on",
    "results": "Results",
    "export": "Export, as SQL and more",
    "next pane": "Go to the next pane",
    "palette": "Find anything else",
}
"""By their actions' names. The page must fit 80x24."""
KEY_WIDTH = 15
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


def _listed(entries: Iterable[Entry], width: int) -> list[Line]:
    return [
        [(fit("" if index else " " + " ".join(keys[:4]), KEY_WIDTH), "key"), *line]
        for keys, text in entries
        for index, line in enumerate(wrapped(text, width - KEY_WIDTH))
    ]


def _headed(groups: dict[str, list[Line]]) -> list[Line]:
    parts = [[[], [(heading, "heading")], *lines] for heading, lines in groups.items() if lines]
    return [line for part in parts for line in part][1:]


def _first_page(app: ExplorerApp, width: int) -> list[Line]:
    """A view is looked up for its own keys, and the tree for a way to begin."""
    main, half = app.main, width // 2
    cells = [
        [(fit(f" {key_name(action.keys[0])}", 5), "key"), (fit(does, half - 5), "")]
        for name, does in FIRST_KEYS.items()
        if (action := app.actions.get(name)) and not app.why_not(name)
    ]
    middle = (len(cells) + 1) // 2
    usual = [a + b for a, b in zip(cells[:middle], [*cells[middle:], []], strict=False)]
    own = _listed(pane_entries(type(main.active)), width)
    if main.has_view and main.active is main.lower:
        return _headed({"In this view": own, "To begin": usual})
    tour = " To be shown how, press : and choose the tour." if "tour" in app.actions else ""
    return [
        *wrapped(INTRODUCTION + tour, width),
        [],
        *_headed({"To begin": usual, "In this pane": own}),
    ]


class _FirstPage(TextDialog):
    BINDINGS = [Binding("space", "every_key", priority=True)]

    def hints(self) -> Iterable[tuple[str, str]]:
        page = self.text.page
        scroll = [("↑↓", "scroll")] if len(page.sight) < page.length else []
        return [*scroll, ("Space", "every key"), BACK]

    def action_every_key(self) -> None:
        groups = sections(self.app.offered_actions)
        groups[MOVE] = groups.pop(MOVE)

        def lines(width: int) -> list[Line]:
            return _headed({group: _listed(each, width) for group, each in groups.items()})

        self.dismiss()
        self.app.show(TextDialog("Every key", lines))


def show_help(app: ExplorerApp) -> None:
    app.show(_FirstPage("Help", partial(_first_page, app)))
