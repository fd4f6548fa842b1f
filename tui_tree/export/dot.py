"""A Graphviz diagram."""

import textwrap

from tui_tree.drawing.svg import MUTED
from tui_tree.export.cards import cards
from tui_tree.model import Model
from tui_tree.text import visible

LINE_LENGTH = 40


def write(model: Model) -> str:
    tree = model.tree
    heading = _text(visible(tree.target), *model.shape_lines())
    lines = [
        "digraph tree {",
        f'  graph [label={heading}, labelloc=t, fontname="Helvetica"];',
        '  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=12];',
        f'  edge [color="{MUTED}", fontname="Helvetica", fontsize=11];',
    ]
    for number, card in enumerate(cards(tree)):
        colours = f'fillcolor="{card.fill}", color="{card.outline}"'
        lines.append(f"  n{number} [label={_text(card.outcome, card.rows)}, {colours}];")
        if number:
            lines.append(f"  n{tree.parents[number]} -> n{number} [label={_text(card.condition)}];")
    return "\n".join([*lines, "}"]) + "\n"


def _text(*paragraphs: str) -> str:
    lines = (
        line.replace("&", "&amp;").replace("\\", "\\\\").replace('"', '\\"')
        for paragraph in paragraphs
        for line in textwrap.wrap(paragraph, LINE_LENGTH, break_on_hyphens=False)
    )
    return '"' + "\\n".join(lines) + '"'
