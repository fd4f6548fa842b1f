"""How the Python export predicts a row that a gap sends down several branches.

These functions run only as source that is copied into the export.
"""

from typing import Any

_TIE = 1e-12


def _blend(row: dict[str, Any], nodes: list[Any]) -> list[float]:
    """The estimates of the nodes where a row's parts end, each weighted by its part."""
    blend, waiting = [0.0] * len(nodes[0][0]), [(0, 1.0)]
    while waiting:
        number, part = waiting.pop()
        estimate, spread, branches = nodes[number]
        if spread is not None and row[spread] is None:
            onward = [(child, part * share) for _, share, child in branches]
        else:
            onward = [(child, part) for meets, _, child in branches if meets(row)]
        waiting += reversed(onward)
        if not onward:
            blend = [total + part * each for total, each in zip(blend, estimate, strict=True)]
    return blend


def _decide(
    shares: list[float], cutoff: tuple[int, float] | None, payoffs: list[list[float]] | None
) -> int:
    """The likeliest class, of those that a cutoff or the best expected payoff leaves."""
    allowed = list(range(len(shares)))
    if cutoff:
        is_likely = shares[cutoff[0]] >= cutoff[1] * (1 - _TIE)
        allowed = [at for at in allowed if (at == cutoff[0]) == is_likely] or [0]
    elif payoffs:
        worth = [sum(p * v for p, v in zip(shares, each, strict=True)) for each in payoffs]
        least = max(worth) - _TIE * max(abs(value) for each in payoffs for value in each)
        allowed = [at for at in allowed if worth[at] >= least]
    most = max(shares[at] for at in allowed)
    return next(at for at in allowed if shares[at] >= most * (1 - _TIE))
