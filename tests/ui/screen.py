"""Drive the explorer with Textual's pilot, and read what is on the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start


class Screen:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.desk = app, pilot, app.desk

    async def press(self, *keys):
        """Press keys (characters, or names such as 'enter'), letting each one's work finish."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
            await self.settle()
        return self.text

    async def type(self, text):
        return await self.press(*text)

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    async def settle(self):
        while self.app.is_running and not self.desk.finished:
            # Twice round the queue: once for the key, and once for the painting that it asks for.
            for _ in range(2):
                reached = asyncio.Event()
                self.app.call_later(reached.set)
                await asyncio.wait_for(reached.wait(), 60)
            if not self.desk.host.jobs.running:
                return
            await asyncio.sleep(0.005)

    @property
    def lines(self):
        canvas = self.app.canvas
        return [strip.text for strip in canvas.render_lines(self.app.size.region)]

    @property
    def text(self):
        return "\n".join(self.lines)

    def line_with(self, *parts):
        found = [line for line in self.lines if all(part in line for part in parts)]
        assert found, f"No line has {parts}:\n{self.text}"
        return found[0]


@asynccontextmanager
async def exploring(source=None, size=(80, 24), app_options=None, **start):
    app = ExplorerApp(Start(source, **start), **app_options or {})
    async with app.run_test(size=size) as pilot:
        screen = Screen(app, pilot)
        await screen.settle()
        yield screen
    app.desk.autosaver.flush()
    app.desk.autosaver.autosave.close()
