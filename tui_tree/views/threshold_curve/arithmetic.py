"""Every way to cut one attribute at one node, for a person to choose among."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import OneOf
from tui_tree.engine.counting.batch import Batch
from tui_tree.engine.counting.numbers import RangePlan, count_numbers
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.decisions import majority
from tui_tree.engine.impurity import ROUNDING
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.ranking import branch_summaries, rank
from tui_tree.engine.runs import first_best
from tui_tree.engine.search.found import NO_SPLIT
from tui_tree.engine.search.thresholds import ThresholdSearch
from tui_tree.engine.settings import Scoring, SplitStyle
from tui_tree.engine.splits import Split, by_cuts, by_groups, by_presence, threshold_between
from tui_tree.engine.table import Column, Floats, Mask
from tui_tree.workspace.node import NodeView


@dataclass(frozen=True, eq=False)
class GainCurve:
    """The cuts that the scoring allows on a number or date, in rising order."""

    column: Column
    below: Floats
    above: Floats
    """The values on each side of each cut. Above the last value are only the missing: NaN."""
    gains: Floats
    missing_left: Mask
    missing: float
    """How many cases have no value."""
    best: int
    spreads_gaps: bool

    def threshold(self, index: int) -> float | None:
        """None for the cut that only parts the missing values from the rest."""
        below, above = self.below.item(index), self.above.item(index)
        return None if np.isnan(above) else threshold_between(below, above, self.column.kind)

    def split(self, indexes: Collection[int]) -> Split:
        """With several cuts, missing values are spread or else a branch of their own."""
        thresholds = [self.threshold(index) for index in sorted(indexes)]
        cuts = [cut for cut in thresholds if cut is not None]
        if not cuts:
            return by_presence(self.column)
        if self.spreads_gaps:
            return by_cuts(self.column, cuts, spreads_gaps=True)
        if len(indexes) == 1:
            joins = int(not self.missing_left[min(indexes)]) if self.missing else None
            return by_cuts(self.column, cuts, joins)
        gap = by_presence(self.column).branches[1:] if self.missing else ()
        return Split(by_cuts(self.column, cuts).branches + gap)


def gain_curve(
    dataset: Dataset, cases: Cases, column: Column, scoring: Scoring, progress: Progress = unwatched
) -> GainCurve:
    """The column must have a split among these rows."""
    batch = Batch(dataset, [(cases, dataset.summarize(cases))], scoring)
    counts = count_numbers(RangePlan(batch), [column])
    search = ThresholdSearch(batch.nodes, counts)
    progress(0.2)
    cuts = search.cuts(np.full(1, -np.inf))
    progress(0.7)
    gains, _, missing_left = search.gains(cuts)
    allowed = gains > NO_SPLIT / 2
    gains = gains[allowed]
    return GainCurve(
        column,
        cuts.value[allowed],
        np.append(cuts.value[1:], np.nan)[allowed],
        np.where(gains > ROUNDING, gains, 0) * batch.nodes.units.item(0),
        missing_left[allowed],
        float(counts.sizes[0, 0, -1]),
        first_best(gains, np.zeros(1, np.intp))[0].item(0),
        scoring.spreads_gaps,
    )


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    sizes: Floats
    """[class, bin]; a numeric target has one class."""
    means: Floats | None
    """A numeric target's mean in each bin; NaN where a bin is empty."""


def histogram(dataset: Dataset, cases: Cases, column: Column, edges: Floats) -> Histogram:
    """Missing values are left out, and those beyond the ends count in the end bins."""
    cases = cases.where(~np.isnan(column.values.take(cases.rows)))
    rows = cases.rows
    bins, count = edges[1:-1].searchsorted(column.values.take(rows)), len(edges) - 1
    weights, outcomes = cases.weights, dataset.target.values.take(rows)
    if not dataset.is_regression:
        cells = outcomes * np.intp(count) + bins
        sizes = np.bincount(cells, weights, len(dataset.classes) * count) * 1.0
        return Histogram(edges, sizes.reshape(-1, count), None)
    sizes = np.bincount(bins, weights, count) * 1.0
    sums = np.bincount(bins, outcomes if weights is None else outcomes * weights, count)
    return Histogram(edges, sizes[None], sums / np.where(sizes > 0, sizes, np.nan))


@dataclass(frozen=True, eq=False)
class Values:
    """A category's values at a node, in their own order or by their mean or a class's share."""

    column: Column
    codes: list[int]
    summaries: list[Summary]
    best: tuple[int, ...]
    """Each value's group, 0 or 1, in the best split in two."""
    best_gain: float
    heuristic: bool
    spreads_gaps: bool

    def split(self, groups: Sequence[int]) -> Split:
        members: dict[int, list[int]] = {group: [] for group in sorted(set(groups))}
        for code, group in sorted(zip(self.codes, groups, strict=True)):
            members[group].append(code)
        return by_groups(self.column, members.values(), self.spreads_gaps)


def values_at(
    dataset: Dataset, cases: Cases, column: Column, scoring: Scoring, most: int
) -> Values | None:
    """None if the column has more than `most` values among these rows."""
    codes = np.flatnonzero(np.bincount(column.values.take(cases.rows))).tolist()
    if scoring.spreads_gaps:
        codes = [code for code in codes if code < len(column.levels)]
    if len(codes) > most:
        return None
    summaries = branch_summaries(dataset, cases, by_groups(column, [(code,) for code in codes]))
    ranking = rank(dataset, cases, replace(scoring, splits=SplitStyle.BINARY), columns=[column])
    entry, parent = ranking.entries[0], ranking.summary
    leans = [
        each.mean if each.counts is None else -each.probabilities()[majority(parent)]
        for each in summaries
    ]
    order = np.argsort(codes if column.order else leans, kind="stable").tolist()
    # A size limit can rule out every grouping; the first value then stands alone.
    first = {codes[order[0]]}
    if entry.split and isinstance(test := entry.split.branches[0], OneOf):
        first = {*test.codes(column), *([len(column.levels)] if test.or_missing else [])}
    sides = [codes[index] in first for index in order]
    halves = by_groups(
        column, [sorted(first & set(codes)), sorted(set(codes) - first)], scoring.spreads_gaps
    )
    return Values(
        column,
        [codes[index] for index in order],
        [summaries[index] for index in order],
        tuple(int(side != sides[0]) for side in sides),
        NodeView(dataset, (), cases, ranking).trial(halves).gain,
        entry.heuristic,
        scoring.spreads_gaps,
    )
