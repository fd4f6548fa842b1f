"""Someone else's screen, in a widget."""

from __future__ import annotations

from itertools import zip_longest

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_tree.classroom.server.protocol import Picture


class PictureView(Widget):
    """It repaints only the lines that change, since sixty seats may be doing so at once."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._picture: Picture = []

    def show(self, picture: Picture) -> None:
        pairs, self._picture = zip_longest(self._picture, picture), picture
        changed = [y for y, (old, new) in enumerate(pairs) if old != new]
        if changed:
            self.styles.width = sum(cell_len(text) for line in picture[:1] for text, _ in line)
            self.styles.height = len(picture)
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        line, ground = self._picture[y] if y < len(self._picture) else [], self.rich_style
        strip = Strip([Segment(text, ground + Style.parse(style)) for text, style in line])
        return strip.adjust_cell_length(self.size.width, ground)
