"""What data can be read from."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.bundled import bundled_set
from tui_tree.reading.databases.address import Kept, Login
from tui_tree.reading.databases.fetched import Fetched, reached
from tui_tree.reading.typed import Typed

_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")


@dataclass(frozen=True)
class Piped:
    """Standard input that was already read."""

    data: bytes = field(repr=False)

    @classmethod
    def from_input(cls) -> Piped:
        if sys.stdin is None:
            raise UserError("Standard input is closed, so there is no data to read from it.")
        return cls(sys.stdin.buffer.read())


Source = str | os.PathLike[str] | pd.DataFrame | Piped | Typed | Login | Fetched | Kept
"""A text of several lines is a typed table, and not a path. No text ever reaches a database:
`databases.address.named` makes a login of one that the user gave."""


def taken_in(source: Source, progress: Progress) -> Source:
    """The same data, in a form that can be read again without asking for it twice."""
    if isinstance(source, Login):
        return reached(source, progress)
    return Piped.from_input() if isinstance(source, str) and source == "-" else source


def located(source: str | os.PathLike[str]) -> tuple[str, str, Path]:
    """A file's or a bundled set's name, location and path."""
    if bundled := bundled_set(os.fspath(source)):
        return bundled.name, bundled.name, bundled.path
    path = Path(os.path.abspath(os.path.expanduser(source)))
    name = Path(path.stem).stem if path.suffix.lower() in _PACKED_SUFFIXES else path.stem
    return name, str(path), path
