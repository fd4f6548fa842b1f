"""Choose from a list."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import OptionList

from tui_tree.drawing.lines import fit, width_of, wrapped
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.modals.dialog import BACK, Caption, Dialog, text_input
from tui_tree.ui.widgets.lines import text_of

MOST_LISTED = 300
"""Textual measures every option, so the rest of a longer list are found by typing."""


@dataclass(frozen=True)
class Option:
    name: str
    detail: str
    chosen: Callable[[], object]


def matching(options: Sequence[Option], text: str) -> list[Option]:
    """Options that hold every word typed; those whose name does come first."""
    typed = text.strip().casefold()

    def holds(where: str) -> bool:
        return all(word in where.casefold() for word in typed.split())

    return sorted(
        (option for option in options if holds(f"{option.name} {option.detail}")),
        key=lambda option: (
            typed not in (option.name.casefold(), option.name.casefold().partition(".")[0]),
            not option.name.casefold().startswith(typed),
            not holds(option.name),
        ),
    )


class _Choices(OptionList, can_focus=False):
    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """It takes the room that the rest of the dialog leaves, or its end would be cut off."""
        box = self.parent
        assert isinstance(box, Widget)
        above = sum(each.get_content_height(container, viewport, width) for each in self.siblings)
        room = viewport.height - box.styles.margin.height - box.gutter.height - above
        return min(super().get_content_height(container, viewport, width), max(room, 1))


class Question(Dialog):
    """A few answers. Typing doesn't narrow them, so stray keys and Enter give the first."""

    BINDINGS = [
        *bound_pair("up", "down", "move"),
        bound("pageup", "move(-10)"),
        bound("pagedown", "move(10)"),
        Binding("home", f"move(-{MOST_LISTED})", priority=True),
        Binding("end", f"move({MOST_LISTED})", priority=True),
        Binding("enter", "choose", priority=True),
    ]
    leaving = BACK

    def __init__(
        self, heading: str, options: Sequence[Option], selected: int = 0, intro: str = ""
    ) -> None:
        super().__init__(heading)
        self.options, self.intro, self._selected = options, intro, selected
        self.listed: Sequence[Option] = []
        self.choices = _Choices(compact=True)

    def contents(self) -> ComposeResult:
        if self.intro:
            # However long the question, the answers stay in sight.
            yield Caption(lambda width: [*wrapped(self.intro, width)[:4], []])
        yield from self.narrowing()
        yield self.choices

    def narrowing(self) -> ComposeResult:
        yield from ()

    def on_mount(self) -> None:
        self.show(self.options, self._selected)

    def on_resize(self) -> None:
        self.choices.clear_cached_dimensions()  # Textual keeps a height until the width changes.
        self.choices.refresh(layout=True)
        self.call_after_refresh(self.choices.scroll_to_highlight)

    def hints(self) -> Iterable[tuple[str, str]]:
        more = [("type", "to find the rest")] if len(self.listed) == MOST_LISTED else []
        return [("↑↓", "move"), ("Enter", "choose"), self.leaving, *more]

    def show(self, options: Sequence[Option], selected: int = 0) -> None:
        first = max(0, min(selected - MOST_LISTED // 2, len(options) - MOST_LISTED))
        self.listed = listed = options[first : first + MOST_LISTED]
        longest = max((width_of(option.name) for option in listed), default=0)
        width = min(longest, 36 if any(option.detail for option in listed) else 80)
        self._listing = [
            [(fit(o.name, width), "bold"), ("  " + o.detail[:80], "dim")] for o in listed
        ]
        prompts = [self._prompt(at, at == selected - first) for at in range(len(listed))]
        self.choices.set_options(
            prompts or [text_of([("Nothing matches.", "dim")], self.app.looks)]
        )
        self.choices.highlighted = selected - first if listed else None
        self.call_after_refresh(self.choices.scroll_to_highlight)

    def action_move(self, step: int) -> None:
        if self.listed and (at := self.choices.highlighted) is not None:
            self.choices.highlighted = new = max(0, min(at + step, len(self.listed) - 1))
            for each in (at, new):
                self.choices.replace_option_prompt_at_index(each, self._prompt(each, each == new))

    def _prompt(self, at: int, is_chosen: bool) -> Text:
        """The mark shows the cursor where there is no colour."""
        return text_of([("▸" if is_chosen else " ", "accent"), *self._listing[at]], self.app.looks)

    def action_choose(self) -> None:
        if self.listed and (at := self.choices.highlighted) is not None:
            self.take(self.listed[at])

    def take(self, option: Option) -> None:
        self.dismiss()
        option.chosen()

    def on_option_list_option_selected(self) -> None:
        with self.app.attempt():
            self.action_choose()


class Picker(Question):
    """A list that typing narrows."""

    placeholder = "type to narrow the list"
    _narrowed_to = ""

    def narrowing(self) -> ComposeResult:
        self.field = text_input(placeholder=self.placeholder)
        self.field.hide_passwords()
        yield self.field

    def follow(self) -> None:
        if self.field.value != self._narrowed_to:
            self._narrowed_to = self.field.value
            self.show(self.matching(self.field.value))
        super().follow()

    def matching(self, text: str) -> list[Option]:
        return matching(self.options, text)
