"""The frame that the SVG charts share: a 16:9 slide with a title, a key and axes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from tui_tree.drawing import svg
from tui_tree.drawing.lines import Line, plain
from tui_tree.drawing.palette import class_colour
from tui_tree.drawing.scales import Scale
from tui_tree.drawing.svg import INK, MUTED, PAPER, RULE, Attribute
from tui_tree.engine.table import Floats

WIDTH, HEIGHT = 960, 540
LEFT, RIGHT, TOP, BOTTOM = 104, 912, 120, 468
ACCENT, ACCENT_TINT, GRID = "#6236c9", "#efeafd", "#e9ecf1"
TESTED = "#b35c00"
"""A curve on the test rows."""
# Each class's mark, as in the terminal: every other one is hollow.
SHAPES = (
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m0-4.8l4.6 8h-9.2z",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l5 5-5 5-5-5z",
)


def words(x: float, y: float, text: str, anchor: str = "middle", **looks: Attribute) -> str:
    return svg.text(x, y, text, text_anchor=anchor, **looks)


def rule(x: float, y: float, to_x: float, to_y: float, colour: str, **looks: Attribute) -> str:
    return svg.element("line", "", x1=x, y1=y, x2=to_x, y2=to_y, stroke=colour, **looks)


def marks(
    points: Iterable[tuple[float, float]], index: int, size: float = 1, **looks: Attribute
) -> str:
    """Points of one class."""
    shape, colour = SHAPES[index // 2 % len(SHAPES)], class_colour(index)
    path = "".join(f"M{x / size:.1f} {y / size:.1f}{shape}" for x, y in points)
    looks["transform"] = f"scale({size:g})"
    fill = "none" if index % 2 else colour
    return svg.element("path", "", d=path, fill=fill, stroke=colour, stroke_width=1.4, **looks)


def key(entries: Sequence[tuple[int, str]], as_marks: bool = False) -> list[str]:
    """Classes and their names in a line above the chart, for as many as fit."""
    parts: list[str] = []
    x, y = float(LEFT), TOP - 18
    for shown, (index, name) in enumerate(entries):
        name = svg.shortened(name, 170, 14)
        if x + svg.text_width(name, 14) > RIGHT - 90:
            return [*parts, words(x, y + 5, f"and {len(entries) - shown} more", "start")]
        swatch = svg.rect(x, y - 6, 12, 12, rx=2, fill=class_colour(index))
        parts.append(marks([(x + 6, y)], index) if as_marks else swatch)
        parts.append(words(x + 18, y + 5, name, "start", font_size=14))
        x += svg.text_width(name, 14) + 34
    return parts


def document(title: str, subtitle: Line, parts: Iterable[str], note: str = "") -> str:
    room = WIDTH - 80
    beneath = re.sub(" {3}(◆ )?", " · ", plain([subtitle]).strip())
    heading = [
        svg.text(40, 46, svg.shortened(title, room, 24), font_size=24, font_weight="bold"),
        svg.text(40, 73, svg.shortened(beneath, room + 60, 16), font_size=16, fill=MUTED),
    ]
    footing = [
        svg.text(40, HEIGHT - 9, svg.shortened(note, room + 60, 12), font_size=12, fill=MUTED)
    ]
    return svg.document(WIDTH, HEIGHT, title, [*heading, *parts, *(footing if note else [])])


@dataclass(frozen=True)
class Panel:
    """A band of the slide, with a scale each way."""

    across: Scale
    up: Scale
    top: float = TOP
    bottom: float = BOTTOM

    def x(self, value: float) -> float:
        return float(LEFT + self.across.share(value) * (RIGHT - LEFT))

    def y(self, value: float) -> float:
        return float(self.bottom - self.up.share(value) * (self.bottom - self.top))

    def box(self, left: float, right: float, low: float, high: float, **looks: Attribute) -> str:
        x, y = self.x(left), self.y(high)
        return svg.rect(x, y, self.x(right) - x, self.y(low) - y, **looks)

    def left_axis(self, name: str, grid: bool = True) -> list[str]:
        tall = self.bottom - self.top
        middle = self.top + tall / 2
        turned = f"rotate(-90 28 {middle:g})"
        parts = [
            words(28, middle, svg.shortened(name, tall + 30, 15), font_size=15, transform=turned)
        ]
        for value, text in self.up.ticks(max(int(tall / 40), 3)):
            y = self.y(value)
            parts.append(rule(LEFT - 4, y, RIGHT if grid else LEFT, y, GRID if grid else RULE))
            parts.append(words(LEFT - 8, y + 4, text, "end", fill=MUTED))
        return parts

    def bottom_axis(self, name: str) -> list[str]:
        y = self.bottom
        parts = [rule(LEFT, y, RIGHT, y, MUTED)]
        for value, text in self.across.ticks(12 if self.across.is_log else 9):
            x = self.x(value)
            parts += [rule(x, y, x, y + 5, MUTED), words(x, y + 20, text, fill=MUTED)]
        return [
            *parts,
            words((LEFT + RIGHT) / 2, y + 42, svg.shortened(name, 700, 15), font_size=15),
        ]

    def curve(self, across: Floats, up: Floats, colour: str, **looks: Attribute) -> str:
        points = " ".join(
            f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in zip(across, up, strict=True)
        )
        looks = {"stroke_width": 2.5, "stroke_linejoin": "round", **looks}
        return svg.element("polyline", "", points=points, fill="none", stroke=colour, **looks)

    def steps(self, levels: Floats, colour: str) -> list[str]:
        """A level for each equal part of the axis, joined by uprights. A NaN breaks the line."""
        edges = self.across.value(np.arange(len(levels) + 1) / len(levels))
        starts = np.flatnonzero(np.diff(levels, prepend=np.nan) != 0).tolist()
        runs = pairwise([*starts, len(levels)])
        parts = []
        for is_gap, joined in groupby(runs, lambda run: bool(np.isnan(levels[run[0]]))):
            if not is_gap:
                ends = np.array(list(joined))
                heights = levels[ends[:, 0]].repeat(2)
                parts.append(self.curve(edges[ends.ravel()], heights, colour, stroke_width=3))
        return parts

    def spot(self, across: float, up: float, colour: str, radius: float = 5) -> str:
        return svg.element("circle", cx=self.x(across), cy=self.y(up), r=radius, fill=colour)


def callout(x: float, y: float, text: str, colour: str = INK, size: float = 14) -> list[str]:
    """Bold text with a halo, so that it reads over anything, kept inside the chart."""
    half = svg.text_width(text, size) / 2
    x = min(max(x, LEFT + half), RIGHT - half)
    looks: dict[str, Attribute] = {"font_size": size, "font_weight": "bold"}
    halo: dict[str, Attribute] = {"stroke": PAPER, "stroke_width": 4, "stroke_linejoin": "round"}
    return [
        words(x, y, text, "middle", aria_hidden="true", **looks, **halo),
        words(x, y, text, "middle", fill=colour, **looks),
    ]
