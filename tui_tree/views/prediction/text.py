"""One row's way down the tree."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from tui_tree.describing.digits import Digits, fewest_digits, least_places, written
from tui_tree.describing.node_columns import NodeColumns
from tui_tree.describing.outline import node_label
from tui_tree.describing.prediction import certainty, prediction
from tui_tree.describing.stops import values_text
from tui_tree.drawing.lines import Line, clipped, fit, width_of
from tui_tree.engine.decisions import Estimate
from tui_tree.engine.table import Table
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import counted, percent, short_number

MOST_CLASSES_LISTED = 6
MOST_PARTS_LISTED = 6


def verdict_line(
    tree: Tree, node: Estimate, truth: str | float | None, is_below_root: bool
) -> Line:
    """The prediction with its probabilities, and the true value where it is known."""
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
    smoothed += (
        ", shrunk towards the nodes above" if tree.policy.shrinkage and is_below_root else ""
    )
    line.append((f"{more}{smoothed}).", "dim"))
    if truth == tree.classes[node.decision]:
        line.append((" That is right.", "good"))
    elif isinstance(truth, str):
        line.append((f" That is wrong: it is really {clipped(truth, 30)}.", "bad"))
    return line


def blend_text(tree: Tree, blend: Estimate, parts: Mapping[int, float]) -> str:
    """The sum behind a blended prediction: each part of the row times what its leaf says."""
    figures = [(part, tree.estimate(n).values.item(blend.decision)) for n, part in parts.items()]
    listed = figures[:MOST_PARTS_LISTED]
    total = blend.values.item(blend.decision)
    rest = sum(part * value for part, value in figures[MOST_PARTS_LISTED:])

    def added(digits: Digits) -> Decimal:
        products = (digits.share(part) * digits.operand(value) for part, value in listed)
        return sum(products, digits.operand(rest))

    digits = fewest_digits(least_places(total), lambda d: d.gives(added(d), total), is_sum=False)
    terms = [f"{written(digits.share(p))} × {written(digits.operand(v))}" for p, v in listed]
    if more := len(figures) - len(listed):
        terms.append(f"{written(digits.operand(rest))} from {counted(more, 'more part')}")
    name = f"p({clipped(tree.classes[blend.decision], 20)})" if tree.classes else "the mean"
    return (
        f"A gap sends it down every branch, so {name} is a blend: "
        f"{' + '.join(terms)} = {written(digits.result(total))}."
    )


def early_text(tree: Tree, stop: int, table: Table, row: int) -> str:
    return (
        f"Stopped early: no branch of the last node takes {values_text(tree, stop, table, row)}, "
        "so the row gets that node's prediction."
    )


def step_lines(
    tree: Tree, numbers: Sequence[int], table: Table, row: int, width: int, is_spread: bool
) -> list[Line]:
    """For each node, its branch, the row's value that led there, and what it would predict."""
    nodes = list(map(tree.estimate, numbers))
    steps = [_step(tree, number, table, row, is_spread) for number in numbers]
    wanted = max(width_of(branch + because) for branch, because in steps)
    columns = NodeColumns.fitting(tree, nodes, width - min(wanted, width * 2 // 3) - 1)
    room = max(min(width - columns.width, wanted + 1), 4)
    lines = []
    for (branch, because), node in zip(steps, nodes, strict=True):
        branch = clipped(branch, room)
        rest = fit(because, room - width_of(branch))
        lines.append([(branch, ""), (rest, "dim"), *columns.line(node)])
    return lines


def _step(tree: Tree, number: int, table: Table, row: int, is_spread: bool) -> tuple[str, str]:
    """Where a row takes several ways, each step is indented under its node."""
    condition, parent = tree.condition(number), tree.parents[number]
    if not condition:
        return node_label(tree, number), ""
    indent = " " * min(2 * tree.depths[parent], 16) if is_spread else ""
    branch, held = f"{indent}→ {node_label(tree, number)}", values_text(tree, parent, table, row)
    split, shares = tree.nodes[parent].split, tree.nodes[parent].shares
    if split and shares and table[split.column].cell(row) is None:
        return branch, f"  × {shares[tree.branches[number]]:.3f}, as {held}"
    return branch, "" if held == label(condition) else f"  as {held}"
