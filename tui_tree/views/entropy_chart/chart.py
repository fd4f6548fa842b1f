"""Provost and Fawcett's chart: a split's gain as the area that its branches leave clear."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tui_tree.describing.digits import for_gain, for_share, quotient, written
from tui_tree.describing.prediction import typical
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing import figure, svg
from tui_tree.drawing.bars import class_bar, shared_out
from tui_tree.drawing.canvas import Canvas, gutter
from tui_tree.drawing.lines import Line, clipped, line_width, width_of
from tui_tree.drawing.palette import class_colour
from tui_tree.drawing.scales import Scale
from tui_tree.engine.conditions import Between
from tui_tree.engine.dataset import Summary
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import branch_label
from tui_tree.text import percent, short_number
from tui_tree.views.working.arithmetic import Working

SHADE, EXCESS = "#7b8698", "#c9675f"
VISIBLE_SHARE = 0.005
"""A narrower branch is a sliver, which doesn't get to stretch the scale."""


@dataclass(frozen=True)
class Bar:
    name: str
    start: float
    end: float
    height: float
    summary: Summary


class EntropyChart:
    def __init__(self, tree: Tree, working: Working) -> None:
        """Cases that go down every branch aren't drawn, and only scale the gain."""
        split, parent, branches = working.trial.split, working.trial.parent, working.trial.branches
        self.known, self.gaps = parent.size, working.trial.gaps
        self.tree, self.split, self.criterion = tree, split, working.criterion
        self.measure = IMPURITY_NAMES[working.criterion]
        self.before, self.after, self.gain = working.impurity, working.remaining, working.known_gain
        self.score, self.information = working.score, working.split_information
        heights = working.impurities.tolist()
        order = list(range(len(branches)))
        # Ranges keep their own order. Values go from pure to mixed, as in the book.
        if not isinstance(split.branches[0], Between):
            order.sort(key=lambda index: (heights[index], -branches[index].size))
        edges = np.cumsum([0, *(branches[index].size / parent.size for index in order)]).tolist()
        self.bars = [
            Bar(branch_label(split.branches[index]), start, end, heights[index], branches[index])
            for index, start, end in zip(order, edges, edges[1:], strict=False)
        ]
        broad = (bar.height for bar in self.bars if bar.end - bar.start >= VISIBLE_SHARE)
        self.highest = max([self.before, *broad]) or 1.0

    def sum(self) -> Line:
        digits = for_gain(self.before, self.after, self.gain)
        gained = digits.result(self.gain)
        line = [
            (f"{self.measure} ", "dim"),
            (written(digits.operand(self.before)), "bold"),
            (" − shaded ", "dim"),
            (written(digits.operand(self.after)), "bold"),
            (" = " if self.gaps else " = gain ", "dim"),
            (written(gained), "bold" if self.gaps else "accent bold"),
        ]
        whole = self.known + self.gaps
        if self.gaps:
            digits = for_share(self.known, whole, self.gain, digits.places)
            start = (
                "" if digits.operand(self.gain) == gained else written(digits.operand(self.gain))
            )
            share = f"{written(digits.size(self.known))}/{written(digits.size(whole))}"
            gained = digits.result(self.gain * (self.known / whole))
            line += [
                (f"; {start} × {share} known = ".replace("  ", " "), "dim"),
                (written(gained), "accent bold"),
            ]
        if self.criterion is Criterion.GAIN_RATIO:
            scaled = self.gain * (self.known / whole)
            needed, bits, score = quotient(scaled, self.information, self.score, digits.places)
            start = "" if needed == gained else f"{written(needed)} "
            line += [
                (f"; {start}÷ {written(bits)} = ratio ", "dim"),
                (written(score), "accent bold"),
            ]
        return line

    @property
    def _area(self) -> str:
        return f"gain {short_number(self.gain)}" + (" where known" if self.gaps else "")

    def lines(self, width: int, height: int) -> list[Line]:
        canvas = Canvas(width, height)
        top_label = short_number(self.before)
        left = gutter([(0, top_label), (0, short_number(self.highest)), (0, "class")])
        edges = self._edges(width - left - 1)
        cells = edges[-1]
        below = 1 + (height >= 8) + (height >= 15)
        has_sum = height >= 5
        axis = height - below
        rows = axis - has_sum - 1
        # The parent's height is a whole number of rows, so that its line is exactly in place.
        level = int((rows + 0.5) * self.before / self.highest)
        per_unit = level / self.before if level else rows / self.highest
        line_y = axis - level - 1
        canvas.shade(range(left, left + cells), range(line_y + 1, axis), "marked")
        canvas.write(left, line_y, [("▁" * cells, "accent")])
        for y in range(has_sum, axis):
            canvas.put(left - 1, y, "│", "frame")
        canvas.write(left - 3, axis, [("0 ", "dim"), ("└", "frame")])
        canvas.write(left - 2 - len(top_label), line_y, [(top_label, "accent")])
        if (top_y := axis - math.ceil(self.highest * per_unit)) < line_y:
            highest = short_number(self.highest)
            canvas.write(left - 2 - len(highest), top_y, [(highest, "dim")])
        if below > 1:
            canvas.write(1, axis + 1, [("class" if self.tree.classes else "mean", "dim")])
        if below > 2:
            canvas.write(1, axis + 2, [("rows", "dim")])
        for bar, (start, end) in zip(self.bars, pairwise(edges), strict=True):
            xs = range(left + start, left + end)
            if xs:
                _draw_bar(canvas, xs, axis, min(bar.height * per_unit, rows + 1), level)
                self._draw_foot(canvas, bar, xs, axis)
                _draw_height(canvas, bar, xs, axis, level)
        self._draw_gain(canvas, range(left, left + cells), range(line_y + 1, axis))
        hint = "what rises above the line counts against the gain"
        if line_y > has_sum + 1 and canvas.is_clear(left + 1, has_sum + 1, len(hint) + 1):
            canvas.write(left + 1, has_sum + 1, [(hint, "dim")])
        if has_sum:
            canvas.write(max(min(left, width - line_width(self.sum())), 0), 0, self.sum())
        return canvas.lines()

    def _edges(self, width: int) -> list[int]:
        """Equal branches are equally wide. Those under a cell share what they come to together."""
        sizes = np.array([bar.summary.size for bar in self.bars])
        is_thin = sizes * width < sizes.sum()
        cells = np.zeros(len(sizes), np.intp)
        shares = shared_out(np.append(sizes[~is_thin], sizes[is_thin].sum()), width)
        cells[~is_thin], pooled = shares[:-1], shares[-1]
        ends = (sizes[is_thin].cumsum() * pooled / (sizes[is_thin].sum() or 1.0)).round()
        cells[is_thin] = np.diff(ends, prepend=0)
        return [0, *cells.cumsum().tolist()]

    def _draw_foot(self, canvas: Canvas, bar: Bar, xs: range, axis: int) -> None:
        """Under a bar: its name in the axis, then its classes or mean, then its share."""
        canvas.write(xs.start, axis, [("─" * (len(xs) - 1) + "┴", "frame")])
        room = len(xs) - 1
        if width_of(bar.name) <= room or room >= 3:
            name = clipped(bar.name, room)
            name = f" {name} " if width_of(name) + 2 <= room else name
            canvas.write(_centred(xs[:-1], name), axis, [(name, "bold")])
        if self.tree.classes:
            canvas.write(xs.start, axis + 1, class_bar(bar.summary, max(room, 1)))
        mean = "" if self.tree.classes else typical(self.tree, bar.summary)
        for y, text in enumerate([mean, percent(bar.end - bar.start)], axis + 1):
            if len(text) <= room:
                canvas.write(_centred(xs[:-1], text), y, [(text, "")])

    def _draw_gain(self, canvas: Canvas, xs: range, ys: range) -> None:
        """Name the clear area near its middle, if there is room."""
        text = self._area
        spots = [
            (x, y)
            for y in ys[:-1]
            for x in range(xs.start, xs.stop - len(text) - 1)
            if canvas.is_clear(x, y, len(text) + 2)
        ]
        if spots and self.gain:
            middle_x, middle_y = np.mean(spots, axis=0).tolist()
            x, y = min(
                spots, key=lambda at: abs(at[0] - middle_x) + 3 * abs(at[1] - middle_y + 0.3)
            )
            canvas.write(x + 1, y, [(text, "accent bold")])

    def svg(self, where: str) -> str:
        panel = figure.Panel(Scale(0, 1), Scale(0, self.highest * 1.08), bottom=440)
        parts = [
            panel.box(0, 1, 0, self.before, fill=figure.ACCENT_TINT),
            *panel.left_axis(self.measure, grid=False),
        ]
        for bar in self.bars:
            parts += self._svg_bar(panel, bar)
        y = panel.y(self.before)
        parts += [
            figure.rule(figure.LEFT, panel.bottom, figure.RIGHT, panel.bottom, svg.MUTED),
            figure.rule(figure.LEFT, y, figure.RIGHT, y, figure.ACCENT, stroke_width=2.5),
            *figure.callout(0, y - 9, f"before: {short_number(self.before)}", figure.ACCENT),
            figure.words(508, 520, "Each branch is as wide as its share of the rows", font_size=15),
            *figure.key(list(enumerate(self.tree.classes))),
        ]
        low = [bar for bar in self.bars if panel.y(bar.height) - y > 70]
        if low and self.gain:
            clearest = max(low, key=lambda bar: (bar.end - bar.start) * (self.before - bar.height))
            x = panel.x((clearest.start + clearest.end) / 2)
            middle = (y + panel.y(clearest.height)) / 2
            parts += figure.callout(x, middle, self._area, figure.ACCENT, 22)
        return figure.document(
            f"Splitting {where} on {' and '.join(self.split.columns)}", self.sum(), parts
        )

    def _svg_bar(self, panel: figure.Panel, bar: Bar) -> list[str]:
        left, right, foot = panel.x(bar.start), panel.x(bar.end), panel.bottom
        parts = [panel.box(bar.start, bar.end, 0, bar.height, fill=SHADE)]
        if bar.height > self.before:
            parts.append(panel.box(bar.start, bar.end, self.before, bar.height, fill=EXCESS))
        room, middle = right - left - 3, (left + right) / 2
        if room < 1:
            return parts
        parts.append(
            figure.rule(right, panel.y(bar.height), right, foot, svg.PAPER, stroke_width=1.5)
        )
        share = percent(bar.end - bar.start)
        if self.tree.classes:
            x = left + 1.5
            for index, part in enumerate(bar.summary.probabilities().tolist()):
                if part:
                    parts.append(svg.rect(x, foot + 6, part * room, 10, fill=class_colour(index)))
                x += part * room
        elif svg.text_width(mean := f"mean {typical(self.tree, bar.summary)}") < room:
            parts.append(figure.words(middle, foot + 16, mean, fill=svg.MUTED))
        parts.append(
            figure.words(middle, foot + 35, svg.shortened(bar.name, room + 6), font_weight="bold")
        )
        if svg.text_width(share) < room:
            parts.append(figure.words(middle, foot + 52, share, fill=svg.MUTED))
        text, top = short_number(bar.height) if bar.height else "pure", panel.y(bar.height)
        if svg.text_width(text) < room:
            is_inside = foot - top > 40
            y = max(top, panel.y(self.before)) + 18 if is_inside else top - 6
            parts.append(figure.words(middle, y, text, fill=svg.PAPER if is_inside else svg.MUTED))
        return parts


def _draw_bar(canvas: Canvas, xs: range, axis: int, cells: float, level: int) -> None:
    """What rises above the parent's line counts against the gain, and looks it."""
    for x in xs:
        if level and cells > level + 1 / 16:
            canvas.column(x, axis - 1, cells, "bad")
        canvas.column(x, axis - 1, min(cells, level or cells), "dim")
    for y in range(axis):
        character, style = canvas.at(xs[-1], y)
        if character == "█":
            canvas.put(xs[-1], y, "▉", style)


def _draw_height(canvas: Canvas, bar: Bar, xs: range, axis: int, level: int) -> None:
    """Inside the foot of a bar, or just over one that is too low for that."""
    text = short_number(bar.height) if bar.height else "pure"
    x = _centred(xs[:-1], text)
    if len(text) < len(xs) and level > 1:
        if canvas.at(x, axis - 1)[0] == "█":
            canvas.write(x, axis - 1, [(text, "dim caret")])
        else:
            canvas.write(x, axis - 1 - bool(bar.height), [(text, "dim")])


def _centred(xs: range, text: str) -> int:
    return xs.start + (len(xs) - width_of(text)) // 2
