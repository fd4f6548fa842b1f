"""The highlighted attribute's gain, as an area."""

from __future__ import annotations

from collections.abc import Callable

from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.lines import Line
from tui_tree.engine.impurity import impurities
from tui_tree.engine.progress import Progress
from tui_tree.ui.explorer import MOST_PREVIEWED_BRANCHES
from tui_tree.ui.keyboard import bound_pair
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.lines import Page
from tui_tree.views.entropy_chart.chart import EntropyChart
from tui_tree.views.working.arithmetic import Working


class EntropyView(ChartView):
    BINDINGS = [
        *bound_pair("up", "down", "move", "Chart the attribute above or below", "attribute"),
        SAVE,
    ]

    def title(self) -> str:
        measure = IMPURITY_NAMES[self.explorer.workspace.settings.criterion]
        return self.titled(f"{measure.capitalize()} chart")

    def chart_legend(self) -> Line:
        trial, criterion = self.explorer.trial, self.explorer.workspace.settings.criterion
        mixes = impurities([trial.parent, *trial.branches], criterion) if trial else None
        if mixes is None or mixes.max() <= 1.02 * mixes[0]:
            return super().chart_legend()
        return [
            *super().chart_legend(),
            ("   above the line:", "bad"),
            (" more mixed than before", "dim"),
        ]

    def action_move(self, step: int) -> None:
        self.explorer.move_highlight(step)

    def _chart(self) -> EntropyChart:
        view, entry = self.splittable()
        if entry.ways > MOST_PREVIEWED_BRANCHES:
            raise NoChart(f"{entry.name} makes {entry.ways:,} branches: too many to draw.")
        if not (trial := self.explorer.trial):
            raise self.waiting("trial")
        return EntropyChart(self.explorer.tree, Working(trial, view.ranking.scoring.criterion))

    def chart_page(self, width: int, height: int) -> Page:
        return Page(self._chart().lines(width, height))

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        chart, where = self._chart(), self.where
        return f"{chart.measure}-{chart.split.columns[0]}", lambda _: chart.svg(where)
