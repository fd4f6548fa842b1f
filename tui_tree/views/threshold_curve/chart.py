"""The gain at every cut of a number or date, above a histogram of the target."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot, gutter, peaks
from tui_tree.drawing.lines import Line, clipped, fit
from tui_tree.drawing.palette import class_colour
from tui_tree.drawing.scales import Scale, Tick
from tui_tree.drawing.strokes import HEAVY
from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.table import Floats
from tui_tree.language.labels import label
from tui_tree.text import short_number
from tui_tree.views.threshold_curve.arithmetic import GainCurve, Histogram, histogram

GUTTER = gutter([(0, "12345678")])
FIGURE_BINS = 64
MOST_STRIPS = 5


def plot_cells(width: int) -> int:
    return width - GUTTER - 1


@dataclass(frozen=True, eq=False)
class ThresholdChart:
    curve: GainCurve
    classes: tuple[str, ...]
    scale: Scale
    places: Floats
    """Where each cut is drawn."""
    counts: Histogram

    @classmethod
    def of(cls, curve: GainCurve, dataset: Dataset, cases: Cases, bins: int) -> ThresholdChart:
        values = curve.column.values.take(cases.rows)
        places = np.fmax(curve.below / 2 + curve.above / 2, curve.below)
        scale = Scale.around(curve.column, values[~np.isnan(values)], places.item(curve.best))
        counts = histogram(dataset, cases, curve.column, _edges(curve, scale, bins))
        return cls(curve, dataset.classes, scale, places, counts)

    def nearest(self, share: float) -> int:
        """The cut closest to a point along the axis."""
        after = int(self.places.searchsorted(self.scale.value(share)))
        near = [index for index in (after - 1, after) if 0 <= index < len(self.places)]
        return min(near, key=lambda index: abs(self.scale.share(self.places[index]) - share))

    @property
    def _peak(self) -> float:
        return self.curve.gains.item(self.curve.best)

    def _levels(self, parts: int) -> Floats:
        """Any cut between two neighbouring values parts the same rows, so the gain is in steps."""
        curve = self.curve
        return peaks(self.scale, curve.below, curve.above, curve.gains, parts)

    def lines(self, cursor: int, kept: Collection[int], width: int, height: int) -> list[Line]:
        canvas = Canvas(width, height)
        xs = range(GUTTER, GUTTER + plot_cells(width))
        axis = height - (height >= 3)
        strips = self._strips(min(axis // 2, MOST_STRIPS))
        each = max(1, axis * 9 // 20 // len(strips)) if strips else 0
        ys = range(axis - each * len(strips))
        plot = Plot(canvas, xs, ys, self.scale, Scale(0, self._peak or 1.0))
        ticks: list[Tick] = [(self._peak, short_number(self._peak)), (0, "0")]
        plot.left_axis(ticks)
        if len(ys) > 2:
            canvas.write(
                GUTTER - 6, len(ys) // 2 - (len(ys) < 5 and not len(ys) % 2), [("gain", "accent")]
            )
        plot.draw_steps(self._levels(len(xs)), HEAVY, "accent")
        middles = self.scale.value((np.arange(len(xs)) + 0.5) / len(xs))
        bins = self.counts.edges[1:-1].searchsorted(middles)
        for index, (name, style, heights) in enumerate(strips):
            bottom = ys.stop + each * (index + 1) - 1
            for y in range(bottom - each + 1, bottom + 1):
                canvas.put(GUTTER - 1, y, "│", "frame")
            canvas.write(0, bottom, [(fit(clipped(name, GUTTER - 2), GUTTER - 2, "right"), style)])
            for x, share in zip(xs, heights[bins].tolist(), strict=True):
                canvas.column(x, bottom, share * each * 7 / 8, style)
        plot.bottom_axis(axis)
        for index in [cursor, *kept]:
            x, is_kept = plot.x(self.places[index]), index in kept
            plot.upright(x, range(axis), "║" if is_kept else "│", "accent" if is_kept else "")
            canvas.shade(range(x, x + 1), range(axis), "marked")
        canvas.put(plot.x(self.places[self.curve.best]), 0, "◆", "good")
        at = plot.x(self.places[cursor]), plot.y(self.curve.gains[cursor])
        canvas.put(*at, "●", "bold")
        return canvas.lines()

    def _strips(self, most: int) -> list[tuple[str, str, Floats]]:
        """A histogram for each of the commonest classes, on one scale from 0 to 1."""
        sizes, means = self.counts.sizes, self.counts.means
        if means is not None:
            low, high = np.nanmin(means), np.nanmax(means)
            levels = np.nan_to_num(0.1 + 0.9 * (means - low) / (high - low or 1.0))
            return [("mean", "class:0", levels), ("rows", "dim", sizes[0] / sizes.max())][:most]
        totals = sizes.sum(axis=1)
        present = (-totals).argsort(kind="stable")[: np.count_nonzero(totals)].tolist()
        own = present if len(present) <= most else present[: max(most - 1, 0)]
        strips = [(self.classes[index], f"class:{index}", sizes[index]) for index in sorted(own)]
        if rest := present[len(own) :]:
            strips.append(("others" if own else "rows", "dim", sizes[rest].sum(axis=0)))
        tallest = max(heights.max() for _, _, heights in strips)
        return [(name, style, heights / tallest) for name, style, heights in strips][:most]

    def svg(self, cuts: Collection[int], where: str, verdict: Line, note: str) -> str:
        curve, name = self.curve, self.curve.column.name
        upper = figure.Panel(self.scale, Scale(0, (self._peak or 1.0) * 1.18), bottom=290)
        parts = [
            *upper.left_axis("gain"),
            *upper.steps(self._levels(figure.RIGHT - figure.LEFT), figure.ACCENT),
            *self._svg_histogram(),
            *figure.key(list(enumerate(self.classes))),
            upper.spot(self.places[curve.best], self._peak, figure.ACCENT),
        ]
        for index in cuts:
            x, gain = upper.x(self.places[index]), curve.gains.item(index)
            parts.append(
                figure.rule(x, upper.y(gain), x, figure.BOTTOM, svg.INK, stroke_dasharray="5 4")
            )
            parts.append(upper.spot(self.places[index], gain, svg.INK))
        best = label(curve.split([curve.best]).branches[0])
        text = f"best: {svg.shortened(best, 400)}, gain {short_number(self._peak)}"
        at = upper.x(self.places[curve.best]), upper.y(self._peak) - 12
        parts += figure.callout(*at, text, figure.ACCENT)
        return figure.document(f"Every cut of {name}, for {where}", verdict, parts, note)

    def _svg_histogram(self) -> list[str]:
        edges, sizes, means = self.counts.edges.tolist(), self.counts.sizes, self.counts.means
        tops = sizes.cumsum(axis=0)
        rows = Scale(0, tops.max() * 1.05, is_count=tops.max() >= 1)
        panel = figure.Panel(self.scale, rows, top=312 if means is None else 400)
        parts = panel.left_axis("rows")
        for index, at in zip(*sizes.nonzero(), strict=True):
            colour = class_colour(index) if means is None else svg.RULE
            span = (edges[at], edges[at + 1], tops[index, at] - sizes[index, at], tops[index, at])
            parts.append(panel.box(*span, fill=colour, stroke=svg.PAPER, stroke_width=0.6))
        if means is not None:
            low, high = float(np.nanmin(means)), float(np.nanmax(means))
            margin = (high - low) / 10 or 1.0
            band = figure.Panel(self.scale, Scale(low - margin, high + margin), 304, 392)
            parts += band.left_axis("mean")
            for at in sizes[0].nonzero()[0]:
                middle = edges[at] / 2 + edges[at + 1] / 2
                parts.append(band.spot(middle, means[at], class_colour(0), 3.5))
        return parts + panel.bottom_axis(self.curve.column.name)


def _edges(curve: GainCurve, scale: Scale, bins: int) -> Floats:
    """Evenly spaced values, such as ages, get a whole number of steps in each bin. Otherwise
    some bins would catch one value more than their neighbours, and look like peaks."""
    plain: Floats = scale.value(np.arange(bins + 1) / bins)
    gaps = curve.above / 2 - curve.below / 2
    gaps = gaps[gaps > 0]
    width = plain[1] - plain[0]
    step = 2 * float(np.median(gaps)) if len(gaps) else math.inf
    if not width / 20 < step < 3 * width:
        return plain
    width = step * math.ceil(width / step)
    origin = curve.below[curve.best] + step / 2
    first = math.floor((scale.low - origin) / width)
    edges: Floats = origin + width * np.arange(first, math.ceil((scale.high - origin) / width) + 1)
    return edges
