"""The scores at nodes that each drew only some of the attributes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.chance import Shuffle
from tui_tree.engine.counting.batch import Batch
from tui_tree.engine.counting.counter import RowCounter
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.progress import Progress, portion
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.search.scores import Scores
from tui_tree.engine.settings import Scoring
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Mask

NOT_DRAWN = -1
BY_COLUMN_FROM_ROWS = 3000
"""With fewer, a search for each column costs more than scoring the ones that weren't drawn."""


class DrawnScores:
    """As `Scores`, where an attribute that a node didn't draw has no possible split.

    Each column is searched at just the nodes that drew it.
    """

    def __init__(
        self,
        dataset: Dataset,
        members: Sequence[tuple[Cases, Summary]],
        scoring: Scoring,
        columns: Sequence[Column],
        drawn: Mask,
        progress: Progress,
    ) -> None:
        self.nodes = Nodes([summary for _, summary in members], scoring)
        self.gain, self.score = np.zeros(drawn.shape), np.zeros(drawn.shape)
        self.possible = np.zeros(drawn.shape, bool)
        self.values = np.zeros(drawn.shape, np.intp)
        self._searches: dict[int, tuple[Scores, int, dict[int, int]]] = {}
        wanted = np.flatnonzero(drawn.any(axis=1)).tolist()
        is_small = sum(len(cases.rows) for cases, _ in members) < BY_COLUMN_FROM_ROWS
        groups = [wanted] if is_small else [[index] for index in wanted]
        for done, group in enumerate(groups):
            nodes = np.flatnonzero(drawn[group].any(axis=0)).tolist()
            counter = RowCounter(Batch(dataset, [members[node] for node in nodes], scoring))
            watch = portion(progress, done / len(groups), (done + 1) / len(groups))
            # A column that wasn't drawn mustn't set the gain that the others have to reach.
            scores = Scores(counter, [columns[i] for i in group], watch, only_best=len(group) == 1)
            cells = np.ix_(group, nodes)
            self.gain[cells], self.score[cells] = scores.gain, scores.score
            self.possible[cells] = scores.possible & drawn[cells]
            self.values[cells] = scores.values
            places = dict(zip(nodes, range(len(nodes)), strict=True))
            self._searches |= {index: (scores, at, places) for at, index in enumerate(group)}

    def split(self, index: int, node: int) -> Split:
        scores, column, places = self._searches[index]
        return scores.split(column, places[node])

    def chance(self, index: int, node: int, shuffle: Shuffle) -> float | None:
        scores, column, places = self._searches[index]
        return scores.chance(column, places[node], shuffle)
