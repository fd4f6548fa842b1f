"""The search under one node: try promising splits, solve their branches, and polish the best."""

from __future__ import annotations

import math

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.lookahead.goals import Sides
from tui_tree.engine.lookahead.plans import Loss, Plan
from tui_tree.engine.lookahead.scan import Scanner, attention
from tui_tree.engine.routing import route
from tui_tree.engine.search.nodes import reaches
from tui_tree.engine.splits import Split, by_groups
from tui_tree.engine.tree import Node

NODE_WORK = 500_000
"""About the least that is of use to a search of two levels."""
RANKING_SHARE, TRYING_SHARE, PROVING_SHARE = 0.15, 0.5, 3.0
"""Of a node's work. Polishing gets what is left, and a search that may yet be proven overruns."""
REFIT_WORK = 8
"""For each cell of the table at each level."""
ROUNDS = 4
MOST_POLISHED_LEAVES = 500
MOST_ROWS, FEWEST_ROWS, MOST_SAMPLED_CELLS = 8192, 512, 1 << 19
DEEPEST = 12
"""The search recurses, and its work doubles with each level."""


class Search:
    def __init__(self, loss: Loss, scanner: Scanner) -> None:
        self.loss, self.scanner, self.dataset = loss, scanner, loss.dataset

    def improve(self, greedy: Plan, cases: Cases, depth: int, work: float) -> tuple[Plan, bool]:
        """The best subtree found, which is `greedy` unless another beats it; and if it's proven."""
        columns, leaf = len(self.scanner.columns), self.loss.leaf(greedy.node.summary)
        if not columns or not leaf.loss:
            return greedy, True
        if depth > DEEPEST:
            best = greedy.unless(self.solve(cases, DEEPEST, work)[0])
            return best, not best.loss
        rows = max(min(MOST_ROWS, MOST_SAMPLED_CELLS // columns), FEWEST_ROWS)
        some = self._sample(cases, rows) if depth > 1 else cases
        found, is_proven = self.solve(some, depth, work)
        # The greedy split stays on top if it can do as well.
        if greedy.node.split and _is_affordable(greedy.node.split, work):
            found = self._under(some, greedy.node.split, depth, work / 10)[0].unless(found)
        if depth > 1 and not is_proven and (paired := self._best_pair(some, depth, work)):
            found = found.unless(paired)
        if some is not cases:
            found, is_proven = self.refit(found.node, cases, depth), False
        best = greedy.unless(found)
        if not is_proven:
            rounds = min(ROUNDS, math.ceil(work / (REFIT_WORK * len(cases) * columns * depth)))
            best = self.polish(best, cases, depth, rounds)
        return best, is_proven or not best.loss

    def _sample(self, cases: Cases, rows: int) -> Cases:
        """About so many cases, weighted to stand for all, with rare outcomes favoured."""
        lost = self.loss.of_cases(Node(self.dataset.summarize(cases)), cases)
        if len(cases) <= rows or not lost.any():
            return cases
        chances = np.minimum(rows * attention(lost), 1)
        weights = (1 if cases.weights is None else cases.weights) / chances
        is_drawn = np.random.default_rng(0).random(len(cases)) < chances
        return Cases(cases.rows, weights).where(is_drawn)

    def _best_pair(self, cases: Cases, depth: int, work: float) -> Plan | None:
        """A rough look at every pair of columns, for two that matter only together."""
        few = self._sample(cases, FEWEST_ROWS)
        summary = self.dataset.summarize(few)
        goal, lost = self.loss.goal(few, summary), self.loss.of_cases(Node(summary), few)
        columns = len(self.scanner.columns)
        if not lost.any() or columns <= 2:
            return None
        needed = min(4 * FEWEST_ROWS * columns**2 + NODE_WORK, 10 * work)
        splits, _ = self.scanner.ranked(few, goal, lost, needed, goal.purity, wanted=math.inf)
        split = next(splits, None)
        if not split or not _is_affordable(split, work):
            return None
        rough = self._under(cases, split, depth, work / 10)[0]
        return self.polish(self.refit(rough.node, cases, depth), cases, depth)

    def solve(self, cases: Cases, depth: int, work: float) -> tuple[Plan, bool]:
        """The best subtree found, and whether every other was ruled out."""
        best = self.loss.leaf(summary := self.dataset.summarize(cases))
        if not depth or not best.loss:
            return best, True
        goal, start = self.loss.goal(cases, summary), self.scanner.spent
        if depth == 1:
            split, is_proven = self.scanner.best(cases, goal, best.loss)
            return self._under(cases, split, 1, 0)[0] if split else best, is_proven
        lost = self.loss.of_cases(best.node, cases)
        if depth == 2:
            splits, is_proven = self.scanner.ranked(cases, goal, lost, work, goal.worth)
            if split := next(splits, None):
                return self._under(cases, split, 2, 0)[0], is_proven
            return self.solve(cases, 1, 0)[0], is_proven
        splits, is_proven = self.scanner.ranked(
            cases, goal, lost, work * RANKING_SHARE, goal.purity
        )
        # Every level tries about equally many splits.
        width = max((work / NODE_WORK) ** (1 / (depth - 2)) / 2, 1)
        tried: dict[Split, Plan] = {}
        for split in splits:
            limit = work * (PROVING_SHARE if is_proven else TRYING_SHARE)
            if not best.loss and best.leaves <= 4:
                # Only a smaller tree could beat it, and that has at most two levels.
                return best.unless(self.solve(cases, 2, work / width)[0]), True
            if tried and self.scanner.spent - start > limit:
                is_proven = False
                break
            if not _is_affordable(split, work):
                is_proven = False
            elif split not in tried:
                tried[split], is_best = self._under(cases, split, depth, work / width)
                best, is_proven = best.unless(tried[split]), is_proven and is_best
        for plan in sorted(tried.values(), key=lambda plan: plan.loss):
            if is_proven or self.scanner.spent - start > work:
                break
            best = best.unless(self.polish(plan, cases, depth))
        return best if tried else self.solve(cases, 1, 0)[0], is_proven

    def _under(self, cases: Cases, split: Split, depth: int, work: float) -> tuple[Plan, bool]:
        """The best subtree found that begins with a given split."""
        parts = route(split, self.dataset.table, cases)
        solved = [self.solve(part, depth - 1, work / len(parts)) for part in parts]
        plan = self.loss.joined(self.dataset.summarize(cases), split, [plan for plan, _ in solved])
        return plan, all(is_proven for _, is_proven in solved)

    def polish(self, plan: Plan, cases: Cases, depth: int, rounds: int = ROUNDS) -> Plan:
        for _ in range(rounds):
            if not plan.loss or plan.leaves > MOST_POLISHED_LEAVES:
                break
            refitted = self.refit(plan.node, cases, depth)
            if not refitted.beats(plan):
                break
            plan = refitted
        return plan

    def refit(self, node: Node, cases: Cases, depth: int) -> Plan:
        """From the top down, make each split the one that best serves the subtrees below it."""
        leaf = self.loss.leaf(summary := self.dataset.summarize(cases))
        if depth <= 1 or not node.split or not leaf.loss:
            return self.solve(cases, min(depth, 1), 0)[0]
        table = self.dataset.table
        if len(node.children) == 2:
            first, second = (self.loss.of_cases(child, cases) for child in node.children)
            extra = first - second
            split, _ = self.scanner.best(cases, Sides(cases.weights, 2, 0, extra), leaf.loss)
            if not split:
                return self.solve(cases, 1, 0)[0]
            parts = route(split, table, cases)
            is_kept = 2 * extra[cases.rows.searchsorted(parts[0].rows)].sum() <= extra.sum()
            children = list(node.children if is_kept else node.children[::-1])
        else:
            column = table[node.split.columns[0]]
            codes = np.unique(column.values[cases.rows]).tolist()
            split = by_groups(column, [(code,) for code in codes])
            parts = route(split, table, cases)
            smallest = np.array(min(part.size for part in parts))
            if len(parts) < 2 or not reaches(smallest, self.scanner.least):
                return self.solve(cases, 1, 0)[0]
            child_of = dict(zip(node.split.branches, node.children, strict=True))
            children = [child_of.get(branch, leaf.node) for branch in split.branches]
        plans = [self.refit(c, part, depth - 1) for c, part in zip(children, parts, strict=True)]
        return self.loss.joined(summary, split, plans)


def _is_affordable(split: Split, work: float) -> bool:
    """Each branch takes a search of its own, and a category may have thousands."""
    return len(split.branches) <= 16 + work / NODE_WORK
