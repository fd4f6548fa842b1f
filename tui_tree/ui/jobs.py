"""Slow work, on threads, so that the keys stay alive."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from tui_tree.engine.progress import Cancelled, Progress, unwatched

QUICK = 500_000
"""Work on fewer table cells than this fits in a frame, so it is done on the spot."""
SLOW = QUICK * 10**6


@dataclass(eq=False)
class Job:
    label: str
    key: Hashable
    done: float = 0.0
    cancelled: bool = False
    started: float = field(default_factory=time.monotonic)

    def report(self, done: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.done = done


class Jobs:
    """Each slot runs one job at a time: a new job cancels the last, whose result is dropped."""

    def __init__(self, post: Callable[[Callable[[], None]], object]) -> None:
        self.running: dict[str, Job] = {}
        self._post = post  # Calls a function on the screen's thread.

    def start(
        self,
        slot: str,
        label: str,
        work: Callable[[Progress], Any],
        finish: Callable[[Any], object],
        cost: float = SLOW,
        key: Hashable = None,
    ) -> None:
        """`finish` gets the result. An error is raised on the screen's thread instead."""
        self.cancel(slot)
        if cost < QUICK:
            finish(work(unwatched))
            return
        job = self.running[slot] = Job(label, key)

        def run() -> None:
            try:
                result, error = work(job.report), None
            except Exception as raised:
                result, error = None, raised
            if not job.cancelled:
                self._post(lambda: deliver(result, error))

        def deliver(result: Any, error: Exception | None) -> None:
            if not job.cancelled:
                del self.running[slot]
                if error:
                    raise error
                finish(result)

        # A daemon thread never holds up quitting.
        threading.Thread(target=run, daemon=True).start()

    def cancel(self, slot: str) -> None:
        if job := self.running.pop(slot, None):
            job.cancelled = True
