"""Fill in a few named fields."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from tui_tree.drawing.lines import Line, fit, indented, width_of, wrapped
from tui_tree.errors import UserError
from tui_tree.ui.host import Host
from tui_tree.ui.modals.field import Field
from tui_tree.ui.widgets.pane import BACK, Dialog, ListPane, key_hints


class Choice:
    """One of a few words, changed with the arrows or Space."""

    def __init__(self, words: Sequence[str], text: str) -> None:
        self.words, self.text = list(words), text

    def press(self, key: str) -> bool:
        step = {"left": -1, "h": -1, "right": 1, "l": 1, " ": 1}.get(key, 0)
        self.text = self.words[(self.words.index(self.text) + step) % len(self.words)]
        return bool(step)

    def line(self, width: int, active: bool = True) -> Line:
        return [
            (f"[{word}] ", "accent bold") if word == self.text else (f" {word}  ", "dim")
            for word in self.words
        ]


class Form(ListPane, Dialog):
    """Named fields. Enter gives all their texts to `accept`, whose UserError is shown."""

    def __init__(
        self,
        host: Host,
        heading: str,
        fields: Mapping[str, Field | Choice],
        accept: Callable[[dict[str, str]], object],
        hints: Mapping[str, str] | None = None,
        verb: str = "accept",
    ) -> None:
        self.host, self.heading, self.accept, self.verb = host, heading, accept, verb
        self.fields, self.hints = dict(fields), hints or {}
        self.error = ""

    def title(self) -> str:
        return self.heading

    def legend(self) -> Line:
        is_choice = isinstance(list(self.fields.values())[self.cursor], Choice)
        change = [("←→", "change")] if is_choice else []
        return key_hints([("↑↓", "move"), *change, ("Enter", self.verb), BACK])

    def length(self) -> int:
        return len(self.fields)

    def size(self, width: int, height: int) -> tuple[int, int]:
        return min(width, 72), min(height, len(self.fields) + 3)

    def draw(self, width: int, height: int) -> list[Line]:
        names = list(self.fields)
        name_width = min(max(map(width_of, names)), width // 2)
        lines = []
        for index in self.in_sight(height - 3):
            active = index == self.cursor
            name = (
                f"{'▸' if active else ' '} {fit(names[index], name_width)}  ",
                "accent" if active else "",
            )
            lines.append([name, *self.fields[names[index]].line(width - name_width - 4, active)])
        hint = self.error or self.hints.get(names[self.cursor], "")
        below = wrapped(hint, width - 4, "bad" if self.error else "dim")
        return [*lines, [], *indented(below, 2)]

    def press(self, key: str) -> bool:
        self.error = ""
        if key in ("tab", "shift+tab"):
            self.place((self.cursor + (1 if key == "tab" else -1)) % self.length())
            return True
        return list(self.fields.values())[self.cursor].press(key)

    def choose(self) -> None:
        try:
            self.accept({name: field.text.strip() for name, field in self.fields.items()})
        except UserError as error:
            self.error = str(error)
        else:
            self.host.close(self)
