"""ROC, cumulative gains and profit curves, with a cutoff to move along them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from tui_tree.drawing.lines import Line, indented
from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.ui.explorer import NODE_COST, Explorer, UndoState
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.focus_class import FOCUS_KEY, FocusView
from tui_tree.ui.widgets.lines import Page
from tui_tree.views.curves.arithmetic import NUMERIC, Curves
from tui_tree.views.curves.chart import CurveChart, Kind, kinds_for
from tui_tree.workspace.cutoffs import with_cutoff, without_cutoff

READING_LINES = 2
NOW_SEEN = " The test rows favour it over the usual one, so they now count as seen; u undoes that."


class CurvesView(ChartView, FocusView):
    BINDINGS = [
        *bound_pair("left", "right", "sideways", "Move the cutoff: pick fewer or more", "cutoff"),
        *bound_pair("up", "down", "move", "Go to the very next cutoff"),
        bound("space", "change", "Switch between ROC, cumulative gains and profit", "curve"),
        bound("enter", "choose", "Make this the tree's cutoff", "use"),
        bound("B", "reset", "Go back to the usual cutoff: break-even, or the likeliest", "usual"),
        SAVE,
        FOCUS_KEY,
    ]

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._kind = Kind.ROC
        self._followed: Curves | None = None
        self._point = 0

    def title(self) -> str:
        tree, focus = self.explorer.tree, self.explorer.tree.focus
        of = "" if focus is None else f" · {tree.target} = {tree.classes[focus]}"
        return f"{self._kind} curve{of}"

    def chart_legend(self) -> Line:
        return self._chart().key()

    def follow(self) -> None:
        with suppress(NoChart):
            if (curves := self._curves()) is not self._followed:
                self._followed, self._point = curves, curves.nearest_in_use

    def _curves(self) -> Curves:
        workspace = self.explorer.workspace
        if not workspace.tree.classes:
            raise NoChart(f"{NUMERIC} r has its RMSE, and X plots that against size.")
        if workspace.tree.focus is None:
            raise NoChart("Curves are for one class against the rest. Press f to choose it.")

        def work(_: Progress) -> Curves:
            tested = workspace.test_fit.counted if workspace.test_fit else None
            return Curves(workspace.train_fit.counted, tested, workspace.test_word)

        cost = NODE_COST * len(workspace.tree.nodes) / 10
        curves = self.explorer.fetch("curves", workspace, work, cost, keeps_rows=False)
        if not curves:
            raise self.waiting("curves")
        return curves

    def _chart(self) -> CurveChart:
        curves = self._curves()
        if self._kind not in kinds_for(curves):
            raise NoChart("A profit curve needs to know what each outcome earns. $ sets payoffs.")
        try:
            return CurveChart(curves, self._kind)
        except UserError as reason:
            raise NoChart(str(reason)) from None

    @property
    def _cells(self) -> range:
        return self._chart().plot(self.size.width, self.size.height - READING_LINES).xs

    def action_change(self) -> None:
        kinds = list(Kind)
        self._kind = kinds[(kinds.index(self._kind) + 1) % len(kinds)]

    def action_move(self, step: int) -> None:
        points = self._chart().curves.points
        self._point = max(points[0], min(self._point + step, points[-1]))

    def action_sideways(self, step: int) -> None:
        """Where there are more points than columns, by a column."""
        chart, cells, far = self._chart(), len(self._cells), 1
        if len(chart.curves.points) > cells > 0:
            share = chart.traces[-1].across[self._point] + step / cells
            far = max(step * (chart.nearest(share) - self._point), 1)
        self.action_move(step * far)

    def clicked(self, x: int, y: int) -> None:
        if cells := self._cells:
            self._point = self._chart().nearest((x - cells.start + 0.5) / len(cells))

    def action_choose(self) -> None:
        curves, now = self._chart().curves, self.explorer.now
        if self._point == curves.in_use:
            raise UserError("The tree already predicts so. ← and → move the cutoff.")
        name, cutoff = curves.class_name, curves.cutoff(self._point)

        def work(_: Progress) -> UndoState:
            after = with_cutoff(now.workspace, name, cutoff)
            said = f"The tree predicts {name} from a probability of {cutoff:g} up."
            is_newly_seen = after.is_test_seen and not now.workspace.is_test_seen
            return UndoState(after, now.address, said + (NOW_SEEN if is_newly_seen else ""))

        self.explorer.edit("Working", work)

    def action_reset(self) -> None:
        policy = self.explorer.tree.policy
        if policy.cutoff is None:
            self._point = self._curves().nearest_in_use
            return
        usual = "whatever pays best" if policy.payoff else "the likeliest class"
        self.explorer.change(f"The tree predicts {usual} again.", without_cutoff)

    def chart_page(self, width: int, height: int) -> Page:
        chart = self._chart()
        reading = indented(chart.reading(self._point, width - 1))
        return Page([*reading, *chart.lines(self._point, width, height - READING_LINES)])

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        chart, point = self._chart(), self._point
        return f"{self._kind.lower()}-curve", lambda _: chart.svg(point)
