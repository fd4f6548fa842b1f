"""What a node predicts, in words that are safe to show."""

import math

from tui_tree.drawing.lines import clipped
from tui_tree.engine.dataset import Summary
from tui_tree.engine.decisions import Estimate, majority
from tui_tree.engine.tree import Tree
from tui_tree.text import percent, short_number, visible

LONGEST_FOCUS = 10


def answer(tree: Tree, number: int) -> str | float:
    """What a row that stops at a node is given: the class as the data spells it, or a number."""
    value = tree.predictions.item(number)
    return tree.classes[value] if tree.classes else float(value)


def prediction(tree: Tree, node: Estimate) -> str:
    """`Yes`, or `23.45`."""
    if tree.classes:
        return visible(tree.classes[node.decision])
    return _mean(tree, node.values.item(), node.summary)


def typical(tree: Tree, summary: Summary) -> str:
    """Some cases' commonest class or their mean, however the tree would predict."""
    if tree.classes:
        return visible(tree.classes[majority(summary)])
    return _mean(tree, summary.mean, summary)


def spread(summary: Summary) -> float:
    """The population standard deviation of a numeric target."""
    return math.sqrt(summary.variance)


def certainty(tree: Tree, node: Estimate, is_terse: bool = False) -> str:
    """`73%` for the predicted class, `27% No` for a chosen class of interest, or `± 7.80`."""
    if not tree.classes:
        return f"± {short_number(spread(node.summary), 2) if node.summary.variance else 0}"
    if not tree.shows_focus:
        return percent(node.values.item(node.decision))
    focus = tree.focus or 0
    rate = percent(node.values.item(focus))
    return rate if is_terse else f"{rate} {clipped(tree.classes[focus], LONGEST_FOCUS)}"


def outcome(tree: Tree, node: Estimate) -> str:
    """`Yes 73%`, `27% No → Yes`, or `23.45 ± 7.80`."""
    if not node.summary.size:
        return "no rows"
    return in_order(tree, prediction(tree, node), certainty(tree, node))


def in_order(tree: Tree, predicted: str, sure: str) -> str:
    return f"{sure} → {predicted}" if tree.shows_focus else f"{predicted} {sure}"


def _mean(tree: Tree, mean: float, summary: Summary) -> str:
    """Four digits, or as many more as it takes to show a spread that is small beside the mean."""
    deviation = spread(summary) or spread(tree.root.summary)
    if not 0 < deviation < abs(mean) / 100:
        return short_number(mean)
    decimals = max(0, 1 - math.floor(math.log10(deviation)))
    return f"{mean:,.{decimals}f}" if decimals <= 9 and abs(mean) < 1e16 else short_number(mean)
