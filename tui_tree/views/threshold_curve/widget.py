"""Choosing a split by hand: cuts along a number or date, or groups of a category's values."""

from __future__ import annotations

import math
from collections.abc import Callable

from tui_tree.describing.branches import branch_lines
from tui_tree.drawing.lines import Line, indented
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.impurity import gain
from tui_tree.engine.progress import Progress
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import Split
from tui_tree.errors import UserError
from tui_tree.language.labels import branch_label
from tui_tree.text import counted, short_number
from tui_tree.ui.commands.splitting import split_with
from tui_tree.ui.explorer import MOST_PREVIEWED_BRANCHES, NODE_COST, Explorer
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.pane import ListPane, PaneKey
from tui_tree.views.threshold_curve.arithmetic import GainCurve, Values, gain_curve, values_at
from tui_tree.views.threshold_curve.chart import FIGURE_BINS, GUTTER, CurveChart, plot_cells
from tui_tree.views.threshold_curve.groups import GROUP_NAMES, groups_svg, value_lines
from tui_tree.workspace.node import NodeView, Trial


class CurveView(ChartView, ListPane):
    """The cursor is on one of the cuts, or on one of the values."""

    KEYS = (
        PaneKey(("left", "right"), "move", "Move the cut, or move a value to another group"),
        PaneKey(("up", "down"), "fine", "Go to the very next cut, or to the next value"),
        PaneKey(("pageup", "pagedown"), "", "Go several cuts or values at a time"),
        PaneKey((" ",), "", "Keep this cut while you choose another, to make ranges"),
        PaneKey(("enter",), "split", "Split the node as shown"),
        PaneKey(("s",), "", "Split the node as shown", "choose"),
        PaneKey(("B",), "best", "Go back to the best cut, or the best two groups", "reset"),
        SAVE,
    )

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._subject: GainCurve | Values | None = None
        self._kept: set[int] = set()
        self._groups: list[int] = []
        self._cells = 1

    def title(self) -> str:
        entry = self.explorer.highlighted
        return self.titled("Groups" if entry and entry.column.is_categorical else "Threshold curve")

    def legend(self) -> Line:
        try:
            view, subject = self._current()
            if isinstance(subject, Values):
                return super().legend()
            note = self._note(view, self._chart(view, subject))
        except NoChart:
            return []
        return [
            (note and note + " · ", "dim"),
            ("Space", "key"),
            (" keeps a cut, for ranges", "dim"),
        ]

    def _current(self) -> tuple[NodeView, GainCurve | Values]:
        """What there is to choose among. When that changes, the choice starts at the best."""
        view, entry = self.splittable()
        question = view.dataset, view.cases, entry.column, view.ranking.scoring

        def work(progress: Progress) -> GainCurve | Values | str:
            if not entry.column.is_categorical:
                return gain_curve(*question, progress)
            values = values_at(*question, MOST_PREVIEWED_BRANCHES)
            return values or f"{entry.name} has too many values here to group by hand."

        cost = 12 * len(view.cases) + NODE_COST * min(len(entry.column.levels), len(view.cases))
        subject = self.explorer.fetch("curve", (view, entry.column), work, cost, "Trying every cut")
        if subject is None:
            raise self.waiting("curve")
        if isinstance(subject, str):
            raise NoChart(subject)
        if subject is not self._subject:
            self._subject = subject
            self.reset()
        return view, subject

    def _chart(self, view: NodeView, curve: GainCurve) -> CurveChart:
        cells = self._cells
        chart = self.explorer.fetch(
            "histogram",
            (curve, cells),
            lambda _: CurveChart.of(curve, view.dataset, view.cases, cells),
            8 * len(view.cases),
        )
        if not chart:
            raise self.waiting("histogram")
        return chart

    def _split(self, subject: GainCurve | Values) -> Split:
        if isinstance(subject, Values):
            return subject.split(self._groups)
        return subject.split({self.cursor, *self._kept})

    def length(self) -> int:
        subject = self._current()[1]
        return len(subject.codes if isinstance(subject, Values) else subject.gains)

    def reset(self) -> None:
        subject = self._subject
        self.cursor = subject.best if isinstance(subject, GainCurve) else 0
        self._groups = list(subject.best) if isinstance(subject, Values) else []
        self._kept = set()

    def move(self, step: int) -> None:
        last = self.length() - 1
        self.cursor = max(0, min(self.cursor + step, last))

    def sideways(self, step: int) -> None:
        view, subject = self._current()
        if isinstance(subject, Values):
            groups = self._groups
            others = groups[: self.cursor] + groups[self.cursor + 1 :]
            last = min(max(others) + 1, len(GROUP_NAMES) - 1)
            groups[self.cursor] = max(0, min(groups[self.cursor] + step, last))
            return
        chart = self._chart(view, subject)
        target = chart.nearest(chart.scale.share(chart.places[self.cursor]) + step / self._cells)
        self.move(step * max(step * (target - self.cursor), 1))

    def toggle(self) -> None:
        if isinstance(self._current()[1], GainCurve):
            self._kept ^= {self.cursor}
            if self.cursor in self._kept:
                self.host.say("Kept this cut. Move to choose another; Space here drops it.")

    def click(self, x: int, y: int) -> None:
        view, subject = self._current()
        if isinstance(subject, GainCurve):
            self.cursor = self._chart(view, subject).nearest((x - GUTTER + 0.5) / self._cells)
        elif 0 <= y - self.heading_lines < self.page:
            self.move(self.top + y - self.heading_lines - self.cursor)

    def choose(self) -> None:
        view, subject = self._current()
        split = self._split(subject)
        if len(split.branches) < 2:
            raise UserError("Every value is in one group. Move one with ← or → first.")
        split_with(self.explorer, view.trial(split))

    def chart_lines(self, width: int, height: int) -> list[Line]:
        view, subject = self._current()
        explorer, split = self.explorer, self._split(subject)
        trial = explorer.tried(split, "cut")
        below = min(len(split.branches), max(2, (height - 2) // 3)) if height >= 7 else 0
        gap: list[Line] = [[]] if height >= 16 else []
        room = height - 1 - below - 2 * len(gap)
        if isinstance(subject, Values):
            body = self._values(subject, width, room, 2 + len(gap))
        else:
            self._cells, self.page = plot_cells(width), max(10, math.isqrt(len(subject.gains)))
            body = self._chart(view, subject).lines(self.cursor, self._kept, width, room)
        lines = [[(" ", ""), *self._verdict(view, subject, trial)], *gap, *body, *gap]
        if trial and below:
            criterion = view.ranking.scoring.criterion
            is_grouped = isinstance(subject, Values)
            branches = branch_lines(
                explorer.tree, split, trial.branches, criterion, width - 2, below, not is_grouped
            )
            lines += indented(branches)
        return lines

    def _values(self, values: Values, width: int, height: int, heading_lines: int) -> list[Line]:
        self.heading_lines, shown = heading_lines, self.in_sight(height - 1)
        heading, *lines = value_lines(self.explorer.tree, values, self._groups, shown, width - 2)
        listed = [self.with_cursor(*pair, width) for pair in zip(shown, lines, strict=True)]
        lines = [[(" ", ""), *heading], *listed, []]
        return lines[:height]

    def _verdict(self, view: NodeView, subject: GainCurve | Values, trial: Trial | None) -> Line:
        """The gain of the split shown, and how it stands against the best split in two."""
        criterion = view.ranking.scoring.criterion
        gained = gain(trial.parent, trial.branches, criterion) if trial else None
        if isinstance(subject, Values):
            what = counted(len(set(self._groups)), "group")
            rival = "the best two groups" + (" found" if subject.heuristic else "")
            best = subject.best_gain
        else:
            cuts = {self.cursor, *self._kept}
            what = f"{len(cuts)} cuts"
            if len(cuts) == 1:
                what = f"cut {self.cursor + 1:,} of {len(subject.gains):,}"
                gained = subject.gains.item(self.cursor)
            rival, best = "the best cut", subject.gains.item(subject.best)
        line = [(what, "bold")]
        if gained is None:
            return line
        line += [("   gain ", "dim"), (short_number(gained), "accent bold")]
        if trial and criterion is Criterion.GAIN_RATIO:
            line += [(", ratio ", "dim"), (short_number(trial.score), "accent bold")]
        if math.isclose(gained, best, rel_tol=1e-9):
            return [*line, (f"   ◆ {rival}", "good")]
        if isinstance(subject, GainCurve):
            rival += f", {branch_label(subject.split([subject.best]).branches[0])}"
        return [*line, ("   ◆ ", "good"), (f"{rival}: {short_number(best)}", "dim")]

    @staticmethod
    def _note(view: NodeView, chart: CurveChart) -> str:
        missing = chart.curve.missing
        possible = {
            f"{counted(missing, 'row')} with no value: counted, not drawn": missing,
            "outliers are at the edge": chart.scale.is_trimmed,
            "before C4.5's correction": ALGORITHMS[view.ranking.scoring.algorithm].charges_for_cuts,
        }
        return " · ".join(text for text, applies in possible.items() if applies)

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        view, subject = self._current()
        tree, where, name = self.explorer.tree, self.where, subject.column.name
        verdict = self._verdict(view, subject, view.trial(self._split(subject)))
        groups, cuts = tuple(self._groups), sorted({self.cursor, *self._kept})

        def drawn(_: Progress) -> str:
            if isinstance(subject, Values):
                return groups_svg(tree, subject, groups, where, verdict)
            chart = CurveChart.of(subject, view.dataset, view.cases, FIGURE_BINS)
            return chart.svg(cuts, where, verdict, self._note(view, chart))

        return f"{'groups' if groups else 'cuts'}-{name}", drawn
