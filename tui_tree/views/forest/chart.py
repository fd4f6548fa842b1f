"""Out-of-bag error against the number of trees, beside a single tree's."""

from __future__ import annotations

import math

import numpy as np

from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot, gutter
from tui_tree.drawing.lines import Line
from tui_tree.drawing.scales import Scale
from tui_tree.drawing.strokes import HEAVY
from tui_tree.engine.forest.forest import Forest
from tui_tree.views.forest.text import SINGLE, measure, reading, recipe_text


class ForestChart:
    """The axes suit the whole forest, so they keep still as trees are added."""

    def __init__(self, forest: Forest, single: float | None) -> None:
        self.forest, self.single = forest, single
        is_share = not forest.recipe.dataset.is_regression
        errors = np.append(forest.errors, math.nan if single is None else single)
        shown = errors if is_share else np.sqrt(errors)
        self.curve, self.level = shown[:-1], float(shown[-1])
        known = shown[np.isfinite(shown)].tolist() or [0.0]
        margin = (max(known) - min(known)) / 20 or 0.05
        self.up = Scale(max(min(known) - margin, 0.0), max(known) + margin, is_share=is_share)
        self.across = Scale(1, max(len(forest), 2), is_count=True, is_log=len(forest) >= 30)

    def plot(self, width: int, height: int) -> Plot:
        ys = range(height - 1 - (height >= 7))
        xs = range(gutter(self.up.ticks(len(ys) // 2)), width - 3)
        return Plot(Canvas(width, height), xs, ys, self.across, self.up)

    def lines(self, count: int, width: int, height: int) -> list[Line]:
        plot = self.plot(width, height)
        canvas, last = plot.canvas, plot.x(count)
        plot.left_axis(self.up.ticks(len(plot.ys) // 2))
        plot.bottom_axis(plot.ys.stop)
        scale = ", log scale" if self.across.is_log else ""
        canvas.write(1, plot.ys.stop + 1, [("trees", "bold"), (scale, "dim")])
        if math.isfinite(self.level):
            canvas.write(plot.xs.start, plot.y(self.level), [("─" * len(plot.xs), "dim")])
        # Each column has the error of the most trees that fall in it, or before it.
        cells = self.across.cell(np.arange(1.0, count + 1), len(plot.xs))
        levels = self.curve[cells.searchsorted(np.arange(cells[-1] + 1), side="right") - 1]
        levels = np.append(levels, [math.nan] * (len(plot.xs) - len(levels)))
        plot.draw_steps(levels, HEAVY, "accent")
        if math.isfinite(self.curve[count - 1]):
            canvas.put(last, plot.y(self.curve[count - 1]), "●", "accent")
        plot.name_line(SINGLE, ("─", "dim"))
        return canvas.lines()

    def svg(self, count: int, note: str = "") -> str:
        panel, recipe = figure.Panel(self.across, self.up), self.forest.recipe
        parts = [
            *panel.left_axis(f"out-of-bag {measure(recipe)}"),
            *panel.bottom_axis("trees" + (" (log scale)" if self.across.is_log else "")),
        ]
        if math.isfinite(self.level):
            y = panel.y(self.level)
            parts.append(figure.rule(figure.LEFT, y, figure.RIGHT, y, svg.MUTED, stroke_width=2))
            parts += figure.callout(figure.RIGHT, y - 8, SINGLE, svg.MUTED)
        known = np.isfinite(self.curve[:count]).nonzero()[0]
        parts.append(panel.curve(known + 1.0, self.curve[known], figure.ACCENT, stroke_width=4))
        subtitle = reading(self.forest, count, self.single, figure.WIDTH)
        return figure.document(recipe_text(recipe), subtitle, parts, note)
