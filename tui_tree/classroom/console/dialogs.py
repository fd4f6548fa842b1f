"""The console's questions."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from tui_tree.text import visible
from tui_tree.ui.modals.dialog import text_input

LONGEST_MESSAGE = 200


def _box(hints: str) -> Vertical:
    box = Vertical(classes="dialog")
    box.border_subtitle = hints
    return box


class Confirm(ModalScreen[bool]):
    BINDINGS = [Binding("enter,y", "dismiss(True)"), Binding("escape,n", "dismiss(False)")]

    def __init__(self, text: str, verb: str) -> None:
        super().__init__()
        self._text, self._hints = text, f"Enter {verb}  Esc back"

    def compose(self) -> ComposeResult:
        with _box(self._hints):
            yield Static(visible(self._text), markup=False)


class Tell(ModalScreen[None]):
    BINDINGS = [Binding("enter,escape", "dismiss")]

    def __init__(self, *lines: str) -> None:
        super().__init__()
        self._text = "\n".join(map(visible, lines))

    def compose(self) -> ComposeResult:
        with _box("Enter back"):
            yield Static(self._text, markup=False)


class Compose(ModalScreen[str]):
    """Gives a message, or nothing."""

    BINDINGS = [Binding("escape", "dismiss('')")]

    def __init__(self, to: str) -> None:
        super().__init__()
        self._to = to

    def compose(self) -> ComposeResult:
        with _box("Enter send  Esc back"):
            yield Static(f"A message to {self._to}", markup=False)
            field = text_input()
            field.max_length = LONGEST_MESSAGE
            yield field

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())
