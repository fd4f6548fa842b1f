"""The tree, a node to a line. Textual's own `Tree` would make an object for every node."""

from __future__ import annotations

import numpy as np

from tui_tree.describing.class_counts import counts_legend
from tui_tree.describing.tree_lines import TreeLines, path_lines, rate_legend, wanted_width
from tui_tree.drawing.bars import class_legend
from tui_tree.drawing.lines import Line
from tui_tree.engine.progress import Progress
from tui_tree.engine.table import Ints
from tui_tree.ui.explorer import NODE_COST, Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View


class TreePane(View, ListPane):
    BINDINGS = [
        bound("space,enter", "change", "Fold or unfold the node"),
        *bound_pair("left", "right", "sideways", "Fold it or go to its parent; unfold it or go in"),
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.wanted_width = 0
        """Roughly what the open nodes need, so that the panes stay put while the cursor moves."""
        self._measured: tuple[object, object] = (None, None)
        self._items = explorer.folding.numbers
        """Each line's node. A node comes again for each empty branch that is shown under it."""

    def follow(self) -> None:
        explorer, numbers = self.explorer, self.explorer.folding.numbers
        self._items = self._with_empty(numbers) if explorer.shows_empty else numbers
        self.cursor = int(self._items.searchsorted(explorer.number))
        super().follow()
        wider = explorer.workspace.test, explorer.shows_counts
        extra = 6 * sum(map(bool, wider))
        if self._measured[0] is not numbers or self._measured[1] != extra:
            self._measured = numbers, extra
            self.wanted_width = wanted_width(explorer.tree, numbers[:200].tolist()) + extra

    def _with_empty(self, numbers: Ints) -> Ints:
        explorer, empty = self.explorer, self.explorer.workspace.empty_branches
        is_open = np.append(np.diff(numbers) == 1, False) & explorer.tree.is_split[numbers]

        def work(_: Progress) -> Ints:
            lines = np.ones(len(numbers), np.intp)
            lines[is_open] += np.array(
                [len(empty.labels(n)) for n in numbers[is_open].tolist()], int
            )
            return numbers.repeat(lines)

        key, cost = (empty, numbers.tobytes()), NODE_COST * len(numbers)
        items = explorer.fetch("empty branches", key, work, cost, keeps_rows=False)
        return numbers if items is None else items

    def title(self) -> str:
        return "Tree"

    def legend(self) -> Line:
        tree = self.explorer.tree
        counts = counts_legend(tree) if self.explorer.shows_counts else []
        named = counts or class_legend(tree.classes)
        rate = [*rate_legend(tree), ("  ", "")] if tree.shows_focus else []
        return [*rate, *named] or [("─●─", "accent"), (" mean ± deviation", "")]

    def length(self) -> int:
        return len(self._items)

    def place(self, index: int) -> None:
        """An empty branch can't be selected, so the cursor passes over it."""
        items = self._items
        is_passing = index > self.cursor and items[index] == items[index - 1]
        self.explorer.select(int(items[index]) + int(is_passing))

    def action_change(self) -> None:
        self.explorer.folding.toggle(self.explorer.number)

    action_choose = action_change

    def action_sideways(self, step: int) -> None:
        explorer = self.explorer
        if explorer.node.children and explorer.folding.is_open(explorer.number) == (step < 0):
            self.action_change()
        elif step < 0:
            explorer.select(max(explorer.tree.parents[explorer.number], 0))
        elif explorer.node.children:
            explorer.select(explorer.number + 1)

    def draw(self, width: int, height: int) -> Page:
        explorer, workspace = self.explorer, self.explorer.workspace
        tree, numbers = explorer.tree, self._items
        room = height - (1 if workspace.test else 0)
        # The part of the selected node's path that is scrolled away is written above the list.
        for reserved in range(max(room, 1)):
            sight = self.in_sight(room - reserved)
            path = path_lines(tree, explorer.number, int(numbers[sight.start]), width - 2, room - 1)
            if len(path) <= reserved:
                break
        shown = numbers[sight.start : sight.stop].tolist()
        empty, branches = {}, workspace.empty_branches
        for at, number in enumerate(shown if explorer.shows_empty else ()):
            if place := sight.start + at - int(numbers.searchsorted(number)):
                empty[at] = branches.labels(number)[place - 1], branches.outcome(number)
        heading, items = TreeLines(
            tree,
            frozenset(number for number in shown if not explorer.folding.is_open(number)),
            workspace.test_fit,
            workspace.test_word,
            explorer.shows_counts,
            workspace.table.by_name,
        ).lines(shown, explorer.number, width - 1, empty)
        above = [[(" ", ""), *line] for line in (*heading, *path)]
        return self.listing(above, sight, items, width)
