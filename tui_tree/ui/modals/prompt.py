"""Type one line."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from textual.app import ComposeResult
from textual.binding import Binding

from tui_tree.drawing.lines import Line, wrapped
from tui_tree.errors import UserError
from tui_tree.ui.modals.dialog import BACK, Caption, Dialog, text_input


class Prompt(Dialog):
    """`feedback(text, width)` is drawn under the text as it is typed, in `lines` lines.

    A UserError from it or from `accept` is shown there instead, and the prompt stays open.
    """

    BINDINGS = [Binding("enter", "accept", priority=True)]

    def __init__(
        self,
        heading: str,
        accept: Callable[[str], object],
        feedback: Callable[[str, int], list[Line]] | str = "",
        text: str = "",
        lines: int = 3,
        verb: str = "accept",
        placeholder: str = "",
    ) -> None:
        super().__init__(heading)
        self.accept, self.feedback, self.verb = accept, feedback, verb
        self.field, self.below = text_input(text, placeholder), Caption(self._below, lines + 1)
        self._refused: tuple[str, str] | None = None
        """A text, and what was wrong with it."""

    def contents(self) -> ComposeResult:
        yield from (self.field, self.below)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Enter", self.verb), BACK]

    def _below(self, width: int) -> list[Line]:
        if self._refused and self._refused[0] == self.field.value:
            return [[], *wrapped(self._refused[1], width, "bad")]
        if isinstance(self.feedback, str):
            return [[], *wrapped(self.feedback, width, "dim")]
        try:
            return [[], *self.feedback(self.field.value, width)]
        except UserError as error:
            return [[], *wrapped(str(error), width, "dim")]

    def action_accept(self) -> None:
        try:
            self.accept(self.field.value.strip())
        except UserError as error:
            self._refused = self.field.value, str(error)
        else:
            self.dismiss()
