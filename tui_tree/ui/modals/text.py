"""Text to read that is too long for where it came from."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size

from tui_tree.drawing.lines import Line, wrapped
from tui_tree.ui.modals.dialog import BACK, Dialog
from tui_tree.ui.widgets.pane import TextPane

AROUND = 7
"""The lines of a dialog's frame and margins."""


class Scrolled(TextPane):
    """Lines from a function of the width."""

    def __init__(self, lines: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._lines = lines

    def lines(self, width: int) -> list[Line]:
        return self._lines(width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return min(len(self.lines(width - 2)), viewport.height - AROUND)


class TextDialog(Dialog):
    BINDINGS = [
        Binding("enter,q,question_mark", "close", priority=True),
        Binding("space", "focused.turn_page(1)", priority=True),
    ]

    def __init__(self, heading: str, lines: Callable[[int], list[Line]]) -> None:
        super().__init__(heading)
        self.text = Scrolled(cache(lines))

    def contents(self) -> ComposeResult:
        yield self.text

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("↑↓", "scroll"), BACK]


class Sheet(Dialog):
    """Text that fills the screen and scrolls. Enter, ← and → are left to the subclass."""

    BINDINGS = [
        Binding("enter", "enter", priority=True),
        Binding("left", "sideways(-1)", priority=True),
        Binding("right,tab", "sideways(1)", priority=True),
        Binding("space", "focused.turn_page(1)", priority=True),
    ]
    covers_screen = True

    def __init__(self, heading: str) -> None:
        super().__init__(heading)
        self.text = Scrolled(self.lines)

    def lines(self, width: int) -> list[Line]:
        raise NotImplementedError

    def contents(self) -> ComposeResult:
        yield self.text

    def follow(self) -> None:
        self.text.redraw()  # The hints depend on what is in sight.
        super().follow()

    def more(self) -> list[tuple[str, str]]:
        page = self.text.page
        ways = "↑" * bool(page.sight.start) + "↓" * (page.sight.stop < page.length)
        return [(ways, "more")] if ways else []


def paragraphs(texts: Sequence[str]) -> Callable[[int], list[Line]]:
    return lambda width: [line for text in texts for line in wrapped(text, width)]
