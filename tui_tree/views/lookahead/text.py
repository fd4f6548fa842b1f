"""The two subtrees side by side, under a verdict."""

import math

from tui_tree.describing.reasons import score_name
from tui_tree.describing.tree_lines import TreeLines, rate_legend, wanted_width
from tui_tree.drawing.lines import Line, clipped, side_by_side, wrapped
from tui_tree.engine.evaluate import evaluate_counts
from tui_tree.engine.settings import Criterion
from tui_tree.text import count, counted, short_number
from tui_tree.views.lookahead.arithmetic import Outlook, Side
from tui_tree.views.results.text import amount

MOST_LINES = 200
WIDEST_HALF = 64
SPARED = 16
"""Of the width that a tree wants, by doing without its bars."""


def outlook_lines(found: Outlook, criterion: Criterion, width: int) -> list[Line]:
    """Where the conditions are too long for that, the best one comes first, over the other."""
    half = min((width - 3) // 2, WIDEST_HALF)
    trees = found.greedy.tree, found.best.tree
    fits = all(wanted_width(t, range(len(t.nodes))[:MOST_LINES]) - SPARED <= half for t in trees)
    room = half if fits else min(width, 2 * WIDEST_HALF)
    name = "Best possible" if found.is_proven else "Best found"
    greedy = _half("Greedy", found.greedy, "bold", room)
    best = _half(name, found.best, "good bold" if found.is_better else "bold", room)
    verdict = wrapped(_verdict(found, criterion), min(width, 2 * half + 3))
    if not fits:
        beside = [*best[0], (f"   greedy, below: {_figure(found.greedy)}", "dim")]
        return [*verdict, beside, *best[1:], [], *greedy]
    return [*verdict, [], *side_by_side(greedy, best, half, [(" │ ", "frame")])]


def _half(name: str, side: Side, style: str, width: int) -> list[Line]:
    tree = side.tree
    heading = [(f"{name}: ", "heading"), (_figure(side), style)]
    heading += [("  ", ""), *rate_legend(tree)] if tree.shows_focus and width > 50 else []
    numbers = range(1, len(tree.nodes))
    if not numbers:
        return [heading, [("no split", "dim")]]
    _, lines = TreeLines(tree, frozenset(), None, "", False, tree.columns).lines(
        numbers[:MOST_LINES], 0, width
    )
    rest = len(numbers[MOST_LINES:])
    return [heading, *lines, *([[(f"and {counted(rest, 'more node')}", "dim")]] if rest else [])]


def _figure(side: Side) -> str:
    tree, size = side.tree, side.tree.root.summary.size
    if not tree.classes:
        return f"RMSE {short_number(math.sqrt(side.loss / size))}"
    if tree.policy.payoff:
        return f"payoff {amount(evaluate_counts(tree, tree).payoff)}"
    if tree.policy.has_stakes:
        return f"cost {short_number(side.loss)}"
    return f"{count(side.loss)} of {count(size)} wrong"


def _verdict(found: Outlook, criterion: Criterion) -> Line:
    greedy, best = found.greedy.tree.root.split, found.best.tree.root.split
    if not found.is_better or not best:
        sure = "Nothing does" if found.is_proven else "Nothing was found that does"
        return [(f"{sure} better than greedy growth here, on the training rows.", "")]
    name = (clipped(best.columns[0], 24), "accent bold")
    if best == greedy:
        return [("The greedy split, on ", ""), name, (", is best here, but not those below.", "")]
    rival = f", against {short_number(found.greedy.score)}" if greedy else ""
    scored = f"its {score_name(criterion)} is only {short_number(found.best.score)}{rival}"
    if found.best.score >= found.greedy.score > 0:
        scored = "the ranking doesn't put it first"
    return [("This split on ", ""), name, (f" does better further down, though {scored}.", "")]
