"""The working as Markdown, with LaTeX formulas that paste into notes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tui_tree.describing.prediction import typical
from tui_tree.describing.reasons import SCORE_NAMES
from tui_tree.engine.conditions import Condition
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import rule
from tui_tree.text import count, counted, visible
from tui_tree.views.working.arithmetic import Working
from tui_tree.views.working.other_tools import equivalents
from tui_tree.views.working.steps import MOST_TERMS, ROUNDED, Equation, Notation, Steps, largest
from tui_tree.workspace.node import Trial


def _latex_number(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text.replace(",", "{,}"))


LATEX = Notation(
    r"\frac{{{}}}{{{}}}", r"\times", "-", r"\log_2 {}", "({})^2", r"\text{{ {} }}", _latex_number
)


def markdown_text(text: str) -> str:
    """Users' text, which must not become markup, a formula, a link or a table's border."""
    return re.sub(r"[\\`*_\[\]|$&~#@]|<(?!= )|:(?=//)", r"\\\g<0>", visible(text))


def working_title(split: str, path: Sequence[Condition], criterion: Criterion) -> str:
    """For a split as it was typed. It is plain text."""
    where = f", where {rule(path)}" if path else ""
    return f"{SCORE_NAMES[criterion]} of {split.strip()}{where}"


def working_markdown(tree: Tree, trial: Trial, criterion: Criterion) -> str:
    """It has no title, and its headings are of the third level."""
    steps = Steps(tree, Working(trial, criterion), LATEX)
    blocks = [_counts(steps), *steps.unlisted()]
    blocks += [*_equations(steps.result()), ROUNDED]
    for section in steps.sections():
        blocks += [f"### {section.title}", section.note, *_equations(section.equations)]
    others = markdown_table(
        ["measure", "value", "what it is"], equivalents(steps.working), ":--|--:|:--"
    )
    return "\n\n".join([*blocks, "### The same split in other tools", others]) + "\n"


def markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]], alignment: str) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in (headings, *rows))
    return "\n".join([head, f"|{alignment}|", *body])


def _counts(steps: Steps) -> str:
    tree, counts = steps.tree, steps.parent.counts
    listed = [] if counts is None else largest(counts, MOST_TERMS)
    middle = [f"p({markdown_text(tree.classes[at])})" for at in listed] or ["mean"]
    rows = []
    for row in steps.rows:
        node = row.summary
        cells = (
            [typical(tree, node)]
            if node.counts is None
            else [f"${steps.fraction(node.counts.item(at), node.size)}$" for at in listed]
        )
        rows.append([markdown_text(row.name), count(node.size), *cells, row.impurity])
    headings = [markdown_text(tree.target), "rows", *middle, steps.measure]
    table = markdown_table(headings, rows, ":--" + "|--:" * (len(headings) - 1))
    rest = len(steps.classes) - len(listed)
    return (
        f"{table}\n\nThere is no column for {counted(rest, 'rarer class', 'rarer classes')}."
        if rest
        else table
    )


def _equations(equations: Sequence[Equation]) -> list[str]:
    """Names stay outside the formulas, where no character of the data can break them."""
    formulas = [(each.name, " = ".join(each.stages).replace("~", " ")) for each in equations]
    return [f"{markdown_text(name)}:\n\n$$\n{formula}\n$$" for name, formula in formulas]
