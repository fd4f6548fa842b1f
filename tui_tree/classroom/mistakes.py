"""The wrong numbers that common mistakes lead to."""

from __future__ import annotations

import math

import numpy as np

from tui_tree.classroom.questions import Question, Topic
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.engine.decisions import leaf_errors
from tui_tree.engine.impurity import gain, impurities, impurity, remaining, split_information
from tui_tree.engine.settings import Criterion

Slip = tuple[float, str]
_CONVERT = "Entropy is in bits, so it takes log₂: on a calculator, log₂ x = ln x / ln 2."
_OTHER_LOGARITHMS = (
    (math.log(2), f"It looks as if you used natural logarithms (ln). {_CONVERT}"),
    (math.log10(2), f"It looks as if you used logarithms to base 10. {_CONVERT}"),
)


def mistakes(question: Question) -> list[Slip]:
    """The likeliest come first."""
    return _in_gain(question) if question.topic is Topic.GAIN else _in_impurity(question)


def _in_impurity(question: Question) -> list[Slip]:
    node, criterion = question.view.ranking.summary, question.criterion
    value = impurity(node, criterion)
    if criterion is Criterion.VARIANCE:
        return [
            (
                leaf_errors(node) / (node.size - 1 or 1),
                "Divide by the number of rows, not by one fewer.",
            ),
            (math.sqrt(value), "That is the standard deviation. The variance is its square."),
            (leaf_errors(node), "That is the sum of squares. Divide it by the number of rows."),
        ]
    share = (float(node.probabilities().max()), "That is only the commonest class's share.")
    if criterion is Criterion.ERROR:
        return [
            (share[0], "That is the commonest class's share. Take it from 1."),
            (leaf_errors(node), "That is the number of errors. Divide it by the number of rows."),
        ]
    if criterion is Criterion.GINI:
        return [
            (1 - value, "That is the sum of the squared shares. Take it from 1."),
            (impurity(node, Criterion.ENTROPY), "That is the entropy. Gini takes no logarithms."),
            share,
        ]
    return [
        *((value * factor, slip) for factor, slip in _OTHER_LOGARITHMS),
        (-value, "The minus sign was lost. Each log₂ p is negative, so −p log₂ p is positive."),
        (impurity(node, Criterion.GINI), "That is the Gini impurity. Entropy takes logarithms."),
        share,
    ]


def _in_gain(question: Question) -> list[Slip]:
    criterion, trial = question.criterion, question.trials[0]
    name, branches = IMPURITY_NAMES[criterion], trial.branches
    before, left = impurity(trial.parent, criterion), remaining(branches, criterion)
    gained, each = gain(trial.parent, branches, criterion), impurities(branches, criterion)
    is_ratio = criterion is Criterion.GAIN_RATIO
    divisor = split_information(branches) if is_ratio else 1.0
    weigh = f"Weight each branch's {name} by its share of the rows."
    subtract = f"The gain is the {name} before the split minus the remaining {name}."
    found = [
        (left, f"That is the remaining {name}, not the gain. {subtract}"),
        (
            (before - float(np.mean(each))) / divisor,
            f"It looks as if you averaged the branches unweighted. {weigh}",
        ),
        (
            (before - float(each.sum())) / divisor,
            f"It looks as if you added up the branches unweighted. {weigh}",
        ),
        (before, f"That is the {name} before the split. {subtract}"),
        (-gained / divisor, f"The subtraction is the wrong way round. {subtract}"),
    ]
    if is_ratio:
        found.append((gained, "That is the gain. Divide it by the entropy of the branch sizes."))
    if criterion is Criterion.ENTROPY:
        found = [(gained * factor, slip) for factor, slip in _OTHER_LOGARITHMS] + found
    return found
