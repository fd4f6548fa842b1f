"""Textual's driver for Unix, made safe for a link that is slow, or sends what it shouldn't."""

from __future__ import annotations

import asyncio
import copy
import os
import select
import signal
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
            self.app.call_later(lambda: self.app.screen.refresh())

    def disable_input(self) -> None:
        self.is_listening = False
        super().disable_input()

    def run_input_thread(self) -> None:
        """The stock loop reads a pipe, which is fed only what it is safe to parse."""
        stock = copy.copy(self)
        stock.fileno, pipe = os.pipe()
        stock.process_message = self.process_message  # type: ignore[method-assign]
        parsing = threading.Thread(target=LinuxDriver.run_input_thread, args=[stock], daemon=True)
        parsing.start()
        self.is_listening = True
        try:
            self._relay(pipe)
        finally:
            os.close(pipe)
            parsing.join()
            os.close(stock.fileno)

    def _relay(self, pipe: int) -> None:
        sequences, deadline = Sequences(), None
        heard_at = time.monotonic()
        while True:
            now, patience = time.monotonic(), sequences.patience
            if self.exit_event.is_set():
                # A receipt that came after the end would be typed into the shell.
                deadline = deadline or now + (1.0 if self.answered else 0.1)
                if self.answered >= self.asked or now > deadline:
                    return
            if select.select([self.fileno], [], [], min(patience or 0.1, 0.1))[0]:
                tokens, heard_at = sequences.feed(self._read()), time.monotonic()
            elif patience and time.monotonic() - heard_at >= patience:
                tokens = sequences.give_up()
            else:
                continue
            if receipts := tokens.count(RECEIPT):
                self.answered = min(self.answered + receipts, self.asked)
                self.loop.call_soon_threadsafe(self._carry_on)
            if tokens == [ESCAPE] and sequences.patience is None:
                self.process_message(events.Key("escape", ESCAPE))  # The parser would wait again.
            elif not deadline:
                os.write(pipe, "".join(token for token in tokens if token != RECEIPT).encode())

    def _read(self) -> bytes:
        with suppress(OSError):
            if data := os.read(self.fileno, 4096):
                return data
        os.kill(os.getpid(), signal.SIGHUP)
        self.exit_event.wait(0.1)
        return b""
