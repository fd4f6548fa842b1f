"""The selected node and the highlighted attribute's branches, on the curves of impurity."""

from __future__ import annotations

from collections.abc import Callable

from tui_tree.describing.reasons import stop_text
from tui_tree.drawing.lines import Line
from tui_tree.engine.grow import Stop
from tui_tree.engine.progress import Progress
from tui_tree.ui.keyboard import bound_pair
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.lines import Page
from tui_tree.views.impurity_curves.arithmetic import NUMERIC, Points
from tui_tree.views.impurity_curves.chart import ImpurityChart, key


class ImpurityView(ChartView):
    BINDINGS = [
        *bound_pair("up", "down", "move", "Mark the attribute above or below", "attribute"),
        SAVE,
    ]

    def title(self) -> str:
        return self.titled("Impurity against p")

    def chart_legend(self) -> Line:
        return key() if self.explorer.tree.classes else []

    def action_move(self, step: int) -> None:
        self.explorer.move_highlight(step)

    def _chart(self) -> ImpurityChart:
        explorer, settings = self.explorer, self.explorer.workspace.settings
        if not explorer.tree.classes:
            raise NoChart(NUMERIC)
        if not explorer.node.summary.size:
            raise NoChart(stop_text(Stop.EMPTY, settings))
        points = Points.of(explorer.tree, explorer.node.summary, explorer.trial)
        return ImpurityChart(points, settings.criterion)

    def chart_page(self, width: int, height: int) -> Page:
        return Page(self._chart().lines(width, height))

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        chart, where = self._chart(), self.where
        return "impurity-curves", lambda _: chart.svg(where)
