"""Choosing a split by hand: cuts along a number or date, or groups of a category's values."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress

from tui_tree.describing.branches import branch_lines
from tui_tree.drawing.lines import Line, indented
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.progress import Progress
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import Split
from tui_tree.errors import UserError
from tui_tree.language.labels import branch_label
from tui_tree.text import counted, short_number
from tui_tree.ui.commands.splitting import split_with
from tui_tree.ui.explorer import MOST_PREVIEWED_BRANCHES, NODE_COST, Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.chart import SAVE, ChartView, NoChart
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import ListPane
from tui_tree.views.threshold_curve.arithmetic import GainCurve, Values, gain_curve, values_at
from tui_tree.views.threshold_curve.chart import FIGURE_BINS, GUTTER, ThresholdChart, plot_cells
from tui_tree.views.threshold_curve.groups import GROUP_NAMES, groups_svg, value_lines
from tui_tree.workspace.node import NodeView, Trial


class ThresholdView(ChartView, ListPane):
    """The cursor is on one of the cuts, or on one of the values."""

    BINDINGS = [
        *bound_pair(
            "left", "right", "sideways", "Move the cut, or move a value to another group", "move"
        ),
        *bound_pair("up", "down", "move", "Go to the very next cut, or to the next value", "fine"),
        *bound_pair("pageup", "pagedown", "turn_page", "Go several cuts or values at a time"),
        bound("space", "change", "Keep this cut while you choose another, to make ranges"),
        bound("enter", "choose", "Split the node as shown", "split"),
        bound("s", "choose", "Split the node as shown"),
        bound("B", "reset", "Go back to the best cut, or the best two groups", "best"),
        SAVE,
    ]
    needs_rows = True

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._subject: GainCurve | Values | None = None
        self._kept: set[int] = set()
        self._groups: list[int] = []

    def title(self) -> str:
        entry = self.explorer.highlighted
        return self.titled("Groups" if entry and entry.column.is_categorical else "Threshold curve")

    def chart_legend(self) -> Line:
        view, subject = self._current()
        if isinstance(subject, Values):
            return super().chart_legend()
        note = self._note(view, self._chart(view, subject))
        return [
            (note and note + " · ", "dim"),
            ("Space", "key"),
            (" keeps a cut, for ranges", "dim"),
        ]

    def _current(self) -> tuple[NodeView, GainCurve | Values]:
        """What there is to choose among."""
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
        return view, subject

    def follow(self) -> None:
        """When there is something else to choose among, the choice starts at the best."""
        with suppress(NoChart):
            if (subject := self._current()[1]) is not self._subject:
                self._subject = subject
                self.action_reset()
            super().follow()

    @property
    def _cells(self) -> int:
        return plot_cells(self.size.width or self.app.size.width - 2)

    def _chart(self, view: NodeView, curve: GainCurve, cells: int = 0) -> ThresholdChart:
        cells = cells or self._cells
        chart = self.explorer.fetch(
            "histogram",
            (curve, cells),
            lambda _: ThresholdChart.of(curve, view.dataset, view.cases, cells),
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

    def action_reset(self) -> None:
        subject = self._subject
        self.cursor = subject.best if isinstance(subject, GainCurve) else 0
        self._groups = list(subject.best) if isinstance(subject, Values) else []
        self._kept = set()

    def action_turn_page(self, step: int) -> None:
        subject = self._current()[1]
        many = len(self.page.sight) if isinstance(subject, Values) else math.isqrt(self.length())
        self.action_move(step * max(many, 10))

    def action_sideways(self, step: int) -> None:
        view, subject = self._current()
        if isinstance(subject, Values):
            groups = self._groups
            others = groups[: self.cursor] + groups[self.cursor + 1 :]
            last = min(max(others) + 1, len(GROUP_NAMES) - 1)
            groups[self.cursor] = max(0, min(groups[self.cursor] + step, last))
            return
        chart = self._chart(view, subject)
        target = chart.nearest(chart.scale.share(chart.places[self.cursor]) + step / self._cells)
        self.action_move(step * max(step * (target - self.cursor), 1))

    def action_change(self) -> None:
        if isinstance(self._current()[1], GainCurve):
            self._kept ^= {self.cursor}
            if self.cursor in self._kept:
                self.app.say("Kept this cut. Move to choose another; Space here drops it.")

    def clicked(self, x: int, y: int) -> None:
        view, subject = self._current()
        if isinstance(subject, GainCurve):
            self.cursor = self._chart(view, subject).nearest((x - GUTTER + 0.5) / self._cells)
        elif (index := self.page.sight.start + y - self.page.first_line) in self.page.sight:
            self.cursor = index

    def action_choose(self) -> None:
        view, subject = self._current()
        split = self._split(subject)
        if len(split.branches) < 2:
            raise UserError("Every value is in one group. Move one with ← or → first.")
        split_with(self.explorer, split, view.trial(split).score)

    def chart_page(self, width: int, height: int) -> Page:
        view, subject = self._current()
        explorer, split = self.explorer, self._split(subject)
        trial = explorer.tried(split, "cut", on_sample=True)
        below = min(len(split.branches), max(2, (height - 2) // 3)) if height >= 7 else 0
        gap: list[Line] = [[]] if height >= 16 else []
        room = height - 1 - below - 2 * len(gap)
        above = [[(" ", ""), *self._verdict(view, subject, trial)], *gap]
        if isinstance(subject, Values):
            page = self._values(above, subject, width, room)
        else:
            chart = self._chart(view, subject, plot_cells(width))
            page = Page(above + chart.lines(self.cursor, self._kept, width, room))
        page.lines.extend(gap)
        if trial and below:
            criterion = view.ranking.scoring.criterion
            is_grouped = isinstance(subject, Values)
            branches = branch_lines(
                explorer.tree,
                explorer.number,
                split,
                trial.children,
                criterion,
                width - 2,
                below,
                not is_grouped,
            )
            page.lines.extend(indented(branches))
        return page

    def _values(self, above: list[Line], values: Values, width: int, height: int) -> Page:
        shown = self.in_sight(height - 1)
        heading, *lines = value_lines(
            self.explorer.tree, self.explorer.number, values, self._groups, shown, width - 2
        )
        page = self.listing([*above, [(" ", ""), *heading]], shown, lines, width)
        page.lines.extend([[]] if len(lines) + 1 < height else [])
        return page

    def _verdict(self, view: NodeView, subject: GainCurve | Values, trial: Trial | None) -> Line:
        """The gain of the split shown, and how it stands against the best split in two."""
        criterion = view.ranking.scoring.criterion
        gained = trial.gain if trial else None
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
    def _note(view: NodeView, chart: ThresholdChart) -> str:
        missing = chart.curve.missing
        possible = {
            f"{counted(missing, 'row')} with no value: counted, not drawn": missing,
            "outliers are at the edge": chart.scale.is_trimmed,
            "before C4.5's correction": ALGORITHMS[view.ranking.scoring.algorithm].charges_for_cuts,
        }
        return " · ".join(text for text, applies in possible.items() if applies)

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        view, subject = self._current()
        tree, where, name = self.explorer.tree, self.subtitle, subject.column.name
        verdict = self._verdict(view, subject, view.trial(self._split(subject)))
        number = self.explorer.number
        groups, cuts = tuple(self._groups), sorted({self.cursor, *self._kept})

        def drawn(_: Progress) -> str:
            if isinstance(subject, Values):
                return groups_svg(tree, number, subject, groups, where, verdict)
            chart = ThresholdChart.of(subject, view.dataset, view.cases, FIGURE_BINS)
            return chart.svg(cuts, where, verdict, self._note(view, chart))

        return f"{'groups' if groups else 'cuts'}-{name}", drawn
