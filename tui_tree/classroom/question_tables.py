"""The tables and sentences around a question, the same on the screen and on paper."""

from __future__ import annotations

from collections.abc import Sequence

from tui_tree.classroom.answers import choice_name
from tui_tree.classroom.questions import Question, Topic
from tui_tree.describing.outline import guide, node_label
from tui_tree.describing.prediction import typical
from tui_tree.describing.reasons import IMPURITY_NAMES, score_name
from tui_tree.engine.conditions import AllOf
from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import leaf_errors
from tui_tree.engine.settings import Criterion
from tui_tree.engine.splits import Split
from tui_tree.language.labels import label, rule
from tui_tree.text import count, exact_number, short_number
from tui_tree.views.working.arithmetic import Working
from tui_tree.views.working.steps import Notation, Steps

Grid = list[list[str]]
"""Headings first. The first column names each row, and the rest hold figures."""

MOST_CLASS_COLUMNS = 7
_FORMULAS = {
    "entropy": "Entropy: add up −p × log₂ p, where p is each class's share of the rows.",
    "Gini": "Gini impurity: add up p × (1 − p), where p is each class's share of the rows.",
    "error": "Error: 1 minus the commonest class's share of the rows.",
    "variance": "Variance: the mean of the rows' squared distances from their mean.",
}


def given_table(question: Question) -> Grid:
    """All that it takes to work the answer out, and no score."""
    node, tree = question.view.ranking.summary, question.tree
    named: list[tuple[str, Summary | None]]
    if question.topic is Topic.PREDICTION:
        named = [
            (guide(tree, number) + node_label(tree, number), None if n.children else n.summary)
            for number, n in enumerate(tree.nodes)
        ]
    elif question.topic is Topic.IMPURITY:
        named = [(rule(question.view.path), node)]
    else:
        named = [("before the split", node)]
        for trial in question.trials:
            named += zip(map(label, trial.split.branches), trial.branches, strict=True)
    headings = list(_figures(question, node))
    return [
        [tree.target, *headings],
        *(
            [name, *(_figures(question, summary).values() if summary else [""] * len(headings))]
            for name, summary in named
        ),
    ]


def group_starts(question: Question) -> set[int]:
    """The rows of the evidence at which another split begins."""
    starts, row = set(), 2
    for trial in question.trials:
        starts.add(row)
        row += len(trial.branches)
    return starts


def _figures(question: Question, summary: Summary) -> dict[str, str]:
    figures, tree = {"rows": count(summary.size)}, question.tree
    everything = question.view.ranking.summary.counts
    if everything is None or summary.counts is None:
        figures["mean"] = typical(tree, summary)
        if question.topic is Topic.IMPURITY:
            figures["sum of squared distances from the mean"] = _precise(leaf_errors(summary))
        elif question.topic is not Topic.PREDICTION:
            figures["variance"] = _precise(summary.variance)
        return figures
    present = everything.nonzero()[0].tolist()
    if len(present) <= MOST_CLASS_COLUMNS:
        # The space keeps a class named "rows" apart from the total.
        return figures | {" " + tree.classes[at]: _amount(summary.counts[at]) for at in present}
    named = question.topic is Topic.PREDICTION
    counts = [
        (f"{tree.classes[at]}: " if named else "") + _amount(summary.counts[at])
        for at in summary.counts.nonzero()[0].tolist()
    ]
    return figures | {"rows in each class": "; ".join(counts)}


def _amount(size: float) -> str:
    return count(size) if float(size).is_integer() else _precise(size)


def _precise(value: float) -> str:
    return exact_number(float(f"{value:.6g}"))


def reminder(question: Question) -> str:
    """The definition, for a student who has forgotten it."""
    name = IMPURITY_NAMES[question.criterion]
    if question.topic is Topic.IMPURITY:
        return _FORMULAS[name]
    if question.topic is Topic.PREDICTION:
        return f"Follow the branches that the row meets. A leaf predicts its {question.statistic}."
    if question.topic is not Topic.GAIN:
        return "Look for the split whose branches are the least mixed; big branches count most."
    text = f"Gain: the {name} before, minus the branches' {name} weighted by size."
    is_ratio = question.criterion is Criterion.GAIN_RATIO
    text += " Divide it by the entropy of the branch sizes." if is_ratio else ""
    return text if question.criterion is Criterion.VARIANCE else f"{text} {_FORMULAS[name]}"


def comparison(question: Question) -> Grid:
    """Each choice's score."""
    return [
        ["cut" if question.topic is Topic.CUT else "attribute", score_name(question.criterion), ""],
        *(
            [
                choice_name(question, trial),
                short_number(question.score_of(trial)),
                "best" if question.is_best(trial) else "",
            ]
            for trial in question.trials
        ),
    ]


def impurity_working(question: Question, notation: Notation) -> tuple[str, Sequence[str]]:
    """The rule and the stages, taken from the working of a split that keeps every row together."""
    whole = question.view.trial(Split((AllOf(()),)))
    steps = Steps(question.tree, Working(whole, question.criterion), notation)
    section = steps.term_by_term()
    return section.note, [stage.replace("~", " ") for stage in section.equations[0].stages]


def path_text(question: Question) -> str:
    tree, leaf = question.tree, question.leaf
    steps = ", then ".join(map(label, tree.path(leaf)))
    return f"The row follows {steps}. That leaf predicts its {question.statistic}."
