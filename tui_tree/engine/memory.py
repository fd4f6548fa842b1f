"""Keeping Python's collector out of the way while a tree is made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM, IN_OUR_PROCESS = 200_000, 50_000


def own_the_process() -> None:
    """Once imports are done. They stay for good, and a large tree is many objects too."""
    gc.freeze()
    gc.set_threshold(IN_OUR_PROCESS)
    gc.enable()


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Trees are many objects and no garbage, and Python would spend a fifth of its time looking."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < SELDOM:  # Other work has seen to it, and will put it back.
        yield
        return
    gc.set_threshold(SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
