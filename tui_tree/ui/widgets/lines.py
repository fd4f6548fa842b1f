"""A widget that shows styled lines, and repaints only those that change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.filter import LineFilter
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.selection import Selection
from textual.strip import Strip
from textual.widget import Widget

from tui_tree.drawing.lines import Line, Span, fit_line, plain
from tui_tree.text import visible
from tui_tree.ui.theme import Looks, style_of

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp


@dataclass(frozen=True)
class Page:
    """What a widget drew, and how that was scrolled."""

    lines: list[Line]
    sight: range = range(0)
    """The items that are shown, a line to each."""
    length: int = 0
    """How many items there are in all."""
    first_line: int = 0
    """Where the first item in sight is."""
    left: int = 0


def text_of(line: Line, looks: Looks) -> Text:
    """For Textual's own widgets. It is never read as markup."""
    return Text.assemble(*((visible(text), style_of(looks, words)) for text, words in line))


@lru_cache(maxsize=512)
def _strip(line: tuple[Span, ...], width: int, looks: Looks, ground: Style) -> Strip:
    """Blanks take on their neighbour's style where that looks the same, to save escape codes."""
    segments: list[Segment] = []
    for text, words in fit_line(list(line), width):
        style = ground + style_of(looks, words)
        last = segments[-1].style if segments else None
        if last is not None and (last.bgcolor, last.reverse) == (style.bgcolor, style.reverse):
            if last == style or text.isspace():
                text, style = segments.pop().text + text, last
            elif segments[-1].text.isspace():
                text = segments.pop().text + text
        segments.append(Segment(text, style))
    return Strip(segments, width)


class Lines(Widget):
    """Only the lines in sight are ever made, so the size of the data doesn't matter."""

    app: ExplorerApp
    # Nothing scrolls it, so a new size needs no second layout and frame.
    virtual_size = Reactive(Size(0, 0), repaint=False)

    def __init__(self) -> None:
        super().__init__()
        self.page = Page([])
        self.auto_links = False
        self._drawn_at = Size()
        self._looks: Looks | None = None
        self._selected_text: Selection | None = None
        self._ground = Style()
        self._is_painting = False

    def draw(self, width: int, height: int) -> Page:
        """It changes nothing, but may ask the explorer for results."""
        raise NotImplementedError

    def redraw(self) -> None:
        old, (width, height) = self.page, self.size
        if not (width and height):
            # It was hidden, so all that it drew before is out of date.
            self._drawn_at = Size()
            self.refresh()
            return
        self.page, self._drawn_at = self.draw(width, height), self.size
        before, after = (page.lines + [[]] * height for page in (old, self.page))
        if changed := [Region(0, y, width, 1) for y in range(height) if before[y] != after[y]]:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size != self._drawn_at and self.size.area:
            self.page, self._drawn_at = self.draw(*self.size), self.size
        # Looked up once for all the lines.
        self._looks, self._selected_text = self.app.looks, self.text_selection
        self._ground = Style(bgcolor=self.background_colors[1].rich_color)
        self._is_painting = True
        try:
            return super().render_lines(crop)
        finally:
            self._is_painting = False

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The styles already suit the theme. Only the frame may have colours to take away."""
        return super().get_line_filters() if self.app.no_color else ()

    def render_line(self, y: int) -> Strip:
        line = self.page.lines[y] if y < len(self.page.lines) else []
        strip = _strip(
            tuple(line), self._drawn_at.width, self._looks or self.app.looks, self._ground
        )
        if self._selected_text and (span := self._selected_text.get_span(y)):
            start, end = (cell_len(strip.text[: None if at < 0 else at]) for at in span)
            chosen = Segment(strip.crop(start, end).text, style_of(self.app.looks, "cursor"))
            strip = Strip.join([strip.crop(0, start), Strip([chosen]), strip.crop(end)])
        # Only the mouse needs each cell's place, and marking them all would double a frame's time.
        return strip if self._is_painting else strip.apply_offsets(0, y)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        lines = [fit_line(line, self.size.width) for line in self.page.lines[: self.size.height]]
        blank = "\n" * (self.size.height - len(lines))
        return selection.extract(plain(lines) + blank), "\n"
