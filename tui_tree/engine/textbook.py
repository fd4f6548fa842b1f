"""A whole tree learner, written to be read. The tests hold the engine's `id3` to its trees.

A row is a dict, with no gaps. A tree is a class, or else (attribute, cut, {answer: subtree}).
"""

from collections import Counter
from itertools import pairwise
from math import log2
from typing import Any

Row = dict[str, Any]


def learn(rows: list[Row], target: str) -> Any:
    """Ask the question that gains most, and then do the same for each of its answers."""
    classes = Counter(row[target] for row in rows)
    tree, most, best = max(sorted(classes), key=lambda name: classes[name]), 0.0, None
    for attribute in (name for name in rows[0] if name != target):
        for cut in cuts(rows, attribute):
            branches = divide(rows, attribute, cut)
            after = sum(len(part) / len(rows) * entropy(part, target) for part in branches.values())
            # The speck keeps rounding from breaking a tie, which goes to the earlier question.
            if (gain := entropy(rows, target) - after) > most + 1e-12:
                most, best = gain, (attribute, cut, branches)
    if best:
        attribute, cut, branches = best
        tree = attribute, cut, {answer: learn(part, target) for answer, part in branches.items()}
    return tree


def entropy(rows: list[Row], target: str) -> float:
    shares = [count / len(rows) for count in Counter(row[target] for row in rows).values()]
    return -sum(share * log2(share) for share in shares)


def cuts(rows: list[Row], attribute: str) -> list[float | None]:
    """A number can be cut between any two of its values. A category needs no cut."""
    values = sorted({row[attribute] for row in rows})
    return [None] if isinstance(values[0], str) else [(a + b) / 2 for a, b in pairwise(values)]


def divide(rows: list[Row], attribute: str, cut: float | None) -> dict[Any, list[Row]]:
    """The rows by their answer: their category, or whether their number is at most the cut."""
    branches: dict[Any, list[Row]] = {}
    for row in rows:
        answer = row[attribute] if cut is None else row[attribute] <= cut
        branches.setdefault(answer, []).append(row)
    return branches
