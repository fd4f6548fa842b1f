"""The three curves, with the gain as the drop from a node to the mean of its branches."""

from __future__ import annotations

from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from tui_tree.describing.digits import Digits, for_gain, written
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing import figure, svg
from tui_tree.drawing.canvas import Canvas, Plot
from tui_tree.drawing.lines import Line, Span, clipped, columns, line_width, side_by_side
from tui_tree.drawing.palette import class_colour
from tui_tree.drawing.scales import Scale
from tui_tree.drawing.strokes import DOUBLE, HEAVY, LIGHT, Strokes
from tui_tree.engine.settings import Criterion
from tui_tree.views.impurity_curves.arithmetic import CRITERIA, Points, heights
from tui_tree.views.working.steps import largest

UNIT = Scale(0, 1)
NODE, MEAN = "●", "◆"
NARROWEST_PLOT = 28


class Look(NamedTuple):
    """Each has its own stroke, so that they differ without colour."""

    strokes: Strokes
    style: str
    colour: str
    dashes: str


LOOKS = (
    Look(HEAVY, "accent", figure.ACCENT, "none"),
    Look(DOUBLE, "class:0", class_colour(0), "10 5"),
    Look(LIGHT, "class:1", class_colour(1), "3 4"),
)


def key() -> Line:
    line: Line = []
    for criterion, look in zip(CRITERIA, LOOKS, strict=True):
        line += [(look.strokes.across * 2, look.style), (f" {IMPURITY_NAMES[criterion]}  ", "")]
    return line


class ImpurityChart:
    """The points are marked on the curve of the criterion in use."""

    def __init__(self, points: Points, criterion: Criterion) -> None:
        self.points = points
        self.curve = CRITERIA.index(criterion) if criterion in CRITERIA else 0
        self.is_split = len(points.names) > 1
        rest = " against the rest" if points.has_more_classes else ""
        self.across_name = f"p({clipped(points.class_name, 16)}){rest}"

    def _branches(self, most: int) -> list[tuple[int, str]]:
        """The largest, each with its place among the points and its letter."""
        places = largest(self.points.sizes[1:], min(max(most, 1), len(ascii_lowercase)))
        return [(at + 1, letter) for at, letter in zip(places, ascii_lowercase, strict=False)]

    def _table(self, branches: list[tuple[int, str]], name_width: int) -> list[Line]:
        points = self.points

        digits = [Digits(3)] * len(CRITERIA)
        if self.is_split:
            digits = list(map(for_gain, points.heights[0], points.after, points.gain))

        def row(mark: str, name: str, share: str, values: np.ndarray) -> list[Span]:
            figures = [
                (
                    written(each.operand(value) if mark else each.result(value)),
                    "bold" if at == self.curve else "",
                )
                for at, (each, value) in enumerate(zip(digits, values.tolist(), strict=True))
            ]
            return [(mark, "key"), (clipped(name, name_width), ""), (share, ""), *figures]

        names = [(IMPURITY_NAMES[c], look.style) for c, look in zip(CRITERIA, LOOKS, strict=True)]
        rows = [[("", ""), ("", ""), ("p", "dim"), *names]]
        rows += [
            row(mark, points.names[at], f"{points.shares[at]:.3f}", points.heights[at])
            for at, mark in [(0, NODE), *branches]
        ]
        if self.is_split:
            count = len(points.names) - 1
            mean = "mean" if len(branches) == count else f"mean of {count:,}"
            rows += [row(MEAN, mean, "", points.after), row("", "drop", "", points.gain)]
        return columns(rows, right=range(2, 6), gap=1)

    def lines(self, width: int, height: int) -> list[Line]:
        branches = self._branches(height - 4)
        table = self._table(branches, max(width // 7, 9))
        room = width - line_width(table[0]) - 2
        if room < NARROWEST_PLOT:
            return self._plot(branches, width, height)
        return side_by_side(self._plot(branches, room, height), table, room + 1)

    def _plot(self, branches: list[tuple[int, str]], width: int, height: int) -> list[Line]:
        canvas, points = Canvas(width, height), self.points
        plot = Plot(canvas, range(6, width - 4), range(height - 1 - (height >= 7)), UNIT, UNIT)
        if not plot.xs:
            return []
        plot.left_axis(UNIT.ticks(len(plot.ys) // 3))
        plot.bottom_axis(plot.ys.stop)
        canvas.write(6, plot.ys.stop + 1, [(f"→ {self.across_name}", "dim")])
        levels = heights(np.linspace(0, 1, len(plot.xs)))
        for at in sorted(range(len(LOOKS)), key=lambda at: at == self.curve):
            plot.draw_steps(levels[:, at], LOOKS[at].strokes, LOOKS[at].style)
        marks = [(points.shares[at], points.heights[at], mark) for at, mark in branches]
        marks += [(points.shares[0], points.after, MEAN)] if self.is_split else []
        for share, height_on, mark in [*marks, (points.shares[0], points.heights[0], NODE)]:
            canvas.put(plot.x(share), plot.y(height_on[self.curve]), mark, "bold caret")
        return canvas.lines()

    def svg(self, where: str) -> str:
        points, panel, at = self.points, figure.Panel(UNIT, Scale(0, 1.05)), self.curve
        parts = [*panel.left_axis("impurity"), *panel.bottom_axis(self.across_name)]
        shares = np.linspace(0, 1, 401)
        for index, (look, levels) in enumerate(zip(LOOKS, heights(shares).T, strict=True)):
            parts.append(panel.curve(shares, levels, look.colour, stroke_dasharray=look.dashes))
            x, y, name = figure.LEFT + 130 * index, figure.TOP - 22, IMPURITY_NAMES[CRITERIA[index]]
            looks = {"stroke_width": "2.5", "stroke_dasharray": look.dashes}
            parts.append(figure.rule(x, y, x + 28, y, look.colour, **looks))
            parts.append(figure.words(x + 36, y + 5, name, "start", font_size=14))
        p, said = points.shares[0], f"{points.names[0]} {points.heights[0, at]:.3f}"
        branches = [place for place, _ in self._branches(8)]
        if self.is_split:
            said += f" − the branches' mean {points.after[at]:.3f} = drop {points.gain[at]:.3f}"
            for place in [0, *branches]:
                ends = np.array(
                    [[p, points.after[at]], [points.shares[place], points.heights[place, at]]]
                )
                parts.append(
                    panel.curve(ends[:, 0], ends[:, 1], svg.MUTED, stroke_width=1 if place else 4)
                )
        for place in [*branches, 0]:
            share, level = points.shares[place], points.heights[place, at]
            parts.append(panel.spot(share, level, svg.INK, 5 if place else 8))
            name = svg.shortened(points.names[place], 160, 14)
            parts += figure.callout(
                panel.x(share), panel.y(level) + (22 if place and level else -14), name
            )
        measure = IMPURITY_NAMES[CRITERIA[at]]
        return figure.document(
            f"Entropy, Gini and error at {where}", [(f"{measure}: {said}", "")], parts
        )
