"""Textual's driver for Unix, made safe for a link that is slow, or sends what it shouldn't."""

from __future__ import annotations

import asyncio
import copy
import os
import select
import signal
import socket
import threading
import time
from contextlib import ExitStack, suppress
from typing import Any

from textual import events
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from tui_tree.ui.terminal.ascii import knows_utf8, to_ascii
from tui_tree.ui.terminal.sequences import ESCAPE, RECEIPT, Sequences

ASK_FOR_RECEIPT = "\x1b[5n"
RECEIPT_EVERY = 2000
"""Characters. SSH and TCP queue megabytes unseen, so only the terminal can say it keeps up."""
MOST_OWED = 3
RECEIPT_WAIT = 3.0
"""Seconds. A lost receipt must not freeze the screen."""
ENDING_EVERY = 0.02
ESCAPE_PATIENCE = 1.0
"""Seconds for which the stock parser may be waiting for what follows an Esc."""


class _Resting(threading.Event):
    """The stock loop asks ten times a second whether to end. This answers when there is input."""

    def __init__(self, ending: threading.Event, keys: int) -> None:
        super().__init__()
        self._ending, self._keys = ending, keys
        self.awake_until = 0.0

    def is_set(self) -> bool:
        if time.monotonic() > self.awake_until:
            select.select([self._keys], [], [])
        return self._ending.is_set()


class CarefulDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self.app, self.loop = app, asyncio.get_running_loop()
        self.is_ascii = not knows_utf8()
        self.is_listening = False
        self.asked = self.answered = self.since_asking = 0
        self.holding = ExitStack()
        self.patience: asyncio.TimerHandle | None = None

    def write(self, data: str) -> None:
        """While the terminal is behind, frames are held back, so a held key builds no backlog."""
        self.since_asking += len(data)
        is_due = self.is_listening and self.since_asking >= RECEIPT_EVERY
        if is_due and self.asked - self.answered < MOST_OWED:
            data, self.asked, self.since_asking = data + ASK_FOR_RECEIPT, self.asked + 1, 0
        super().write(to_ascii(data) if self.is_ascii else data)
        # A terminal that has never answered isn't waited for.
        if self.answered and self.asked - self.answered >= MOST_OWED and not self.patience:
            self.holding.enter_context(self.app.batch_update())
            self.patience = self.loop.call_later(RECEIPT_WAIT, self._carry_on, True)

    def _carry_on(self, is_lost: bool = False) -> None:
        if is_lost:
            self.answered = self.asked
        if self.patience:
            self.patience.cancel()
            self.patience = None
            self.holding.close()
            self.app.call_later(self._catch_up)

    def _catch_up(self) -> None:
        for screen in self.app.screen_stack:  # Those under a dialog were held back too.
            screen.refresh()

    def start_application_mode(self) -> None:
        self.is_listening = True
        # To wake the relay at the end. Sixty idle seats that polled would take a tenth of a core.
        self._alarm, self._ringing = socket.socketpair()
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def disable_input(self) -> None:
        if self.is_listening:
            self.is_listening = False
            self._ringing.close()
        super().disable_input()

    def run_input_thread(self) -> None:
        """The stock loop reads a pipe, which is fed only what it is safe to parse."""
        stock = copy.copy(self)
        stock.fileno, pipe = os.pipe()
        stock.exit_event = resting = _Resting(self.exit_event, stock.fileno)
        stock.process_message = self.process_message  # type: ignore[method-assign]
        parsing = threading.Thread(target=LinuxDriver.run_input_thread, args=[stock], daemon=True)
        parsing.start()
        try:
            self._relay(pipe, resting)
        finally:
            os.close(pipe)
            parsing.join()
            os.close(stock.fileno)
            self._alarm.close()

    def _relay(self, pipe: int, parser: _Resting) -> None:
        sequences, deadline = Sequences(), None
        heard_at = time.monotonic()
        while True:
            now, patience = time.monotonic(), sequences.patience
            if self.exit_event.is_set():
                # A receipt that came after the end would be typed into the shell.
                deadline = deadline or now + (1.0 if self.answered else 0.1)
                if self.answered >= self.asked or now > deadline:
                    return
            if self.is_listening:
                ready = select.select([self.fileno, self._alarm.fileno()], [], [], patience)[0]
            else:
                ready = select.select([self.fileno], [], [], ENDING_EVERY)[0]
            if self.fileno in ready:
                tokens, heard_at = sequences.feed(self._read()), time.monotonic()
            elif patience and time.monotonic() - heard_at >= patience:
                tokens = sequences.give_up()
            else:
                continue
            if receipts := tokens.count(RECEIPT):
                may_be_held = self.asked - self.answered > 1
                self.answered = min(self.answered + receipts, self.asked)
                if may_be_held:
                    self.loop.call_soon_threadsafe(self._carry_on)
            if tokens == [ESCAPE] and sequences.patience is None:
                self.process_message(events.Key("escape", ESCAPE))  # The parser would wait again.
            elif not deadline:
                if ESCAPE in tokens:
                    parser.awake_until = heard_at + ESCAPE_PATIENCE
                os.write(pipe, "".join(token for token in tokens if token != RECEIPT).encode())

    def _read(self) -> bytes:
        with suppress(OSError):
            if data := os.read(self.fileno, 4096):
                return data
        os.kill(os.getpid(), signal.SIGHUP)
        self.exit_event.wait(0.1)
        return b""
