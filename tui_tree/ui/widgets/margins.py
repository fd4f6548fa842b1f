"""The lines above and below the panes."""

from __future__ import annotations

import time
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import (
    Line,
    clipped,
    indented,
    line_width,
    width_of,
    wrapped,
)
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.settings import Algorithm
from tui_tree.reading.typed import NAME as TYPED_NAME
from tui_tree.text import counted, leaves_text, percent, short_number
from tui_tree.ui import related
from tui_tree.ui.autosaver import reason_for
from tui_tree.ui.jobs import Job
from tui_tree.ui.widgets.lines import Lines, Page
from tui_tree.workspace.state import Workspace

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

DOT = (" · ", "dim")
PROGRESS_AFTER = 0.1
"""Seconds. Quicker work shows no bar, which would only flicker."""


@lru_cache(maxsize=1)
def _header(workspace: Workspace, width: int) -> list[Line]:
    """The question at the left and the tree's answer at the right, on two lines if need be."""
    tree, settings = workspace.tree, workspace.settings
    method = [str(settings.criterion)]
    method += [str(settings.splits)] if settings.splits == "binary" else []
    is_plain = settings.algorithm in (Algorithm.ID3, Algorithm.AUTO) and not settings.chosen
    method += [] if is_plain else [str(settings.algorithm)]
    is_usual = settings.gaps is ALGORITHMS[settings.algorithm].defaults.gaps
    method += [] if is_usual else [f"gaps {settings.gaps}"]
    is_edited = workspace.reading.typed and workspace.reading.name != TYPED_NAME
    question = [
        (" " + clipped(workspace.reading.name, 20), "accent bold"),
        (", edited" if is_edited else "", "accent"),
        (", in the database" if workspace.whole.is_in_database else "", "accent"),
        DOT,
        (counted(workspace.whole.size, "row"), ""),
        *((f" where {clipped(text, 24)}", "accent") for text in workspace.roles.where),
        (" · target ", "dim"),
        (clipped(tree.target, 18), "bold"),
        DOT,
        (", ".join(method), ""),
    ]

    fits = filter(None, [workspace.train_fit, workspace.test_fit])
    written = partial(percent, decimals=1) if tree.classes else short_number
    measure, figures = (
        "accuracy" if tree.classes else "RMSE",
        [written(f.figure() or 0) for f in fits],
    )
    if workspace.payoffs:
        measure, figures = "payoff a row", list(map(short_number, workspace.payoffs))
    answer = [
        (leaves_text(len(tree.leaves)), "bold"),
        (f" · training {measure} ", "dim"),
        (figures[0], "bold"),
    ]
    if workspace.test_fit:
        answer += [
            (f" · {workspace.test_word} ", "bad" if workspace.is_test_seen else "dim"),
            (figures[1], "bold"),
        ]
    answer += [
        (f" · leaf {IMPURITY_NAMES[settings.criterion]} ", "dim"),
        (short_number(workspace.leaf_impurity), "bold"),
        (" ", ""),
    ]
    gap = width - line_width(question) - line_width(answer)
    return [[*question, (" " * gap, ""), *answer]] if gap > 1 else [question, [(" ", ""), *answer]]


class Header(Lines):
    line_count = 1

    def follow(self) -> None:
        self.display = bool(self.app.opened)
        self.styles.height = self.line_count = len(self.draw(*self.app.size).lines)
        self.redraw()

    def draw(self, width: int, height: int) -> Page:
        return Page(_header(self.app.opened.workspace, width) if self.app.opened else [[]])


class Status(Lines):
    """Whatever there is to say: a warning, the tour's words, progress, a message or a hint."""

    def follow(self) -> None:
        """A long message's room stays until the next edit or view, so no move shifts a pane."""
        app = self.app
        scene = app.size, app.guide, app.opened and (app.opened.workspace, app.main.lower)
        kept = len(self._said) if scene == self._scene else 0
        lines = self._lines(app.size.width - 2)
        self._scene, self._said = scene, [[]] * (kept - len(lines)) + lines
        self.styles.height = len(self._said)
        self.redraw()

    _said: list[Line] = []
    _scene: object = None

    def draw(self, width: int, height: int) -> Page:
        return Page(indented(self._said))

    def _lines(self, width: int) -> list[Line]:
        app, now = self.app, time.monotonic()
        slow = [job for job in app.jobs.running.values() if now - job.started > PROGRESS_AFTER]
        lines = wrapped(app.guide.banner(), width)[:4] if app.guide else []
        if slow and not app.message:
            lines.append(_progress_line(slow[0]))
        elif app.opened and app.main.has_view and not (app.message or lines):
            lines.append(related.tabs(app))
        elif app.message or not lines:
            lines += wrapped(app.message or self._hint(), width)[:3]
        return unsaved_warning(app, width) + lines

    def _hint(self) -> Line:
        """What a newcomer might do next, until they have made a few edits."""
        app, explorer = self.app, self.app.opened
        if not explorer or app.dialog or len(explorer.past) > 3:
            return []
        if explorer.node.children and not explorer.folding.is_open(explorer.number):
            return [
                ("Space", "key"),
                (" unfolds this node, ", "dim"),
                ("+", "key"),
                (" a level.", "dim"),
            ]
        if explorer.node.children:
            return [("↓", "key"), (" goes to a branch, and the ranking follows.", "dim")]
        offer, entry = app.autosaver.offer(), explorer.highlighted
        if not entry or not entry.score:
            return offer
        line = [
            ("s", "key"),
            (" splits this node on ", "dim"),
            (entry.name[:24], ""),
            (".  ", "dim"),
        ]
        others = [("[ ]", "key"), (" pick another attribute.", "dim")]
        return [*offer, *line] if offer else [*line, *others]


def unsaved_warning(app: ExplorerApp, width: int) -> list[Line]:
    problem, work = app.autosaver.problem, app.autosaver.unsaved
    if not (problem and work):
        return []
    if work.tree.target == app.explorer.tree.target:
        what, remedy = "Your work", [("W", "key"), (" saves it to a file.", "")]
    else:
        what, remedy = f"Your tree for {work.tree.target[:24]}", []
    return wrapped([(f"{what} isn't saved: {reason_for(problem)}. ", "bad bold"), *remedy], width)[
        :2
    ]


class KeyFooter(Footer):
    """As many keys as fit, the pane's own first, and always the ways to help and to quit."""

    app: ExplorerApp

    def __init__(self) -> None:
        super().__init__(show_command_palette=False, compact=True)
        self._names: list[tuple[str, str]] = []
        self.is_changing = False

    def on_resize(self) -> None:
        self.screen.refresh_bindings()

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Making the keys anew takes longer than a frame, so it is done only if they differ."""
        if (names := self._fitting()) != self._names:
            self._names, self.is_changing = names, True
            super().bindings_changed(screen)

    def compose(self) -> ComposeResult:
        keys = {getattr(key, "key_display", ""): key for key in super().compose()}
        self.is_changing = False
        for name, does in self._names:
            if key := keys.get(name):
                # A key that found out its own size would be painted twice.
                key.set_reactive(Widget.virtual_size, Size(width_of(f"{name} {does}"), 1))
                yield key

    def _fitting(self) -> list[tuple[str, str]]:
        """Each key that there is room for, and what it does."""
        if not self.app.opened:
            return []
        main, leading = self.app.main, []
        shown = [each.binding for each in main.active_bindings.values() if each.binding.show]
        keys = {self.app.get_key_display(binding): binding for binding in shown}
        own = [name for name, key in keys.items() if not key.action.startswith("perform")]
        if main.has_view and main.active is not main.lower:
            leading.append("3")
        if main.has_view or main.is_zoomed:
            leading += ["Esc"] if main.is_zoomed else ["Esc", "z"]
        last = ["?", "q"] if own or leading else [":", "?", "q"]
        usual = [name for name in keys if name not in ("3", "Esc", "z", *last)]
        if main.has_view:  # Most of the tree's keys would be noise beside a view's.
            wanted = (":",) if main.active is main.lower else ("s", ":")
            usual = [name for name in usual if name in wanted]

        def width(name: str) -> int:
            return width_of(name) + width_of(keys[name].description) + 3

        room, first = self.app.size.width - sum(map(width, last)), []
        for name in dict.fromkeys([*own, *leading, *usual]):
            if (room := room - width(name)) < 0:
                break
            first.append(name)
        return [(name, keys[name].description) for name in (*first, *last)]


def _progress_line(job: Job) -> Line:
    done = bar(job.done, 20).rstrip()
    return [
        (clipped(job.label, 36) + "  ", "bold"),
        (done, "accent"),
        ("·" * (20 - len(done)), "frame"),
        (f" {job.done:4.0%}  ", ""),
        ("Esc", "key"),
        (" cancels", "dim"),
    ]
