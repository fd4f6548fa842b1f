"""What a notebook shows: a tree's picture, the working's formulas, and a link to the explorer."""

from __future__ import annotations

import base64
import re
import sys
from collections.abc import Callable
from html import escape
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from tui_tree.errors import UserError
from tui_tree.exporting import export
from tui_tree.model import Model

if TYPE_CHECKING:
    from tui_tree.ui.commands.opening import Start

MOST_LEAVES = 100
"""The picture of a larger tree is too wide to follow, and would bloat the notebook."""
WIDEST_UNSCROLLED = 1200
_running: list[Callable[[], None]] = []
"""What stops this notebook's explorer, if it has one."""


class Explanation(dict[str, Any]):
    """The working behind a split: a dict, which a notebook shows as formulas."""

    markdown: str

    def _repr_markdown_(self) -> str:
        # Jupyter looks for formulas again once the escapes are gone, but never across a tag.
        return re.sub(r"\\[\\$]", r"<span>\g<0></span>", self.markdown)


def picture(model: Model) -> dict[str, str]:
    """By media type. A notebook shrinks an SVG to fit, so a wide one gets a scroll bar."""
    svg = export(model, "svg")
    width = float(re.findall(r' width="([\d.]+)"', svg)[0])
    if width <= WIDEST_UNSCROLLED:
        return {"image/svg+xml": svg}
    address = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    size = f"max-width: none; width: max(100%, {width * 0.7:.0f}px)"
    image = f'<img src="{address}" alt="A decision tree" style="{size}">'
    return {"image/svg+xml": svg, "text/html": f'<div style="overflow-x: auto">{image}</div>'}


def is_notebook() -> bool:
    """IPython in a terminal has no kernel."""
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def explore_in_browser(start: Start, light: bool) -> None:
    """The cell ends at once. Running it again replaces the explorer, so that none pile up."""
    if not find_spec("textual_serve"):
        raise UserError(
            'In a notebook, the explorer opens in a browser tab, which needs the extra "web". '
            'In a checkout of tui-tree: pip install ".[web]"'
        )
    from tui_tree.web.serving import serve_in_background

    address, stop = serve_in_background(start, light)
    while _running:
        _running.pop()()
    _running.append(stop)
    advice = (
        "It runs on this notebook's machine, until the kernel ends or you explore again. "
        "To bring a tree back, save it there and use tui_tree.load."
    )
    link = f'<a href="{escape(address)}" target="_blank" rel="noreferrer">Open the explorer</a>'
    shown = {"text/html": f"{link}. {escape(advice)}", "text/plain": f"{address}\n{advice}"}
    sys.modules["IPython.display"].display(shown, raw=True)
