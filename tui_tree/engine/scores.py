"""Every attribute's best split at every node of a batch: the one scorer behind everything."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from tui_tree.engine.batch import NO_SPLIT, Batch, Found
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.groups import GroupSearch
from tui_tree.engine.impurity import ROUNDING
from tui_tree.engine.parallel import for_each
from tui_tree.engine.progress import Progress, portion
from tui_tree.engine.ranges import is_encoded, ranges_of
from tui_tree.engine.settings import Criterion, SplitStyle
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Floats, Mask
from tui_tree.engine.thresholds import Layout, ThresholdSearch

BLOCK_CELLS, BLOCK_COUNTS = 1 << 21, 1 << 15
"""Columns are scored in blocks, to share the cost of each numpy call, of no more table cells and
counts than stay in the processor's cache."""
THREADS_FROM_ROWS = 1 << 19
"""With fewer, threads spend longer waiting for the interpreter than they save."""
C45_SLACK = 1e-3
"""How far below the average a gain may fall and still count as average, as in C4.5."""


class Scores:
    """Arrays are [column, node]. For a numeric target, scores are shares of the node's variance.

    With `only_best`, a column that can't win at a node may be given less than its best.
    """

    def __init__(
        self, batch: Batch, columns: Sequence[Column], progress: Progress, only_best: bool = False
    ) -> None:
        self.batch, self.columns = batch, columns
        by_ratio = batch.scoring.criterion is Criterion.GAIN_RATIO
        blocks = _search(batch, columns, progress, only_best and not by_ratio)
        self._found = {
            index: (found, place) for block, found in blocks for place, index in enumerate(block)
        }
        self.gain = np.full((len(columns), batch.count), NO_SPLIT)
        information = np.ones(self.gain.shape)
        for block, found in blocks:
            self.gain[block], information[block] = found.gain, found.information
        self.possible: Mask = self.gain > NO_SPLIT / 2
        self.gain[self.gain <= ROUNDING] = 0
        self.score: Floats = (
            self.gain / np.maximum(information, ROUNDING) if by_ratio else self.gain
        )

    def found(self, index: int) -> tuple[Found, int]:
        """The search result that holds a column, and the column's place in it."""
        return self._found[index]

    def split(self, index: int, node: int) -> Split:
        found, place = self._found[index]
        return found.split(place, node)

    def below_average(self, usable: Mask, dataset: Dataset) -> Mask:
        """C4.5's guard: a high ratio counts only with at least the average gain.

        Attributes with very many values are left out of that average, unless all are such.
        """
        if not self.batch.scoring.c45_guards:
            return np.zeros(self.gain.shape, dtype=bool)
        is_numeric = np.array([not column.is_categorical for column in self.columns], dtype=bool)
        is_modest = np.array(
            [column.name not in dataset.many_valued for column in self.columns], bool
        )
        averaged = usable & is_modest if (usable & is_modest).any() else usable
        counted = averaged[:, None] & self.possible & ~(is_numeric[:, None] & (self.gain == 0))
        number = counted.sum(axis=0)
        average = (self.gain * counted).sum(axis=0) / np.maximum(number, 1)
        below: Mask = (self.gain < average - C45_SLACK) | (number == 0)
        return below


def _search(
    batch: Batch, columns: Sequence[Column], progress: Progress, share_floor: bool
) -> list[tuple[list[int], Found]]:
    """Blocks of columns, by their places in `columns`, each with what was found in it."""
    numeric = [index for index, column in enumerate(columns) if not column.is_categorical]
    categorical = [index for index, column in enumerate(columns) if column.is_categorical]
    categorical.sort(key=lambda index: len(columns[index].levels))
    threaded = len(batch.rows) >= THREADS_FROM_ROWS
    # Categories take one pass, and numbers three: to encode, to count and to look inside.
    passes = accumulate([0, len(categorical), *[len(numeric)] * 3])
    marks = [done / (len(categorical) + 3 * len(numeric) or 1) for done in passes]
    grouping, encoding, counting, looking = (portion(progress, *span) for span in pairwise(marks))

    def in_blocks(indexes: list[int], counts: int) -> list[list[int]]:
        per_block = max(1, min(BLOCK_CELLS // len(batch.rows), BLOCK_COUNTS // counts))
        return [indexes[start : start + per_block] for start in range(0, len(indexes), per_block)]

    def group(block: list[int]) -> Found:
        search = GroupSearch(batch, [columns[index] for index in block])
        return search.binary() if batch.scoring.splits is SplitStyle.BINARY else search.multiway()

    blocks = in_blocks(categorical, batch.count)
    found = for_each(group, blocks, grouping, threaded)
    if numeric:
        unencoded = [columns[index] for index in numeric if not is_encoded(columns[index])]
        for_each(ranges_of, unencoded, encoding, threaded)
        layout = Layout(batch, share_floor)
        coarse = {index for index in numeric if not layout.has_range_per_value(columns[index])}
        numeric_blocks = [
            block
            for alike in ([index for index in numeric if index not in coarse], sorted(coarse))
            for block in in_blocks(alike, batch.count * layout.ranges)
        ]
        searches = for_each(
            lambda block: ThresholdSearch(layout, [columns[index] for index in block]),
            numeric_blocks,
            counting,
            threaded,
        )
        known = [search.best_edge for search in searches] + [each.gain for each in found]
        floor = np.concatenate(known).max(axis=0) if share_floor else None
        found += for_each(lambda search: search.best(floor), searches, looking, threaded)
        blocks += numeric_blocks
    return list(zip(blocks, found, strict=True))
