"""Drive the explorer with Textual's pilot, and read what is on the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.binding import Binding

from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start
from tui_tree.ui.widgets.lines import Lines

PATIENCE = 60
ID3 = {"algorithm": "id3"}


def key_event(key):
    """From a character, or a name such as 'enter'."""
    if len(key) > 1:
        return events.Key(key, " " if key == "space" else None)
    name = {" ": "space", ",": "comma"}.get(key)
    return events.Key(name or next(Binding.make_bindings([(key, "")])).key, key)


class Screen:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def has_quit(self):
        return self.app.return_code is not None

    async def press(self, *keys):
        """Press keys, letting each one's work finish."""
        for key in keys:
            self.app.post_message(key_event(key))
            await self.settle(paint=False)
        await self.settle()
        return self.text

    async def press_at_once(self, *keys, jobs=True):
        """As when they are typed ahead of the screen."""
        for key in keys:
            self.app.post_message(key_event(key))
        await self.settle(jobs=jobs)
        return self.text

    async def point(self, kind, x, y):
        """A mouse event, as the driver sends it."""
        self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
        await self._reach(self.app.call_later)
        for node in (self.app.screen, *self.app.screen.query("*")):
            await self._reach(node.call_later)
        await self.settle()

    async def click(self, x, y):
        await self.point(events.MouseDown, x, y)
        await self.point(events.MouseUp, x, y)
        return self.text

    async def close_dialogs(self):
        while self.app.dialog or len(self.app.screen_stack) > 1:
            await self.press("escape")

    async def type(self, text):
        return await self.press(*text)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    async def drawn_afresh(self):
        """The text, with nothing kept from an earlier frame."""
        for lines in self.app.main.query(Lines):
            lines.redraw()
            lines.refresh()
        await self.settle()
        return self.text

    async def settle(self, paint=True, jobs=True):
        """Until the keys are answered, the jobs done and, with `paint`, the frame drawn."""
        app = self.app
        for _ in range(2 if paint else 1):
            while not self.has_quit:
                await self._reach(app.call_later)
                await self._unless_quitting(app.keyboard.answered())
                if not (jobs and app.jobs.running):
                    break
                await asyncio.sleep(0.005)
            if paint and not self.has_quit:
                for node in (*app.main.walk_children(), *app.screen.walk_children(), app.screen):
                    await self._reach(node.call_later)
                await self._unless_quitting(self._painted())
                await self._reach(app.screen.call_after_refresh)

    async def _painted(self):
        """The screen under a dialog is painted in its own time."""
        while any(each._update_timer._active.is_set() for each in self.app.screen_stack):
            await asyncio.sleep(0.002)

    async def _reach(self, call):
        reached = asyncio.Event()
        if call(reached.set):
            await self._unless_quitting(reached.wait(), call.__self__)

    async def _unless_quitting(self, waiting, node=None):
        task = asyncio.ensure_future(waiting)
        for _ in range(PATIENCE * 20):
            if task.done() or self.has_quit or (node and not node.is_running):
                task.cancel()
                return
            await asyncio.wait([task], timeout=0.05)
        raise TimeoutError(f"The explorer is stuck at:\n{self.text}")

    @property
    def strips(self):
        """As they would go to the terminal, with any dialog over the main screen."""
        app = self.app
        update = app.screen._compositor.render_update(True, app._background_screens)
        return [type(line[0]).join(line) for line in map(list, update.strips)]

    @property
    def lines(self):
        return [] if self.has_quit else [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def chosen(self):
        """The highlighted answer in a dialog."""
        return str(self.app.dialog.choices.highlighted_option.prompt).removeprefix("▸")

    def line_with(self, *parts):
        found = [line for line in self.lines if all(part in line for part in parts)]
        assert found, f"No line has {parts}:\n{self.text}"
        return found[0]


@asynccontextmanager
async def running(app, size=(80, 24)):
    async with app.run_test(size=size, notifications=True) as pilot:
        screen = Screen(app, pilot)
        await screen.settle()
        yield screen
    app.autosaver.flush()
    app.autosaver.autosave.close()


def exploring(source=None, size=(80, 24), app_options=None, **start):
    return running(ExplorerApp(Start(source, **start), **app_options or {}), size)
