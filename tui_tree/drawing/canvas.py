"""A grid of terminal cells to draw on, and a plot with axes inside one."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np

from tui_tree.drawing.lines import Line, Span, clipped, width_of
from tui_tree.drawing.scales import Scale, Tick
from tui_tree.drawing.strokes import Strokes
from tui_tree.engine.table import Floats

RISING = " ▁▂▃▄▅▆▇█"
BLANK: Span = (" ", "")


class Canvas:
    """What is drawn outside it is dropped. A wide character leaves the next cell empty."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells = [[BLANK] * width for _ in range(height)]
        self._grounds = [[""] * width for _ in range(height)]

    def put(self, x: int, y: int, character: str, style: str = "") -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            row = self._cells[y]
            if character and not row[x][0]:
                row[x - 1] = BLANK
            if x + 1 < self.width and not row[x + 1][0]:
                row[x + 1] = BLANK
            row[x] = (character, style)

    def at(self, x: int, y: int) -> Span:
        """Beyond the edge there is nothing, not even a blank."""
        return self._cells[y][x] if 0 <= x < self.width and 0 <= y < self.height else ("", "")

    def is_clear(self, x: int, y: int, length: int = 1) -> bool:
        return all(self.at(x + step, y) == BLANK for step in range(length))

    def write(self, x: int, y: int, line: Line) -> None:
        """What runs past the right edge ends in an ellipsis."""
        for text, style in line:
            text = clipped(text, self.width - x)
            self.paste(x, y, [(text, style)])
            x += width_of(text)

    def paste(self, x: int, y: int, line: Line) -> None:
        """Safe text, cut off at the edges as by a window. Half a wide character is left out."""
        for text, style in line:
            for glyph in _glyphs(text):
                size = width_of(glyph)
                if size and x >= 0 and x + size <= self.width:
                    self.put(x, y, glyph, style)
                    for rest in range(x + 1, x + size):
                        self.put(rest, y, "", style)
                x += size

    def shade(self, xs: range, ys: range, ground: str) -> None:
        for y in ys:
            if 0 <= y < self.height:
                row = self._grounds[y]
                row[xs.start : xs.stop] = [ground] * len(row[xs.start : xs.stop])

    def column(self, x: int, bottom: int, cells: float, style: str) -> None:
        """A bar that rises from the row `bottom`. Any height above zero shows."""
        eighths = max(round(cells * 8), int(cells > 0))
        for step in range(math.ceil(eighths / 8)):
            self.put(x, bottom - step, RISING[min(eighths - 8 * step, 8)], style)

    def lines(self) -> list[Line]:
        lines = []
        for cells, grounds in zip(self._cells, self._grounds, strict=True):
            runs = groupby(zip(cells, grounds, strict=True), lambda pair: (pair[0][1], pair[1]))
            lines.append(
                [
                    ("".join(cell[0] for cell, _ in run), " ".join(filter(None, styles)))
                    for styles, run in runs
                ]
            )
        return lines


@dataclass(frozen=True)
class Plot:
    """Part of a canvas, with a scale each way. Its axes lie just outside it."""

    canvas: Canvas
    xs: range
    ys: range
    across: Scale
    up: Scale

    def x(self, value: float) -> int:
        return self.xs[int(self.across.cell(value, len(self.xs)))]

    def y(self, value: float) -> int:
        return self.ys[-1 - int(self.up.cell(value, len(self.ys)))]

    def left_axis(self, ticks: list[Tick]) -> None:
        edge = self.xs.start - 1
        for y in self.ys:
            self.canvas.put(edge, y, "│", "frame")
        for y, text in {self.y(value): text for value, text in reversed(ticks)}.items():
            text = clipped(text, edge - 1)
            self.canvas.write(edge - 1 - width_of(text), y, [(text + " ", "dim"), ("┤", "frame")])

    def bottom_axis(self, y: int) -> None:
        """One line, with each label just after its tick."""
        self.canvas.write(self.xs.start - 1, y, [("└" + "─" * len(self.xs), "frame")])
        free = 0
        apart = 12 if self.across.is_date else 6 if self.across.is_log else 8
        for value, text in self.across.ticks(len(self.xs) // apart):
            x = self.x(value)
            if x >= free and x + len(text) < self.canvas.width:
                self.canvas.write(x, y, [("┴", "frame"), (text, "dim")])
                free = x + len(text) + 2

    def steps(self, levels: Floats, strokes: Strokes) -> dict[tuple[int, int], str]:
        """The cells of a solid line, at one level in each column. A NaN breaks it off."""
        rows = [None if math.isnan(level) else self.y(level) for level in levels.tolist()]
        cells = {}
        for x, before, y in zip(self.xs, [None, *rows], rows, strict=False):
            if y is None:
                continue
            if before is None or before == y:
                cells[x, y] = strokes.across
                continue
            upper, lower = sorted((before, y))
            cells |= {(x, between): strokes.upright for between in range(upper + 1, lower)}
            cells[x, upper] = strokes.top_left if y < before else strokes.top_right
            cells[x, lower] = strokes.bottom_right if y < before else strokes.bottom_left
        return cells

    def draw_steps(self, levels: Floats, strokes: Strokes, style: str) -> None:
        for (x, y), stroke in self.steps(levels, strokes).items():
            self.canvas.put(x, y, stroke, style)

    def name_line(self, name: str, flat: Span, avoided: Collection[int] = ()) -> None:
        """Set into a flat stretch of a line, as far to the right as there is one."""
        text = f" {name} "
        for x, y in product(reversed(self.xs), self.ys):
            stretch = range(x - 1, x + len(text) + 1)
            if all(self.canvas.at(at, y) == flat and at not in avoided for at in stretch):
                self.canvas.write(x, y, [(text, flat[1])])
                return

    def upright(self, x: int, ys: range, character: str, style: str) -> None:
        """A vertical line that passes behind what is already drawn."""
        for y in ys:
            if self.canvas.is_clear(x, y):
                self.canvas.put(x, y, character, style)


def gutter(ticks: list[Tick]) -> int:
    """Where a plot starts, to leave room for these labels and the axis on its left."""
    return 3 + min(max((width_of(text) for _, text in ticks), default=0), 12)


def peaks(scale: Scale, starts: Floats, stops: Floats, levels: Floats, parts: int) -> Floats:
    """A step function's highest level in each part of an axis, so that no peak is lost.

    Its steps come in rising order. A part that none reaches is NaN.
    """
    edges = scale.value(np.arange(1, parts) / parts)
    firsts = [0, *stops.searchsorted(edges, side="right").tolist()]
    ends = [*starts.searchsorted(edges).tolist(), len(levels)]
    spans = zip(firsts, ends, strict=True)
    return np.array([levels[first:end].max() if end > first else np.nan for first, end in spans])


def _glyphs(text: str) -> list[str]:
    """Each character, with the accents or the joined emoji that are drawn with it."""
    glyphs: list[str] = []
    for character in text:
        if glyphs and (not width_of(character) or glyphs[-1].endswith("\N{ZERO WIDTH JOINER}")):
            glyphs[-1] += character
        else:
            glyphs.append(character)
    return glyphs
