"""A category's values, each in the group that it has been put in."""

from __future__ import annotations

from collections.abc import Sequence

from tui_tree.describing.node_columns import NodeColumns
from tui_tree.describing.prediction import outcome
from tui_tree.drawing import figure, svg
from tui_tree.drawing.lines import Line, fit, width_of
from tui_tree.drawing.palette import class_colour
from tui_tree.engine.splits import by_groups
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import branch_label
from tui_tree.text import counted
from tui_tree.views.threshold_curve.arithmetic import Values

GROUP_NAMES = "ABCDEF"
MOST_ON_A_SLIDE = 20


def _name(values: Values, index: int) -> str:
    return branch_label(by_groups(values.column, [(values.codes[index],)]).branches[0])


def value_lines(
    tree: Tree, number: int, values: Values, groups: Sequence[int], shown: range, width: int
) -> list[Line]:
    """A heading, then a line for each value shown, with its name in its group's column."""
    names = [_name(values, index) for index in shown]
    lanes = max(max(groups) + 1, 2)
    lane = min(max(*map(width_of, names), 7) + 3, 26, width * 5 // 9 // lanes)
    nodes = tree.estimates_below(number, values.summaries)
    figures = NodeColumns.fitting(tree, nodes, width - lane * lanes - 1)
    titles = [f"│ {'group ' if lane > 8 else ''}{name}" for name in GROUP_NAMES[:lanes]]
    lines = [
        [span for text in titles for span in [("│", "frame"), (fit(text[1:], lane - 1), "dim")]]
    ]
    for index, name in zip(shown, names, strict=True):
        texts = [f" {name}" if group == groups[index] else "" for group in range(lanes)]
        cells = [fit(text, lane - 1) for text in texts]
        line = [span for cell in cells for span in [("│", "frame"), (cell, "")]]
        lines.append([*line, ("│", "frame"), *figures.line(nodes[index])])
    return [[*lines[0], ("│", "frame")], *lines[1:]]


def groups_svg(
    tree: Tree, number: int, values: Values, groups: Sequence[int], where: str, verdict: Line
) -> str:
    """A bar for each of the largest values, as long as it has rows, gathered by group."""
    summaries = values.summaries
    nodes = tree.estimates_below(number, summaries)
    largest = sorted(range(len(groups)), key=lambda index: -summaries[index].size)[:MOST_ON_A_SLIDE]
    shown = sorted({groups[index] for index in largest})
    pitch = min(80, (390 - 16 * len(shown)) / len(largest))
    left, per_row = 330, 380 / summaries[largest[0]].size
    parts, y = figure.key(list(enumerate(tree.classes))), float(figure.TOP + 4)
    for group in shown:
        members = sorted(index for index in largest if groups[index] == group)
        tall = pitch * len(members)
        parts.append(svg.rect(40, y - 4, 880, tall + 8, rx=8, fill="#f4f2fb"))
        name = f"Group {GROUP_NAMES[group]}"
        parts.append(
            svg.text(
                54, y + tall / 2 + 5, name, fill=figure.ACCENT, font_size=16, font_weight="bold"
            )
        )
        for index in members:
            summary, x, baseline = summaries[index], float(left), y + pitch / 2 + 4.5
            parts.append(
                figure.words(left - 10, baseline, svg.shortened(_name(values, index), 190), "end")
            )
            sizes = [summary.size] if summary.counts is None else summary.counts.tolist()
            for label, size in enumerate(sizes):
                if size:
                    parts.append(
                        svg.rect(
                            x,
                            y + pitch * 0.15,
                            size * per_row,
                            pitch * 0.7,
                            fill=class_colour(label),
                        )
                    )
                x += size * per_row
            figures = f"{counted(summary.size, 'row')} · {outcome(tree, nodes[index])}"
            parts.append(svg.text(x + 8, baseline, svg.shortened(figures, 915 - x), fill=svg.MUTED))
            y += pitch
        y += 16
    rest = len(groups) - len(largest)
    note = f"Counted but not drawn: {counted(rest, 'smaller value')}." if rest else ""
    return figure.document(f"Grouping {values.column.name}, for {where}", verdict, parts, note)
