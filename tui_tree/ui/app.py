"""The Textual app, which carries keys to the desk and its lines to the terminal."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from rich.segment import Segment
from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from tui_tree.render.lines import Line, Span
from tui_tree.storage.autosave import Autosave, state_folder
from tui_tree.ui.access import Access
from tui_tree.ui.actions import ACTIONS
from tui_tree.ui.commands.opening import Start, choose_data, open_data
from tui_tree.ui.desk import Action, Desk
from tui_tree.ui.host import Host
from tui_tree.ui.jobs import Jobs
from tui_tree.ui.theme import BASIC, DARK, LIGHT, PLAIN, Theme, style_of

PROGRESS_EVERY = 0.1
LONGEST_PASTE = 2000


@lru_cache(maxsize=512)
def _strip(piece: tuple[Span, ...], theme: Theme) -> Strip:
    """Blanks take on their neighbour's style where that looks the same, to save escape codes."""
    segments: list[Segment] = []
    for text, words in piece:
        style = style_of(theme, words)
        last = segments[-1].style if segments else None
        if last is not None and (
            last == style
            or (text.isspace() and last.bgcolor == style.bgcolor and last.reverse == style.reverse)
        ):
            segments[-1] = Segment(segments[-1].text + text, last)
        else:
            segments.append(Segment(text, style))
    return Strip(segments)


class Canvas(Widget):
    """Shows the desk's lines, and sends the terminal only the pieces that changed."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[list[Strip]] = []

    def show(self, frame: list[list[Line]], theme: Theme) -> None:
        old = self.pieces
        self.pieces = [[_strip(tuple(piece), theme) for piece in line] for line in frame]
        changed = []
        for y, line in enumerate(self.pieces):
            before, x, moved = old[y] if y < len(old) else [], 0, False
            for index, piece in enumerate(line):
                was = before[index] if index < len(before) else Strip([])
                if moved or piece is not was:
                    changed.append(Region(x, y, piece.cell_length, 1))
                x, moved = x + piece.cell_length, moved or piece.cell_length != was.cell_length
        if changed:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        return [
            Strip.join(self.pieces[y] if y < len(self.pieces) else []).crop_extend(
                crop.x, crop.right, None
            )
            for y in crop.line_range
        ]


class Finished(Message):
    """A job's last step, which must run on the screen's thread."""

    def __init__(self, step: Callable[[], None]) -> None:
        super().__init__()
        self.step = step


class ExplorerApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    TITLE = "tui-tree"
    CSS = "Screen { overflow: hidden; } Canvas { width: 100%; height: 100%; }"

    def __init__(
        self,
        start: Start,
        access: Access | None = None,
        more_actions: Sequence[Action] = (),
        work_folder: Path | None = None,
        light: bool = False,
    ) -> None:
        super().__init__(ansi_color=True)
        self.start = start
        self.canvas = Canvas()
        jobs = Jobs(lambda step: self.post_message(Finished(step)))
        autosave = Autosave(work_folder or state_folder())
        self.desk = Desk(Host(jobs, access or Access()), (*more_actions, *ACTIONS), autosave)
        self.desk.is_light = light
        self._is_stale = False
        self._progress_timer: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        start, desk = self.start, self.desk
        has_data = start.source is not None or start.model
        self._after(lambda: open_data(desk, start) if has_data else choose_data(desk, start))

    def on_unmount(self) -> None:
        for slot in list(self.desk.host.jobs.running):
            self.desk.host.jobs.cancel(slot)

    async def on_event(self, event: events.Event) -> None:
        """Input is answered here and in order, so keys typed ahead of a dialog still reach it."""
        desk = self.desk
        if isinstance(event, events.Key):
            key = event.character if event.is_printable and event.character else event.key
            self._after(lambda: desk.press(key))
        elif isinstance(event, events.Paste):
            self._after(lambda: desk.paste(" ".join(event.text[:LONGEST_PASTE].splitlines())))
        elif isinstance(event, events.MouseDown | events.MouseScrollDown | events.MouseScrollUp):
            wheel = {events.MouseScrollDown: 3, events.MouseScrollUp: -3}.get(type(event), 0)
            self._after(lambda: desk.point(event.x, event.y, wheel))
        elif not isinstance(event, events.InputEvent):
            await super().on_event(event)

    def on_finished(self, message: Finished) -> None:
        self._after(message.step)

    def on_resize(self) -> None:
        self._paint_soon()

    def _after(self, step: Callable[[], object]) -> None:
        if self.desk.finished:
            return
        self.desk.attempt(step)
        if self.desk.finished:
            self.exit()
        self._paint_soon()

    def _paint_soon(self) -> None:
        """Once all the waiting keys have been answered, so that a held key builds no backlog."""
        if not self._is_stale:
            self._is_stale = True
            self.call_later(self._paint)

    def _paint(self) -> None:
        self._is_stale = False
        self.canvas.show(self.desk.frame(*self.size), self._looks)
        # The timer runs only while jobs do, so an idle explorer sends nothing.
        if self.desk.host.jobs.running and not self._progress_timer:
            self._progress_timer = self.set_interval(PROGRESS_EVERY, self._paint)
        elif self._progress_timer and not self.desk.host.jobs.running:
            self._progress_timer.stop()
            self._progress_timer = None

    @property
    def _looks(self) -> Theme:
        if os.environ.get("NO_COLOR"):
            return PLAIN
        if self.console.color_system in ("standard", None):
            return BASIC
        return LIGHT if self.desk.is_light else DARK
