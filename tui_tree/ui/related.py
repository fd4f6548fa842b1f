"""Views that answer the same kind of question are pages of one place, which < and > turn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_tree.drawing.lines import Line
from tui_tree.errors import UserError

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

PLACES = (
    ("working", "entropy chart", "impurity curves", "threshold curve"),
    ("pairs", "look ahead", "is it real"),
    ("diagram", "partition map", "leaves", "importance"),
    ("results", "curves", "prune", "forest"),
)
"""Actions' names: one split's gain, doubts about it, the whole tree, and how well it does."""


def _pages(app: ExplorerApp) -> tuple[list[str], str]:
    """Those on offer beside the open view, and its own name."""
    name = app.view_names.get(type(app.main.lower), "")
    place = next((each for each in PLACES if name in each), ())
    return [each for each in place if not app.why_not(each)], name


def turn(app: ExplorerApp, step: int) -> None:
    pages, name = _pages(app)
    if not app.main.has_view:
        app.action_perform(PLACES[0][0])
    elif len(pages) > 1:
        app.action_perform(pages[(pages.index(name) + step) % len(pages)])
    else:
        raise UserError("No other view goes with this one.")


def tabs(app: ExplorerApp) -> Line:
    pages, name = _pages(app)
    names = [(f"  [{page}]", "bold") if page == name else (f"  {page}", "dim") for page in pages]
    return [("< >", "key"), *names] if len(pages) > 1 else []
