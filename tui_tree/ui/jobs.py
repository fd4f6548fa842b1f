"""Slow work, in workers, so that the keys stay alive."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from tui_tree.engine.progress import Cancelled, Progress, cancellable, unwatched
from tui_tree.errors import NO_MEMORY, UserError

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

T = TypeVar("T")
QUICK = 500_000
"""Work on fewer table cells than this fits in a frame, so it is done on the spot."""
SLOW = QUICK * 10**6


def guarded(work: Callable[[Progress], T]) -> Callable[[Progress], T | UserError]:
    """Work whose error is its result, for a `finish` that does more than show it."""

    def run(progress: Progress) -> T | UserError:
        try:
            return work(progress)
        except UserError as error:
            return error
        except MemoryError:
            return UserError(NO_MEMORY)

    return run


@dataclass(eq=False)
class Job:
    label: str
    key: Hashable
    done: float = 0.0
    cancelled: bool = False
    started: float = field(default_factory=time.monotonic)

    def report(self, done: float) -> None:
        self.check()
        self.done = done

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled


class Jobs:
    """Each slot runs one job at a time: a new job cancels the last, whose result is dropped."""

    def __init__(self, app: ExplorerApp) -> None:
        self.app = app
        self.running: dict[str, Job] = {}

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
                with cancellable(job.check):
                    result, error = work(job.report), None
            except Exception as raised:
                result, error = None, raised
            if not job.cancelled:
                self.app.call_later(deliver, result, error)

        def deliver(result: Any, error: Exception | None) -> None:
            if not job.cancelled:
                with self.app.attempt():
                    del self.running[slot]
                    if error:
                        raise error
                    finish(result)

        self.app.run_worker(run, slot, description=label, thread=True)

    def cancel(self, slot: str) -> None:
        if job := self.running.pop(slot, None):
            job.cancelled = True
