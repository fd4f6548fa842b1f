"""A split's branches, a line each."""

from collections.abc import Sequence

from tui_tree.describing.node_columns import NodeColumns
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.lines import Line, fit, width_of
from tui_tree.engine.dataset import Summary
from tui_tree.engine.impurity import impurities
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import branch_label, label
from tui_tree.text import counted, short_number


def branch_lines(
    tree: Tree,
    number: int,
    split: Split,
    branches: Sequence[Summary],
    criterion: Criterion,
    width: int,
    height: int,
    full_labels: bool = False,
) -> list[Line]:
    """For a split at a node. If they don't all fit, the largest are shown and the rest counted."""
    order = list(range(len(branches)))
    if len(order) > height:
        order = sorted(sorted(order, key=lambda index: -branches[index].size)[: max(height - 1, 1)])
    shown = [branches[index] for index in order]
    nodes = tree.estimates_below(number, shown)
    labels = [(label if full_labels else branch_label)(split.branches[index]) for index in order]
    wanted = min(max(4, *map(width_of, labels)), width // 2) + 1
    name = IMPURITY_NAMES[criterion] + " " if width >= 56 else ""
    mixes = [f"  {name}{short_number(value)}" for value in impurities(shown, criterion).tolist()]
    room = width - max(map(len, mixes))
    columns = NodeColumns.fitting(tree, nodes, room - wanted)
    if room - columns.width < min(wanted, 12):
        mixes, room = [""] * len(shown), width
        columns = NodeColumns.fitting(tree, nodes, room - wanted).within(room - min(wanted, 10))
    label_width = max(min(room - columns.width, wanted), 4)
    lines = [
        [(fit(text, label_width - 1) + " ", ""), *columns.line(node), (mix, "dim")]
        for text, node, mix in zip(labels, nodes, mixes, strict=True)
    ]
    if rest := len(branches) - len(shown):
        lines.append([(f"and {counted(rest, 'smaller branch', 'smaller branches')}", "dim")])
    return lines
