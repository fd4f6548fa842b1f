"""Notes, which Python's users get as warnings."""

import inspect
import warnings
from collections.abc import Iterable


class DataWarning(UserWarning):
    """Something to know about how the data was read, or about rows that stopped early."""


def warn(texts: Iterable[str]) -> None:
    """Each points at the caller's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("tui_tree."):
        frame, level = frame.f_back, level + 1
    for text in texts:
        warnings.warn(text, DataWarning, stacklevel=level)
