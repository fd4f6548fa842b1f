"""The whole screen, without a terminal: keys go in and lines come out."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tui_tree.drawing.lines import Line, fit_line, wrapped
from tui_tree.errors import UserError
from tui_tree.storage.autosave import Autosave
from tui_tree.ui.autosaver import Autosaver, reason_for
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.host import Host
from tui_tree.ui.layout import SMALLEST, Box, dialog_box, framed, overlaid, three_boxes
from tui_tree.ui.margins import footer, header, key_name, progress_line
from tui_tree.ui.view import View
from tui_tree.ui.widgets.pane import BACK, Pane
from tui_tree.ui.widgets.ranking import RankingPane
from tui_tree.ui.widgets.rows import RowsPane
from tui_tree.ui.widgets.tree import TreePane
from tui_tree.workspace.state import Workspace

V = TypeVar("V", bound=View)
PROGRESS_AFTER = 0.1
"""Seconds. Quicker work shows no bar, which would only flicker."""


@dataclass(frozen=True)
class Action:
    """One entry feeds the keys, the footer, the help, the palette and the manual."""

    name: str
    keys: tuple[str, ...]
    group: str
    help: str
    run: Callable[[Desk], object]
    footer: str = ""
    anywhere: bool = False
    """It works in dialogs too, and before any data is open."""
    view: str = ""
    """The view that it opens, as module.Class within `views`."""


class Desk:
    def __init__(self, host: Host, actions: Sequence[Action], autosave: Autosave) -> None:
        self.host, self.actions = host, actions
        self.autosaver = Autosaver(host, autosave)
        self.opened: Explorer | None = None
        self.panes: list[Pane] = []
        self.focus = 0
        self.zoomed = False
        self.is_light = False
        self.finished = False
        self.failure: UserError | None = None
        """What ended the explorer before it could start."""
        self._is_hidden = False
        """The window is too small to show what a key would do."""
        self._by_key = {key: action for action in actions for key in action.keys}
        self._views: dict[type[View], View] = {}
        self._boxes: list[tuple[Pane, Box]] = []

    def open(self, workspace: Workspace) -> None:
        # The tour's practice tree isn't kept: it would displace the user's own work on that data.
        def keep() -> None:
            if not self.host.banner:
                self.autosaver.keep(explorer.workspace)

        def check(edited: Workspace) -> None:
            if not self.host.banner:
                self.autosaver.check(edited)

        self.autosaver.let_go()  # Whatever opens other data has asked first.
        explorer = Explorer(self.host, workspace, keep, check)
        self.opened, self._views, self.focus, self.zoomed = explorer, {}, 0, False
        ranking = RankingPane(explorer, lambda: self.run("split"))
        self.panes = [self.view(TreePane), ranking, self.view(RowsPane)]

    @property
    def explorer(self) -> Explorer:
        if not self.opened:
            raise UserError("No data is open yet.")
        return self.opened

    @property
    def active(self) -> Pane:
        """Where the keys go."""
        if self.host.dialogs:
            return self.host.dialogs[-1]
        return self.panes[self.focus] if self.panes else Pane()

    @property
    def has_view(self) -> bool:
        return bool(self.panes) and not isinstance(self.panes[2], RowsPane)

    def view(self, kind: type[V]) -> V:
        if kind not in self._views:
            self._views[kind] = kind(self.explorer)
        view = self._views[kind]
        assert isinstance(view, kind)
        return view

    def show(self, kind: type[V], focus: bool = True) -> V:
        """Put a view, or the rows, in the lower pane."""
        self.panes[2] = view = self.view(kind)
        self.explorer.retry()
        self.focus = 2 if focus or self.zoomed else min(self.focus, 1)
        return view

    def run(self, name: str) -> None:
        self._action(name).run(self)

    def _action(self, name: str) -> Action:
        return next(action for action in self.actions if action.name == name)

    def attempt(self, work: Callable[[], object]) -> None:
        """A user's mistake becomes a message, and changes nothing."""
        try:
            work()
        except UserError as error:
            self.host.say(str(error), "bad")
        if not (self.opened or self.host.dialogs or self.host.jobs.running):
            self.finished = True

    def press(self, key: str) -> None:
        """A printable key is its character; others have Textual's names."""
        if self._is_hidden and key not in self._action("quit").keys:
            return
        self.host.message = []
        self.attempt(lambda: self._press(key))

    def _press(self, key: str) -> None:
        if self.host.dialogs and self.host.dialogs[-1].press(key):
            return
        pane = self.active
        for own in pane.KEYS:
            if own.method and key in own.keys:
                getattr(pane, own.method)()
                return
        action = self._by_key.get(key)
        if action and (action.anywhere or (self.opened and not self.host.dialogs)):
            action.run(self)

    def paste(self, text: str) -> None:
        """Pasted text is typed into a dialog, and is never taken for keys."""
        for character in text:
            if self.host.dialogs:
                self.host.dialogs[-1].press(character)

    def point(self, x: int, y: int, wheel: int = 0) -> None:
        """A click, or a turn of the mouse's wheel."""
        for pane, box in self._boxes:
            if box.holds(x, y):
                if pane in self.panes:
                    self.focus = self.panes.index(pane)
                if wheel:
                    pane.move(wheel)
                elif box.y < y < box.y + box.height - 1:
                    pane.click(x - box.x - 1, y - box.y - 1)

    def frame(self, width: int, height: int) -> list[list[Line]]:
        """Each line of the screen, as the pieces that lie side by side on it."""
        self._is_hidden = width < SMALLEST[0] or height < SMALLEST[1]
        if self._is_hidden:
            self._boxes = []
            least = f"{SMALLEST[0]}x{SMALLEST[1]}"
            text = f"This window is {width}x{height}. Please make it at least {least}."
            lines = wrapped(text, width) + self._warning(width) + [[]] * height
            return [[fit_line(line, width)] for line in lines[:height]]
        dialog = self.host.dialogs[-1] if self.host.dialogs else None
        explorer = None if dialog and dialog.fills_screen else self.opened
        top = header(explorer.workspace, width) if explorer else []
        bottom = self._status(width) + ([self._footer(width)] if explorer else [])
        room = Box(0, len(top), width, height - len(top) - len(bottom))
        middle: list[list[Line]] = [[] for _ in range(room.height)]
        self._boxes = self._place_panes(room) if explorer else []
        for pane, box in self._boxes:
            pane.focused = pane is self.active
            for y, line in enumerate(framed(pane, box, str(self.panes.index(pane) + 1))):
                middle[box.y - room.y + y].append(line)
        if dialog:
            box = dialog_box(dialog, room)
            self._boxes = [(dialog, box)]
            margin = [(" ", "")] if box.x > 0 else []
            lines = [[*margin, *line, *margin] for line in framed(dialog, box)]
            over = dict(enumerate(lines, box.y - room.y))
            for y, pieces in enumerate(middle):
                under = [span for piece in pieces for span in piece]
                x = box.x - len(margin) if y in over else 0
                middle[y] = [overlaid(under, over.get(y, []), x, width)]
        if self.opened:
            self.opened.drop_unasked()
        lines_between = [pieces or [fit_line([], width)] for pieces in middle]
        return [*([line] for line in top), *lines_between, *([line] for line in bottom)]

    def _place_panes(self, room: Box) -> list[tuple[Pane, Box]]:
        if self.zoomed:
            return [(self.panes[self.focus], room)]
        tree_wants = 0 if self.focus == 1 else self.view(TreePane).wanted_width()
        boxes = three_boxes(room, self.has_view, tree_wants)
        return list(zip(self.panes, boxes, strict=True))

    def _status(self, width: int) -> list[Line]:
        host, now = self.host, time.monotonic()
        slow = [job for job in host.jobs.running.values() if now - job.started > PROGRESS_AFTER]
        lines = wrapped(host.banner(), width - 2)[:4] if host.banner else []
        if slow and not host.message:
            lines.append(progress_line(slow[0]))
        elif host.message or not lines:
            lines += wrapped(host.message or self._hint(), width - 2)[:3]
        return [fit_line([(" ", ""), *line], width) for line in self._warning(width - 2) + lines]

    def _warning(self, width: int) -> list[Line]:
        problem, work = self.autosaver.problem, self.autosaver.unsaved
        if not (problem and work):
            return []
        if work.tree.target == self.explorer.tree.target:
            what, remedy = "Your work", [("W", "key"), (" saves it to a file.", "")]
        else:
            what, remedy = f"Your tree for {work.tree.target[:24]}", []
        text = f"{what} isn't saved: {reason_for(problem)}. "
        return wrapped([(text, "bad bold"), *remedy], width)[:2]

    def _hint(self) -> Line:
        """What a newcomer might do next, until they have made a few edits."""
        explorer = self.opened
        if not explorer or self.host.dialogs or self.has_view or len(explorer.past) > 3:
            return []
        entry = explorer.highlighted
        if explorer.now.address in self.view(TreePane).folded:
            return [("Space", "key"), (" unfolds this node.", "dim")]
        if explorer.node.children:
            return [("↓", "key"), (" goes to a branch, and the ranking follows.", "dim")]
        offer = self.autosaver.offer()
        if not entry or not entry.score:
            return offer
        others = [("[ ]", "key"), (" pick another attribute.", "dim")]
        return [
            *offer,
            ("s", "key"),
            (" splits this node on ", "dim"),
            (entry.name[:24], ""),
            (".  ", "dim"),
            *([] if offer else others),
        ]

    def _footer(self, width: int) -> Line:
        own = [
            ("".join(map(key_name, key.keys)), key.label) for key in self.active.KEYS if key.label
        ]
        if self.has_view and self.focus < 2:
            own += [("3", "into the view")]
        if self.has_view or self.zoomed:
            own += [BACK] if self.zoomed else [BACK, ("z", "zoom")]
        usual = [(a.keys[0], a.footer) for a in self.actions if a.footer]
        usual = [pair for pair in usual if pair[0] not in dict(own)]
        kept = 2 if own else 3  # The last actions in the table always show.
        return footer(own + usual[:-kept], usual[-kept:], width)
