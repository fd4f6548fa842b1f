"""Fill in a few named fields."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Label

from tui_tree.drawing.lines import Line, fit, width_of, wrapped
from tui_tree.errors import UserError
from tui_tree.text import visible
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.modals.dialog import BACK, Caption, Dialog, text_input
from tui_tree.ui.widgets.lines import Lines, Page


@dataclass(frozen=True)
class Field:
    text: str = ""
    placeholder: str = ""
    hint: str = ""
    words: Sequence[str] = ()
    """If there are any, the text is one of them, and isn't typed."""


class Choice(Lines, can_focus=True):
    """One of a few words, all in sight."""

    BINDINGS = [*bound_pair("left,h", "right,l,space", "turn")]

    def __init__(self, words: Sequence[str], value: str) -> None:
        super().__init__()
        self.words, self.value = list(words), value

    def action_turn(self, step: int) -> None:
        self.value = self.words[(self.words.index(self.value) + step) % len(self.words)]

    def on_click(self) -> None:
        with self.app.attempt():
            self.action_turn(1)

    def draw(self, width: int, height: int) -> Page:
        return Page([choice_line(self.words, self.value)])


def choice_line(words: Iterable[str], chosen: str) -> Line:
    return [(f"[{w}] ", "accent bold") if w == chosen else (f" {w}  ", "dim") for w in words]


class Form(Dialog):
    """Enter gives all the fields' texts to `accept`, whose UserError is shown."""

    BINDINGS = [
        Binding("up", "app.focus_previous", priority=True),
        Binding("down", "app.focus_next", priority=True),
        bound("shift+tab", "app.focus_previous"),
        bound("tab", "app.focus_next"),
        Binding("enter", "accept", priority=True),
    ]

    def __init__(
        self,
        heading: str,
        fields: Mapping[str, Field],
        accept: Callable[[dict[str, str]], object],
        verb: str = "accept",
        first: str | None = None,
    ) -> None:
        """The cursor starts on the field named `first`, or else at the top."""
        super().__init__(heading)
        self.fields, self.accept, self.verb = fields, accept, verb
        self.inputs = {
            name: Choice(f.words, f.text) if f.words else text_input(f.text, f.placeholder)
            for name, f in fields.items()
        }
        if first:
            self.inputs[first].id, self.AUTO_FOCUS = "first", "#first"  # type: ignore[misc]
        self._refused: tuple[dict[str, str], str] | None = None

    def contents(self) -> ComposeResult:
        width = min(max(map(width_of, self.fields)), 30)
        with VerticalScroll(id="fields", can_focus=False):
            for name, widget in self.inputs.items():
                yield Horizontal(Label(fit(name, width), markup=False), widget, classes="line")
        yield Caption(self._below, 2)

    def hints(self) -> Iterable[tuple[str, str]]:
        change = [("←→", "change")] if isinstance(self.focused, Choice) else []
        return [("↑↓", "move"), *change, ("Enter", self.verb), BACK]

    def texts(self) -> dict[str, str]:
        """A text that wasn't touched is given back as it came, control characters and all."""
        return {
            name: field.text if typed == visible(field.text) else typed.strip()
            for name, field in self.fields.items()
            for typed in [self.inputs[name].value]
        }

    def _below(self, width: int) -> list[Line]:
        if self._refused and self._refused[0] == self.texts():
            return wrapped(self._refused[1], width, "bad")
        hints = (self.fields[name].hint for name, own in self.inputs.items() if own is self.focused)
        return wrapped(next(hints, ""), width, "dim")

    def action_accept(self) -> None:
        try:
            self.accept(self.texts())
        except UserError as error:
            self._refused = self.texts(), str(error)
        else:
            self.dismiss()
