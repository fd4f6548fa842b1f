"""How the server tells a tab's process what to open.

It goes down the process's own pipe, ahead of the keys, so no shell parses it, `ps` doesn't show
it, and piped data never touches the disk. Nothing from a browser is ever unpickled.
"""

from __future__ import annotations

import os
import pickle
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_tree.ui.commands.opening import Start

LENGTH_BYTES = 8


def packed(start: Start, light: bool) -> bytes:
    body = pickle.dumps((start, light))
    return len(body).to_bytes(LENGTH_BYTES) + body


def receive() -> tuple[Start, bool]:
    start, light = pickle.loads(_read(int.from_bytes(_read(LENGTH_BYTES))))
    return start, light


def _read(length: int) -> bytearray:
    """Without a buffer, which would swallow the first keys."""
    data = bytearray()
    while len(data) < length:
        if not (more := os.read(0, min(length - len(data), 65_536))):
            raise EOFError
        data += more
    return data
