"""Several nodes' cases laid end to end, so that one pass over the rows counts them all."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.settings import Scoring
from tui_tree.engine.table import Floats, Ints


class Batch:
    """Each case's row, weight, label and amount, as `Nodes` defines them."""

    def __init__(
        self, dataset: Dataset, members: Sequence[tuple[Cases, Summary]], scoring: Scoring
    ) -> None:
        lightest = dataset.lightest_case if scoring.spreads_gaps else 0.0
        self.nodes = nodes = Nodes([summary for _, summary in members], scoring, lightest)
        self.lengths = np.array([len(cases.rows) for cases, _ in members])
        joined = Cases.joined([cases for cases, _ in members])
        self.rows, self.weights = joined.rows, joined.weights
        self._is_whole_table = nodes.count == 1 and len(self.rows) == dataset.table.length
        outcomes = self.take(dataset.target.values)
        self.labels: Ints = outcomes
        self.amounts: Floats | None = self.weights
        if nodes.is_regression:
            distances = outcomes - self.per_row(nodes.means)
            distances /= self.per_row(np.sqrt(nodes.units))
            self.amounts = distances if self.weights is None else distances * self.weights
            self.labels = np.zeros(len(self.rows), np.uint8)
            # They add up to 0 but for rounding, which the gains must allow for.
            nodes.totals = np.add.reduceat(self.amounts, self.lengths.cumsum() - self.lengths)[None]
        elif nodes.labels is not None:
            labels = nodes.labels.astype(outcomes.dtype)
            self.labels = labels.take(self.offsets(nodes.class_count) + outcomes)

    def take(self, column: np.ndarray) -> np.ndarray:
        """The entries of a whole column that belong to these rows."""
        return column if self._is_whole_table else column.take(self.rows, mode="wrap")

    def per_row(self, per_node: np.ndarray) -> np.ndarray:
        return per_node if self.nodes.count == 1 else per_node.repeat(self.lengths)

    def offsets(self, width: int) -> Ints:
        """Where each row's node starts, in a table that gives each node `width` cells."""
        return self.per_row(np.arange(0, self.nodes.count * width, width))
