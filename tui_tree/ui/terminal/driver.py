"""Textual's driver for a terminal at the end of a link that may be slow, stalled or gone.

It has no threads and no timers that tick. A frame is sent as soon as it is drawn, unless the
terminal is behind: then only the newest is kept, so that a held key builds no backlog.
"""

from __future__ import annotations

import asyncio
import os
import select
import signal
import termios
import time
import tty
from collections.abc import Callable, Iterable
from contextlib import suppress

from rich.console import COLOR_SYSTEMS
from textual import events
from textual.driver import Driver
from textual.geometry import Size

from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.terminal.ascii import knows_utf8
from tui_tree.ui.terminal.keys import KeyReader, Receipt
from tui_tree.ui.terminal.painter import Frame, Painter
from tui_tree.ui.theme import Theme

KEYBOARD = 0
# The alternate screen, clicks and the wheel, and marked pastes; no cursor and no wrapping.
_ENTER = b"\x1b[?1049h\x1b[?1000h\x1b[?1006h\x1b[?2004h\x1b[?25l\x1b[?7l"
LEAVE = b"\x1b[0m\x1b[?7h\x1b[?25h\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?1049l"
ASK_FOR_RECEIPT = b"\x1b[5n"
RECEIPT_EVERY = 2000
"""Bytes. SSH and TCP would queue megabytes unseen, so only the terminal can say it has kept up."""
MOST_RECEIPTS_OWED = 3
RECEIPT_WAIT = 3.0
LEAVING_WAIT = 1.0


class Link:
    """The terminal: its modes, and writes to it that never block."""

    def __init__(self, output: int) -> None:
        self.output = output
        self.unsent = b""
        self._modes = termios.tcgetattr(KEYBOARD)
        self.is_taken = False

    def take(self) -> None:
        tty.setraw(KEYBOARD, termios.TCSANOW)
        self.is_taken = True
        self.send(_ENTER)

    def send(self, data: bytes = b"") -> None:
        self.unsent += data
        # The shell shares this flag, so it is changed only for the moment.
        with suppress(OSError):
            os.set_blocking(self.output, False)
            try:
                self.unsent = self.unsent[os.write(self.output, self.unsent) :]
            finally:
                os.set_blocking(self.output, True)

    def give_back(self, wait: float = LEAVING_WAIT) -> None:
        """Leave the terminal as it was found. Any thread may call this."""
        if not self.is_taken:
            return
        self.is_taken = False
        deadline = time.monotonic() + wait
        self.send(LEAVE)
        while self.unsent and time.monotonic() < deadline:
            time.sleep(0.01)
            self.send()
        with suppress(termios.error):
            termios.tcsetattr(KEYBOARD, termios.TCSANOW, self._modes)
            termios.tcflush(KEYBOARD, termios.TCIFLUSH)

    @property
    def size(self) -> Size:
        with suppress(OSError):
            width, height = os.get_terminal_size(self.output)
            if width and height:
                return Size(width, height)
        return Size(80, 24)


class TerminalDriver(Driver):
    def __init__(self, app: ExplorerApp, link: Link, hung_up: Callable[[], None]) -> None:
        super().__init__(app, size=link.size)
        self._link, self._hung_up = link, hung_up
        self._keys = KeyReader()
        colours = COLOR_SYSTEMS[app.console.color_system or "standard"]
        in_gnu_screen = os.environ.get("TERM", "").startswith("screen") and "TMUX" not in os.environ
        self._painter = Painter(colours, not knows_utf8(), erases=not in_gnu_screen)
        self._waiting: tuple[Frame, Theme] | None = None
        self._key_timer: asyncio.TimerHandle | None = None
        self._receipt_timer: asyncio.TimerHandle | None = None
        self._gives_receipts = False
        self._receipts_owed = self._bytes_since_asking = 0
        app.show_frame = self._show

    def write(self, data: str) -> None:
        """Textual's own painting waits for a timer, so frames come through `_show` instead."""

    def start_application_mode(self) -> None:
        self._link.take()
        self._loop.add_reader(KEYBOARD, self._read)
        self._on_resize = signal.signal(
            signal.SIGWINCH, lambda *_: self._loop.call_soon_threadsafe(self._resized)
        )
        self._resized()

    def disable_input(self) -> None:
        self._loop.remove_reader(KEYBOARD)

    def stop_application_mode(self) -> None:
        signal.signal(signal.SIGWINCH, self._on_resize or signal.SIG_DFL)
        self.disable_input()
        self._loop.remove_writer(self._link.output)
        self._waiting = None
        # A receipt that came after the end would be typed into the shell.
        deadline = time.monotonic() + (LEAVING_WAIT if self._gives_receipts else 0.1)
        while self._receipts_owed and (left := deadline - time.monotonic()) > 0:
            self._link.send()
            if select.select([KEYBOARD], [], [], min(left, 0.05))[0] and not self._read():
                break
        self._link.give_back()

    def _resized(self) -> None:
        self._painter.forget()
        self._waiting = None
        self._app.post_message(events.Resize(self._link.size, self._link.size))

    def _read(self) -> bool:
        data = b""
        with suppress(OSError):
            data = os.read(KEYBOARD, 4096)
        if not data:
            self.disable_input()
            self._hung_up()
            return False
        self._pass_on(self._keys.feed(data))
        if self._key_timer:
            self._key_timer.cancel()
        if wait := self._keys.patience:
            self._key_timer = self._loop.call_later(
                wait, lambda: self._pass_on(self._keys.give_up())
            )
        return True

    def _pass_on(self, found: Iterable[events.Event]) -> None:
        for event in found:
            if isinstance(event, Receipt):
                self._gives_receipts = True
                self._settle_receipt()
            else:
                self._app.post_message(event)

    def _settle_receipt(self) -> None:
        self._receipts_owed = max(self._receipts_owed - 1, 0)
        if self._receipt_timer:
            self._receipt_timer.cancel()
            self._receipt_timer = None
        self._send()

    def _show(self, frame: Frame, theme: Theme) -> None:
        self._waiting = frame, theme
        self._send()

    def _send(self) -> None:
        link = self._link
        if link.unsent:
            link.send()
        if self._waiting and link.is_taken and not link.unsent:
            if not self._gives_receipts or self._receipts_owed < MOST_RECEIPTS_OWED:
                link.send(self._with_request(self._painter.changes(*self._waiting)))
                self._waiting = None
            elif not self._receipt_timer:
                # A lost receipt must not freeze the screen.
                self._receipt_timer = self._loop.call_later(RECEIPT_WAIT, self._settle_receipt)
        if link.unsent:
            self._loop.add_writer(link.output, self._send)
        else:
            self._loop.remove_writer(link.output)

    def _with_request(self, data: bytes) -> bytes:
        """A terminal that hasn't answered the first few requests is asked no more."""
        self._bytes_since_asking += len(data)
        if self._bytes_since_asking < RECEIPT_EVERY or self._receipts_owed >= MOST_RECEIPTS_OWED:
            return data
        self._bytes_since_asking = 0
        self._receipts_owed += 1
        return data + ASK_FOR_RECEIPT
