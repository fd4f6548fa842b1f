"""A grid of terminal cells to draw on, and a plot with axes inside one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from tui_tree.drawing.lines import Line, Span, clipped, width_of
from tui_tree.drawing.scales import Scale, Tick
from tui_tree.engine.table import Floats

RISING = " ▁▂▃▄▅▆▇█"
BRAILLE = 0x2800
DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
"""[column][row]: the bit of each of a braille character's eight dots."""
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
        start = x
        for text, style in line:
            for character in clipped(text, self.width - x):
                size = width_of(character)
                if size:
                    self.put(x, y, character, style)
                    if size == 2:
                        self.put(x + 1, y, "", style)
                elif x > start and self.at(x - 1, y)[0]:
                    self.put(x - 1, y, self.at(x - 1, y)[0] + character, style)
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

    def dot(self, x: int, y: int, style: str) -> None:
        """A braille dot, of which a cell has two across and four down."""
        held = ord(self.at(x // 2, y // 4)[0][:1] or " ") - BRAILLE
        bits = (held if 0 <= held < 256 else 0) | DOTS[x % 2][y % 4]
        self.put(x // 2, y // 4, chr(BRAILLE + bits), style)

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

    def curve(self, across: Floats, up: Floats, style: str, dotted: bool = False) -> None:
        """A line through points that come in order from left to right."""
        wide, tall = 2 * len(self.xs), 4 * len(self.ys)
        xs = (2 * self.xs.start + self.across.cell(across, wide)).tolist()
        ys = (4 * self.ys.stop - 1 - self.up.cell(up, tall)).tolist()
        points = [point for point, _ in groupby(zip(xs, ys, strict=True))]
        for (x, y), (next_x, next_y) in pairwise(points + points[-1:]):
            steps = max(abs(next_x - x), abs(next_y - y), 1)
            for step in range(steps):
                at = x + round((next_x - x) * step / steps), y + round((next_y - y) * step / steps)
                if not (dotted and at[0] % 2):
                    self.canvas.dot(*at, style)

    def upright(self, x: int, ys: range, character: str, style: str) -> None:
        """A vertical line that passes behind what is already drawn."""
        for y in ys:
            if self.canvas.is_clear(x, y):
                self.canvas.put(x, y, character, style)


def gutter(ticks: list[Tick]) -> int:
    """Where a plot starts, to leave room for these labels and the axis on its left."""
    return 3 + min(max((width_of(text) for _, text in ticks), default=0), 12)


def peaks(scale: Scale, across: Floats, up: Floats, parts: int) -> tuple[Floats, Floats]:
    """The highest of the rising points in each part of an axis, so that no peak is lost."""
    edges = across.searchsorted(scale.value(np.arange(1, parts) / parts)).tolist()
    spans = [(start, end) for start, end in pairwise([0, *edges, len(across)]) if end > start]
    highest = [start + int(up[start:end].argmax()) for start, end in spans]
    return across[highest], up[highest]
