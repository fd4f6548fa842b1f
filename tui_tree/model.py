"""A tree, with all that it takes to read new data for it or to reopen it."""

from __future__ import annotations

from dataclasses import dataclass

from tui_tree.engine.settings import Settings
from tui_tree.engine.tree import Tree
from tui_tree.reading.options import ColumnFormat, ReadOptions, Roles


@dataclass(frozen=True)
class Source:
    """The data that a tree was learned from."""

    name: str
    location: str | None
    """A path or the name of a bundled set; None for a pipe or a DataFrame."""
    fingerprint: str


@dataclass(frozen=True)
class Model:
    tree: Tree
    settings: Settings
    roles: Roles
    options: ReadOptions
    formats: tuple[ColumnFormat, ...]
    source: Source
    test_file: str | None = None
