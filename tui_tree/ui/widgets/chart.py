"""What the chart views share: a reason when there is nothing to draw, and saving as SVG."""

from __future__ import annotations

import re
from collections.abc import Callable

from tui_tree.describing.reasons import cannot_split_text, stop_text
from tui_tree.drawing.bars import class_legend
from tui_tree.drawing.lines import Line
from tui_tree.engine.grow import Stop
from tui_tree.engine.progress import Progress
from tui_tree.engine.ranking import Entry
from tui_tree.errors import UserError
from tui_tree.language.labels import rule
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.files import ask_to_write
from tui_tree.ui.widgets.lines import Page
from tui_tree.ui.widgets.pane import View, notice
from tui_tree.workspace.node import NodeView
from tui_tree.workspace.outputs import files_of

SAVE = bound("V", "save", "Save this chart as an SVG picture", "save SVG")


class NoChart(UserError):
    """Why there is nothing to draw. It stands in the chart's place, and answers its keys."""


class ChartView(View):
    def chart_page(self, width: int, height: int) -> Page:
        raise NotImplementedError

    def picture(self) -> tuple[str, Callable[[Progress], str]]:
        """A name for the file, and the work that makes the SVG."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> Page:
        try:
            return self.chart_page(width, max(height, 3))
        except NoChart as reason:
            return notice(str(reason), width)

    def legend(self) -> Line:
        try:
            return self.chart_legend()
        except NoChart:
            return []

    def chart_legend(self) -> Line:
        return class_legend(self.explorer.tree.classes)

    def action_save(self) -> None:
        name, content = self.picture()
        suggested = re.sub(r"[^\w-]+", "-", name)[:50].strip("-") + ".svg"
        in_use = files_of(self.explorer.workspace.model)
        ask_to_write(self.app, "Save the chart as SVG", suggested, content, in_use)

    def waiting(self, slot: str) -> NoChart:
        return NoChart(self.explorer.waiting_text(slot))

    @property
    def where(self) -> str:
        return rule(self.explorer.path)

    @property
    def subtitle(self) -> str:
        """For a picture, which has no frame to name a sample in."""
        return " · ".join(filter(None, [self.where, self.caveat()]))

    def titled(self, name: str) -> str:
        entry = self.explorer.highlighted
        return " · ".join([name, *([entry.name] if entry else []), self.where])

    def splittable(self) -> tuple[NodeView, Entry]:
        """The selected node, and the highlighted attribute, which has a split there."""
        view, entry = self.explorer.view, self.explorer.highlighted
        settings = self.explorer.workspace.settings
        if not view:
            raise self.waiting("ranking")
        if not len(view.cases):
            raise NoChart(stop_text(Stop.EMPTY, settings))
        if view.ranking.summary.is_pure:
            raise NoChart(stop_text(Stop.PURE, settings))
        if not entry:
            raise NoChart("There is no attribute to split on.")
        if not entry.ways:
            raise NoChart(f"{cannot_split_text(entry)} [ and ] pick another attribute.")
        if not (self.needs_rows and view.dataset.is_in_database):
            return view, entry
        if not (sampled := self.explorer.sample_view):
            raise self.waiting("sample")
        own = (each for each in sampled.ranking.entries if each.name == entry.name and each.ways)
        if not (entry := next(own, None)) or sampled.ranking.summary.is_pure:
            raise NoChart("The sample has too few rows here. The ranking is of all the rows.")
        return sampled, entry
