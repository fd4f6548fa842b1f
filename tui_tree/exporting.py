"""A tree as text, in any of the formats."""

from importlib import import_module

from tui_tree.errors import UserError, match_name
from tui_tree.export.formats import FORMATS
from tui_tree.model import Model


def export(model: Model, format: str, dialect: str | None = None, gives: str | None = None) -> str:
    """Each format is written by `write` in the module of its name. The report is made of views."""
    format = match_name(format, FORMATS, "format")
    options = {"dialect": dialect, "gives": gives}
    given = {name: value for name, value in options.items() if value is not None}
    if given and format != "sql":
        raise UserError(f"--{next(iter(given))} applies only to --format sql.")
    module = "tui_tree.views.report.page" if format == "report" else f"tui_tree.export.{format}"
    text: str = import_module(module).write(model, **given)
    return text
