"""A whole forest: its trees' tests, and what they add up to as trees are added."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from tui_tree.engine.forest.growing import Recipe
from tui_tree.engine.forest.out_of_bag import TestedTree, tested
from tui_tree.engine.forest.votes import Votes
from tui_tree.engine.intervals import ratios
from tui_tree.engine.memory import collecting_seldom
from tui_tree.engine.processes import each_part, processes_for
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Tree

CASES_TOGETHER, CELLS_TOGETHER = 1 << 18, 1 << 24
"""Trees grow side by side until they hold this many cases, or cases times columns or classes."""
LEAST_CASES_TOGETHER = 1 << 15
"""With fewer, they don't share enough of each search to be worth a core."""


@dataclass(frozen=True, eq=False)
class Forest:
    """Its first `count` trees are the forest that asking for that many would give."""

    recipe: Recipe
    tests: list[TestedTree]
    sizes: Floats
    """As each tree is added, the size of the cases that have an out-of-bag vote."""
    losses: Floats
    """The size of those whose vote is wrong, or their sum of squared errors."""

    def __len__(self) -> int:
        return len(self.tests)

    def tree(self, number: int, progress: Progress = unwatched) -> Tree:
        """A forest's trees would fill the memory, so one is grown again when it is asked for."""
        return self.recipe.grow([number], progress)[0]

    @cached_property
    def errors(self) -> Floats:
        """The out-of-bag error rate or mean squared error. NaN until a case has been left out."""
        return ratios(self.losses, self.sizes)

    def error_alone(self, count: int) -> float:
        """That of one of the trees, on average, without the others."""
        size = sum(test.size for test in self.tests[:count])
        return sum(test.loss for test in self.tests[:count]) / size if size else math.nan

    def roots(self, count: int) -> dict[str, int]:
        """How many trees have each attribute at the root."""
        found = Counter(test.root for test in self.tests[:count])
        return {column.name: found[column.name] for column in self.recipe.columns}

    def rises(self, name: str, count: int) -> dict[int, float]:
        """By how much each tree's error rises when an attribute is shuffled."""
        return {
            number: (test.shuffled.get(name, test.loss) - test.loss) / test.size
            for number, test in enumerate(self.tests[:count])
            if test.size
        }

    def importance(self, count: int) -> dict[str, float]:
        """Each attribute's mean rise, the largest first."""
        tests = [test for test in self.tests[:count] if test.size]
        means = {column.name: 0.0 for column in self.recipe.columns}
        for test in tests:
            for name, loss in test.shuffled.items():
                means[name] += (loss - test.loss) / test.size / len(tests)
        return dict(sorted(means.items(), key=lambda each: -each[1]))

    def votes_on(self, case: int, count: int) -> dict[int, float]:
        """What each tree that left a case out predicts for it."""
        found = {}
        for number, test in enumerate(self.tests[:count]):
            at = test.left_out.searchsorted(case)
            if at < len(test.left_out) and test.left_out[at] == case:
                found[number] = test.predictions.item(at)
        return found

    def votes(self, count: int) -> Votes:
        votes = Votes(self.recipe)
        for test in self.tests[:count]:
            votes.add(test)
        return votes


@collecting_seldom()
def grow_forest(
    recipe: Recipe, count: int, progress: Progress = unwatched, with_shuffles: bool = True
) -> Forest:
    parts = _parts(recipe, count)

    def grown_and_tested(part: int, watch: Progress) -> list[TestedTree]:
        numbers = range(count * part // parts, count * (part + 1) // parts)
        trees, tests = recipe.grow(numbers, portion(watch, 0, 0.75)), []
        marks = np.linspace(0.75, 1, len(trees) + 1).tolist()
        for at, tree in enumerate(trees):
            testing = portion(watch, marks[at], marks[at + 1])
            tests.append(tested(recipe, numbers[at], tree, with_shuffles, testing))
            testing(1.0)
        return tests

    tests = list(chain.from_iterable(each_part(grown_and_tested, parts, recipe.dataset, progress)))
    votes, totals = Votes(recipe), []
    for test in tests:
        votes.add(test)
        totals.append((votes.size, votes.loss))
    return Forest(recipe, tests, *np.array(totals).T)


def _parts(recipe: Recipe, count: int) -> int:
    """In how many lots to grow the trees: as few as fit the memory and keep the cores busy."""
    cases, breadth = len(recipe.rows), max(len(recipe.columns), len(recipe.dataset.classes))
    together = max(1, min(CASES_TOGETHER, CELLS_TOGETHER // breadth) // cases)
    most_cores = cases * count // LEAST_CASES_TOGETHER
    cores = min(most_cores, processes_for(recipe.dataset)) if most_cores > 1 else 1
    return min(math.ceil(count / together / cores) * cores, count)
