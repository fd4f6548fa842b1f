"""What a node shows in a diagram, whichever program draws it."""

from dataclasses import dataclass

from tui_tree.describing.outline import node_label
from tui_tree.describing.prediction import outcome
from tui_tree.drawing.palette import class_colour
from tui_tree.drawing.svg import MUTED, PAPER, RULE
from tui_tree.engine.tree import Tree
from tui_tree.text import counted

TINT = 0.1


@dataclass(frozen=True, slots=True)
class Card:
    condition: str
    outcome: str
    rows: str
    colour: str
    """The predicted class's colour."""
    fill: str
    outline: str


def cards(tree: Tree) -> list[Card]:
    """One for each node. Leaves take their class's colour, and the other nodes stay plain."""
    made = []
    for number, node in enumerate(tree.nodes):
        summary, estimate = node.summary, tree.estimate(number)
        colour = class_colour(estimate.decision) if summary.size else MUTED
        fill, outline = (PAPER, RULE) if node.children else (_tint(colour), colour)
        heading = node_label(tree, number)
        rows = counted(summary.size, "row")
        made.append(Card(heading, outcome(tree, estimate), rows, colour, fill, outline))
    return made


def _tint(colour: str) -> str:
    return "#" + bytes(round(255 - (255 - part) * TINT) for part in bytes.fromhex(colour[1:])).hex()
