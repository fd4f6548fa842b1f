"""What a node predicts, in words that are safe to show."""

import math

from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import decision
from tui_tree.engine.tree import Tree
from tui_tree.text import percent, short_number, visible


def predicted(tree: Tree, summary: Summary) -> str | float:
    """The class exactly as the data spells it, or the mean in full."""
    return tree.classes[decision(summary)] if tree.classes else float(summary.mean)


def answer(tree: Tree, number: int) -> str | float:
    """What a row that stops at a node is given."""
    return predicted(tree, tree.basis(number))


def prediction(tree: Tree, summary: Summary) -> str:
    """`Yes`, or `23.45`."""
    value = predicted(tree, summary)
    return (
        visible(value)
        if isinstance(value, str)
        else _mean(value, spread(summary) or spread(tree.root.summary))
    )


def spread(summary: Summary) -> float:
    """The population standard deviation of a numeric target."""
    return math.sqrt(summary.variance)


def certainty(summary: Summary) -> str:
    """`73%`, the predicted class's share of the rows, or `± 7.80`."""
    if summary.counts is None:
        return f"± {short_number(spread(summary), 2) if summary.variance else 0}"
    return percent(float(summary.probabilities()[decision(summary)]))


def outcome(tree: Tree, summary: Summary) -> str:
    """`Yes 73%`, or `23.45 ± 7.80`."""
    if not summary.size:
        return "no rows"
    return f"{prediction(tree, summary)} {certainty(summary)}"


def _mean(mean: float, deviation: float) -> str:
    """Four digits, or as many more as it takes to show a spread that is small beside the mean."""
    if not 0 < deviation < abs(mean) / 100:
        return short_number(mean)
    decimals = max(0, 1 - math.floor(math.log10(deviation)))
    return f"{mean:,.{decimals}f}" if decimals <= 9 and abs(mean) < 1e16 else short_number(mean)
