"""What the panes and the views share: a frame, scrolling, and the keys for moving."""

from __future__ import annotations

from dataclasses import replace

from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip

from tui_tree.drawing.lines import Line, fit_line, indented, restyled, wrapped
from tui_tree.ui.explorer import Explorer
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.widgets.lines import Lines, Page, text_of

FAR = 10**12
WHEEL_STEP = 3


class Pane(Lines, can_focus=True):
    """After any change, `follow` brings a pane's own state up to date, and then it is drawn."""

    BINDINGS = [
        *bound_pair("up,k", "down,j", "move", "Up or down"),
        *bound_pair("left,h", "right,l", "sideways", "Left or right"),
        *bound_pair("pageup", "pagedown", "turn_page", "Up or down a page"),
        bound("home,g", f"move(-{FAR})", "To the top"),
        bound("end,G", f"move({FAR})", "To the bottom"),
        bound("enter", "choose", "Choose"),
        bound("space", "change", "Fold, or change"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.top = 0
        """The first item to show, if the cursor allows."""
        self._frame: object = None

    @classmethod
    def own_keys(cls) -> list[Binding]:
        """Those that its class describes, for the help and the manual."""
        listed = vars(cls).get("BINDINGS", [])
        return [each for each in listed if isinstance(each, Binding) and each.tooltip]

    @property
    def has_keys(self) -> bool:
        """`has_focus` comes a message later."""
        return self.is_attached and self.screen.focused is self

    def follow(self) -> None:
        self.top = self.page.sight.start

    def title(self) -> str:
        return ""

    def caveat(self) -> str:
        """Names the sample that its figures come from, if any."""
        return ""

    def legend(self) -> Line:
        """For the bottom of the frame."""
        return []

    def redraw_framed(self, number: int) -> None:
        heading = [(f"{number} ", "key"), (self.title()[:300], "heading")]
        if sample := self.caveat():  # Before the title, whose end may be cut off.
            heading.insert(1, (f"{sample} · ", "accent"))
        frame = heading, self.legend(), self.app.looks
        if frame != self._frame:
            self._frame = frame
            self.border_title = text_of(heading, frame[2])
            self.border_subtitle = text_of(frame[1], frame[2]) if frame[1] else None
        thumb = self._thumb()
        self.redraw()
        if moved := set(thumb) ^ set(self._thumb()):
            self.refresh(*(Region(self.size.width, y, 1, 1) for y in moved))

    def render_lines(self, crop: Region) -> list[Strip]:
        """The scroll bar is in the frame, where it takes no room from the text."""
        strips = super().render_lines(crop)
        if self.gutter.right and crop.right == self.outer_size.width:
            for y in self._thumb():
                if 0 <= (at := y + 1 - crop.y) < len(strips):
                    *rest, edge = strips[at]
                    mark = edge._replace(text=edge.text[:-1] + ("█" if self.has_keys else "┃"))
                    strips[at] = Strip([*rest, mark], crop.width)
        return strips

    def _thumb(self) -> range:
        shown, length, height = len(self.page.sight), self.page.length, self.size.height
        if length <= shown:
            return range(0)
        size = max(1, min(height * shown // length, height - 1))
        first = round((height - size) * self.page.sight.start / (length - shown))
        return range(first, first + size)

    def action_move(self, step: int) -> None:
        """Up or down, by a line, a page or, for Home and End, a great many lines."""

    def action_turn_page(self, step: int) -> None:
        self.action_move(step * (len(self.page.sight) or 10))

    def action_sideways(self, step: int) -> None:
        """Left or right."""

    def action_choose(self) -> None:
        """Enter."""

    def action_change(self) -> None:
        """Space."""

    def clicked(self, x: int, y: int) -> None:
        """A click on the lines that were drawn."""

    def back(self) -> bool:
        """Esc. True if the pane had something to back out of."""
        return False

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if not self.text_selection and (place := event.get_content_offset(self)):
            with self.app.attempt():
                self.clicked(*place)

    def on_mouse_scroll_down(self) -> None:
        with self.app.attempt():
            self.action_move(WHEEL_STEP)

    def on_mouse_scroll_up(self) -> None:
        with self.app.attempt():
            self.action_move(-WHEEL_STEP)


class ListPane(Pane):
    """Items with a cursor."""

    cursor = 0

    def length(self) -> int:
        raise NotImplementedError

    def follow(self) -> None:
        super().follow()
        self.cursor = max(0, min(self.cursor, self.length() - 1))

    def place(self, index: int) -> None:
        self.cursor = index

    def action_move(self, step: int) -> None:
        if length := self.length():
            self.place(max(0, min(self.cursor + step, length - 1)))

    def clicked(self, x: int, y: int) -> None:
        index = self.page.sight.start + y - self.page.first_line
        if index in self.page.sight:
            self.action_choose() if index == self.cursor else self.place(index)

    def in_sight(self, height: int) -> range:
        """The items to draw in `height` lines, scrolled as little as keeps the cursor there."""
        length, height = self.length(), max(height, 1)
        top = max(0, min(max(self.top, self.cursor - height + 1), self.cursor, length - height))
        return range(top, min(top + height, length))

    def listing(self, above: list[Line], sight: range, items: list[Line], width: int) -> Page:
        """The items in sight, each after a cell that marks the cursor without colour."""
        lines = [[(" ", ""), *line] for line in items]
        if self.cursor in sight:
            marked = fit_line([("▸", "accent"), *items[self.cursor - sight.start]], width)
            style = "cursor" if self.has_keys else "marked"
            lines[self.cursor - sight.start] = restyled(marked, style)
        return Page(above + lines, sight, self.length(), len(above))


class TextPane(Pane):
    """Lines that scroll."""

    def lines(self, width: int) -> list[Line]:
        raise NotImplementedError

    def follow(self) -> None:
        pass

    def action_move(self, step: int) -> None:
        self.top = max(0, self.page.sight.start + step)

    def draw(self, width: int, height: int) -> Page:
        lines = self.lines(width - 2)
        top = max(0, min(self.top, len(lines) - height))
        shown = lines[top : top + height]
        return Page(indented(shown), range(top, top + len(shown)), len(lines))


class View(Pane):
    """A pane that draws from the explorer. Mix it with ListPane or TextPane."""

    needs_rows = False
    """If so, and the rows are in a database, it shows a sample and says so."""

    def __init__(self, explorer: Explorer) -> None:
        super().__init__()
        self.explorer = explorer

    @property
    def way_in(self) -> str:
        """What to press before one of the lower pane's own keys."""
        return "" if self.has_keys else "3 "

    def caveat(self) -> str:
        workspace = self.explorer.workspace
        is_sampled = self.needs_rows and workspace.sample_text
        return f"Sample of {workspace.table.length:,} rows" if is_sampled else ""


def notice(text: str, width: int) -> Page:
    """In place of what there is no way to show."""
    return Page(indented(wrapped(text, width - 2, "dim")))


def with_remarks(page: Page, remarks: list[Line], height: int) -> Page:
    """Under a list, after a blank line if there is room for one."""
    gap: list[Line] = [[]] if height - len(page.lines) > len(remarks) else []
    return replace(page, lines=page.lines + gap + indented(remarks))
