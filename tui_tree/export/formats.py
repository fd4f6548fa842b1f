"""The export formats. Importing this is light enough for `--help`."""

from dataclasses import dataclass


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
        Format("sql", "One expression, for SQLite, DuckDB or PostgreSQL", ".sql"),
        Format("python", "A Python function that needs no packages", ".py"),
        Format("dot", "A Graphviz diagram", ".dot"),
        Format("mermaid", "A Mermaid diagram, for Markdown", ".mmd"),
        Format("svg", "A picture, for slides and web pages", ".svg"),
        Format("report", "One web page with the tree and its results, to hand over", ".html"),
    )
}
DIALECTS = {"sqlite": "SQLite", "duckdb": "DuckDB", "postgres": "PostgreSQL"}
"""Those whose SQL is written here. sqlglot knows the others."""
GIVES = ("prediction", "probability", "leaf")
