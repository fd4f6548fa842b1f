"""Small bars, and the one-line account of a node that every pane uses."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tui_tree.drawing.lines import Line, clipped
from tui_tree.drawing.palette import class_fill
from tui_tree.engine.dataset import Summary
from tui_tree.engine.table import Floats, Ints

EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(share: float, width: int) -> str:
    """Exactly `width` cells. Any share above zero shows."""
    eighths = max(round(min(share, 1) * width * 8), share > 0)
    return ("█" * (eighths // 8) + EIGHTHS[eighths % 8]).ljust(width)[:width]


def shared_out(sizes: Floats, width: int) -> Ints:
    """Each size's whole cells, of at most `width` in all. Equal sizes get equal cells."""
    exact = (sizes * (width / sizes.sum())).round(9)
    cells: Ints = (exact + 0.5).astype(np.intp)
    while cells.sum() > width:
        # Those that rounding favoured most give up a cell together.
        claims = np.where(cells > 0, exact / (cells - 0.5), np.inf)
        cells[claims == claims.min()] -= 1
    return cells


@lru_cache(maxsize=256)
def class_bar(summary: Summary, width: int) -> Line:
    """The classes' shares, each in its own colour and pattern. A minority gets a cell.

    Dots fill the cells that can't be shared out fairly.
    """
    assert summary.counts is not None
    if not summary.size:
        return [(" " * width, "")]
    present = summary.counts.nonzero()[0]
    sizes = summary.counts[present]
    cells = shared_out(sizes, width)
    # In a very short bar, one cell would greatly overstate a small minority.
    is_slight = width <= 4 and sizes.max() >= summary.size * 11 / 12
    if len(cells) > 1 and cells.max() == width > 1 and not is_slight:
        cells[cells.argmax()] -= 1
        is_second = np.isclose(sizes, np.sort(sizes)[-2], rtol=1e-9, atol=0)
        if is_second.sum() == 1:
            cells[is_second] = 1
    line = [
        (class_fill(index) * length, f"class:{index}")
        for index, length in zip(present.tolist(), cells.tolist(), strict=True)
        if length
    ]
    spare = width - int(cells.sum())
    return [*line, ("·" * spare, "frame")] if spare else line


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
