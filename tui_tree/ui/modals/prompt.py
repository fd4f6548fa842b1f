"""Type one line."""

from __future__ import annotations

from collections.abc import Callable

from tui_tree.drawing.lines import Line, indented, wrapped
from tui_tree.errors import UserError
from tui_tree.ui.host import Host
from tui_tree.ui.modals.field import Field
from tui_tree.ui.widgets.pane import BACK, Dialog, key_hints


class Prompt(Dialog):
    """`feedback(text, width)` is drawn under the text as it is typed, in `lines` lines.

    A UserError from it or from `accept` is shown there instead, and the prompt stays open.
    """

    def __init__(
        self,
        host: Host,
        heading: str,
        accept: Callable[[str], object],
        feedback: Callable[[str, int], list[Line]] | str = "",
        text: str = "",
        lines: int = 3,
        verb: str = "accept",
    ) -> None:
        self.host, self.heading, self.accept, self.feedback = host, heading, accept, feedback
        self.field, self.lines, self.verb = Field(text), lines, verb
        self.error = ""

    def title(self) -> str:
        return self.heading

    def legend(self) -> Line:
        return key_hints([("Enter", self.verb), BACK])

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 84), min(height, 2 + self.lines)

    def draw(self, width: int, height: int) -> list[Line]:
        room = width - 2
        try:
            if self.error:
                below = wrapped(self.error, room, "bad")
            elif isinstance(self.feedback, str):
                below = wrapped(self.feedback, room, "dim")
            else:
                below = self.feedback(self.field.text, room)
        except UserError as error:
            below = wrapped(str(error), room, "dim")
        typed = [("› ", "accent"), *self.field.line(room - 2)]
        return indented([typed, [], *below])

    def press(self, key: str) -> bool:
        self.error = ""
        return self.field.press(key)

    def choose(self) -> None:
        try:
            self.accept(self.field.text.strip())
        except UserError as error:
            self.error = str(error)
        else:
            self.host.close(self)
