"""A node's size, bar and prediction, in columns that fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tui_tree.describing.prediction import certainty, in_order, prediction
from tui_tree.drawing.bars import class_bar, spread_bar
from tui_tree.drawing.lines import Line, fit, line_width, width_of
from tui_tree.engine.decisions import Estimate
from tui_tree.engine.tree import Tree
from tui_tree.text import count

TERSE_BELOW = 30
"""In less room, a rate goes without its class's name."""


@dataclass(frozen=True)
class NodeColumns:
    """Widths for a node's size, bar and prediction, so that several nodes line up."""

    tree: Tree
    size: int
    bar: int
    name: int
    certainty: int
    is_terse: bool

    @classmethod
    def fitting(cls, tree: Tree, nodes: Sequence[Estimate], room: int) -> "NodeColumns":
        """As wide as `room` allows, with at least a short bar and the start of each name."""
        size = max(len(count(node.summary.size)) for node in nodes)
        is_terse = room < TERSE_BELOW
        sure = max(
            4 if tree.classes else 0, *(width_of(certainty(tree, node, is_terse)) for node in nodes)
        )
        if tree.classes:
            name = min(max(map(width_of, tree.classes)), 16)
        else:
            name = max(len(prediction(tree, node)) for node in nodes)
        spare = room - size - sure - 3 - len(in_order(tree, "", ""))
        if tree.classes and name > 5:
            name = min(name, max(spare - 4, 4))
        shortest_bar = 3 if tree.classes else 0
        return cls(tree, size, min(max(spare - name, shortest_bar), 24), name, sure, is_terse)

    def within(self, room: int) -> "NodeColumns":
        """Without the bar, and then the size, if they don't fit."""
        barless = self if self.width <= room else replace(self, bar=0)
        return barless if barless.width <= room else replace(barless, size=0)

    @property
    def width(self) -> int:
        figures = 1 + self.name + self.certainty + len(in_order(self.tree, "", ""))
        return sum(each + 1 for each in (self.size, self.bar) if each) + figures

    def line(self, node: Estimate) -> Line:
        tree, summary = self.tree, node.summary
        line = [(f" {count(summary.size):>{self.size}}", "")] if self.size else []
        if not summary.size:
            return [*line, (fit(" no rows", self.width - line_width(line)), "dim")]
        sure = fit(
            certainty(tree, node, self.is_terse),
            self.certainty,
            "right" if tree.classes else "left",
        )
        name = fit(prediction(tree, node), self.name, "left" if tree.classes else "right")
        if self.bar and tree.classes:
            line += [(" ", ""), *class_bar(summary, self.bar)]
        elif self.bar:
            line += [(" ", ""), *spread_bar(summary, tree.root.summary, self.bar)]
        style = f"class:{node.decision}" if tree.classes else ""
        return [*line, (" " + in_order(tree, name, sure), style)]
