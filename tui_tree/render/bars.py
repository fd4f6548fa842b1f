"""Small bars, and the one-line account of a node that every pane uses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import decision
from tui_tree.engine.tree import Tree
from tui_tree.render.lines import Line, clipped, fit, width_of
from tui_tree.render.palette import class_fill
from tui_tree.render.prediction import certainty, prediction
from tui_tree.text import count

EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(share: float, width: int) -> str:
    """Exactly `width` cells. Any share above zero shows."""
    eighths = max(round(min(share, 1) * width * 8), share > 0)
    return ("█" * (eighths // 8) + EIGHTHS[eighths % 8]).ljust(width)[:width]


def class_bar(summary: Summary, width: int) -> Line:
    """The classes' shares, each in its own colour and pattern. A minority gets a cell."""
    assert summary.counts is not None
    if not summary.size:
        return [(" " * width, "")]
    present = summary.counts.nonzero()[0]
    ends = (summary.counts[present].cumsum() * (width / summary.size)).round().astype(int)
    cells = np.diff(ends, prepend=0).tolist()
    # In a very short bar, one cell would greatly overstate a small minority.
    is_slight = width <= 4 and summary.counts.max() >= summary.size * 11 / 12
    if len(cells) > 1 and max(cells) == width and not is_slight:
        second = summary.counts[present].argsort()[-2]
        cells[cells.index(width)] -= 1
        cells[second] += 1
    return [
        (class_fill(index) * length, f"class:{index}")
        for index, length in zip(present.tolist(), cells, strict=True)
        if length
    ]


def spread_bar(summary: Summary, root: Summary, width: int) -> Line:
    """A mean, with a standard deviation each way, on a scale centred on the root's mean."""
    if not summary.size or width < 1:
        return [(" " * width, "")]
    reach = 2.5 * math.sqrt(root.variance) or 1.0
    deviation = math.sqrt(summary.variance)
    low, middle, high = (
        min(max(int((0.5 + (summary.mean + away - root.mean) / (2 * reach)) * width), 0), width - 1)
        for away in (-deviation, 0, deviation)
    )
    return [
        ("·" * low, "frame"),
        ("─" * (middle - low) + "●" + "─" * (high - middle), "accent"),
        ("·" * (width - 1 - high), "frame"),
    ]


def class_legend(classes: Sequence[str]) -> Line:
    swatch_width = 2 if len(classes) < 3 else 1
    line: Line = []
    for index, name in enumerate(classes[:12]):
        gap = "  " if index else ""
        line.append((gap + class_fill(index) * swatch_width, f"class:{index}"))
        line.append((" " + clipped(name, 14), ""))
    return line


@dataclass(frozen=True)
class NodeColumns:
    """Widths for a node's size, bar and prediction, so that several nodes line up."""

    tree: Tree
    size: int
    bar: int
    name: int
    certainty: int

    @classmethod
    def fitting(cls, tree: Tree, summaries: Sequence[Summary], room: int) -> "NodeColumns":
        """As wide as `room` allows, with at least a short bar and the start of each name."""
        size = max(len(count(summary.size)) for summary in summaries)
        if tree.classes:
            name, sure = min(max(map(width_of, tree.classes)), 16), 4
        else:
            name = max(len(prediction(tree, summary)) for summary in summaries)
            sure = max(len(certainty(summary)) for summary in summaries)
        spare = room - size - sure - 4
        if tree.classes and name > 5:
            name = min(name, max(spare - 4, 4))
        shortest_bar = 3 if tree.classes else 0
        return cls(tree, size, min(max(spare - name, shortest_bar), 24), name, sure)

    @property
    def width(self) -> int:
        return self.size + self.bar + self.name + self.certainty + 4

    def line(self, summary: Summary) -> Line:
        tree = self.tree
        size = (f" {count(summary.size):>{self.size}} ", "")
        if not summary.size:
            return [size, (fit("no rows", self.width - self.size - 2), "dim")]
        sure = fit(certainty(summary), self.certainty, "right" if tree.classes else "left")
        name = fit(prediction(tree, summary), self.name, "left" if tree.classes else "right")
        if tree.classes:
            drawn, style = class_bar(summary, self.bar), f"class:{decision(summary)}"
        else:
            drawn, style = spread_bar(summary, tree.root.summary, self.bar), ""
        return [size, *drawn, (f" {name} {sure}", style)]
