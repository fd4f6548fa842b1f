"""Every attribute's best split at each of some nodes: the one scorer behind everything."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from tui_tree.engine.chance import MANY_VALUES, Shuffle
from tui_tree.engine.impurity import ROUNDING
from tui_tree.engine.parallel import for_each
from tui_tree.engine.progress import Progress, portion
from tui_tree.engine.search.counts import CategoryCounts, Counter
from tui_tree.engine.search.found import NO_SPLIT, Found
from tui_tree.engine.search.groups import GroupSearch
from tui_tree.engine.search.thresholds import ThresholdSearch
from tui_tree.engine.settings import Chance, Criterion, SplitStyle
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Floats, Mask


class Scores:
    """Arrays are [column, node]. For a numeric target, scores are shares of the node's variance.

    With `only_best`, a column that can't win at a node may be given less than its best.
    """

    def __init__(
        self,
        counter: Counter,
        columns: Sequence[Column],
        progress: Progress,
        only_best: bool = False,
    ) -> None:
        self.nodes = counter.nodes
        by_ratio = self.nodes.scoring.criterion is Criterion.GAIN_RATIO
        if self.nodes.scoring.splits is SplitStyle.BINARY:
            columns = [column.for_cuts for column in columns]
        index_of = {column: index for index, column in enumerate(columns)}
        self._found: dict[int, tuple[Found, int]] = {}
        self.gain = np.full((len(columns), self.nodes.count), NO_SPLIT)
        self.values = np.zeros(self.gain.shape, np.intp)
        """How many values a category has; 0 for a number."""
        information = np.ones(self.gain.shape)
        for found in _search(counter, columns, progress, only_best and not by_ratio):
            indexes = [index_of[column] for column in found.columns]
            self._found |= {index: (found, place) for place, index in enumerate(indexes)}
            self.gain[indexes], information[indexes] = found.gain, found.information
            self.values[indexes] = 0 if found.values is None else found.values
        self.gain[:, ~self.nodes.is_whole] = NO_SPLIT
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

    def chance(self, index: int, node: int, shuffle: Shuffle) -> float | None:
        """What a category would score on a shuffled target, on average, in the target's units."""
        found, place = self._found[index]
        criterion = self.nodes.scoring.criterion
        if not (found.value_sizes and self.possible[index, node]) or criterion is Criterion.ERROR:
            return None
        gain = shuffle.gain(found.value_sizes(place, node))
        if criterion is Criterion.GAIN_RATIO:
            return gain / max(found.information.item(place, node), ROUNDING)
        return gain


def _search(
    counter: Counter, columns: Sequence[Column], progress: Progress, shares_floor: bool
) -> list[Found]:
    nodes, threaded = counter.nodes, counter.is_threaded
    numeric = [column for column in columns if not column.is_categorical]
    categorical = [column for column in columns if column.is_categorical]
    # Categories take one pass, and numbers three: to find ranges, to count and to look inside.
    passes = accumulate([0, len(categorical), *[len(numeric)] * 3])
    marks = [done / (len(categorical) + 3 * len(numeric) or 1) for done in passes]
    grouping, ranging, counting, looking = (portion(progress, *span) for span in pairwise(marks))

    def group(count: Callable[[], CategoryCounts]) -> Found:
        search = GroupSearch(nodes, count())
        return search.binary() if nodes.scoring.splits is SplitStyle.BINARY else search.multiway()

    found = for_each(group, counter.categories(categorical), grouping, threaded)
    if not numeric:
        return found
    jobs = counter.numbers(numeric, shares_floor, ranging)
    searches = for_each(lambda count: ThresholdSearch(nodes, count()), jobs, counting, threaded)
    known = [search.best_edge for search in searches]
    may_skip = nodes.scoring.chance is Chance.SKIP
    for each in found:
        assert each.values is not None
        known.append(np.where(may_skip & (each.values >= MANY_VALUES), NO_SPLIT, each.gain))
    floor = np.concatenate(known).max(axis=0) if shares_floor else None
    return found + for_each(lambda search: search.best(floor), searches, looking, threaded)
