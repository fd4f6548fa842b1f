"""A pruning decision's figures, with enough digits for its sums and comparisons to come out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import product

from tui_tree.describing.digits import FLOAT_DIGITS, least_places, rounded
from tui_tree.engine.impurity import impurity
from tui_tree.engine.pessimistic import MARGIN
from tui_tree.views.pruning.arithmetic import Review, Rule

Formula = Callable[..., Decimal]
# More decimals for the totals, and more again for their terms: the fewest first.
_LENGTHS = sorted(product(range(10), range(4)), key=lambda pair: (sum(pair) + pair[1], pair))


@dataclass(frozen=True)
class Figures:
    as_leaf: Decimal
    operands: Sequence[Decimal]
    """What that is worked out from."""
    terms: Sequence[Decimal]
    as_subtree: Decimal
    """Their sum."""
    alpha: Decimal
    tree_alpha: Decimal


def leaf_formula(review: Review, place: int) -> tuple[str, Formula, list[float]]:
    """How a node's cost as a leaf comes about: as text to fill in, as a function, and from what."""
    judged = review.judged
    summary, estimates = judged.whole.nodes[place].summary, judged.estimates
    if judged.rule is Rule.ALPHA:
        values = [summary.size, judged.whole.root.summary.size, impurity(summary, judged.criterion)]
        return "{}/{} × {}", lambda rows, of, each: rows * each / of, values
    if not estimates:
        return "", lambda cost: cost, [judged.verdicts.as_leaf.item(place)]
    limit = estimates.limits.item(place)
    if not judged.whole.policy.has_stakes:
        return (
            "{} × {}",
            lambda rows, rate: rows * rate,
            [summary.size, limit / (summary.size or 1)],
        )
    lost, errors, each = (a.item(place) for a in (estimates.lost, estimates.errors, estimates.each))
    return "{} + ({} − {}) × {}", lambda a, b, c, d: a + (b - c) * d, [lost, limit, errors, each]


def figures_for(review: Review, place: int, terms: Sequence[float], leaves: int) -> Figures:
    verdicts, rule = review.judged.verdicts, review.judged.rule
    as_leaf, as_subtree = verdicts.as_leaf.item(place), verdicts.as_subtree.item(place)
    alpha, tree_alpha = 0.0, 0.0
    if rule is Rule.ALPHA:
        # A split that saves nothing has the least alpha there is, and no digits could show it.
        alphas = verdicts.turn.item(place), review.alpha or 0.0
        alpha, tree_alpha = (each if each > 1e-13 * as_leaf else 0.0 for each in alphas)
    least = _least_places(max(as_leaf, as_subtree) or 1.0)
    if alpha:
        least = max(least, _least_places(alpha))
    elif all(abs(value - round(value)) < 1e-9 * abs(value) + 1e-300 for value in (as_leaf, *terms)):
        least = min(least, 0)
    _, formula, values = leaf_formula(review, place)

    def tried(more: int, extra: int) -> tuple[Figures, bool]:
        places = least + more
        leaf, subtree = rounded(as_leaf, places), rounded(as_subtree, places)
        parts = [rounded(term, places + extra) for term in terms]
        operands = _operands(formula, values, leaf, places)
        comes_out = bool(operands) and rounded(sum(parts), places) == subtree
        lengths = range(least, places + 1)
        if rule is Rule.ALPHA:
            quotient = (leaf - subtree) / max(leaves - 1, 1)
            fitting = [
                each
                for each in lengths
                if rounded(quotient, each) == rounded(alpha, each)
                and (rounded(alpha, each) <= rounded(tree_alpha, each)) == (alpha <= tree_alpha)
            ]
            comes_out, places = comes_out and bool(fitting), (fitting or lengths)[0]
        else:
            comes_out = comes_out and _compares(review, place, leaf, subtree)
        operands = operands or [_significant(value, 6) for value in values]
        shown = rounded(alpha, places), rounded(tree_alpha, places)
        return Figures(leaf, operands, parts, subtree, *shown), comes_out

    attempts = (tried(*lengths) for lengths in _LENGTHS)
    return next((found for found, comes_out in attempts if comes_out), tried(0, 0)[0])


def _least_places(value: float) -> int:
    """For three to six digits. An alpha is exact to only eleven, so billions get an exponent."""
    return 5 - Decimal(value).adjusted() if value >= 1e9 else least_places(value, value / 10)


def _compares(review: Review, place: int, leaf: Decimal, subtree: Decimal) -> bool:
    """Whether the figures as printed lead to the verdict that the exact ones did."""
    estimates = review.judged.estimates
    if review.judged.verdicts.kept[place] or (estimates and estimates.saves_nothing(place)):
        return True
    return (leaf <= subtree + Decimal(str(MARGIN if estimates else 0))) == review.is_cut(place)


def _operands(formula: Formula, values: list[float], result: Decimal, places: int) -> list[Decimal]:
    """The shortest figures that give a result. Empty if it lies on the edge of two roundings."""
    for digits in range(3, FLOAT_DIGITS + 1):
        operands = [_significant(value, digits) for value in values]
        if rounded(formula(*operands), places) == result:
            return operands
    return []


def _significant(value: float, digits: int) -> Decimal:
    """No whole digit is rounded away, and no zero trails."""
    whole_digits = min(Decimal(value).adjusted() + 1, FLOAT_DIGITS)
    figure = Context(max(digits, whole_digits)).create_decimal(Decimal(value)).normalize()
    return Decimal(f"{figure:f}") if abs(value) < 1e15 else figure
