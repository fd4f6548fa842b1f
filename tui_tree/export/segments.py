"""A tree's leaves as segments of the data: who they are, how many, and how they differ."""

from collections.abc import Iterator
from dataclasses import dataclass

from tui_tree.describing.prediction import answer, spread
from tui_tree.engine.conditions import Condition, merged
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import rule


@dataclass(frozen=True, slots=True)
class Segment:
    leaf: int
    """The leaf's node number in the tree."""
    rule: str
    size: float
    coverage: float
    """The leaf's part of all the rows."""
    prediction: str | float
    """The class as the data spells it, or the mean."""
    share: float | None = None
    """The focus class's part of the leaf; with no focus, the predicted class's."""
    lift: float | None = None
    """That share, or a mean, over the whole tree's. None where the latter isn't positive."""
    mean: float | None = None
    spread: float | None = None


def segments(tree: Tree, focus_class: str | int | None = None) -> list[Segment]:
    """The leaves in reading order. The focus is a class's name or its index."""
    focus = tree.classes.index(focus_class) if isinstance(focus_class, str) else focus_class
    whole = tree.root.summary
    found = []
    for number, conditions in node_rules(tree):
        if tree.children[number]:
            continue
        summary = tree.nodes[number].summary
        coverage = summary.size / (whole.size or 1)
        common = (number, rule(conditions), summary.size, coverage, answer(tree, number))
        if not summary.size:
            found.append(Segment(*common))
        elif tree.classes:
            index = tree.predictions[number] if focus is None else focus
            share = float(summary.probabilities()[index])
            lift = _ratio(share, float(whole.probabilities()[index]))
            found.append(Segment(*common, share, lift))
        else:
            lift = _ratio(summary.mean, whole.mean)
            found.append(Segment(*common, None, lift, summary.mean, spread(summary)))
    return found


def node_rules(tree: Tree) -> Iterator[tuple[int, tuple[Condition, ...]]]:
    """Each node's merged conditions, built from its parent's so that depth costs nothing."""
    along_path: list[tuple[Condition, ...]] = []
    for number, depth in enumerate(tree.depths):
        condition = tree.condition(number)
        along_path[depth:] = [merged((*along_path[depth - 1], condition)) if condition else ()]
        yield number, along_path[depth]


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole > 0 else None
