"""The tree laid over another file, to see what moved."""

from __future__ import annotations

from dataclasses import dataclass

from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.options import ColumnFormat
from tui_tree.reading.reading import Reading
from tui_tree.ui.keyboard import bound_pair
from tui_tree.ui.widgets.focus_class import FOCUS_KEY, FocusView
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, notice
from tui_tree.views.drift.arithmetic import Overlay, overlay
from tui_tree.views.drift.text import MARK_MEANING, drift_lines, drift_summary


@dataclass(frozen=True, eq=False)
class OtherFile:
    reading: Reading
    like: tuple[ColumnFormat, ...]


@dataclass(frozen=True)
class _Compared:
    overlay: Overlay
    marked: list[int]
    summary: str


class DriftView(FocusView, ListPane):
    BINDINGS = [
        *bound_pair(
            "left", "right", "sideways", "Go to the next node that moved, or the last", "next move"
        ),
        FOCUS_KEY,
    ]
    other: OtherFile

    def title(self) -> str:
        return f"The tree laid over {self.other.reading.name}"

    def legend(self) -> Line:
        return [(MARK_MEANING, "dim")]

    def length(self) -> int:
        return len(self.explorer.tree.nodes)

    def place(self, index: int) -> None:
        self.explorer.select(index)

    def follow(self) -> None:
        self.cursor = self.explorer.number
        super().follow()

    def action_sideways(self, step: int) -> None:
        if not isinstance(found := self._compared(), str):
            ahead = (n for n in found.marked[::step] if (n - self.explorer.number) * step > 0)
            self.place(next(ahead, self.explorer.number))

    def _compared(self) -> _Compared | str:
        workspace, other, focus = self.explorer.workspace, self.other, self.explorer.tree.focus

        def work(_: Progress) -> _Compared | str:
            model = workspace.model
            if model.formats != other.like:
                return (
                    "A column's kind has changed since the file was read. Press D to read it again."
                )
            if absent := [
                name for name in model.tree.columns if name not in other.reading.table.by_name
            ]:
                return f"The tree now asks about '{absent[0]}', which this file lacks."
            try:
                moved = overlay(model, other.reading)
            except UserError as error:
                return str(error)
            marked = moved.marked(focus)
            return _Compared(moved, marked, drift_summary(moved, len(marked)))

        cost = self.explorer.routing_cost(2 * other.reading.table.length)
        found = self.explorer.fetch(
            "drift", (workspace, other, focus), work, cost, "Comparing", False
        )
        return found or self.explorer.waiting_text("drift")

    def draw(self, width: int, height: int) -> Page:
        found = self._compared()
        if isinstance(found, str):
            return notice(found, width)
        lines = indented(wrapped(found.summary, width - 2))[: height // 5]
        sight = self.in_sight(height - len(lines) - 1)
        heading, *nodes = drift_lines(found.overlay, sight, self.explorer.tree.focus, width - 1)
        return self.listing([*lines, [(" ", ""), *heading]], sight, nodes, width)
