"""What every dialog shares."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Input

from tui_tree.drawing.lines import Line, wrapped
from tui_tree.reading.databases.address import may_show_password
from tui_tree.text import visible
from tui_tree.ui.keyboard import bound
from tui_tree.ui.widgets.lines import Lines, Page, text_of
from tui_tree.ui.widgets.margins import unsaved_warning

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

BACK = ("Esc", "back")
SMALLEST = Size(60, 16)


class Dialog(ModalScreen[None], inherit_bindings=False):
    app: ExplorerApp
    AUTO_FOCUS = "Input, Choice, TextPane"
    BINDINGS = [bound("escape", "close")]
    covers_screen = False
    takes_lines = False
    """Whether a paste keeps its line breaks and tabs."""

    def __init__(self, heading: str) -> None:
        super().__init__(classes="covering" if self.covers_screen else None)
        self.heading, self.box = heading, Vertical(id="dialog")
        self.cancelled: Callable[[], object] = lambda: None
        """What follows Esc."""

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def hints(self) -> Iterable[tuple[str, str]]:
        """Keys and what each does, for the bottom of the frame."""
        return [BACK]

    def on_mount(self) -> None:
        self.follow()

    def on_resize(self) -> None:
        self.call_after_refresh(self.follow)  # The hints depend on what now fits.

    def on_input_changed(self) -> None:
        self.app.update()

    def follow(self) -> None:
        legend: Line = []
        for key, action in self.hints():
            legend += [("  " if legend else "", ""), (key, "key"), (f" {action}", "dim")]
        if (frame := (self.heading, legend)) != self._framed:
            self._framed = frame
            self.box.border_title = text_of([(self.heading, "heading")], self.app.looks)
            self.box.border_subtitle = text_of(legend, self.app.looks)
        for lines in self.query(Lines):
            lines.redraw()

    _framed: object = None

    def action_close(self) -> None:
        self.dismiss()
        self.cancelled()


class TextInput(Input):
    _takes_addresses = False

    def hide_passwords(self) -> None:
        """Mask the text for as long as it is an address with a password."""
        self._takes_addresses = True

    def watch_value(self, value: str) -> None:
        if self._takes_addresses:
            self.password = may_show_password(value)


def text_input(text: str = "", placeholder: str = "") -> TextInput:
    """Its cursor doesn't blink, so an idle screen sends nothing."""
    field = TextInput(visible(text), visible(placeholder), select_on_focus=False, compact=True)
    field.cursor_blink = False
    return field


class Caption(Lines):
    """Lines from a function of the width. With no `height`, it is as tall as they are."""

    def __init__(self, lines: Callable[[int], list[Line]], height: int | None = None) -> None:
        super().__init__()
        self._lines = lines
        self.styles.height = "auto" if height is None else height

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def draw(self, width: int, height: int) -> Page:
        return Page(self._lines(width))


class TooSmall(Dialog, inherit_bindings=False):
    """Keys do nothing where their effect can't be seen."""

    BINDINGS = [bound("q", "app.perform('quit')")]
    covers_screen = True

    def __init__(self) -> None:
        super().__init__("")

    @staticmethod
    def fits(size: Size) -> bool:
        return size.width >= SMALLEST.width and size.height >= SMALLEST.height

    def contents(self) -> ComposeResult:
        yield Caption(self._lines, SMALLEST.height)

    def _lines(self, width: int) -> list[Line]:
        sizes = ("{}x{}".format(*size) for size in (self.app.size, SMALLEST))
        text = "This window is {}. Please make it at least {}.".format(*sizes)
        return wrapped(text, width) + unsaved_warning(self.app, width)
