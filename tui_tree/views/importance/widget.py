"""Which attributes do the work in the whole tree."""

from __future__ import annotations

from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.engine.importance import Importance, importances
from tui_tree.text import counted
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View, notice, with_remarks
from tui_tree.views.importance.text import importance_meaning, importance_table

COST_A_NODE = 200


class ImportanceView(View, ListPane):
    BINDINGS = [bound("enter", "choose", "Select the split where it does most", "its best split")]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.found: list[Importance] | None = None

    def follow(self) -> None:
        tree, criterion = self.explorer.tree, self.explorer.workspace.settings.criterion
        self.found = self.explorer.fetch(
            "importance",
            (tree, criterion),
            lambda _: importances(tree, criterion),
            COST_A_NODE * len(tree.nodes),
            "Adding up the gains",
            keeps_rows=False,
        )
        super().follow()

    def title(self) -> str:
        return "Importance in the whole tree"

    def legend(self) -> Line:
        return [(importance_meaning(self.explorer.workspace.settings.criterion), "dim")]

    def length(self) -> int:
        return len(self.found or ())

    def action_choose(self) -> None:
        if self.found:
            chosen = self.found[self.cursor]
            self.explorer.select(chosen.best_node)
            self.app.say(f"Selected the split where {chosen.name} does most.")

    def draw(self, width: int, height: int) -> Page:
        if self.found is None:
            return notice(self.explorer.waiting_text("importance"), width)
        if not self.found:
            return notice("The tree has no split yet. Make one with s, or grow it with a.", width)
        remarks: list[Line] = []
        unused = len(self.explorer.workspace.train.attributes) - len(self.found)
        if unused > 0 and height > 5:
            text = (
                f"{counted(unused, 'attribute')} not used. One that repeats another gets no share."
            )
            remarks = wrapped(text, width - 2, "dim")
        sight = self.in_sight(height - 1 - len(remarks))
        heading, *items = importance_table(self.found, sight, width - 1)
        return with_remarks(self.listing(indented([heading]), sight, items, width), remarks, height)
