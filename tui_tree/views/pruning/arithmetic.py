"""A tree beside its pruning's verdicts, and the figures behind the one at a node."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_tree.engine.conditions import meets
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.learn import verdicts_on
from tui_tree.engine.pessimistic import Estimates, estimates_for
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.prune import Verdicts
from tui_tree.engine.retrace import before_pruning, places_in, size_curve, with_test
from tui_tree.engine.settings import Criterion, Pruning
from tui_tree.engine.sizes import SizeCurve
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.language.labels import ALL_ROWS, label, rule
from tui_tree.language.parse import parse_condition
from tui_tree.workspace.state import Workspace

MOST_PARTS = 12


class Rule(StrEnum):
    ALPHA = "cost-complexity"
    PESSIMISTIC = "pessimistic"
    REDUCED_ERROR = "reduced-error"

    @classmethod
    def of(cls, prune: Pruning) -> Rule:
        return cls(prune) if prune in (Pruning.PESSIMISTIC, Pruning.REDUCED_ERROR) else cls.ALPHA


class Part(NamedTuple):
    """A line in the outline of a subtree."""

    number: int
    depth: int
    leaves: int
    """How many it stands for: 0 if its branches follow, with a line each."""
    cost: float
    """That of those leaves, or else of the cases that have no branch."""


def curve_for(workspace: Workspace, progress: Progress = unwatched) -> SizeCurve:
    train, test, validation = workspace.train, workspace.test, workspace.validation
    tree, settings, learned = workspace.tree, workspace.settings, workspace.learned
    if learned and learned.curve and (learned.tree, learned.settings) == (tree, settings):
        return with_test(learned.curve, test)
    return size_curve(tree, train, test, settings, progress, validation)


def index_of(curve: SizeCurve, tree: Tree) -> int | None:
    """Which of the curve's trees this is, if any."""
    for index in np.flatnonzero(curve.leaves == len(tree.leaves)).tolist():
        if places_in(curve.tree(index), tree) is not None:
            return int(index)
    return None


@dataclass(frozen=True, eq=False)
class Judged:
    """The tree before pruning, with its rule's verdicts. Nodes have their numbers in that tree."""

    rule: Rule
    criterion: Criterion
    verdicts: Verdicts
    counted: Tree
    """With the counts of the rows that judge."""
    estimates: Estimates | None

    @property
    def whole(self) -> Tree:
        return self.verdicts.tree

    def parts(self, judged: int) -> list[Part]:
        """What is left under a node at its turn, opened for as many levels as are easy to read."""
        tree, verdicts = self.whole, self.verdicts
        standing = [judged]
        for number in standing:
            standing += tree.children[number] if verdicts.stands(number, judged) else []
        leaves, costs = dict.fromkeys(standing, 0), dict.fromkeys(standing, 0.0)
        for number in reversed(standing):
            if verdicts.stands(number, judged):
                costs[number] += verdicts.own.item(number)
            else:
                leaves[number], costs[number] = 1, verdicts.as_leaf.item(number)
            if number != judged:
                leaves[tree.parents[number]] += leaves[number]
                costs[tree.parents[number]] += costs[number]
        depths = {number: tree.depths[number] - tree.depths[judged] for number in standing}
        # They are in order of depth, so this is the first level that doesn't fit whole.
        deepest = max(depths[standing[MOST_PARTS + 1]] - 1, 1) if standing[MOST_PARTS + 1 :] else -1
        return [
            Part(number, depth, 0, verdicts.own.item(number))
            if verdicts.stands(number, judged) and depth != deepest
            else Part(number, depth, leaves[number], costs[number])
            for number, depth in sorted(depths.items())
            if deepest < 0 or depth <= deepest
        ]


def judged_for(workspace: Workspace, progress: Progress = unwatched) -> Judged:
    settings, validation = workspace.settings, workspace.validation
    whole = before_pruning(workspace.tree, workspace.train, settings, progress).tree
    return Judged(
        Rule.of(settings.prune),
        settings.criterion,
        verdicts_on(whole, settings, validation),
        whole.recounted(validation) if validation else whole,
        estimates_for(whole) if settings.prune is Pruning.PESSIMISTIC else None,
    )


@dataclass(frozen=True, eq=False)
class Review:
    """The verdicts, and how far the tree in use has followed them."""

    judged: Judged
    tree: Tree

    @cached_property
    def places(self) -> list[int]:
        """Each of the tree's nodes in the tree before pruning."""
        places = places_in(self.judged.whole, self.tree)
        assert places is not None
        return places

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The other way round, for the nodes that are left."""
        return {place: number for number, place in enumerate(self.places)}

    @cached_property
    def to_cut(self) -> list[int]:
        """The tree's nodes that the rule has yet to cut, in its order."""
        verdicts, places = self.judged.verdicts, np.array(self.places)
        gone_at = verdicts.path.gone_at[places]
        is_due = self.tree.is_split & np.isfinite(gone_at) & (gone_at == verdicts.turn[places])
        due = np.flatnonzero(is_due)
        return list(due[gone_at[due].argsort(kind="stable")].tolist())

    @cached_property
    def alpha(self) -> float | None:
        """The least with which cost-complexity gives the tree in use; None if none does."""
        gone_at = self.judged.verdicts.path.gone_at[self.places]
        alpha = float(gone_at[~self.tree.is_split].max())
        return alpha if alpha < np.inf and (gone_at[self.tree.is_split] >= alpha).all() else None

    def has_split(self, place: int) -> bool:
        return place in self.numbers and bool(self.tree.children[self.numbers[place]])

    def is_cut(self, place: int) -> bool:
        """The rule's verdict on a split."""
        verdicts = self.judged.verdicts
        turn = verdicts.turn.item(place)
        if self.judged.rule is not Rule.ALPHA:
            return turn < np.inf
        return not verdicts.kept[place] and self.alpha is not None and turn <= self.alpha

    def place_of(self, node: int | str, train: Dataset) -> int:
        """From a node's number in the tree in use, or from the conditions that lead to it."""
        text = str(node).strip()
        if text.lower() in ("root", ALL_ROWS):
            return 0
        if not text.removeprefix("-").isdecimal():
            return _meeting(self.judged.whole, text, train)
        if len(text) > 18 or not 0 <= int(text) < len(self.places):
            raise UserError(f"The tree's nodes are numbered from 0 to {len(self.places) - 1}.")
        return self.places[int(text)]


def _meeting(tree: Tree, text: str, train: Dataset) -> int:
    """The highest node whose training rows are just those that meet a condition."""
    condition, table = parse_condition(text, train.table), train.table
    if train.is_in_database:
        raise UserError("With --in-database, name the node by its number.")
    number, rows = 0, train.rows
    wanted = rows[meets(condition, table, rows)]
    if not len(wanted):
        raise UserError(f"No training row has {label(condition)}.")
    while len(rows) > len(wanted):
        split = tree.nodes[number].split
        branches = zip(tree.children[number], split.branches if split else (), strict=True)
        holding = [(child, test) for child, test in branches if meets(test, table, wanted).all()]
        if not holding:
            below = f", which splits on {' and '.join(split.columns)}" if split else ", a leaf"
            raise UserError(
                f"No node has just the rows with {label(condition)}. "
                f"The nearest has {rule(tree.path(number))}{below}."
            )
        number, test = holding[0]
        rows = rows[meets(test, table, rows)]
    return number
