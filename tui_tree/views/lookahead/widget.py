"""The greedy split, beside the one that does best further down."""

from __future__ import annotations

from tui_tree.drawing.lines import Line, wrapped
from tui_tree.errors import UserError
from tui_tree.text import counted, leaves_text
from tui_tree.ui.commands.splitting import split_with
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.pane import TextPane, View
from tui_tree.views.lookahead.arithmetic import Outlook, outlook
from tui_tree.views.lookahead.text import outlook_lines
from tui_tree.workspace.edits import with_sampled_node

DEEPEST = 6


class LookaheadView(View, TextPane):
    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Look less far ahead, or further", "depth"),
        bound("enter", "choose", "Make the first split of the best subtree", "split"),
        bound("space", "change", "Make the whole of the best subtree", "all of it"),
    ]
    needs_rows = True
    depth = 2

    def title(self) -> str:
        return f"Looking {counted(self.depth, 'level')} ahead"

    @property
    def found(self) -> Outlook | None:
        explorer, depth = self.explorer, self.depth
        workspace, number = explorer.workspace, explorer.number
        if explorer.node.summary.is_pure:
            return None
        return explorer.fetch(
            "lookahead",
            (workspace.train, explorer.steps, workspace.settings, depth),
            lambda progress: outlook(workspace.sampled, number, depth, progress),
            label="Looking ahead",
            keeps_rows=False,
        )

    def follow(self) -> None:
        _ = self.found  # The search starts with the key, and not with the first frame.

    def lines(self, width: int) -> list[Line]:
        explorer = self.explorer
        if found := self.found:
            return outlook_lines(found, explorer.workspace.settings.criterion, width)
        if explorer.node.summary.is_pure:
            return wrapped("The rows here don't differ in the target.", width, "dim")
        return [[(explorer.waiting_text("lookahead"), "dim")]]

    def action_sideways(self, step: int) -> None:
        self.depth = max(1, min(self.depth + step, DEEPEST))

    def _with_split(self) -> Outlook:
        found = self.found
        if not found and not self.explorer.node.summary.is_pure:
            raise UserError("The search isn't finished yet.")
        if not found or not found.best.tree.root.split:
            raise UserError(f"No split helps here within {counted(self.depth, 'level')}.")
        return found

    def action_choose(self) -> None:
        best = self._with_split().best
        root = best.tree.root
        assert root.split
        split_with(self.explorer, root.split, best.score)

    def action_change(self) -> None:
        best, number = self._with_split().best.tree, self.explorer.number
        said = f"Made the best subtree found, with {leaves_text(len(best.leaves))}."
        self.explorer.change(
            said, lambda now: with_sampled_node(now, number, best.as_by_hand().root)
        )
