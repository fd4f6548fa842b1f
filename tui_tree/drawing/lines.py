"""Styled lines of terminal cells, which any pane or command can draw with.

A span is (text, style). A style is any of these words, separated by spaces:

    bold  dim  accent  good  bad  heading  key  frame   how the text looks
    class:N                                             the Nth class's colour
    tint:N                                              the ground: a wash of that colour
    cursor  marked                                      the ground: under the cursor, or picked out

The text is never markup, and goes through `visible` on its way to the screen.
"""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Literal

from rich.cells import cell_len, chop_cells, set_cell_size

from tui_tree.text import visible

Span = tuple[str, str]
Line = list[Span]
Align = Literal["left", "right", "centre"]


def width_of(text: str) -> int:
    return len(text) if text.isascii() and text.isprintable() else cell_len(visible(text))


def line_width(line: Line) -> int:
    return sum(width_of(text) for text, _ in line)


def clipped(text: str, width: int) -> str:
    """Safe text of at most `width` cells, with an ellipsis where some was cut off."""
    text = text if text.isprintable() else visible(text)
    if width_of(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def shortened(name: str, width: int, others: Iterable[str]) -> str:
    """A name that loses its end or, if it would then look like one of `others`, its middle."""
    if width_of(name) <= width or width < 3:
        return clipped(name, width)
    start = name[: width - 1]
    if not any(other != name and other.startswith(start) for other in others):
        return clipped(name, width)
    name = visible(name)
    end = set_cell_size(name[::-1], (width - 1) // 2).rstrip()[::-1]
    return clipped(name, width - width_of(end)) + end


def fit(text: str, width: int, align: Align = "left") -> str:
    """Safe text of exactly `width` cells."""
    text = clipped(text, width)
    spare = width - width_of(text)
    before = {"left": 0, "right": spare, "centre": spare // 2}[align]
    return " " * before + text + " " * (spare - before)


def fit_line(line: Line, width: int, filler: Span = (" ", "")) -> Line:
    """A safe line of exactly `width` cells."""
    fitted = []
    for text, style in line:
        if width <= 0:
            break
        if text:
            text = clipped(text, width)
            width -= width_of(text)
            fitted.append((text, style))
    return [*fitted, (filler[0] * width, filler[1])] if width > 0 else fitted


def restyled(line: Line, style: str) -> Line:
    return [(text, f"{own} {style}") for text, own in line]


def indented(lines: Iterable[Line], cells: int = 1) -> list[Line]:
    return [[(" " * cells, ""), *line] for line in lines]


def ruled(heading: Line, width: int) -> Line:
    """A heading set into a horizontal rule."""
    return fit_line([("─ ", "frame"), *heading], width, ("─", "frame"))


def wrapped(line: Line | str, width: int, style: str = "") -> list[Line]:
    """A line, or text in one style, broken between words."""
    lines: list[Line] = [[]]
    room = width = max(width, 2)
    for text, own in [(line, style)] if isinstance(line, str) else line:
        for index, word in enumerate(visible(text).split(" ")):
            gap = " " if index else ""
            for piece in chop_cells(word, width) or [""]:
                if len(gap) + width_of(piece) > room:
                    lines.append([])
                    room, gap = width, ""
                before = lines[-1].pop()[0] if lines[-1] and lines[-1][-1][1] == own else ""
                lines[-1].append((before + gap + piece, own))
                room -= len(gap) + width_of(piece)
                gap = ""
    return lines


def columns(rows: Sequence[Sequence[Span]], right: Iterable[int] = (), gap: int = 2) -> list[Line]:
    """Cells lined up in columns. Those numbered in `right` are aligned to the right."""
    right = set(right)
    widths = [max(width_of(text) for text, _ in cells) for cells in zip(*rows, strict=True)]

    def placed(text: str, at: int) -> str:
        cell = fit(text, widths[at], "right" if at in right else "left")
        return " " * gap + cell if at else cell

    return [[(placed(text, at), style) for at, (text, style) in enumerate(row)] for row in rows]


def side_by_side(
    left: Iterable[Line], right: Iterable[Line], left_width: int, between: Sequence[Span] = ()
) -> list[Line]:
    rows = zip_longest(left, right, fillvalue=Line())
    return [[*fit_line(first, left_width), *between, *second] for first, second in rows]


def plain(lines: Iterable[Line]) -> str:
    """Safe text for standard output."""
    return "".join(visible("".join(text for text, _ in line)).rstrip() + "\n" for line in lines)
