"""Attributes in order of their best split's score at one node."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, partial

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.chance import MANY_VALUES, Shuffle, is_largely_chance
from tui_tree.engine.counting.counter import counter_for
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.impurity import impurity, lowest_tie
from tui_tree.engine.in_database import DatabaseDataset
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.search.scores import Scores
from tui_tree.engine.settings import Chance, Scoring
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Rows


class Obstacle(Enum):
    """Why an attribute is never chosen automatically at a node."""

    ONE_VALUE = auto()
    TOO_SMALL = auto()
    BELOW_AVERAGE = auto()
    BY_CHANCE = auto()
    SET_ASIDE = auto()


@dataclass(frozen=True, eq=False)
class Entry:
    """One attribute's best split."""

    column: Column
    score: float
    ways: int
    """How many branches the split has; 0 if there is no split."""
    obstacle: Obstacle | None
    set_aside: str | None
    tied: bool
    """Another attribute scores the same."""
    tied_cut: bool
    heuristic: bool
    make_split: Callable[[], Split] = field(repr=False)
    values: int = 0
    """How many values a category has at the node. Missing is one, unless it is spread."""
    find_chance: Callable[[], float | None] | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def split(self) -> Split | None:
        """Made when first asked for, since an identifier can have a million branches."""
        return self.make_split() if self.ways else None

    @cached_property
    def chance(self) -> float | None:
        """What a category would score on a shuffled target, on average."""
        return self.find_chance() if self.find_chance else None

    @property
    def by_chance(self) -> bool:
        """Whether the score is in large part what so many values would get anyway."""
        return self.values >= MANY_VALUES and is_largely_chance(self.score, self.chance)


@dataclass(frozen=True, eq=False)
class Ranking:
    summary: Summary
    impurity: float
    scoring: Scoring
    entries: tuple[Entry, ...]
    """Best first, then those that are never chosen automatically."""

    @property
    def best(self) -> Entry | None:
        """The split that growing would make here, if any gains something."""
        top = self.entries[0] if self.entries else None
        return top if top and not top.obstacle and top.score > 0 else None

    def __getitem__(self, name: str) -> Entry:
        return next(entry for entry in self.entries if entry.name == name)


def rank(
    dataset: Dataset,
    cases: Cases,
    scoring: Scoring,
    progress: Progress = unwatched,
    columns: Sequence[Column] | None = None,
) -> Ranking:
    """Rank the attributes, or just `columns`, among some cases."""
    columns = dataset.attributes if columns is None else columns
    summary = dataset.summarize(cases)
    before = impurity(summary, scoring.criterion)
    if not len(cases):
        return Ranking(summary, before, scoring, ())
    scores = Scores(counter_for(dataset, [(cases, summary)], scoring), columns, progress)
    nodes, shuffle = scores.nodes, Shuffle.of(dataset, cases, summary, scoring)
    barred = nodes.rules.barred(dataset, columns, scores.gain, scores.possible)[:, 0].tolist()
    stuck = [c for c, is_possible in zip(columns, scores.possible, strict=True) if not is_possible]
    stuck = [column for column in stuck if column.name not in dataset.set_aside]
    varying = _varying(dataset, cases, stuck, scoring)
    entries = []
    for index, column in enumerate(columns):
        found, place = scores.found(index)
        possible = scores.possible.item(index, 0)
        obstacle = None
        if column.name in dataset.set_aside:
            obstacle = Obstacle.SET_ASIDE
        elif not possible:
            obstacle = Obstacle.TOO_SMALL if column in varying else Obstacle.ONE_VALUE
        elif barred[index]:
            obstacle = Obstacle.BELOW_AVERAGE
        entry = Entry(
            column,
            score=scores.score.item(index, 0) * nodes.units.item(0),
            ways=found.ways.item(place, 0) if possible else 0,
            obstacle=obstacle,
            set_aside=dataset.set_aside.get(column.name),
            tied=False,
            tied_cut=possible and found.tied_cut is not None and found.tied_cut.item(place, 0),
            heuristic=found.heuristic is not None and found.heuristic.item(place, 0),
            make_split=partial(found.split, place, 0),
            values=scores.values.item(index, 0),
            find_chance=partial(scores.chance, index, 0, shuffle),
        )
        is_skipped = scoring.chance is Chance.SKIP and not obstacle and entry.by_chance
        entries.append(replace(entry, obstacle=Obstacle.BY_CHANCE) if is_skipped else entry)
    return Ranking(summary, before, scoring, _in_order(entries, scores.score[:, 0]))


def _varying(
    dataset: Dataset, cases: Cases, columns: Sequence[Column], scoring: Scoring
) -> set[Column]:
    if isinstance(dataset, DatabaseDataset):
        return dataset.varying(cases, columns, scoring)
    return {column for column in columns if _varies(column, cases.rows, scoring)}


def _varies(column: Column, rows: Rows, scoring: Scoring) -> bool:
    values = column.values.take(rows)
    known = values[~column.is_missing(values)]
    parts_gaps = 0 < len(known) < len(values) and not scoring.spreads_gaps
    return parts_gaps or bool((known != known[:1]).any())


_PLACES = {
    None: 0,
    Obstacle.BELOW_AVERAGE: 1,
    Obstacle.BY_CHANCE: 1,
    Obstacle.TOO_SMALL: 2,
    Obstacle.ONE_VALUE: 3,
}


def _in_order(entries: list[Entry], scores: np.ndarray) -> tuple[Entry, ...]:
    """Best first. Scores that tie keep the order of their columns."""
    places = [_PLACES.get(entry.obstacle, len(_PLACES)) for entry in entries]
    values, floors = scores.tolist(), lowest_tie(scores).tolist()
    ties: list[list[int]] = []
    for index in sorted(range(len(entries)), key=lambda i: (places[i], -values[i])):
        if ties and places[ties[-1][0]] == places[index] and values[index] >= floors[ties[-1][0]]:
            ties[-1].append(index)
        else:
            ties.append([index])
    return tuple(
        replace(entries[index], tied=True) if len(tie) > 1 and values[index] else entries[index]
        for tie in ties
        for index in sorted(tie)
    )


def branch_summaries(dataset: Dataset, cases: Cases, split: Split) -> list[Summary]:
    """A split's count table: the target in each branch."""
    return [summary for _, summary in next(dataset.divide([(cases, split)]))]
