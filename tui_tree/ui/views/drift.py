"""The tree laid over another file, to see what moved."""

from __future__ import annotations

from dataclasses import dataclass

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.options import ColumnFormat
from tui_tree.reading.read import Reading
from tui_tree.render.drift import MARK_MEANING, Overlay, drift_lines, drift_summary
from tui_tree.render.lines import Line, indented, wrapped
from tui_tree.ui.explorer import NODE_COST
from tui_tree.ui.focus import FOCUS_KEY, FocusView
from tui_tree.ui.pane import ListPane
from tui_tree.workspace.scoring import overlay


@dataclass(frozen=True, eq=False)
class OtherFile:
    reading: Reading
    like: tuple[ColumnFormat, ...]


class DriftView(FocusView, ListPane):
    KEYS = (FOCUS_KEY,)
    other: OtherFile

    def title(self) -> str:
        return f"Laid over {self.other.reading.name} · training rows against its rows"

    def legend(self) -> Line:
        return [(MARK_MEANING, "dim")]

    def length(self) -> int:
        return len(self.explorer.tree.nodes)

    def place(self, index: int) -> None:
        self.cursor = index
        self.explorer.select(index)

    def _overlay(self) -> tuple[Overlay, str] | str:
        workspace, other = self.explorer.workspace, self.other

        def work(_: Progress) -> tuple[Overlay, str] | str:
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
            return moved, drift_summary(moved)

        nodes = len(workspace.tree.nodes)
        cost = 2 * other.reading.table.length * (4 + nodes.bit_length()) + NODE_COST * nodes
        found = self.explorer.fetch("drift", (workspace, other), work, cost, "Comparing", False)
        return found or self.explorer.waiting_text("drift")

    def draw(self, width: int, height: int) -> list[Line]:
        found = self._overlay()
        if isinstance(found, str):
            return indented(wrapped(found, width - 2, "dim"))
        moved, summary = found
        lines = indented(wrapped(summary, width - 2))[: height // 5]
        self.heading_lines, self.cursor = len(lines) + 1, self.explorer.number
        sight = self.in_sight(height - self.heading_lines)
        heading, *nodes = drift_lines(moved, sight, self.focus, width - 1)
        lines.append([(" ", ""), *heading])
        return lines + [self.with_cursor(n, ln, width) for n, ln in zip(sight, nodes, strict=True)]
