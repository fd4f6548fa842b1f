"""Trees, tables and working as sentences, with no drawing and no columns to line up."""

from __future__ import annotations

from collections.abc import Iterator

from tui_tree.classroom.question_tables import Grid
from tui_tree.describing.outline import node_label
from tui_tree.describing.prediction import prediction, typical
from tui_tree.engine.dataset import Summary
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.text import count, counted, short_number
from tui_tree.views.working.arithmetic import Working
from tui_tree.views.working.steps import Equation, Notation, Steps
from tui_tree.workspace.node import Trial

SPOKEN = Notation("{}/{}", "times", "minus ", "log2({})", "({}) squared", "{}", str)
"""A screen reader passes over most signs, unless it is set to read all punctuation."""


def grid_sentences(grid: Grid) -> list[str]:
    """Each figure comes after its own heading."""

    def sentence(name: str, *figures: str) -> str:
        named = zip(grid[0][1:], figures, strict=True)
        said = ", ".join(
            f"{heading.strip()} {figure}".strip() for heading, figure in named if figure
        )
        return f"{name}: {said}."

    return [sentence(*row) for row in grid[1:]]


def counts_text(tree: Tree, summary: Summary) -> str:
    rows = counted(summary.size, "row")
    if not summary.size:
        return rows
    if summary.counts is None:
        return f"{rows}, mean {typical(tree, summary)}, variance {short_number(summary.variance)}"
    present = summary.counts.nonzero()[0].tolist()
    return ", ".join([rows, *(f"{tree.classes[at]} {count(summary.counts[at])}" for at in present)])


def node_sentence(tree: Tree, number: int, predicts: bool = True) -> str:
    node = tree.nodes[number]
    under = f", under node {tree.parents[number]}" if number else ""
    text = f"Node {number}{under}, {node_label(tree, number)}: {counts_text(tree, node.summary)}."
    if node.split:
        return f"{text} Split on {' and '.join(node.split.columns)}."
    if not (predicts and node.summary.size):
        return f"{text} A leaf."
    kind = "pure" if node.summary.is_pure else "mixed"
    return f"{text} A {kind} leaf, which predicts {prediction(tree, tree.estimate(number))}."


def equation_sentence(equation: Equation) -> str:
    text = " equals ".join([equation.name, *equation.stages]).replace("~", " ")
    return " ".join(text.split()) + "."


def working_sentences(tree: Tree, trial: Trial, criterion: Criterion) -> Iterator[str]:
    steps = Steps(tree, Working(trial, criterion), SPOKEN)
    yield from map(equation_sentence, steps.result())
    for section in steps.sections():
        yield f"{section.title}. {section.note}".strip()
        yield from map(equation_sentence, section.equations)
