"""Is it real? Each attribute's gain beside what chance gives."""

from __future__ import annotations

from tui_tree.describing.reasons import SCORE_NAMES
from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.ui.explorer import COLUMN_COST
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane, View, notice, with_remarks
from tui_tree.views.significance.arithmetic import Significance, check_significance, rounds_for
from tui_tree.views.significance.text import check_lines, check_text, method_text


class SignificanceView(View, ListPane):
    needs_rows = True

    def title(self) -> str:
        return f"Is it real? · {SCORE_NAMES[self.explorer.workspace.settings.criterion]}"

    def legend(self) -> Line:
        return [(f"seed {self.explorer.workspace.settings.seed}", "dim")]

    def follow(self) -> None:
        view, entry = self.explorer.sample_view, self.explorer.highlighted
        names = [each.name for each in view.ranking.entries] if view else []
        self.cursor = names.index(entry.name) if entry and entry.name in names else 0
        super().follow()

    def length(self) -> int:
        return len(view.ranking.entries) if (view := self.explorer.sample_view) else 0

    def place(self, index: int) -> None:
        if view := self.explorer.sample_view:
            self.explorer.chosen = view.ranking.entries[index].name

    def _significance(self) -> Significance | None:
        explorer, view = self.explorer, self.explorer.sample_view
        if not view:
            return None
        workspace = explorer.workspace
        test = workspace.test.sample if workspace.test and not workspace.is_test_seen else None
        seed = workspace.settings.seed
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

    def draw(self, width: int, height: int) -> Page:
        view = self.explorer.sample_view
        if view and (view.ranking.summary.is_pure or not view.ranking.entries):
            return notice("Nothing here gains anything, so there is nothing to test.", width)
        if not (significance := self._significance()):
            return notice(
                self.explorer.waiting_text("significance" if view else self.explorer.sample_slot),
                width,
            )
        method = wrapped(method_text(significance), width - 2, "dim")
        room = height - 1 - len(method) - 2
        sight = self.in_sight(room if room >= 3 else height - 1)
        heading, *rows = check_lines(
            significance, significance.checks[sight.start : sight.stop], width - 2
        )
        below = (
            wrapped(check_text(significance, significance.checks[self.cursor]), width - 2) + method
        )
        return with_remarks(self.listing(indented([heading]), sight, rows, width), below, height)
