"""Choose from a list, which typing narrows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui_tree.drawing.lines import Line, fit, indented, width_of, wrapped
from tui_tree.ui.host import Host
from tui_tree.ui.modals.field import Field
from tui_tree.ui.widgets.pane import BACK, Dialog, ListPane, key_hints


@dataclass(frozen=True)
class Option:
    name: str
    detail: str
    chosen: Callable[[], object]


class Picker(ListPane, Dialog):
    leaving = BACK

    def __init__(
        self,
        host: Host,
        heading: str,
        options: Sequence[Option],
        selected: int = 0,
        intro: str = "",
    ) -> None:
        self.host, self.heading, self.options, self.intro = host, heading, options, intro
        self.cursor = selected
        self.field = Field(placeholder="type to narrow the list")
        self.matches = list(options)

    def title(self) -> str:
        return self.heading

    def legend(self) -> Line:
        return key_hints([("↑↓", "move"), ("Enter", "choose"), self.leaving])

    def length(self) -> int:
        return len(self.matches)

    def size(self, width: int, height: int) -> tuple[int, int]:
        width = min(width, 84)
        return width, min(height, len(self.options) + len(self._heading(width)))

    def _heading(self, width: int) -> list[Line]:
        intro = [*wrapped(self.intro, width - 4), []] if self.intro else []
        return indented([*intro, self.field.line(width - 2)], 2)

    def draw(self, width: int, height: int) -> list[Line]:
        lines = self._heading(width)
        self.heading_lines = len(lines)
        has_details = any(option.detail for option in self.options)
        longest = max((width_of(option.name) for option in self.options), default=0)
        name_width = min(longest, width // 2 if has_details else width - 3)
        for index in self.in_sight(height - len(lines)):
            option = self.matches[index]
            line = [(" " + fit(option.name, name_width), "bold"), ("  " + option.detail, "dim")]
            lines.append(self.with_cursor(index, line, width))
        return lines if self.matches else [*lines, [("  Nothing matches.", "dim")]]

    def press(self, key: str) -> bool:
        if key in ("home", "end") or not self.field.press(key):
            return False
        if key not in ("left", "right"):
            self.matches, self.cursor = self.matching(self.field.text), 0
        return True

    def matching(self, text: str) -> list[Option]:
        """Options that hold every word typed; those whose name does come first."""
        typed = text.strip().casefold()

        def holds(where: str) -> bool:
            return all(word in where.casefold() for word in typed.split())

        found = [option for option in self.options if holds(f"{option.name} {option.detail}")]
        return sorted(
            found,
            key=lambda option: (
                typed not in (option.name.casefold(), option.name.casefold().partition(".")[0]),
                not option.name.casefold().startswith(typed),
                not holds(option.name),
            ),
        )

    def choose(self) -> None:
        if self.matches:
            self.host.close(self)
            self.matches[self.cursor].chosen()
