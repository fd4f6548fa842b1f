"""The table of seats."""

from __future__ import annotations

from collections.abc import Mapping

from rich.text import Text
from textual.widgets import DataTable

from tui_tree.classroom.console.survey import SeatState, Survey
from tui_tree.drawing.lines import clipped, width_of
from tui_tree.text import visible

ON_ASSIGNMENT = ("step", "target", "splits", "quiz", "handed in")
ON_OWN = ("data", "target", "leaves", "accuracy", "quiz")
_FIGURES = ("splits", "quiz", "leaves", "accuracy", "idle")
_TEXTS = ("name", "step", "target", "data")
NARROWEST_TEXT = 6


def minutes(seconds: float) -> str:
    return f"{int(seconds // 60)}m" if seconds >= 60 else "<1m"


class SeatTable(DataTable[Text]):
    """Rows keep the roster's order, so the one under the cursor never changes by itself."""

    def __init__(self, names: Mapping[str, str]) -> None:
        super().__init__(cursor_type="row", fixed_columns=1, cell_padding=0)
        self._names = names
        self._layout: object = None
        self._drawn: object = None

    @property
    def user(self) -> str:
        return str(self.ordered_rows[self.cursor_row].key.value)

    def show(self, survey: Survey) -> None:
        facts = ON_ASSIGNMENT if survey.assignment else ON_OWN
        headings = ("seat", *(["name"] if self._names else []), "hand", "by", *facts, "idle")
        rows = {user: self._texts(seat) for user, seat in survey.seats.items()}
        if (rows, headings, self.app.size) == self._drawn:
            return
        self._drawn = rows, headings, self.app.size
        widths = _widths(headings, list(rows.values()), self.app.size.width - 1)
        gap = 2 if sum(widths.values()) + 2 * len(widths) < self.app.size.width - 1 else 1
        if (widths, gap) != self._layout:
            self._lay_out(widths, gap, list(rows))
        for user, row in rows.items():
            for heading, width in widths.items():
                cell = _cell(heading, clipped(row.get(heading, ""), width), gap)
                if self.get_cell(user, heading) != cell:
                    self.update_cell(user, heading, cell)

    def _lay_out(self, widths: dict[str, int], gap: int, users: list[str]) -> None:
        self._layout, row, scrolled = (widths, gap), self.cursor_row, self.scroll_y
        self.clear(columns=True)
        for heading, width in widths.items():
            self.add_column(_cell(heading, heading, gap), width=width + gap, key=heading)
        for user in users:
            self.add_row(key=user)
        self.scroll_to(y=scrolled, immediate=True)
        self.move_cursor(row=row)

    def _texts(self, seat: SeatState) -> dict[str, str]:
        mark = "!" if seat.has_unsaved_work else "●" if seat.way else "○"
        texts = seat.facts | {
            "seat": f"{mark} {seat.user}",
            "name": self._names.get(seat.user, ""),
            "hand": "" if seat.hand is None else f"↑{minutes(seat.hand)}",
            "by": seat.way,
            "idle": minutes(seat.idle) if seat.way else "",
        }
        return {heading: visible(text) for heading, text in texts.items()}


def _widths(headings: tuple[str, ...], rows: list[dict[str, str]], room: int) -> dict[str, int]:
    """Each column has a space before it. The widest of users' texts give way first."""
    widths = {h: max(len(h), *(width_of(row.get(h, "")) for row in rows)) for h in headings}
    while sum(widths.values()) + len(widths) > room:
        widest = max((each for each in headings if each in _TEXTS), key=widths.__getitem__)
        if widths[widest] <= NARROWEST_TEXT:
            break
        widths[widest] -= 1
    return widths


def _cell(heading: str, text: str, gap: int) -> Text:
    margin = " " if heading == "seat" else " " * gap
    return Text(margin + text, justify="right" if heading in _FIGURES else "left")
