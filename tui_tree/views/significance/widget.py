"""Is it real? Each attribute's gain beside what chance gives."""

from __future__ import annotations

from tui_tree.describing.reasons import SCORE_NAMES
from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.ui.explorer import COLUMN_COST
from tui_tree.ui.view import View
from tui_tree.ui.widgets.highlight import move_highlight
from tui_tree.ui.widgets.pane import ListPane
from tui_tree.views.significance.arithmetic import Significance, check_significance, rounds_for
from tui_tree.views.significance.text import check_lines, check_text, method_text


class SignificanceView(View, ListPane):
    heading_lines = 1

    def title(self) -> str:
        return f"Is it real? · {SCORE_NAMES[self.explorer.workspace.settings.criterion]}"

    def legend(self) -> Line:
        return [(f"seed {self.explorer.workspace.settings.seed}", "dim")]

    def length(self) -> int:
        """The cursor is the ranking's highlight."""
        view, entry = self.explorer.view, self.explorer.highlighted
        entries = view.ranking.entries if view else ()
        self.cursor = entries.index(entry) if entry else 0
        return len(entries)

    def move(self, step: int) -> None:
        move_highlight(self.explorer, step)

    def place(self, index: int) -> None:
        if view := self.explorer.view:
            self.explorer.chosen = view.ranking.entries[index].name

    def _significance(self) -> Significance | None:
        explorer, view = self.explorer, self.explorer.view
        if not view:
            return None
        workspace = explorer.workspace
        test, seed = None if workspace.is_test_seen else workspace.test, workspace.settings.seed
        size, attributes = view.ranking.summary.size, len(view.ranking.entries)
        return explorer.fetch(
            "significance",
            (view, test, seed),
            lambda watch: check_significance(
                view.dataset, test, view.steps, view.ranking, seed, watch
            ),
            2 * rounds_for(size, attributes) * (size + COLUMN_COST) * (attributes + 2),
            "Shuffling and resampling",
        )

    def draw(self, width: int, height: int) -> list[Line]:
        self.scrolled = None
        view = self.explorer.view
        if view and (view.ranking.summary.is_pure or not view.ranking.entries):
            return [[(" Nothing here gains anything, so there is nothing to test.", "dim")]]
        if not (significance := self._significance()):
            return [
                [(" " + self.explorer.waiting_text("significance" if view else "ranking"), "dim")]
            ]
        method = wrapped(method_text(significance), width - 2, "dim")
        room = height - 1 - len(method) - 2
        sight = self.in_sight(room if room >= 3 else height - 1)
        heading, *rows = check_lines(
            significance, significance.checks[sight.start : sight.stop], width - 2
        )
        below = (
            wrapped(check_text(significance, significance.checks[self.cursor]), width - 2) + method
        )
        lines = indented([heading])
        lines += [self.with_cursor(at, row, width) for at, row in zip(sight, rows, strict=True)]
        gap: list[Line] = [[]] if height - len(lines) > len(below) else []
        return lines + gap + indented(below)
