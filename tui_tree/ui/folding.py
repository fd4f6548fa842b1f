"""Which of a tree's nodes are open, for the tree pane and the diagram."""

from __future__ import annotations

import numpy as np

from tui_tree.engine.table import Ints
from tui_tree.engine.tree import Tree


class Folding:
    def __init__(self) -> None:
        self.tree: Tree | None = None
        self.numbers: Ints = np.zeros(1, np.intp)
        """The nodes that aren't folded away, in reading order. It is new after every change."""
        self._is_open = np.zeros(1, dtype=bool)
        self._ends = self._depths = self.numbers

    def is_open(self, number: int) -> bool:
        return bool(self._is_open[number])

    @property
    def shut(self) -> Ints:
        """The nodes in sight that hide their branches."""
        numbers = self.numbers
        return numbers[~self._is_open[numbers] & (self._ends[numbers] > numbers + 1)]

    def follow(self, tree: Tree, selected: int, room: int) -> None:
        """Keep the selected node in sight. Of new splits, open as many levels as fit the room."""
        if tree is not self.tree:
            new = self._take(tree)
            self._reveal(tree.lineage(selected)[: None if selected in new else -1])
            below = tree.children[selected] if selected in new else []
            self._open_to_fit([number for number in (*new, *below) if number != selected], room)
        elif self.numbers[self.numbers.searchsorted(selected, "right") - 1] != selected:
            self._reveal(tree.lineage(selected)[:-1])

    def toggle(self, number: int) -> None:
        self._is_open[number] ^= self._ends[number] > number + 1
        self._list()

    def open_level(self) -> bool:
        """The highest level that has a shut node. False if none has."""
        shut = self.shut
        if len(shut):
            self._reveal(shut[self._depths[shut] == self._depths[shut].min()])
        return bool(len(shut))

    def close_level(self) -> None:
        """The lowest level that has an open node, and all below it."""
        self._is_open[self._depths >= self._depths[self.numbers].max() - 1] = False
        self._list()

    def nearest(self, number: int) -> int:
        """A node, or else the shut one that hides it."""
        return int(self.numbers[self.numbers.searchsorted(number, "right") - 1])

    def _take(self, tree: Tree) -> list[int]:
        """Nodes that are split as before stay open or shut. Returns the highest of the others."""
        old, was_open, new = self.tree, self._is_open, []
        self.tree, self._is_open = tree, np.zeros(len(tree.nodes), dtype=bool)
        self._ends, self._depths = np.array(tree.ends), np.array(tree.depths)
        pairs = [(0, 0)]
        for number, before in pairs:
            node = tree.nodes[number]
            if old and node is old.nodes[before]:
                self._is_open[number : tree.ends[number]] = was_open[before : old.ends[before]]
            elif not old or node.split != old.nodes[before].split:
                new += [number] if node.split else []
            elif was_open[before]:
                self._is_open[number] = True
                pairs += zip(tree.children[number], old.children[before], strict=True)
        return new

    def _open_to_fit(self, level: list[int], room: int) -> None:
        assert self.tree
        children, lines = self.tree.children, len(self.numbers)
        while level := [number for number in level if children[number]]:
            lines += sum(len(children[number]) for number in level)
            if lines > room:
                break
            self._is_open[level] = True
            level = [child for number in level for child in children[number]]
        self._list()

    def _reveal(self, numbers: list[int] | Ints) -> None:
        self._is_open[numbers] = True
        self._list()

    def _list(self) -> None:
        """A node is hidden if a shut one before it ends after it."""
        hides_to = np.maximum.accumulate(np.where(self._is_open, 0, self._ends))
        self.numbers = np.flatnonzero(np.append(0, hides_to[:-1]) <= np.arange(len(hides_to)))
