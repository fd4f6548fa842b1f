"""Rewrite the README's screenshot and the manual's table of keys from the product itself.

Run it from the checkout: python -m docs.regenerate
"""

import tempfile
from pathlib import Path

from tui_tree.classroom.actions import classroom_actions
from tui_tree.drawing import svg
from tui_tree.drawing.bars import EIGHTHS
from tui_tree.reading.read import read
from tui_tree.storage.autosave import Autosave
from tui_tree.ui.access import Access
from tui_tree.ui.actions import ACTIONS, view_class
from tui_tree.ui.desk import Desk
from tui_tree.ui.host import Host
from tui_tree.ui.jobs import Jobs
from tui_tree.ui.margins import key_name
from tui_tree.ui.theme import DARK, style_of
from tui_tree.ui.widgets.ranking import RankingPane
from tui_tree.ui.widgets.rows import RowsPane
from tui_tree.ui.widgets.tree import TreePane
from tui_tree.workspace.state import begin

DOCS = Path(__file__).parent
KEYS_START = "<!-- The rest is written by: python -m docs.regenerate -->\n"
COLUMNS, LINES = 112, 30
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 8
SHADES = {"█": 1, "▓": 0.75, "▒": 0.7, "░": 0.3}


def screenshot():
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Host(Jobs(lambda step: step()), Access()), ACTIONS, Autosave(Path(folder)))
        desk.open(begin(read("titanic")))
        for key in ["n", "n", "n", "n", "home", "down", "escape"]:
            desk.press(key)
        frame = desk.frame(COLUMNS, LINES)
        desk.autosaver.autosave.close()
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, LINES * CELL_HEIGHT + 2 * MARGIN
    parts = [svg.rect(0, 0, width, height, fill=style_of(DARK, "").bgcolor.name)]
    for row, pieces in enumerate(frame):
        column = 0
        for text, words in (span for piece in pieces for span in piece):
            parts += _cells(text, style_of(DARK, words), column, row)
            column += len(text)
    font = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
    screen = svg.element("g", "\n".join(parts), font_family=font, font_size=15)
    return svg.document(width, height, "tui-tree exploring who survived the Titanic", [screen])


def _cells(text, style, column, row):
    """Each character has its own place and blocks are rectangles, so that any font lines up."""
    left, top, colour = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT, style.color.name
    parts, letters = [], []
    if style.bgcolor != style_of(DARK, "").bgcolor:
        parts.append(
            svg.rect(left, top, len(text) * CELL_WIDTH, CELL_HEIGHT, fill=style.bgcolor.name)
        )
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
    sections = {}
    for action in actions:
        sections.setdefault(action.group, []).append(action)
    own = {"Tree": TreePane, "Ranking": RankingPane, "Rows": RowsPane}
    own |= {a.name.capitalize(): view_class(a.view) for a in actions if a.view}
    text = ""
    for group, entries in sections.items():
        text += f"\n### {group}\n\n| Key | Does |\n|---|---|\n"
        text += "".join(f"| {_keys(a) or f'`:` {a.name}'} | {a.help} |\n" for a in entries)
    text += "\n### In one pane or view\n\n| Where | Key | Does |\n|---|---|---|\n"
    for name, pane in own.items():
        for index, key in enumerate(pane.KEYS):
            text += f"| {'' if index else name} | {_keys(key)} | {key.help} |\n"
    return text


def _keys(entry):
    return " ".join(f"`{key_name(key)}`" for key in entry.keys)


def generated():
    """Each file's path, with what it should hold."""
    page = DOCS / "exploring.md"
    prose = page.read_text(encoding="utf-8").partition(KEYS_START)[0]
    return {DOCS / "screenshot.svg": screenshot(), page: prose + KEYS_START + keys_text()}


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8")
