"""The export formats. Importing this is light enough for `--help`."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from tui_tree.errors import match_name

if TYPE_CHECKING:
    from tui_tree.model import Model


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffix: str


FORMATS = {
    entry.name: entry
    for entry in (
        Format("rules", "If-then rules, one for each leaf", ".txt"),
        Format("leaves", "The leaf table, for a spreadsheet", ".csv"),
        Format("sql", "One SQL CASE expression", ".sql"),
        Format("python", "A Python function that needs no packages", ".py"),
        Format("dot", "A Graphviz diagram", ".dot"),
        Format("mermaid", "A Mermaid diagram, for Markdown", ".mmd"),
        Format("svg", "A picture, for slides and web pages", ".svg"),
    )
}


def export(model: Model, format: str) -> str:
    """Each format is written by `write` in the module of its name."""
    module = import_module(f"tui_tree.export.{match_name(format, FORMATS, 'format')}")
    text: str = module.write(model)
    return text
