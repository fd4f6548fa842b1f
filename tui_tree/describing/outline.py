"""A whole tree as indented text."""

from collections.abc import Sequence

from tui_tree.describing.empty_branches import EmptyBranches
from tui_tree.describing.prediction import outcome
from tui_tree.drawing.lines import width_of
from tui_tree.engine.evaluate import Fit
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import ALL_ROWS, label
from tui_tree.text import count, counted, percent, short_number

MOST_LEVELS = 16
"""Deeper nodes are indented no further, and have their depth written instead."""
WIDEST_ALIGNED = 72


def outline_text(
    tree: Tree,
    most_lines: int | None = None,
    test: Fit | None = None,
    test_word: str = "",
    empty: EmptyBranches | None = None,
) -> str:
    """A line for each node: its branch, its rows, what it predicts, and how that does on a test.

    Leaves have the numbers that predictions and exports give them.
    """
    numbers = range(len(tree.nodes))[:most_lines]
    rows = []
    for number in numbers:
        summary = tree.nodes[number].summary
        rows.append(
            [
                guide(tree, number) + node_label(tree, number),
                counted(summary.size, "row ", "rows"),
                outcome(tree, tree.estimate(number)) if summary.size else "",
                *([f"{test_word}: {_tested(test, number)}"] if test else []),
                "" if tree.children[number] else f"leaf {number}",
            ]
        )
        if empty:
            cells = ["0 rows", empty.outcome(number), *[""] * (1 + bool(test))]
            rows += [[guide(tree, number + 1) + text, *cells] for text in empty.labels(number)]
    labels, sizes, *middle, leaves = zip(*rows, strict=True)
    size_width = max(map(len, sizes))
    table = [
        padded(labels),
        [size.rjust(size_width) for size in sizes],
        *map(padded, middle),
        leaves,
    ]
    lines = ["  ".join(row).rstrip() + "\n" for row in zip(*table, strict=True)]
    if rest := len(tree.nodes) - len(numbers):
        lines.append(f"and {counted(rest, 'more node')}\n")
    return "".join(lines)


def _tested(test: Fit, number: int) -> str:
    figure, size = test.at_node(number), count(test.counted.nodes[number].summary.size)
    if figure is None:
        return "no rows"
    if test.counted.shows_focus:
        return f"{percent(figure)} of {size}"
    if test.counted.classes:
        return f"{percent(figure)} of {size} right"
    return f"RMSE {short_number(figure)} on {size}"


def padded(texts: Sequence[str]) -> list[str]:
    """Texts made as wide as each other. A very long one sticks out, so it is never cut."""
    widths = list(map(width_of, texts))
    widest = max((width for width in widths if width <= WIDEST_ALIGNED), default=0)
    return [text + " " * (widest - width) for text, width in zip(texts, widths, strict=True)]


def node_label(tree: Tree, number: int) -> str:
    condition = tree.condition(number)
    return label(condition) if condition else ALL_ROWS


def guide(tree: Tree, number: int, levels: int = MOST_LEVELS) -> str:
    """The lines that join a node to its ancestors."""
    if tree.depths[number] > levels:
        return f"({tree.depths[number]}) ".rjust(2 * levels + 2)
    return joints(tree, number, tree.depths[number])


def joints(tree: Tree, number: int, levels: int) -> str:
    """Two cells of a node's guide for each of the nearest `levels` levels above it."""
    parts: list[str] = []
    for _ in range(levels):
        parent = tree.parents[number]
        is_last = tree.ends[number] == tree.ends[parent]
        parts.append(("│ ", "  ")[is_last] if parts else ("├ ", "└ ")[is_last])
        number = parent
    return "".join(reversed(parts))
