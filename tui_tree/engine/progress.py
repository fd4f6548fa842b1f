"""How slow work reports its progress and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called often with the share done, from 0 to 1. It raises Cancelled to stop the work."""


class Cancelled(Exception):
    """Nobody wants this result any more."""


def unwatched(_done: float) -> None:
    """Progress for work that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one stage, which takes the whole job from `start` to `end`."""
    return lambda done: progress(start + done * (end - start))
