"""The Textual app, which carries keys to the desk and its lines to the terminal."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from textual import events
from textual.app import App, ComposeResult
from textual.driver import Driver
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from tui_tree.storage.autosave import Autosave, state_folder
from tui_tree.ui.access import Access
from tui_tree.ui.actions import ACTIONS
from tui_tree.ui.commands.opening import Start, choose_data, open_data
from tui_tree.ui.desk import Action, Desk
from tui_tree.ui.host import Host
from tui_tree.ui.jobs import Jobs
from tui_tree.ui.terminal.painter import Frame, segments_of
from tui_tree.ui.theme import BASIC, DARK, LIGHT, PLAIN, Theme

PROGRESS_EVERY = 0.1
RETRY_EVERY = 5.0
"""Seconds between tries at saving work that couldn't be saved."""


class Canvas(Widget):
    """The desk's lines, for Textual's own drivers and its screenshots."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame = []
        self.looks = PLAIN

    def show(self, frame: Frame, theme: Theme) -> None:
        if (frame, theme) != (self.frame, self.looks):
            self.frame, self.looks = frame, theme
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        return [
            Strip.join(
                Strip(segments_of(tuple(piece), self.looks))
                for piece in (self.frame[y] if y < len(self.frame) else [])
            ).crop_extend(crop.x, crop.right, None)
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
        self.make_driver: Callable[[], Driver] | None = None
        """A driver to use in place of Textual's own. It may take over `show_frame`."""
        self.show_frame: Callable[[Frame, Theme], None] = self.canvas.show
        self.after_frame: Callable[[], None] | None = None
        self.crash: Exception | None = None
        jobs = Jobs(lambda step: self.post_message(Finished(step)))
        access = access or Access()
        autosave = Autosave(work_folder or state_folder(), access.former_location)
        self.desk = Desk(Host(jobs, access), (*more_actions, *ACTIONS), autosave)
        self.desk.is_light = light
        self._is_stale = False
        self._ticking: dict[Callable[[], None], Timer] = {}

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        start, desk = self.start, self.desk
        if start.source is not None or start.model:
            self._after(lambda: open_data(desk, start))
        else:
            self._after(lambda: desk.run(start.then) if start.then else choose_data(desk, start))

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
            self._after(lambda: desk.paste(" ".join(event.text.splitlines())))
        elif isinstance(event, events.MouseDown | events.MouseScrollDown | events.MouseScrollUp):
            wheel = {events.MouseScrollDown: 3, events.MouseScrollUp: -3}.get(type(event), 0)
            self._after(lambda: desk.point(event.x, event.y, wheel))
        elif not isinstance(event, events.InputEvent):
            await super().on_event(event)

    def on_finished(self, message: Finished) -> None:
        self._after(message.step)

    def on_resize(self) -> None:
        self._paint_soon()

    def _build_driver(
        self, headless: bool, inline: bool, mouse: bool, size: tuple[int, int] | None
    ) -> Driver:
        if self.make_driver:
            return self.make_driver()
        return super()._build_driver(headless, inline, mouse, size)

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual would print local variables, and with them the user's data."""
        self.panic()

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
        self.show_frame(self.desk.frame(*self.size), self._looks)
        if self.after_frame:
            self.after_frame()
        # Timers run only while they have work, so an idle explorer sends nothing.
        self._repeat(self._paint, PROGRESS_EVERY, bool(self.desk.host.jobs.running))
        self._repeat(self._retry_saving, RETRY_EVERY, bool(self.desk.autosaver.problem))

    def _retry_saving(self) -> None:
        self._after(self.desk.autosaver.retry)

    def _repeat(self, step: Callable[[], None], seconds: float, is_wanted: bool) -> None:
        if is_wanted and step not in self._ticking:
            self._ticking[step] = self.set_interval(seconds, step)
        elif step in self._ticking and not is_wanted:
            self._ticking.pop(step).stop()

    @property
    def _looks(self) -> Theme:
        if os.environ.get("NO_COLOR"):
            return PLAIN
        if self.console.color_system in ("standard", None):
            return BASIC
        return LIGHT if self.desk.is_light else DARK
