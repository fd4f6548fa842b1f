"""The export formats. Importing this is light enough for `--help`."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from tui_tree.errors import UserError, match_name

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
DIALECTS = {"sqlite": "SQLite", "duckdb": "DuckDB", "postgres": "PostgreSQL"}
"""Those whose SQL is written here. sqlglot knows the others."""
GIVES = ("prediction", "probability", "leaf")


def export(model: Model, format: str, dialect: str | None = None, gives: str | None = None) -> str:
    """Each format is written by `write` in the module of its name."""
    format = match_name(format, FORMATS, "format")
    options = {"dialect": dialect, "gives": gives}
    given = {name: value for name, value in options.items() if value is not None}
    if given and format != "sql":
        raise UserError(f"--{next(iter(given))} applies only to --format sql.")
    text: str = import_module(f"tui_tree.export.{format}").write(model, **given)
    return text
