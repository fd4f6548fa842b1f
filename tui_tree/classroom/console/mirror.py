"""What a terminal would show of a program's output."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

import pyte

from tui_tree.classroom.server.process import Size
from tui_tree.classroom.server.protocol import Picture
from tui_tree.text import visible

_NAMED = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")


class Mirror:
    def __init__(self, size: Size) -> None:
        self._screen = pyte.Screen(*size)
        self._screen.set_mode(pyte.modes.LNM)  # A plain seat may end its lines with \n alone.
        self._stream = pyte.ByteStream(self._screen)
        self._lines: dict[int, list[list[str]]] = {}

    def feed(self, data: bytes, size: Size) -> None:
        self._screen.resize(*size[::-1])
        # pyte fails on some sequences that a student could type, and then starts afresh.
        with suppress(Exception):
            self._stream.feed(data)

    def picture(self) -> Picture:
        screen = self._screen
        for y in screen.dirty:
            cells = (screen.buffer[y][x] for x in range(screen.columns))
            runs = groupby(cells, lambda c: _style(c.fg, c.bg, c.bold, c.underscore, c.reverse))
            self._lines[y] = [[visible("".join(c.data for c in run)), style] for style, run in runs]
        screen.dirty.clear()
        return [self._lines[y] for y in range(screen.lines)]


@lru_cache(maxsize=1024)
def _style(text: str, ground: str, bold: bool, underline: bool, reverse: bool) -> str:
    words = {"bold": bold, "underline": underline, "reverse": reverse}
    parts = [word for word, is_on in words.items() if is_on]
    parts += [
        lead + name for lead, each in (("", text), ("on ", ground)) if (name := _colour(each))
    ]
    return " ".join(parts) or "none"


def _colour(name: str) -> str | None:
    """From pyte's name to Rich's. None leaves it to whatever shows the picture."""
    if re.fullmatch("[0-9a-f]{6}", name):
        return f"#{name}"
    name = name.replace("brown", "yellow").replace("bright", "bright_")
    return name if name.removeprefix("bright_") in _NAMED else None
