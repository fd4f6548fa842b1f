"""How slow work reports its progress and learns that it should stop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises Cancelled to stop the work."""


class Cancelled(Exception):
    """Nobody wants this result any more."""


def unwatched(_done: float) -> None:
    """Progress for work that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage, which takes the whole job from `start` to `end`."""
    return lambda done: progress(start + done * (end - start))


_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def cancellable(check: Callable[[], None]) -> Iterator[None]:
    """Any step may wait for a database, so those waits ask `check`, which raises Cancelled."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check_cancelled() -> None:
    _check.get()()
