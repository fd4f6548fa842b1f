"""A whole tree as indented text."""

from collections.abc import Iterator, Sequence

from tui_tree.engine.tree import Tree
from tui_tree.language.labels import ALL_ROWS, label
from tui_tree.render.lines import width_of
from tui_tree.render.prediction import outcome
from tui_tree.render.text import counted, visible

MOST_LEVELS = 16
"""Deeper nodes are indented no further, and have their depth written instead."""
WIDEST_ALIGNED = 72


def outline_text(tree: Tree, most_lines: int | None = None) -> str:
    """A line for each node: its branch, its rows, and what it predicts."""
    nodes = tree.nodes[:most_lines]
    names = [name for name, _ in zip(node_names(tree), nodes, strict=False)]
    sizes = [counted(node.summary.size, "row") for node in nodes]
    sizes = [size + " " * size.endswith("row") for size in sizes]
    size_width = max(map(len, sizes), default=0)
    lines = [
        f"{name}  {size:>{size_width}}  {outcome(tree, node.summary) if node.summary.size else ''}"
        for name, size, node in zip(padded(names), sizes, nodes, strict=True)
    ]
    if rest := len(tree.nodes) - len(nodes):
        lines.append(f"and {counted(rest, 'more node')}")
    return "".join(line.rstrip() + "\n" for line in lines)


def padded(names: Sequence[str]) -> list[str]:
    """Names made as wide as each other. A very long one sticks out, so it is never cut."""
    widths = list(map(width_of, names))
    widest = max((width for width in widths if width <= WIDEST_ALIGNED), default=0)
    return [name + " " * (widest - width) for name, width in zip(names, widths, strict=True)]


def node_names(tree: Tree) -> Iterator[str]:
    return (guide(tree, number) + node_label(tree, number) for number in range(len(tree.nodes)))


def node_label(tree: Tree, number: int) -> str:
    condition = tree.condition(number)
    return visible(label(condition)) if condition else ALL_ROWS


def guide(tree: Tree, number: int, levels: int = MOST_LEVELS) -> str:
    """The lines that join a node to its ancestors."""
    if tree.depths[number] > levels:
        return f"({tree.depths[number]}) ".rjust(2 * levels + 2)
    parts: list[str] = []
    while number:
        parent = tree.parents[number]
        is_last = tree.ends[number] == tree.ends[parent]
        parts.append(("│ ", "  ")[is_last] if parts else ("├ ", "└ ")[is_last])
        number = parent
    return "".join(reversed(parts))
