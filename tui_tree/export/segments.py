"""A tree's leaves as segments of the data: one table, for the screen, the files and Python."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.conditions import AllOf, Condition, merged
from tui_tree.engine.segments import Figures, best_first, faded, figures_of
from tui_tree.engine.table import Floats, Ints, Mask
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.model import Model

FADED_MEANING = "its test interval is clear of its training one, on the side of all rows"
MOST_TOLD_APART = 1000
"""With more leaves, it takes most of a rule to tell one from all the others."""


@dataclass(frozen=True, eq=False)
class SegmentTable:
    """Each array has an entry for each leaf, best first."""

    tree: Tree
    focus: int | None
    """The class that the shares are of; None if each is of the leaf's own, or for a number."""
    leaves: Ints
    classes: Ints
    estimates: Floats
    """The tree's probability of that class, or the number that it predicts."""
    train: Figures
    test: Figures | None
    test_word: str
    """What the figures in `test` are called: "seen", if those rows had a part in the tree."""
    faded: Mask | None
    """The segments that didn't hold up; None without a fair test."""
    endings: dict[int, tuple[Condition, ...]]

    def condition(self, leaf: int) -> tuple[Condition, ...]:
        """What tells a leaf apart, nearest first. In a vast tree, just its own branch."""
        if self.endings:
            return self.endings[leaf]
        own = self.tree.condition(leaf)
        return (own,) if own else ()

    def figures(self) -> dict[str, NDArray[Any]]:
        """The columns that need no text to be made, with NaN for a gap."""
        tree, value = self.tree, "share" if self.tree.classes else "mean"
        columns = {"leaf": self.leaves, **_named(self.train, value)}
        if tree.classes:
            columns["probability"] = self.estimates
        if self.test:
            named = _named(self.test, value).items()
            columns |= {f"{self.test_word}_{name}": column for name, column in named}
        return columns if self.faded is None else columns | {"faded": self.faded}

    def columns(self) -> dict[str, NDArray[Any]]:
        """The whole table, as docs/segments.md describes it."""
        tree, leaves, figures = self.tree, self.leaves.tolist(), self.figures()
        rules = {
            number: label(AllOf(rule))
            for number, rule in node_rules(tree)
            if not tree.children[number]
        }
        names, predictions = np.array(tree.classes, object), tree.predictions[self.leaves]
        columns = {
            "leaf": self.leaves,
            "rule": np.array([rules[leaf] for leaf in leaves], object),
            "rows": figures["rows"],
            "coverage": figures["coverage"],
            "prediction": names[predictions] if tree.classes else predictions,
        }
        if self.train.spread is not None:
            columns |= {"spread": self.train.spread, "lift": figures["lift"]}
        else:
            counts = np.array([tree.nodes[leaf].summary.counts for leaf in leaves])
            columns |= {"share": figures["share"], "lift": figures["lift"]}
            columns |= {f"rows: {name}": counts[:, at] for at, name in enumerate(tree.classes)}
            columns["class"] = names[self.classes]
        conditions = [label(AllOf(self.condition(leaf))) for leaf in leaves]
        return columns | {"condition": np.array(conditions, object)} | figures


def segments(model: Model, focus_class: str | None = None) -> SegmentTable:
    """For the tree's class of interest, unless another is named. That changes no prediction."""
    tree = model.tree
    focus = tree.focus if focus_class is None else tree.classes.index(focus_class)
    leaves, classes, estimates = best_first(tree, focus)
    train = figures_of(tree, leaves, classes, model.case_weight)
    test = None
    if model.tested:
        test = figures_of(model.tested, leaves, classes, model.test_case_weight)
    marks = faded(train, test) if test and not model.is_test_seen else None
    endings = _endings(tree) if len(leaves) <= MOST_TOLD_APART else {}
    return SegmentTable(
        tree, focus, leaves, classes, estimates, train, test, model.test_word, marks, endings
    )


def node_rules(
    tree: Tree, nearest_first: bool = False
) -> Iterator[tuple[int, tuple[Condition, ...]]]:
    """Each node's merged conditions, built from its parent's so that depth costs nothing."""
    along_path: list[tuple[Condition, ...]] = []
    for number, depth in enumerate(tree.depths):
        rule: tuple[Condition, ...] = ()
        if own := tree.condition(number):
            above = along_path[depth - 1]
            rule = merged((own, *above) if nearest_first else (*above, own))
        along_path[depth:] = [rule]
        yield number, rule


def _endings(tree: Tree) -> dict[int, tuple[Condition, ...]]:
    """For each leaf, the fewest of its nearest conditions that no other leaf ends with."""
    rules = {n: rule for n, rule in node_rules(tree, nearest_first=True) if not tree.children[n]}
    endings: dict[int, tuple[Condition, ...]] = {}
    length = 0
    while rules:
        length += 1
        uses = Counter(rule[:length] for rule in rules.values())
        for leaf, rule in list(rules.items()):
            if uses[rule[:length]] == 1 or length >= len(rule):
                endings[leaf] = rules.pop(leaf)[:length]
    return endings


def _named(figures: Figures, value: str) -> dict[str, Floats]:
    return {
        "rows": figures.rows,
        "coverage": figures.coverage,
        value: figures.value,
        "low": figures.low,
        "high": figures.high,
        "lift": figures.lift,
        "cumulative_coverage": figures.cumulative_coverage,
        "cumulative_lift": figures.cumulative_lift,
    }
