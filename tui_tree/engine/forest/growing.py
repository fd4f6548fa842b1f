"""Bagging (Breiman, 1996) and random forests (Breiman, 2001).

Each tree is grown, unpruned, on as many cases as there are, drawn with replacement. In a random
forest each node also draws a few attributes, and takes the best split among those.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.drawn import NOT_DRAWN
from tui_tree.engine.grow import BestSplit, Level, choose, contending, grow_together
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.settings import Settings
from tui_tree.engine.table import Column, Floats, Ints
from tui_tree.engine.tree import Tree


class Purpose(IntEnum):
    """What a tree needs random numbers for."""

    SAMPLE = 0
    ATTRIBUTES = 1
    SHUFFLES = 2


@dataclass(frozen=True)
class Recipe:
    """All that decides a forest's trees. Any one of them can be grown alone, by its number."""

    dataset: Dataset
    settings: Settings
    attributes: int
    """How many each node draws."""

    @cached_property
    def columns(self) -> list[Column]:
        return contending(self.dataset)

    @property
    def is_bagging(self) -> bool:
        return self.attributes >= len(self.columns)

    @cached_property
    def rows(self) -> Ints:
        """Each case's row. A row with a count is that many cases, which are drawn separately."""
        return self.dataset.rows.repeat(self.dataset.case_counts)

    @cached_property
    def weights(self) -> Floats:
        """Each case's. They count in the gains and the errors, and not in the draw."""
        weights, counts = self.dataset.cases.each_weight, self.dataset.case_counts
        return (weights / np.maximum(counts, 1)).repeat(counts)

    @cached_property
    def actual(self) -> np.ndarray:
        """Each case's class or number."""
        return self.dataset.target.values[self.rows]

    def random(self, tree: int, purpose: Purpose) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, tree, purpose])

    def times_drawn(self, tree: int) -> Ints:
        """How often each case is in a tree's sample."""
        size = len(self.rows)
        drawn = self.random(tree, Purpose.SAMPLE).integers(size, size=size)
        return np.bincount(drawn, minlength=size)

    def sample(self, tree: int) -> Cases:
        weights = np.bincount(self.rows, self.weights * self.times_drawn(tree))
        rows = np.flatnonzero(weights)
        return Cases(rows, weights[rows].astype(float))

    def grow(self, numbers: Sequence[int], progress: Progress = unwatched) -> list[Tree]:
        """These trees, side by side, so that their nodes share each search."""
        dataset, in_order = self.dataset, np.arange(len(self.columns))
        randoms = [self.random(number, Purpose.ATTRIBUTES) for number in numbers]

        def best(nodes: Level, trees: Sequence[int], watch: Progress) -> list[BestSplit | None]:
            turns = [
                randoms[tree].permuted(np.tile(in_order, (count, 1)), axis=1)
                for tree, count in Counter(trees).items()
            ]
            return self._best_drawn(nodes, np.concatenate(turns).T, watch)

        tops = [(cases, dataset.summarize(cases), 0) for cases in map(self.sample, numbers)]
        roots = grow_together(dataset, tops, self.settings, best, progress)
        return [Tree(root, dataset.target.name, dataset.classes) for root in roots]

    def _best_drawn(self, nodes: Level, turns: Ints, progress: Progress) -> list[BestSplit | None]:
        """A node that can't split on any attribute that it drew draws again, from the rest."""
        choices: list[BestSplit | None] = [None] * len(nodes)
        waiting = list(range(len(nodes)))
        for draw in range(-(-len(self.columns) // self.attributes)):
            own = turns[:, waiting]
            own[own // self.attributes != draw] = NOT_DRAWN
            watch = (lambda _: progress(1.0)) if draw else progress
            found = choose(self.dataset, [nodes[at] for at in waiting], self.settings, watch, own)
            for at, choice in zip(waiting, found, strict=True):
                choices[at] = choice
            if not (waiting := [at for at in waiting if not choices[at]]):
                break
        return choices
