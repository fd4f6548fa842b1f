"""Keeping Python's collector out of the way while a tree is made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 200_000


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
