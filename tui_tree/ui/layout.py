"""Where each pane goes, and the frame around it."""

from __future__ import annotations

from dataclasses import dataclass

from tui_tree.drawing.lines import Line, clipped, fit_line, line_width, width_of
from tui_tree.ui.widgets.pane import Dialog, Pane

SMALLEST = (60, 16)


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


def three_boxes(room: Box, has_view: bool, tree_wants: int) -> list[Box]:
    """The tree and the ranking side by side, over the rows or a view, which needs more room."""
    upper = max(6, room.height * 36 // 100 if has_view else round(room.height * 0.62))
    left = min(max(tree_wants, room.width * 52 // 100), room.width * 60 // 100)
    return [
        Box(room.x, room.y, left, upper),
        Box(room.x + left, room.y, room.width - left, upper),
        Box(room.x, room.y + upper, room.width, room.height - upper),
    ]


def dialog_box(dialog: Dialog, room: Box) -> Box:
    if dialog.fills_screen:
        return room
    width, height = (side + 2 for side in dialog.size(room.width - 4, room.height - 2))
    return Box((room.width - width) // 2, room.y + (room.height - height) // 3, width, height)


def framed(pane: Pane, box: Box, number: str = "") -> list[Line]:
    """The pane's lines in a frame, which is heavy where the keys go."""
    width, height = box.width - 2, max(box.height - 2, 0)
    lines = pane.draw(width, height)[:height]
    corners, across, down, thumb = (
        ("┏┓┗┛", "━", "┃", "█") if pane.focused else ("╭╮╰╯", "─", "│", "┃")
    )
    style = "accent" if pane.focused else "frame"

    def edge(left: str, label: Line, right: str) -> Line:
        if label:
            label = [(" ", ""), *fit_line(label, min(line_width(label), width - 4)), (" ", "")]
        return [
            *fit_line([(left + across, style), *label], width + 1, (across, style)),
            (right, style),
        ]

    title = clipped(pane.title(), width - 6)
    heading = ([(number + " ", "key")] if number else []) + [(title, "heading")]
    first, last = _thumb(pane, height)
    body = [
        [
            (down, style),
            *fit_line(lines[y] if y < len(lines) else [], width),
            (thumb if first <= y < last else down, style),
        ]
        for y in range(height)
    ]
    top = edge(corners[0], heading if title else [], corners[1])
    return [top, *body, edge(corners[2], pane.legend(), corners[3])]


def _thumb(pane: Pane, height: int) -> tuple[int, int]:
    top, length = pane.scrolled or (0, 0)
    if length <= pane.page:
        return 0, 0
    size = max(1, min(height * pane.page // length, height - 1))
    first = round((height - size) * top / (length - pane.page))
    return first, first + size


def overlaid(under: Line, over: Line, x: int, width: int) -> Line:
    """`over` laid on `under` from cell `x`, with the rest of `under` faded."""
    left, right, at = "", "", 0
    end = x + line_width(over)
    for character in "".join(text for text, _ in under):
        size = width_of(character)
        if at + size <= x:
            left += character
        elif at >= end:
            right += character
        at += size
    return [
        (left + " " * (x - width_of(left)), "frame"),
        *over,
        (" " * (width - end - width_of(right)) + right, "frame"),
    ]
