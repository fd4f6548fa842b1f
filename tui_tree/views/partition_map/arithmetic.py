"""A tree as rectangles on the plane of two numbers or dates, and the rows as points on it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Between, Condition, OneOf
from tui_tree.engine.routing import Step
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Ints, Rows
from tui_tree.engine.tree import Tree

Axes = tuple[str, str]
"""The attributes that run across and up."""


@dataclass(frozen=True)
class Box:
    left: float = -math.inf
    right: float = math.inf
    low: float = -math.inf
    high: float = math.inf

    def within(self, condition: Condition, axes: Axes) -> Box | None:
        """The part that meets a branch of a split in the plane; None if no point does."""
        if not isinstance(condition, Between):
            return self if isinstance(condition, OneOf) and condition.negated else None
        if condition.column == axes[0]:
            box = replace(
                self, left=max(self.left, condition.low), right=min(self.right, condition.high)
            )
        else:
            box = replace(
                self, low=max(self.low, condition.low), high=min(self.high, condition.high)
            )
        return box if box.left < box.right and box.low < box.high else None


@dataclass(frozen=True)
class Region:
    """A node, and the part of the plane that leads to it."""

    number: int
    box: Box


@dataclass(frozen=True, eq=False)
class Partition:
    regions: list[Region]
    """They don't overlap. Each is a leaf, unless it is also in one of the lists below."""
    selected: Box | None
    """None if the selected node has no area here, as with a branch for missing values."""
    elsewhere: list[Region]
    """Nodes whose split is not a cut along an axis."""
    too_fine: list[Region]


def is_in_plane(split: Split, axes: Axes) -> bool:
    """Whether every branch is a range of an axis, or only asks if it is missing."""
    return all(
        (isinstance(branch, Between) or (isinstance(branch, OneOf) and not branch.values))
        and branch.column in axes
        for branch in split.branches
    )


def off_plane(tree: Tree, number: int, axes: Axes) -> tuple[Step, ...]:
    """The steps on the way to a node that the plane can't show. It shows the cases that take
    them, since only those follow the regions."""
    return tuple(step for step in tree.steps(number) if not is_in_plane(step.split, axes))


def partition(tree: Tree, selected: int, axes: Axes, is_roomy: Callable[[Box], bool]) -> Partition:
    """The plane for rows that meet `off_plane` of the selected node, cut for as long as there is
    room to see, and always down to that node."""
    lineage = tree.lineage(selected)
    towards = dict(pairwise(lineage))
    regions, elsewhere, too_fine, selected_box = [], [], [], None
    waiting = [Region(0, Box())]
    while waiting:
        region = waiting.pop()
        number, box, split = region.number, region.box, tree.nodes[region.number].split
        if number == selected:
            selected_box = box
        if not split:
            regions.append(region)
        elif not is_in_plane(split, axes):
            if number in towards:
                waiting.append(Region(towards[number], box))
            else:
                regions.append(region)
                elsewhere.append(region)
        elif number in towards or number == selected or is_roomy(box):
            for child, condition in zip(tree.children[number], split.branches, strict=True):
                if part := box.within(condition, axes):
                    waiting.append(Region(child, part))
        else:
            regions.append(region)
            too_fine.append(region)
    return Partition(regions, selected_box, elsewhere, too_fine)


def columns_by_use(tree: Tree) -> list[str]:
    """The columns that the tree tests: the root's, then those that most cases are tested on."""
    uses: Counter[str] = Counter()
    for node in tree.nodes:
        for name in node.split.columns if node.split else ():
            uses[name] += math.ceil(node.summary.size)
    return sorted(uses, key=lambda name: (name != tree.columns[0], -uses[name]))


def one_row_per_cell(cases: Cases, cells: Ints, count: int) -> Rows:
    """A seeded draw of one case from each cell that has any, so that a crowded plot keeps the
    mix of its classes. The case that waits least, of exponential waits, is a fair draw."""
    waits = np.random.default_rng(0).exponential(size=len(cases))
    if cases.weights is not None:
        waits /= cases.weights
    least = np.full(count, np.inf)
    np.minimum.at(least, cells, waits)
    return cases.rows.compress(waits == least.take(cells))
