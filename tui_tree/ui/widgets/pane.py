"""What every pane, view and dialog is: something that draws lines and answers keys.

Panes hold only how they are scrolled. They draw from the explorer afresh for each frame, and
only the lines that are in sight.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from tui_tree.drawing.lines import Line, fit_line, indented, restyled

BACK = ("Esc", "back")


@dataclass(frozen=True)
class PaneKey:
    """A key that one pane answers, ahead of the keys in the action table."""

    keys: tuple[str, ...]
    label: str
    """A word or two for the footer."""
    help: str
    method: str | None = None
    """The pane's method to call; None only describes a key that the action table handles."""


class Pane:
    KEYS: tuple[PaneKey, ...] = ()
    focused = False
    page = 10
    """How many lines were last in sight."""
    scrolled: tuple[int, int] | None = None
    """The first line in sight and the number of lines, for the scroll bar."""

    def title(self) -> str:
        return ""

    def legend(self) -> Line:
        """For the bottom of the frame."""
        return []

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def move(self, step: int) -> None:
        """Up or down, by a line, a page or, for Home and End, a great many lines."""

    def sideways(self, step: int) -> None:
        """Left or right."""

    def choose(self) -> None:
        """Enter."""

    def toggle(self) -> None:
        """Space."""

    def click(self, x: int, y: int) -> None:
        """A click on the lines that were drawn."""

    def back(self) -> bool:
        """Esc. True if the pane had something to back out of."""
        return False


class ListPane(Pane):
    """Items with a cursor, under `heading_lines` lines that don't scroll."""

    cursor = 0
    top = 0
    heading_lines = 0

    def length(self) -> int:
        raise NotImplementedError

    def place(self, index: int) -> None:
        self.cursor = index

    def move(self, step: int) -> None:
        self.place(max(0, min(self.cursor + step, self.length() - 1)))

    def click(self, x: int, y: int) -> None:
        index = self.top + y - self.heading_lines
        if index == self.cursor:
            self.choose()
        elif 0 <= y - self.heading_lines < self.page and index < self.length():
            self.place(index)

    def in_sight(self, height: int) -> range:
        """The items to draw in `height` lines, scrolled as little as keeps the cursor there."""
        length, self.page = self.length(), max(height, 1)
        self.cursor = max(0, min(self.cursor, length - 1))
        lowest = max(self.top, self.cursor - self.page + 1)
        self.top = max(0, min(lowest, self.cursor, length - self.page))
        self.scrolled = (self.top, length)
        return range(self.top, min(self.top + self.page, length))

    def with_cursor(self, index: int, line: Line, width: int) -> Line:
        """An item's line, after a one-cell margin that marks the cursor without colour."""
        if index != self.cursor:
            return [(" ", ""), *line]
        marked = fit_line([("▸", "accent"), *line], width)
        return restyled(marked, "cursor" if self.focused else "marked")


class TextPane(Pane):
    """Lines that scroll."""

    top = 0

    def lines(self, width: int) -> list[Line]:
        raise NotImplementedError

    def move(self, step: int) -> None:
        self.top = max(0, self.top + step)

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self.lines(width - 2)
        self.page, self.top = height, max(0, min(self.top, len(lines) - height))
        self.scrolled = (self.top, len(lines))
        return indented(lines[self.top : self.top + height])


class Dialog(Pane):
    """A pane that floats over the rest and takes every key. Esc closes it."""

    focused = True
    fills_screen = False
    """Nothing else shows behind it."""

    def size(self, width: int, height: int) -> tuple[int, int]:
        """The room that it wants inside its frame, out of the most there is."""
        return min(width, 76), height

    def press(self, key: str) -> bool:
        """Take a key, or leave it to the usual ones for moving and choosing.

        A printable key is its character, and pasted text comes one character at a time.
        """
        return False


def key_hints(hints: Iterable[tuple[str, str]], style: str = "dim") -> Line:
    """Keys and what each does, for a legend."""
    line: Line = []
    for key, action in hints:
        gap = [("  ", style)] if line else []
        line += [*gap, (key, "key"), (f" {action}", style)]
    return line
