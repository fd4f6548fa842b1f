"""Text to read that is too long for where it came from."""

from collections.abc import Sequence

from tui_tree.drawing.lines import Line, wrapped
from tui_tree.ui.host import Host
from tui_tree.ui.widgets.pane import BACK, Dialog, TextPane, key_hints


class TextDialog(TextPane, Dialog):
    def __init__(self, host: Host, heading: str, paragraphs: Sequence[Line | str]) -> None:
        self.host, self.heading, self.paragraphs = host, heading, paragraphs
        self._wrapped: dict[int, list[Line]] = {}

    def title(self) -> str:
        return self.heading

    def legend(self) -> Line:
        return key_hints([("↑↓", "scroll"), BACK])

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, 84)
        return width, min(height, len(self.lines(width - 2)))

    def lines(self, width: int) -> list[Line]:
        if width not in self._wrapped:
            self._wrapped[width] = [ln for each in self.paragraphs for ln in wrapped(each, width)]
        return self._wrapped[width]

    def choose(self) -> None:
        self.host.close(self)

    toggle = choose
