"""The cells of the leaf table."""

import math
from collections.abc import Iterable, Mapping

from tui_tree.drawing.bars import bar
from tui_tree.drawing.lines import Line, Span, clipped, width_of
from tui_tree.engine.tree import Tree
from tui_tree.text import NONE, count, percent, short_number

BAR_WIDTH = 10


def leaf_headings(
    tree: Tree, focus: int | None, names: Iterable[str], sort_by: str, descending: bool
) -> list[Span]:
    value = "mean" if not tree.classes else "share" if focus is None else tree.classes[focus]
    headings = []
    for name in names:
        text = name if name.endswith(" rows") else name.rpartition(" ")[2]
        text = clipped(value, 10) if text == "value" else text
        if name == sort_by:
            headings.append(("↑↓"[descending] + text, "accent bold"))
        else:
            headings.append((" " + text, "dim"))
    return headings


def leaf_cells(
    tree: Tree, focus: int | None, figures: Mapping[str, float], with_bar: bool
) -> list[Span]:
    """`figures` are named as the columns of a LeafTable."""
    index = int(figures.get("class", focus or 0))
    colour = f"class:{index}" if tree.classes else "accent"
    cells = []
    for name, figure in figures.items():
        if math.isnan(figure):
            cells.append((NONE, "dim"))
        elif name == "leaf":
            cells.append((str(figure), "dim"))
        elif name == "class":
            cells.append((clipped(tree.classes[index], 12), colour))
        elif name.endswith("rows"):
            cells.append((count(figure), ""))
        elif name.endswith("lift"):
            cells.append((short_number(figure, 2) if figure else "0", ""))
        elif not tree.classes:
            cells.append((short_number(figure), colour))
        else:
            drawn = bar(figure, BAR_WIDTH) + " " if with_bar and name == "value" else ""
            cells.append((f"{drawn}{percent(figure):>4}", colour))
    return cells


def rule_ending(rule: str, width: int) -> str:
    """Rules start alike and end differently, so a long one gives up its first conditions."""
    if width_of(rule) <= width:
        return rule
    parts = rule.split(" and ")
    ending = parts.pop()
    while parts and width_of(longer := f"{parts[-1]} and {ending}") <= width - 2:
        ending = longer
        parts.pop()
    return clipped(("… " if parts else "") + ending, width)


def lift_meaning(tree: Tree, focus: int | None) -> Line:
    root = tree.root.summary
    if not tree.classes:
        return [(f"lift: the leaf's mean over that of all rows, {short_number(root.mean)}", "dim")]
    if focus is None:
        return [("lift: the class's share of the leaf over its share of all rows", "dim")]
    return [
        ("lift: the leaf's share of ", "dim"),
        (clipped(tree.classes[focus], 16), f"class:{focus}"),
        (f" over that of all rows, {percent(root.probabilities()[focus], 1)}", "dim"),
    ]
