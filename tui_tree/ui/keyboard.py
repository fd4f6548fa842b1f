"""Keys, one at a time and in order, so that those typed ahead of a dialog still reach it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from textual import events
from textual.binding import Binding
from textual.dom import DOMNode

from tui_tree.text import visible, visible_lines

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

LONGEST_PASTED_LINE = 2000
_NAMES = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}
_NAMES |= {"pageup": "PgUp", "pagedown": "PgDn"}


def key_name(key: str) -> str:
    """A key as people write it."""
    return _NAMES.get(key, key if len(key) == 1 else key.title().replace("+", "-"))


def textual_names(keys: Iterable[str]) -> list[str]:
    """Such as 'plus' for '+'."""
    return [each.key for each in Binding.make_bindings((key, "") for key in keys)]


def bound(keys: str, action: str, help: str = "", footer: str = "") -> Binding:
    """Keys between commas. With `help`, the help and the manual list them."""
    names = " ".join(map(key_name, keys.split(",")))
    return Binding(keys, action, footer, bool(footer), names, tooltip=help)


def bound_pair(back: str, on: str, action: str, help: str = "", footer: str = "") -> list[Binding]:
    """Keys for a step each way, which are listed as one."""
    names = " ".join(map(key_name, f"{back},{on}".split(",")))
    first = Binding(back, f"{action}(-1)", footer, bool(footer), names, tooltip=help)
    return [first, bound(on, f"{action}(1)")]


class Keyboard:
    """Textual's widgets each have a queue, so a key could overtake the one before it."""

    def __init__(self, app: ExplorerApp) -> None:
        self.app = app
        self._typed: asyncio.Queue[events.Event] = asyncio.Queue()
        self._admitted: events.Event | None = None
        self._feeding: asyncio.Task[None] | None = None

    def holds(self, event: events.Event) -> bool:
        """Whether an event has to wait its turn, or is dropped."""
        if event is self._admitted or not isinstance(event, events.Key | events.Paste):
            return False
        if isinstance(event, events.Paste) or not {"alt", "meta"} & set(event.key.split("+")):
            self._typed.put_nowait(event)
        return True

    def start(self) -> None:
        self._feeding = asyncio.create_task(self._feed())

    def stop(self) -> None:
        if self._feeding:
            self._feeding.cancel()

    async def answered(self) -> None:
        """Wait until every key so far has had its effect."""
        await self._typed.join()

    async def _feed(self) -> None:
        app, focused = self.app, None
        while True:
            self._admitted = await self._typed.get()
            if app.focused is not focused or not focused:
                await self._settle()  # Slow work may have opened a dialog meanwhile.
            if isinstance(self._admitted, events.Paste):
                self._admitted.text = self._pasted(self._admitted.text)
            async with self._one_frame():
                had_message, app.message = app.message, []
                app.post_message(self._admitted)
                await _drained(app)
                await self._settle()
                if had_message and not app.message:
                    app.call_later(app.update)
                    await _drained(app)
            focused = app.focused
            self._typed.task_done()

    def _pasted(self, text: str) -> str:
        if (dialog := self.app.dialog) and dialog.takes_lines:
            return visible_lines(text)
        return visible(" ".join(text[:LONGEST_PASTED_LINE].splitlines()))

    @asynccontextmanager
    async def _one_frame(self) -> AsyncIterator[None]:
        """Paint nothing until every widget has caught up."""
        app = self.app
        screen, size, focused = app.screen, app.size, app.focused
        with app.batch_update():
            yield
            if not app.screen_stack:
                return
            if app.focused is not focused or app.main.footer.is_changing:
                for node in (app.main.footer, *app.screen.walk_children(DOMNode), app.screen):
                    await _drained(node)
        if (app.screen, app.size) != (screen, size):
            app.screen.refresh()  # These paint at once, which the batch has swallowed.
        for each in app.screen_stack:
            each.check_idle()

    async def _settle(self) -> None:
        """Follow the key from the widget with the focus up to the app, and then any new focus."""
        app, settled = self.app, None
        while app.screen_stack and settled != (now := (app.screen, app.focused)):
            settled = now
            for node in (app.focused or app.screen).ancestors_with_self:
                await _drained(node)
            # The palette searches in a worker.
            if searching := [w for w in app.workers if w.node is now[0] and not w.is_finished]:
                await asyncio.gather(*(each.wait() for each in searching), return_exceptions=True)
                settled = None


async def _drained(node: DOMNode) -> None:
    """Wait until a widget has handled the messages that it has now, or is gone."""
    reached = asyncio.get_running_loop().create_future()
    # Textual inspects each callback, which is slow for a built-in method.
    if node.call_later(lambda: reached.set_result(None)):
        ends = [reached] if node is node.app else [reached, node.task]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
