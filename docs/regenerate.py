"""Rewrite the README's screenshot and the manual's table of keys from the product itself.

Run it from the checkout: python -m docs.regenerate
"""

import asyncio
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from tests.ui.screen import exploring
from tui_tree.classroom.actions import classroom_actions
from tui_tree.drawing import svg
from tui_tree.drawing.bars import EIGHTHS
from tui_tree.ui.actions import ACTIONS
from tui_tree.ui.modals.help import pane_entries, sections
from tui_tree.ui.theme import DARK
from tui_tree.ui.widgets.ranking import RankingPane
from tui_tree.ui.widgets.rows import RowsPane
from tui_tree.ui.widgets.tree import TreePane

DOCS = Path(__file__).parent
KEYS_START = "<!-- The rest is written by: python -m docs.regenerate -->\n"
COLUMNS, LINES = 112, 28
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 8
SHADES = {"█": 1, "▓": 0.75, "▒": 0.7, "░": 0.3}


async def _strips():
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, COLORTERM="truecolor"):
        os.environ.pop("NO_COLOR", None)
        options = {"work_folder": Path(folder)}
        async with exploring("titanic", (COLUMNS, LINES), options) as screen:
            await screen.press("n", "n", "n", "home", "down", "escape", "w")
            return screen.strips


def screenshot():
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, LINES * CELL_HEIGHT + 2 * MARGIN
    parts = [svg.rect(0, 0, width, height, fill=DARK.background)]
    for row, strip in enumerate(asyncio.run(_strips())):
        column = 0
        for text, style, _ in strip.simplify():
            parts += _cells(text, style, column, row)
            column += len(text)
    font = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
    screen = svg.element("g", "\n".join(parts), font_family=font, font_size=15)
    return svg.document(width, height, "tui-tree exploring who survived the Titanic", [screen])


def _cells(text, style, column, row):
    """Each character has its own place and blocks are rectangles, so that any font lines up."""
    left, top = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
    colour = style.color.triplet.hex if style.color else DARK.foreground
    ground = style.bgcolor.triplet.hex
    parts, letters = [], []
    if ground != DARK.background:
        parts.append(svg.rect(left, top, len(text) * CELL_WIDTH, CELL_HEIGHT, fill=ground))
    for index, character in enumerate(text):
        x = left + index * CELL_WIDTH
        if character in SHADES or character in EIGHTHS[1:]:
            filled = (
                CELL_WIDTH if character in SHADES else EIGHTHS.index(character) * CELL_WIDTH / 8
            )
            look = {
                "fill": colour,
                "opacity": SHADES.get(character),
                "shape_rendering": "crispEdges",
            }
            parts.append(svg.rect(x, top + 2, filled, CELL_HEIGHT - 4, **look))
        elif character != " ":
            letters.append(svg.element("tspan", svg.escape(character), x=x))
    if letters:
        weight = "bold" if style.bold else None
        parts.append(
            svg.element("text", "".join(letters), y=top + 15, fill=colour, font_weight=weight)
        )
    return parts


def keys_text():
    actions = (*ACTIONS, *classroom_actions(Path(), None))
    own = {"Tree": TreePane, "Ranking": RankingPane, "Rows": RowsPane}
    own |= {action.name.capitalize(): action.view() for action in actions if action.view}
    text = ""
    for group, entries in sections(actions).items():
        text += f"\n### {group}\n\n| Key | Does |\n|---|---|\n"
        text += "".join(f"| {_keys(keys)} | {does} |\n" for keys, does in entries)
    text += "\n### In one pane or view\n\n| Where | Key | Does |\n|---|---|---|\n"
    for name, pane in own.items():
        for index, (keys, does) in enumerate(pane_entries(pane)):
            text += f"| {'' if index else name} | {_keys(keys)} | {does} |\n"
    return text


def _keys(keys):
    return " ".join(f"`:` {key[2:]}" if key.startswith(": ") else f"`{key}`" for key in keys)


def generated():
    """Each file's path, with what it should hold."""
    page = DOCS / "exploring.md"
    prose = page.read_text(encoding="utf-8").partition(KEYS_START)[0]
    return {DOCS / "screenshot.svg": screenshot(), page: prose + KEYS_START + keys_text()}


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8")
