"""The working behind a split's score, as lines of text. The short story comes first."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tui_tree.describing.prediction import typical
from tui_tree.drawing.lines import (
    Line,
    Span,
    clipped,
    columns,
    fit,
    fit_line,
    line_width,
    ruled,
    width_of,
    wrapped,
)
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.text import count
from tui_tree.views.working.arithmetic import Working
from tui_tree.views.working.other_tools import equivalents
from tui_tree.views.working.steps import MOST_TERMS, ROUNDED, Equation, Notation, Steps, largest
from tui_tree.workspace.node import Trial

TEXT = Notation("{}/{}", "×", "−", "log₂({})", "({})²", "{}", str)


def working_lines(tree: Tree, trial: Trial, criterion: Criterion, width: int) -> list[Line]:
    steps = Steps(tree, Working(trial, criterion), TEXT)
    table, has_classes = _table(steps, width)
    lines = [*table, [], *_equations(steps.result(), width, "accent bold")]
    lines += wrapped(ROUNDED, width, "dim")
    if not has_classes:
        lines += [*_heading("Each class's probability", width), *_probabilities(steps, width)]
    for section in steps.sections():
        lines += _heading(section.title, width) + wrapped(section.note, width, "dim")
        lines += _equations(section.equations, width)
    others = [
        [(name, ""), (value, "bold"), (who, "dim")]
        for name, value, who in equivalents(steps.working)
    ]
    lines += _heading("The same split in other tools", width) + columns(others, right=[1])
    return [fit_line(line, width) if line_width(line) > width else line for line in lines]


def _heading(title: str, width: int) -> list[Line]:
    return [[], ruled([(title + " ", "heading")], width)]


def _table(steps: Steps, width: int) -> tuple[list[Line], bool]:
    """The count table in as much detail as fits, and whether the classes did."""
    wanted = max(width_of(row.name) for row in steps.rows)
    fewest = len(steps.classes) * 5 <= width
    for detail in ("decimals", "fractions", "none") if fewest else ("none",):
        cells = _cells(steps, detail)
        figures = columns(cells, right=range(len(cells[0])))
        room = width - line_width(figures[0]) - 2
        if room >= min(wanted, 40 if detail == "decimals" else 16):
            break
    names = [(f"target {steps.tree.target}", "dim"), (steps.rows[0].name, "bold")]
    names += [(row.name, "") for row in steps.rows[1:]]
    lines: list[Line] = [
        [(fit(name, max(min(wanted, room), 4)) + "  ", style), *line]
        for (name, style), line in zip(names, figures, strict=True)
    ]
    lines += [[(text, "dim")] for text in steps.unlisted()]
    return lines, detail != "none" or not steps.tree.classes


def _cells(steps: Steps, detail: str) -> list[list[Span]]:
    """The table without its labels, headings first."""
    tree, nodes = steps.tree, [row.summary for row in steps.rows]
    table = [[("rows", "dim"), *((count(node.size), "") for node in nodes)]]
    if not tree.classes:
        table.append([("mean", "dim"), *((typical(tree, node), "") for node in nodes)])
    for index in steps.classes if detail != "none" else ():
        column = [(f"p({clipped(tree.classes[index], 14)})", f"class:{index}")]
        for node in nodes:
            assert node.counts is not None
            text, decimal = steps.probability(node.counts.item(index), node.size)
            if detail == "decimals":
                text = f" {text} = {decimal}"
            column.append((text, f"class:{index}" if node.counts[index] else "dim"))
        table.append(column)
    table.append([(steps.measure, "dim"), *((row.impurity, "bold") for row in steps.rows)])
    return [list(cells) for cells in zip(*table, strict=True)]


def _probabilities(steps: Steps, width: int) -> list[Line]:
    """For more classes than a table has room for."""
    lines: list[Line] = []
    for row in steps.rows:
        counts = row.summary.counts
        assert counts is not None
        listed = largest(counts, MOST_TERMS)
        pieces: list[Line] = [
            [
                (clipped(steps.tree.classes[at], 20), f"class:{at}"),
                (f" {steps.fraction(counts.item(at), row.summary.size)} ", ""),
            ]
            for at in listed
        ]
        if rest := int((counts > 0).sum()) - len(listed):
            pieces.append([(f"and {rest:,} rarer", "dim")])
        lines += [[(clipped(row.name, width), "bold")], *_flowed([("  ", "")], pieces, width)]
    return lines


def _equations(equations: Sequence[Equation], width: int, last: str = "bold") -> list[Line]:
    """Names in a margin, and each stage on a line of its own unless it fits after the last."""
    margin = min(max(width_of(equation.name) for equation in equations), max(width // 3, 8))
    room = width - margin - 1
    lines: list[Line] = []
    for equation in equations:
        is_long = width_of(equation.name) > margin
        lines += [[(clipped(equation.name, width), "")]] if is_long else []
        pieces: list[Line] = []
        for stage in equation.stages[:-1]:
            parts = [f"= {stage}"]
            if len(parts[0]) > room:
                parts = re.split(" (?=[+−])", parts[0])
            pieces += [[(part.replace("~", " "), "")] for part in parts]
        style = last if equation is equations[-1] else "bold"
        pieces.append([("= ", ""), (equation.stages[-1], style)])
        lines += _flowed([(fit("" if is_long else equation.name, margin) + " ", "")], pieces, width)
    return lines


def _flowed(margin: Line, pieces: Sequence[Line], width: int) -> list[Line]:
    """Pieces after a margin, with lines broken only between them."""
    lines = [margin + pieces[0]]
    for piece in pieces[1:]:
        if line_width(lines[-1]) + 1 + line_width(piece) <= width:
            lines[-1] += [(" ", ""), *piece]
        else:
            indent = line_width(margin) + 2 * piece[0][0].startswith(("+", "−"))
            lines.append([(" " * indent, ""), *piece])
    return lines
