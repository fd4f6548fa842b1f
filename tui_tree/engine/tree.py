"""The tree. It never changes: an edit makes a new one that shares the untouched nodes.

Nothing here recurses, so depth is no limit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_tree.engine.blending import Outcomes, blended_outcomes, could_blend
from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Condition
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.decisions import Estimate, Policy, rarer
from tui_tree.engine.parallel import THREADS, for_each
from tui_tree.engine.routing import Step, conditions_of, matched, route, shares_of
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Floats, Ints, Mask, Rows, Table
from tui_tree.engine.together import FEW_ROWS, MANY_NODES, matched_together
from tui_tree.errors import UserError

MOST_COUNTS = 100_000_000
Address = tuple[int, ...]
"""The branch taken at each step down from the root, which is `()`."""


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    summary: Summary
    split: Split | None = None
    children: tuple[Node, ...] = field(default=(), repr=False)
    by_hand: bool = False
    """A person chose this split, so automatic pruning leaves it."""
    pruned: bool = False
    """This leaf is what pruning left of a subtree."""

    @property
    def shares(self) -> list[float]:
        """If its split spreads gaps, how much of such a case goes down each branch."""
        if not (self.split and self.split.spreads_gaps):
            return []
        return shares_of([child.summary.size for child in self.children])


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered from 0 in reading order: each parent, then its subtrees in turn."""

    root: Node
    target: str
    classes: tuple[str, ...]
    """Empty for a numeric target."""
    policy: Policy = field(default_factory=Policy)
    outcomes: Outcomes | None = None
    """How the cases that it counts were predicted, if some were blended: the counts can't say."""

    def __reduce__(self) -> tuple[Callable[..., Tree], tuple[object, ...]]:
        """Flat, since pickling and copying recurse into nested nodes."""
        childless = [replace(node, children=()) for node in self.nodes]
        rest = (self.target, self.classes, self.policy, self.outcomes)
        return _unflattened, (childless, self.children, *rest)

    @cached_property
    def _outline(self) -> tuple[list[Node], list[int], list[int], list[int]]:
        nodes: list[Node] = []
        parents: list[int] = []
        branches: list[int] = []
        depths: list[int] = []
        waiting = [(self.root, -1, 0, 0)]
        while waiting:
            node, parent, branch, depth = waiting.pop()
            for index in reversed(range(len(node.children))):
                waiting.append((node.children[index], len(nodes), index, depth + 1))
            nodes.append(node)
            parents.append(parent)
            branches.append(branch)
            depths.append(depth)
        return nodes, parents, branches, depths

    @property
    def nodes(self) -> list[Node]:
        return self._outline[0]

    @property
    def parents(self) -> list[int]:
        """Each node's parent's number; -1 for the root."""
        return self._outline[1]

    @property
    def branches(self) -> list[int]:
        """Which of its parent's branches each node hangs from."""
        return self._outline[2]

    @property
    def depths(self) -> list[int]:
        return self._outline[3]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for number, parent in enumerate(self.parents[1:], 1):
            children[parent].append(number)
        return children

    @cached_property
    def ends(self) -> list[int]:
        """Node `n` and all below it are numbered `range(n, ends[n])`."""
        ends = list(range(1, len(self.nodes) + 1))
        for number, parent in reversed(list(enumerate(self.parents))[1:]):
            ends[parent] = max(ends[parent], ends[number])
        return ends

    @cached_property
    def leaves(self) -> list[int]:
        return [number for number, node in enumerate(self.nodes) if not node.children]

    @cached_property
    def sizes(self) -> Floats:
        return np.array([node.summary.size for node in self.nodes])

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        """For a numeric target, each node's mean and variance."""
        summaries = [node.summary for node in self.nodes]
        return np.array([s.mean for s in summaries]), np.array([s.variance for s in summaries])

    def squared_errors(self, guesses: Floats) -> Floats:
        """For a numeric target, the sum over each node's cases, given a guess for each node."""
        means, variances = self._moments
        return np.asarray(self.sizes * (variances + (means - guesses) ** 2))

    @cached_property
    def deciders(self) -> list[int]:
        """The node whose prediction each node gives: itself or, if it has no cases, an ancestor."""
        deciders = list(range(len(self.nodes)))
        for number in np.flatnonzero(self.sizes == 0).tolist():
            deciders[number] = deciders[max(self.parents[number], 0)]
        return deciders

    def under(self, policy: Policy) -> Tree:
        return self if policy == self.policy else replace(self, policy=policy)

    @cached_property
    def focus(self) -> int | None:
        """The class of interest: the one that was chosen, or else the rarer of two."""
        name = self.policy.focus
        return self.classes.index(name) if name in self.classes else rarer(self.root.summary)

    @property
    def shows_focus(self) -> bool:
        """Whether a class of interest was chosen, so that nodes give its probability."""
        return self.policy.focus in self.classes

    @cached_property
    def _values(self) -> Floats:
        own = self.policy.own_values([node.summary for node in self.nodes])[self.deciders]
        if not self.policy.shrinkage:
            return own
        values, parents, depths = own.copy(), np.array(self.parents), np.array(self.depths)
        for level in np.split(depths.argsort(), np.bincount(depths).cumsum())[1:-1]:
            above = parents[level]
            values[level] = self.policy.shrunk(
                own[level], own[above], values[above], self.sizes[above]
            )
        return values

    @property
    def estimates(self) -> Floats:
        """Each node's probabilities, as [node, class], or else the number that it predicts."""
        return self._values if self.classes else self._values[:, 0]

    @cached_property
    def predictions(self) -> np.ndarray:
        """Each node's class index or number."""
        return self.policy.decide(self._values, self.classes) if self.classes else self.estimates

    def estimate(self, number: int) -> Estimate:
        decision = self.predictions.item(number) if self.classes else 0
        return Estimate(self.nodes[number].summary, self._values[number], decision)

    def estimates_below(self, number: int, branches: Sequence[Summary]) -> list[Estimate]:
        """What a node's branches would predict, were it split so."""
        policy, parent = self.policy, self.nodes[number].summary
        own = policy.own_values([parent, *(each if each.size else parent for each in branches)])
        values = policy.shrunk(own[1:], own[:1], self._values[number], np.array([parent.size]))
        decided = (
            policy.decide(values, self.classes) if self.classes else np.zeros(len(values), int)
        )
        return list(map(Estimate, branches, values, decided.tolist()))

    @cached_property
    def is_split(self) -> Mask:
        return np.array([bool(node.split) for node in self.nodes])

    @cached_property
    def splits_by_hand(self) -> int:
        return sum(1 for node in self.nodes if node.by_hand and node.split)

    @property
    def has_splits_by_hand(self) -> bool:
        return self.splits_by_hand > 0

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that the splits test."""
        splits = (node.split for node in self.nodes if node.split)
        return tuple(dict.fromkeys(name for split in splits for name in split.columns))

    @cached_property
    def spread_columns(self) -> tuple[str, ...]:
        """The columns in which a gap can send a row down several branches."""
        splits = (node.split for node in self.nodes if node.split and node.split.spreads_gaps)
        return tuple(dict.fromkeys(split.column for split in splits))

    def condition(self, number: int) -> Condition | None:
        """The condition on the branch into a node; None for the root."""
        split = self.nodes[self.parents[number]].split if number else None
        return split.branches[self.branches[number]] if split else None

    def lineage(self, number: int) -> list[int]:
        """The numbers from the root down to a node."""
        numbers = [number]
        while numbers[-1]:
            numbers.append(self.parents[numbers[-1]])
        return numbers[::-1]

    def steps(self, number: int) -> tuple[Step, ...]:
        """The way from the root down to a node."""
        steps = []
        for each in self.lineage(number)[1:]:
            parent, branch = self.nodes[self.parents[each]], self.branches[each]
            assert parent.split
            steps.append(Step(parent.split, branch, *parent.shares[branch : branch + 1]))
        return tuple(steps)

    def path(self, number: int) -> tuple[Condition, ...]:
        return conditions_of(self.steps(number))

    def address(self, number: int) -> Address:
        """Where a node is, in a form that outlives edits elsewhere in the tree."""
        return tuple(self.branches[step] for step in self.lineage(number)[1:])

    def number(self, address: Address) -> int:
        """The node at an address, or its nearest ancestor that still exists."""
        number = 0
        for branch in address:
            if branch >= len(self.children[number]):
                break
            number = self.children[number][branch]
        return number

    def with_nodes(self, changes: dict[int, Node]) -> Tree:
        """A tree in which the numbered nodes, and all below them, are replaced."""
        above: set[int] = set()
        for number in changes:
            while (number := self.parents[number]) >= 0 and number not in above:
                above.add(number)
        new = dict(changes)
        for number in sorted(above - changes.keys(), reverse=True):
            children = tuple(new.get(child, self.nodes[child]) for child in self.children[number])
            new[number] = replace(self.nodes[number], children=children)
        return replace(self, root=new.get(0, self.root), outcomes=None)

    def as_by_hand(self) -> Tree:
        """With every split marked as a person's choice."""

        def marked(number: int, children: tuple[Node, ...]) -> Node:
            return replace(self.nodes[number], children=children, by_hand=bool(children))

        return replace(self, root=assemble(self.children, marked))

    def cases_at(self, number: int, dataset: Dataset) -> Cases:
        return dataset.follow(self.steps(number))

    def flow(self, table: Table, cases: Cases, start: int = 0) -> Iterator[tuple[int, Cases]]:
        """Send cases down from `start`. Yields each node that any reach, in order, with them."""
        waiting = [(start, cases)]
        while waiting:
            number, here = waiting.pop()
            yield number, here
            if split := (node := self.nodes[number]).split:
                parts = route(split, table, here, node.shares)
                below = zip(self.children[number], parts, strict=True)
                waiting.extend(reversed([(child, part) for child, part in below if len(part)]))

    def stops(self, table: Table, rows: Rows | None = None) -> Ints:
        """The last node that all of each row reaches: a leaf, a node with no branch for it, or one
        that spreads it.

        If `rows` is given, only their entries mean anything.
        """
        stops = np.zeros(table.length, dtype=np.intp)

        def descend(some: Rows) -> None:
            waiting, small = [(0, Cases(some))], []
            # With many rows for each node, the small ones are soon done, and not worth joining.
            few = FEW_ROWS if MANY_NODES * 8 < len(self.nodes) > len(some) / 16 else 0
            while waiting:
                number, here = waiting.pop()
                split, length = self.nodes[number].split, len(here.rows)
                if length <= few:
                    small.append((number, here))
                    continue
                parts = matched(split, table, here) if split else []
                if sum([len(part.rows) for part in parts]) < length:
                    stops[here.rows] = number
                waiting.extend(zip(self.children[number], parts, strict=False))
            if few and small:
                self._stop_together(table, small, stops)

        rows = np.arange(table.length) if rows is None else rows
        # Threads help only while each node has rows enough to outweigh its Python.
        threaded = len(rows) > 1000 * len(self.nodes) + 50_000
        for_each(descend, np.array_split(rows, THREADS if threaded else 1))
        return stops

    def _stop_together(self, table: Table, nodes: list[tuple[int, Cases]], stops: Ints) -> None:
        """A level at a time, from some small nodes down."""
        numbers = np.array([number for number, _ in nodes])
        lengths = np.array([len(cases.rows) for _, cases in nodes])
        cases = Cases.joined([cases for _, cases in nodes])
        while True:
            stops[cases.rows] = numbers.repeat(lengths)
            goes_on = self.is_split[numbers] & (lengths > 0)
            if not (parents := numbers[goes_on].tolist()):
                return
            splits = list(filter(None, [self.nodes[number].split for number in parents]))
            cases = cases.where(goes_on.repeat(lengths))
            cases, lengths = matched_together(splits, table, cases, lengths[goes_on])
            numbers = np.array([child for number in parents for child in self.children[number]])

    def recounted(self, dataset: Dataset) -> Tree:
        """The same splits, with the counts of other data. A node that no row reaches has size 0."""
        dataset = dataset.for_tree(self)
        counted = self._counting(dataset, are_training=False)
        outcomes = blended_outcomes(self, dataset)
        return replace(counted, outcomes=outcomes) if outcomes else counted

    def refitted(self, dataset: Dataset) -> Tree:
        """The same splits, predicting from other training data."""
        return self._counting(dataset.for_tree(self), are_training=True)

    def with_outcomes(self, train: Dataset) -> Tree:
        """What `recounted` gives for its own training data."""
        outcomes = blended_outcomes(self, train.for_tree(self)) if self.spread_columns else None
        return replace(self, outcomes=outcomes) if outcomes else self

    def _counting(self, dataset: Dataset, are_training: bool) -> Tree:
        """New training cases spread their gaps by their own shares, and not by the tree's."""
        summaries = [dataset.summarize(dataset.cases[:0])] * len(self.nodes)
        if not are_training and could_blend(self, dataset.table):
            for number, cases in self.flow(dataset.table, dataset.cases):
                summaries[number] = dataset.summarize(cases)
            return self.with_summaries(summaries, dataset.target.name, dataset.classes)
        summaries[0], level = dataset.summarize(dataset.cases), [(0, dataset.cases)]
        while inner := [(n, cases, split) for n, cases in level if (split := self.nodes[n].split)]:
            divided, level = dataset.divide((cases, split) for _, cases, split in inner), []
            for (number, _, _), parts in zip(inner, divided, strict=True):
                for child, (cases, summary) in zip(self.children[number], parts, strict=True):
                    if summary.size:
                        summaries[child] = summary
                        level.append((child, cases))
        return self.with_summaries(summaries, dataset.target.name, dataset.classes)

    def with_summaries(
        self, summaries: Sequence[Summary], target: str, classes: tuple[str, ...]
    ) -> Tree:
        def rebuild(number: int, children: tuple[Node, ...]) -> Node:
            node = self.nodes[number]
            return Node(summaries[number], node.split, children, node.by_hand, node.pruned)

        return Tree(assemble(self.children, rebuild), target, classes, self.policy)


def stump(dataset: Dataset) -> Tree:
    """The tree with no splits."""
    return Tree(Node(dataset.summarize(dataset.cases)), dataset.target.name, dataset.classes)


def check_size(nodes: int, dataset: Dataset) -> None:
    """Each node keeps a count for every class, so memory goes with the two multiplied."""
    if nodes * len(dataset.classes) > MOST_COUNTS:
        raise UserError(
            f"With {len(dataset.classes):,} classes, a tree can have at most "
            f"{MOST_COUNTS // len(dataset.classes):,} nodes. Set a depth or a leaf size."
        )


def split_node(dataset: Dataset, cases: Cases, split: Split, by_hand: bool = True) -> Node:
    check_size(len(split.branches), dataset)
    (branches,) = dataset.divide([(cases, split)])
    children = tuple(Node(summary) for _, summary in branches)
    return Node(dataset.summarize(cases), split, children, by_hand)


def assemble(
    children: Sequence[Sequence[int]], make: Callable[[int, tuple[Node, ...]], Node]
) -> Node:
    """Build node 0 from the bottom up, given that children are numbered after their parents."""
    built: dict[int, Node] = {}
    for number in reversed(range(len(children))):
        built[number] = make(number, tuple([built.pop(child) for child in children[number]]))
    return built[0]


def _unflattened(nodes: list[Node], children: list[list[int]], *rest: Any) -> Tree:
    return Tree(assemble(children, lambda at, below: replace(nodes[at], children=below)), *rest)
