"""A slow, obvious scorer to check the engine against. It shares no code with it."""

import itertools
import math
from collections import Counter
from fractions import Fraction


def impurity(cases, criterion):
    """Cases are (outcome, weight) pairs."""
    size = sum(weight for _, weight in cases)
    if criterion == "variance":
        exact = [(Fraction(outcome), Fraction(weight)) for outcome, weight in cases]
        size = sum(weight for _, weight in exact)
        mean = sum(outcome * weight for outcome, weight in exact) / size
        return float(sum(weight * (outcome - mean) ** 2 for outcome, weight in exact) / size)
    counts = Counter()
    for outcome, weight in cases:
        counts[outcome] += weight
    shares = [count / size for count in counts.values()]
    if criterion == "gini":
        return 1 - sum(share * share for share in shares)
    if criterion == "error":
        return 1 - max(shares)
    return -sum(share * math.log2(share) for share in shares)


def gain(branches, criterion):
    sizes = [sum(weight for _, weight in branch) for branch in branches]
    after = sum(size * impurity(b, criterion) for size, b in zip(sizes, branches, strict=True))
    return impurity(list(itertools.chain(*branches)), criterion) - after / sum(sizes)


def partitions(values, is_numeric, splits):
    """Every split to try, as groups of values, lowest threshold first. None is missing."""
    present = sorted({value for value in values if value is not None})
    missing = [None] if None in values else []
    if is_numeric:
        for cut in range(1, len(present)):
            yield present[:cut], present[cut:] + missing
            yield present[:cut] + missing, present[cut:]
        if present and missing:
            yield present, missing
    elif splits == "multiway":
        if len(present + missing) > 1:
            yield [[value] for value in present + missing]
    else:
        every = present + missing
        for count in range(1, len(every)):
            for left in itertools.combinations(every, count):
                yield left, [value for value in every if value not in left]


def best_score(values, outcomes, weights, is_numeric, criterion, splits, min_leaf=0, spread=False):
    """The best split's score, or None if there is no split."""
    rows = [row for row in zip(values, outcomes, weights, strict=True) if row[2] > 0]
    rows = [row for row in rows if row[1] is not None]
    gaps = [weight for value, _, weight in rows if spread and value is None]
    rows = [row for row in rows if not (spread and row[0] is None)]
    best = None
    for groups in partitions([row[0] for row in rows], is_numeric, splits):
        branches = [[(o, w) for value, o, w in rows if value in group] for group in groups]
        sizes = [sum(weight for _, weight in branch) for branch in branches]
        gained = gain(branches, criterion) * sum(sizes) / (sum(sizes) + sum(gaps))
        if min(sizes) >= min_leaf - 1e-9 and (best is None or gained > best[0] + 1e-13):
            best = gained, [*sizes, *([sum(gaps)] if gaps else [])]
    if best and criterion == "gain-ratio":
        return best[0] / impurity(list(enumerate(best[1])), "entropy")
    return best and best[0]
