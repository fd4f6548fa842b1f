"""The tree from the top down, with questions in the nodes and answers on the edges."""

from __future__ import annotations

from tui_tree.describing.class_counts import counts_legend
from tui_tree.drawing.bars import class_legend
from tui_tree.drawing.lines import Line, indented
from tui_tree.language.labels import rule
from tui_tree.ui.explorer import NODE_COST, Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import View, notice
from tui_tree.views.diagram.chart import Diagram

MARGIN = 4
"""Lines and cells that are kept in sight around the selected node, where there is room."""


class DiagramView(View):
    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Go to the next node on this level", "across"),
        *bound_pair("up", "down", "move", "Go to the parent, or to the first branch", "level"),
        bound("space,enter", "change", "Fold or unfold the node"),
        bound("#", "app.perform('counts')", "Show or hide the class counts", "counts"),
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.diagram: Diagram | None = None

    def follow(self) -> None:
        explorer = self.explorer
        tree, with_counts = explorer.tree, explorer.shows_counts
        shut = explorer.folding.shut
        self.diagram = explorer.fetch(
            "diagram",
            (tree, shut.tobytes(), with_counts),
            lambda _: Diagram(tree, frozenset(shut.tolist()), with_counts),
            NODE_COST * len(explorer.folding.numbers),
            "Drawing",
            keeps_rows=False,
        )
        super().follow()

    def title(self) -> str:
        path = self.explorer.path
        return f"Diagram · {rule(path)}" if path else "Diagram"

    def legend(self) -> Line:
        tree = self.explorer.tree
        return (self.explorer.shows_counts and counts_legend(tree)) or class_legend(tree.classes)

    def action_sideways(self, step: int) -> None:
        if self.diagram:
            self.explorer.select(self.diagram.beside(self.explorer.number, step))

    def action_move(self, step: int) -> None:
        explorer, tree = self.explorer, self.explorer.tree
        if step < 0:
            lineage = tree.lineage(explorer.number)
            explorer.select(lineage[max(len(lineage) - 1 + step, 0)])
        elif explorer.node.children:
            explorer.select(explorer.number + 1)

    def action_change(self) -> None:
        self.explorer.folding.toggle(self.explorer.number)

    def clicked(self, x: int, y: int) -> None:
        place = self.page.left + x, self.page.sight.start + y
        if self.diagram and (number := self.diagram.node_at(*place)) is not None:
            self.explorer.select(number)

    def draw(self, width: int, height: int) -> Page:
        if not (diagram := self.diagram):
            return notice(self.explorer.waiting_text("diagram"), width)
        x, y, wide, tall = diagram.box(self.explorer.number)
        top = _scrolled(self.top, y, tall, height, diagram.height, MARGIN)
        # A diagram that is narrower than the pane stands in its middle.
        left = (diagram.width - width) // 2
        if diagram.width > width:
            left = _scrolled(self.page.left, x, wide, width, diagram.width, width // 4)
        lines = diagram.lines(self.explorer.number, max(left, 0), top, width + min(left, 0), height)
        sight = range(top, min(top + height, diagram.height))
        return Page(indented(lines, max(-left, 0)), sight, diagram.height, left=left)


def _scrolled(start: int, place: int, size: int, room: int, whole: int, margin: int) -> int:
    """Where to start, having moved as little as shows something with a margin round it."""
    margin = max(min(margin, (room - size) // 2), 0)
    start = min(max(start, place + size + margin - room), place - margin)
    return max(0, min(start, whole - room))
