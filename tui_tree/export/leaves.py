"""The leaf table as CSV."""

from tui_tree.export.segments import segments
from tui_tree.export.spreadsheet import csv_line
from tui_tree.model import Model


def write(model: Model) -> str:
    tree = model.tree
    counts = [f"rows: {name}" for name in tree.classes]
    measure = "share" if tree.classes else "spread"
    lines = [csv_line(["leaf", "rule", "rows", "coverage", "prediction", measure, "lift", *counts])]
    for leaf in segments(tree):
        cells = [leaf.leaf, leaf.rule, leaf.size, leaf.coverage, leaf.prediction]
        by_class = tree.nodes[leaf.leaf].summary.counts
        if by_class is None:
            lines.append(csv_line([*cells, leaf.spread, leaf.lift]))
        else:
            lines.append(csv_line([*cells, leaf.share, leaf.lift, *by_class.tolist()]))
    return "".join(lines)
