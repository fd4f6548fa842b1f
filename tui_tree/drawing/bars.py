"""Small bars, and the one-line account of a node that every pane uses."""

import math
from collections.abc import Sequence

import numpy as np

from tui_tree.drawing.lines import Line, clipped
from tui_tree.drawing.palette import class_fill
from tui_tree.engine.dataset import Summary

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
