"""A Mermaid flowchart."""

import re

from tui_tree.drawing.svg import INK
from tui_tree.export.cards import cards
from tui_tree.model import Model
from tui_tree.text import visible

# Inside quotes Mermaid still reads HTML, Markdown, maths, icons and directives.
_SPECIAL = re.compile(r"""["#&<>`*_~$\\\[\]|:;{}]|%(?=%)|(?<=%)%|^[-+]|(?<=^\d)[.)](?= )""")


def write(model: Model) -> str:
    tree = model.tree
    lines = ["flowchart TD"]
    for number, card in enumerate(cards(tree)):
        heading = [] if number else [visible(tree.target), *model.shape_lines()]
        box = f"n{number}({_text(*heading, card.outcome, card.rows)})"
        arrow = f"n{tree.parents[number]} -->|{_text(card.condition)}| " if number else ""
        lines.append(f"  {arrow}{box}")
        lines.append(f"  style n{number} fill:{card.fill},stroke:{card.outline},color:{INK}")
    return "\n".join(lines) + "\n"


def _text(*lines: str) -> str:
    escaped = (_SPECIAL.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return '"' + "<br>".join(escaped) + '"'
