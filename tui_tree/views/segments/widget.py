"""The leaves as segments: who they are, how many, and how they differ from the whole."""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache

import numpy as np

from tui_tree.drawing.lines import (
    Line,
    clipped,
    columns,
    indented,
    line_width,
    ruled,
    wrapped,
)
from tui_tree.engine.conditions import merged
from tui_tree.engine.table import Ints
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import ALL_ROWS, label, rule
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.modals.text import TextDialog, paragraphs
from tui_tree.ui.widgets.focus_class import FOCUS_KEY, FocusView
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, notice
from tui_tree.views.segments.arithmetic import LeafTable, leaf_table
from tui_tree.views.segments.text import leaf_cells, leaf_headings, lift_meaning, rule_ending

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
        self.sort_by, self.descending = "value", True
        self.least_rows = 0
        self.table: LeafTable | None = None
        self._sorted: tuple[LeafTable, str, bool, int] | None = None
        self._order: Ints = np.zeros(0, np.intp)
        self._followed: tuple[Tree, int] | None = None

    def follow(self) -> None:
        """Put the leaves in order, and the cursor on a selected one."""
        explorer, workspace, focus = self.explorer, self.explorer.workspace, self.focus_class
        self.table = table = explorer.fetch(
            "leaves",
            (workspace, focus),
            lambda _: leaf_table(workspace, focus),
            LEAF_COST * len(workspace.tree.leaves),
            "Listing the leaves",
            keeps_rows=False,
        )
        if not table:
            return
        if self.sort_by not in table.columns:
            self.sort_by = "value"
        if self.least_rows > table.columns["rows"].max():
            self.least_rows = 0
        if self._sorted != (sorting := (table, self.sort_by, self.descending, self.least_rows)):
            self._sorted, self.cursor = sorting, 0
            self._order = table.order(self.sort_by, self.descending, self.least_rows)
        if self._followed != (selected := (table.tree, explorer.number)):
            self._followed = selected
            if not explorer.node.children:
                index = bisect_left(table.tree.leaves, explorer.number)
                self.cursor = int((self._order == index).argmax())
        super().follow()

    def title(self) -> str:
        total = len(self.explorer.tree.leaves)
        if self.length() and self.least_rows:
            return f"Leaves · {self.length():,} of {total:,} have {self.least_rows:,} rows or more"
        return f"Leaves · {total:,}"

    def legend(self) -> Line:
        return lift_meaning(self.explorer.tree, self.focus_class)

    def length(self) -> int:
        return len(self._order) if self.table else 0

    def _leaf(self, index: int) -> int:
        return self.explorer.tree.leaves[int(self._order[index])]

    def place(self, index: int) -> None:
        if self.length():
            self.explorer.select(self._leaf(index))
            self.cursor = index

    def action_choose(self) -> None:
        if self.length():
            self.place(self.cursor)
            self.app.say("This leaf is selected. Esc shows its rows, and E exports them.")

    def action_sideways(self, step: int) -> None:
        if table := self.table:
            names = list(table.columns)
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
            self.app.show(TextDialog(heading, paragraphs(conditions or [ALL_ROWS])))

    def draw(self, width: int, height: int) -> Page:
        if not (table := self.table):
            return notice(self.explorer.waiting_text("leaves"), width)
        # The whole rule stands under the list, in room that stays the same as the cursor moves.
        below = min(height // 3, 5) if height > 5 else 0
        sight = self.in_sight(height - 1 - below)
        indices = self._order[sight.start : sight.stop].tolist()
        is_wide = width >= 100
        headings = leaf_headings(
            table.tree, self.focus_class, table.columns, self.sort_by, self.descending
        )
        rows = [
            headings,
            *(leaf_cells(table.tree, self.focus_class, table.row(at), is_wide) for at in indices),
        ]
        heading, *figures = columns(rows, right=range(len(headings)), gap=1 + is_wide)
        room = width - line_width(heading) - 4
        items = [
            [*line, ("  " + rule_ending(_rule(table.tree, self._leaf(index)), room), "")]
            for index, line in zip(sight, figures, strict=True)
        ]
        page = self.listing([[(" ", ""), *heading, ("  rule", "dim")]], sight, items, width)
        whole = _rule(table.tree, self._leaf(self.cursor))
        if below and clipped(whole, room) != whole:
            page.lines.extend(
                [[]] * (height - below - len(page.lines)) + _in_full(whole, width, below)
            )
        return page


@lru_cache(maxsize=256)
def _rule(tree: Tree, leaf: int) -> str:
    return rule(tree.path(leaf))


def _in_full(text: str, width: int, height: int) -> list[Line]:
    lines = wrapped(text[: width * height], width - 2)
    label: Line = [("its rule ", "dim")]
    if len(lines) >= height:
        label = [("Space", "key"), (" shows the rest of its rule ", "dim")]
    return [ruled(label, width), *indented(lines)][:height]
