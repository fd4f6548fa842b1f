"""One row's way down the tree."""

from collections.abc import Sequence

from tui_tree.describing.node_columns import NodeColumns
from tui_tree.describing.outline import node_label
from tui_tree.describing.prediction import certainty, prediction
from tui_tree.describing.stops import values_text
from tui_tree.drawing.lines import Line, clipped, fit, width_of
from tui_tree.engine.table import Table
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import percent, short_number

MOST_CLASSES_LISTED = 6


def verdict_line(tree: Tree, stop: int, truth: str | float | None) -> Line:
    """The prediction with its probabilities, and the true value where it is known."""
    node = tree.estimate(stop)
    if not tree.classes:
        line = [(prediction(tree, node), "accent bold"), (" " + certainty(tree, node), "")]
        if isinstance(truth, float):
            real, missed = short_number(truth), short_number(abs(truth - node.values.item()))
            line.append((f"  It is really {real}, so that is off by {missed}.", ""))
        return [("Predicts ", ""), *line]
    line = [("Predicts ", ""), (prediction(tree, node), f"class:{node.decision} bold")]
    shares = node.values
    likeliest = [at for at in (-shares).argsort(kind="stable").tolist() if shares[at]]
    for place, index in enumerate(likeliest[:MOST_CLASSES_LISTED]):
        text = f"{clipped(tree.classes[index], 20)} {percent(shares[index], 1)}"
        line += [(", " if place else " (", "dim"), (text, f"class:{index}")]
    more = ", …" if len(likeliest) > MOST_CLASSES_LISTED else ""
    smoothed = ", Laplace-smoothed" if tree.policy.laplace else ""
    smoothed += ", shrunk towards the nodes above" if tree.policy.shrinkage and stop else ""
    line.append((f"{more}{smoothed}).", "dim"))
    if truth == tree.classes[node.decision]:
        line.append((" That is right.", "good"))
    elif isinstance(truth, str):
        line.append((f" That is wrong: it is really {clipped(truth, 30)}.", "bad"))
    return line


def early_text(tree: Tree, stop: int, table: Table, row: int) -> str:
    return (
        f"Stopped early: no branch of the last node takes {values_text(tree, stop, table, row)}, "
        "so the row gets that node's prediction."
    )


def step_lines(
    tree: Tree, numbers: Sequence[int], table: Table, row: int, width: int
) -> list[Line]:
    """For each node, its branch, the row's value that led there, and what it would predict."""
    nodes = list(map(tree.estimate, numbers))
    steps = [_step(tree, number, table, row) for number in numbers]
    wanted = max(width_of(branch + because) for branch, because in steps)
    columns = NodeColumns.fitting(tree, nodes, width - min(wanted, width * 2 // 3) - 1)
    room = max(min(width - columns.width, wanted + 1), 4)
    lines = []
    for (branch, because), node in zip(steps, nodes, strict=True):
        branch = clipped(branch, room)
        rest = fit(because, room - width_of(branch))
        lines.append([(branch, ""), (rest, "dim"), *columns.line(node)])
    return lines


def _step(tree: Tree, number: int, table: Table, row: int) -> tuple[str, str]:
    condition = tree.condition(number)
    if not condition:
        return node_label(tree, number), ""
    held = values_text(tree, tree.parents[number], table, row)
    return f"→ {node_label(tree, number)}", "" if held == label(condition) else f"  as {held}"
