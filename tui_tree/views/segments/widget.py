"""The leaves as segments: who they are, how many, and how they differ from the whole."""

from __future__ import annotations

import numpy as np

from tui_tree.drawing.lines import Line, indented
from tui_tree.engine.conditions import merged
from tui_tree.engine.table import Ints
from tui_tree.engine.tree import Tree
from tui_tree.export.segments import MOST_TOLD_APART, SegmentTable, segments
from tui_tree.language.labels import ALL_ROWS, label
from tui_tree.ui.explorer import NODE_COST, Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.modals.text import TextDialog, paragraphs
from tui_tree.ui.widgets.focus_class import FOCUS_KEY, FocusView
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, notice
from tui_tree.views.segments.text import (
    BEST,
    FADED_MARK,
    Field,
    all_figures,
    fields_of,
    fitting,
    heading_lines,
    in_full,
    in_order,
    lift_meaning,
    segment_line,
)
from tui_tree.workspace.state import Workspace

LEAF_COST = 100


class SegmentsView(FocusView, ListPane):
    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Sort by the next column", "sort"),
        bound("-", "reverse", "Reverse the order", "flip"),
        bound("+", "hide_small", "Hide ever larger leaves, then show them all", "hide small"),
        FOCUS_KEY,
        bound("space", "change", "Read the whole rule, a condition to a line", "rule"),
        bound("enter", "choose", "Select this leaf in the tree, as moving does"),
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.sort_by, self.descending = BEST, True
        self.least_rows = 0
        self.table: SegmentTable | None = None
        self._fields: list[Field] = []
        self._sorted: tuple[SegmentTable, str, bool, int] | None = None
        self._order: Ints = np.zeros(0, np.intp)
        self._followed: tuple[Tree, int] | None = None

    def follow(self) -> None:
        """Put the leaves in order, and the cursor on a selected one."""
        explorer, workspace = self.explorer, self.explorer.workspace
        leaves, table = len(workspace.tree.leaves), workspace.table
        cost = LEAF_COST * leaves + NODE_COST * min(leaves, MOST_TOLD_APART)
        found = explorer.fetch(
            "leaves",
            workspace,
            lambda _: _listed(workspace),
            cost + table.length * len(table.columns),
            "Listing the leaves",
            keeps_rows=False,
        )
        self.table, self._fields = found or (None, [])
        if self.table:
            self._sort(self.table)
            if self._followed != (selected := (self.table.tree, explorer.number)):
                self._followed = selected
                is_there = self.length() and self._leaf(self.cursor) == explorer.number
                if not explorer.node.children and not is_there:
                    self.cursor = int((self.table.leaves[self._order] == explorer.number).argmax())
            super().follow()

    def _sort(self, table: SegmentTable) -> None:
        if self._sorted == (table, self.sort_by, self.descending, self.least_rows):
            return
        field = next((each for each in self._fields if each.name == self.sort_by), None)
        self.sort_by = field.name if field else BEST
        if self.least_rows > table.train.rows.max():
            self.least_rows = 0
        self._sorted, self.cursor = (table, self.sort_by, self.descending, self.least_rows), 0
        self._order = in_order(table, field, self.descending, self.least_rows)

    def title(self) -> str:
        total = len(self.explorer.tree.leaves)
        parts = ["Leaves", f"{total:,}"]
        if self.length() and self.least_rows:
            parts[1] = f"{self.length():,} of {total:,} have {self.least_rows:,} rows or more"
        if self.sort_by == BEST:
            parts.append("best first" if self.descending else "best last")
        if self.table and self.table.faded is not None and (faded := self.table.faded.sum()):
            parts.append(f"{faded:,} didn't hold up ({FADED_MARK})")
        return " · ".join(parts)

    def legend(self) -> Line:
        return lift_meaning(self.table) if self.table else []

    def length(self) -> int:
        return len(self._order) if self.table else 0

    def _leaf(self, index: int) -> int:
        assert self.table
        return self.table.leaves.item(self._order[index])

    def place(self, index: int) -> None:
        if self.length():
            self.explorer.select(self._leaf(index))
            self.cursor = index

    def action_choose(self) -> None:
        if self.length():
            self.place(self.cursor)
            self.app.say("This leaf is selected. Esc shows its rows, and E exports them.")

    def action_sideways(self, step: int) -> None:
        if self.table:
            names = [BEST, *(field.name for field in self._fields if field.keys is not None)]
            self.sort_by = names[(names.index(self.sort_by) + step) % len(names)]
            self.descending = self.sort_by != "leaf"

    def action_reverse(self) -> None:
        self.descending = not self.descending

    def action_hide_small(self) -> None:
        """At least 10 rows, then 30, 100, 300 and so on."""
        least = self.least_rows
        self.least_rows = least * 3 if str(least)[0] == "1" else max(least // 3 * 10, 10)

    def action_change(self) -> None:
        if self.length():
            leaf = self._leaf(self.cursor)
            conditions = [label(each) for each in merged(self.explorer.tree.path(leaf))]
            heading = f"The rows of leaf {leaf} meet all of these"
            figures = all_figures(self._fields, self._order.item(self.cursor))
            texts = [*(conditions or [ALL_ROWS]), "", *figures]
            self.app.show(TextDialog(heading, paragraphs(texts)))

    def draw(self, width: int, height: int) -> Page:
        if not (table := self.table):
            return notice(self.explorer.waiting_text("leaves"), width)
        # The whole rule stands under the list, in room that stays the same as the cursor moves.
        below = min(height // 3, 5) if height > 6 else 0
        sight = self.in_sight(height - 2 - below)
        fields = tuple(fitting(self._fields, width, self.sort_by))
        items = [segment_line(table, fields, self._order.item(index)) for index in sight]
        headings = indented(heading_lines(fields, self.sort_by, self.descending))
        page = self.listing(headings, sight, items, width)
        if below:
            whole = in_full(table, self._order.item(self.cursor), width, below)
            page.lines.extend([[]] * (height - below - len(page.lines)) + whole)
        return page


def _listed(workspace: Workspace) -> tuple[SegmentTable, list[Field]]:
    table = segments(workspace.model)
    return table, fields_of(table)
