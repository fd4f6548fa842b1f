"""The pinned split beside the highlighted one, or beside one that was typed."""

from __future__ import annotations

from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.engine.splits import Split
from tui_tree.errors import UserError
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.ui.widgets.highlight import why_no_trial
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import View
from tui_tree.views.compare.text import compare_lines
from tui_tree.workspace.node import Trial

HOW_TO_TYPE = "Such as Sex = Male, Class in 1st, 2nd or Age at 18, 65. The tree doesn't change."
HOW_TO_PICK = "Highlight another attribute, with ↓ or ], to set it beside this one."


class CompareView(View):
    BINDINGS = [
        bound("=", "app.perform('compare')", "Pin the split on the right instead", "pin"),
        bound("S", "type_split", "Type a split to compare, without making it", "type a split"),
    ]
    _typed: tuple[Split, str | None] | None = None
    """A typed split stands in for the highlighted one until the highlight moves."""

    def title(self) -> str:
        return "Compare"

    def legend(self) -> Line:
        keys = f"{self.way_in}S"
        return [
            ("=", "key"),
            (" pins the split on the right · ", "dim"),
            (keys, "key"),
            (" types one", "dim"),
        ]

    def rival(self) -> Trial | None:
        """The split on the right."""
        return (
            self.explorer.tried(self._typed[0], "compared") if self._typed else self.explorer.trial
        )

    def follow(self) -> None:
        if self._typed and (self._typed[1] != self.explorer.chosen or not self.explorer.pinned):
            self._typed = None

    def pin(self, split: Split) -> None:
        self.explorer.pinned, self._typed = split, None

    def action_type_split(self) -> None:
        if not (view := self.explorer.view):
            raise UserError("This node is still being ranked. Try again in a moment.")

        def accept(text: str) -> None:
            self._typed = view.typed(text).split, self.explorer.chosen

        title = "Type a split to compare"
        self.app.show(Prompt(title, accept, HOW_TO_TYPE, lines=2, verb="compare"))

    def action_move(self, step: int) -> None:
        self._typed = None
        self.explorer.move_highlight(step)

    def draw(self, width: int, height: int) -> Page:
        return Page(indented(self._lines(width - 2, height)))

    def _lines(self, width: int, height: int) -> list[Line]:
        explorer = self.explorer
        if not explorer.pinned:
            return wrapped("Nothing is pinned. = pins the highlighted split.", width, "dim")
        pinned, rival = explorer.tried(explorer.pinned, "pinned"), self.rival()
        if not pinned:
            return [[(explorer.waiting_text("pinned" if explorer.view else "ranking"), "dim")]]
        if not any(branch.size for branch in pinned.branches):
            return wrapped("No row here goes down any branch of the pinned split.", width, "dim")
        other: Trial | str = rival or why_no_trial(explorer)
        if rival and rival.split == pinned.split:
            other = HOW_TO_PICK
        criterion = explorer.workspace.settings.criterion
        return compare_lines(
            explorer.tree, explorer.number, pinned, other, criterion, width, height
        )
