"""A node's class counts as textbooks write them: `[9+, 5−]`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tui_tree.drawing.lines import Line, clipped
from tui_tree.engine.dataset import Summary
from tui_tree.engine.tree import Tree
from tui_tree.text import count

MOST_LISTED = 6
"""With more classes than this, a node names its commonest and adds up the others."""
MOST_NAMED = 2
_POSITIVE = re.compile(r"yes|y|true|t|positive|pos|p|1|\+", re.IGNORECASE)
_NEGATIVE = re.compile(r"(no|not|non)([ _-].*)?|n|none|false|negative|neg|0|-", re.IGNORECASE)


def class_counts(tree: Tree, summary: Summary) -> Line:
    """`[9+, 5−]`, `[50, 49, 1]` or `[cat 41, dog 30, others 97]`; nothing for a numeric target."""
    counts, classes = summary.counts, tree.classes
    if counts is None:
        return []
    if len(classes) <= MOST_LISTED:
        return _bracketed(
            [(_size(counts.item(at)) + sign, f"class:{at}") for at, sign in _signs(classes)]
        )
    commonest = [at for at in (-counts).argsort(kind="stable")[:MOST_NAMED].tolist() if counts[at]]
    entries = [
        (f"{clipped(classes[at], 8)} {_size(counts.item(at))}", f"class:{at}") for at in commonest
    ]
    if (counts > 0).sum() > len(commonest):
        entries.append((f"others {_size(summary.size - counts[commonest].sum())}", "dim"))
    return _bracketed(entries or [("0", "dim")])


def counts_legend(tree: Tree) -> Line:
    """Which count is which: `[Yes +, No −]`. Nothing where the counts name their own classes."""
    classes = tree.classes
    if not 0 < len(classes) <= MOST_LISTED:
        return []
    names = [
        (f"{clipped(classes[at], 14)} {sign}".rstrip(), f"class:{at}")
        for at, sign in _signs(classes)
    ]
    return _bracketed(names)


@lru_cache(maxsize=8)
def _signs(classes: tuple[str, ...]) -> Sequence[tuple[int, str]]:
    """The classes in the order of their counts, each with the sign that follows its count."""
    if len(classes) != 2:
        return [(at, "") for at in range(len(classes))]
    first, second = (
        bool(_POSITIVE.fullmatch(name)) - bool(_NEGATIVE.fullmatch(name)) for name in classes
    )
    return [(0, "+"), (1, "−")] if first > second else [(1, "+"), (0, "−")]


def _size(size: float) -> str:
    """Commas part the counts, so there are none between thousands."""
    return count(size).replace(",", "")


def _bracketed(entries: Line) -> Line:
    parted = [span for entry in entries for span in ((", ", "dim"), entry)]
    return [("[", "dim"), *parted[1:], ("]", "dim")]
