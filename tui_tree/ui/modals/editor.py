"""Type, paste or edit several lines."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import TextArea

from tui_tree.drawing.lines import Line, wrapped
from tui_tree.errors import UserError
from tui_tree.text import visible_lines
from tui_tree.ui.modals.dialog import Caption, Dialog


class Editor(Dialog):
    """`about(text)` says what the text reads as, or raises a UserError, which bars accepting it.

    No plain key accepts, since a terminal may send a paste as keys, line breaks and tabs included.
    """

    AUTO_FOCUS = "TextArea"
    BINDINGS = [
        Binding("ctrl+s,f2", "accept", priority=True),
        Binding("tab", "type_tab", priority=True),
    ]
    covers_screen = takes_lines = True

    def __init__(
        self,
        heading: str,
        text: str,
        about: Callable[[str], str],
        accept: Callable[[str], object],
        cancelled: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(heading)
        self.about, self.accept, self.cancelled = about, accept, cancelled
        self._first = visible_lines(text)
        self.area = TextArea(self._first, soft_wrap=False, show_line_numbers=True, compact=True)
        self.area.cursor_blink = False
        self._said: tuple[str | None, str, bool] = (None, "", False)
        """A text, what it reads as, and whether it can be accepted."""
        self._leaving: str | None = None
        """The text at which Esc was pressed once."""

    def contents(self) -> ComposeResult:
        yield from (self.area, Caption(self._below, 2))

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Ctrl-S", "or"), ("F2", "use this table"), ("Esc", "back")]

    def on_text_area_changed(self) -> None:
        self.app.update()

    def follow(self) -> None:
        if (text := self.area.text) != self._said[0]:
            try:
                self._said = text, self.about(text), True
            except UserError as error:
                self._said = text, str(error), False
        super().follow()

    def _below(self, width: int) -> list[Line]:
        text, said, is_sound = self._said
        if self._leaving == text:
            return wrapped("Esc again drops what you typed.", width, "bad")
        return wrapped(said, width, "good" if is_sound else "accent")

    def action_type_tab(self) -> None:
        self.area.insert("\t")

    def action_accept(self) -> None:
        self.follow()
        if self._said[2]:
            self.dismiss()
            with self.app.attempt():
                self.accept(self.area.text)

    def action_close(self) -> None:
        if self.area.text in (self._first, self._leaving):
            super().action_close()
        else:
            self._leaving = self.area.text
            self.follow()
