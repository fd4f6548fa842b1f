"""Is a gain real? Rank again on a shuffled target, on resampled rows and on rows held out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.impurity import lowest_tie, score
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.ranking import Entry, Ranking, rank
from tui_tree.engine.routing import Step, follow, known_in, route
from tui_tree.engine.settings import Criterion, Scoring
from tui_tree.engine.table import Floats, Table

MOST_ROUNDS, FEWEST_ROUNDS = 100, 20
AFFORDABLE_CELLS = 40_000_000
"""Larger nodes get fewer rounds, and counts are unpacked into a table no larger than this."""
MOST_CASES = 1_000_000
MOST_BRANCHES = 2000
LEVEL = 0.05
"""How often chance may do as well as a gain that is called real."""


class Verdict(Enum):
    REAL = auto()
    MAYBE = auto()
    """It beats its own shuffles, but one of so many attributes often does."""
    CHANCE = auto()
    NO_GAIN = auto()


@dataclass(frozen=True)
class Check:
    entry: Entry
    shuffled: float
    """The mean score over the shuffles."""
    matched: int
    """How many shuffles scored at least as much as the real target."""
    wins: float
    """The share of resamples in which it tops the ranking. Those that tie share the win."""
    held_out: float | None
    verdict: Verdict


@dataclass(frozen=True)
class Significance:
    checks: list[Check]
    """In the ranking's order."""
    rounds: int
    held_out_size: float | None
    bundled: bool
    """There were too many cases to move one at a time, which overstates chance."""


def rounds_for(cases: float, attributes: int) -> int:
    return int(np.clip(AFFORDABLE_CELLS / max(cases * attributes, 1), FEWEST_ROUNDS, MOST_ROUNDS))


def check_significance(
    train: Dataset,
    test: Dataset | None,
    steps: Sequence[Step],
    ranking: Ranking,
    seed: int,
    progress: Progress = unwatched,
) -> Significance:
    """`ranking` is that of the node that `steps` lead to, which must have cases."""
    entries, scoring = ranking.entries, ranking.scoring
    node, cases, bundled = _one_row_each(train, follow(steps, train.table, train.cases))
    rounds, weighs_classes = rounds_for(len(cases), len(entries)), _weighs_classes(node, cases)
    random = np.random.default_rng(seed)
    place = {entry.name: index for index, entry in enumerate(entries)}
    shuffled, wins = np.zeros((rounds, len(entries))), np.zeros(len(entries))
    for turn in range(rounds):
        watch = portion(progress, turn / rounds, (turn + 1) / rounds)
        dealt = _shuffled(node, cases, weighs_classes, random)
        for entry in rank(*dealt, scoring, portion(watch, 0, 0.5)).entries:
            shuffled[turn, place[entry.name]] = entry.score
        winners = _winners(_resample(node, cases, scoring, random, portion(watch, 0.5, 1)))
        for name in winners:
            wins[place[name]] += 1 / len(winners)
    scores = np.array([entry.score for entry in entries])
    matched = (shuffled >= lowest_tie(scores / (ranking.impurity or 1)) * ranking.impurity).sum(0)
    verdicts = _verdicts(scores, shuffled, matched)
    held = follow(steps, test.table, test.cases) if test else cases[:0]
    checks = []
    for index, entry in enumerate(entries):
        progress(1.0)
        held_out = _held_out(test, held, entry, scoring.criterion) if test and len(held) else None
        chance, won = float(shuffled[:, index].mean()), wins.item(index) / rounds
        checks.append(Check(entry, chance, matched.item(index), won, held_out, verdicts[index]))
    return Significance(checks, rounds, held.size if test else None, bundled)


def _one_row_each(dataset: Dataset, cases: Cases) -> tuple[Dataset, Cases, bool]:
    """The node with a row for each separate case, so that counts act as repeated rows; and
    whether there were too many for that."""
    rows, weights, bundled = cases.rows, cases.weights, False
    if dataset.counts is not None and (counts := dataset.counts[rows]).max() > 1:
        most = max(min(MOST_CASES, AFFORDABLE_CELLS // len(dataset.attributes)), len(rows))
        bundled = bool(counts.sum() > most)
        copies = np.ceil(counts * min(1, most / counts.sum())).astype(np.intp)
        shares = (1.0 if weights is None else weights) / copies
        rows, weights = rows.repeat(copies), shares.repeat(copies)
    elif 4 * len(rows) > dataset.table.length:
        # The table's own columns are encoded already, and a copy would save little.
        return dataset, cases, False
    *attributes, target = (
        replace(column, values=column.values.take(rows))
        for column in (*dataset.attributes, dataset.target)
    )
    table = Table((*attributes, target), len(rows))
    node = Dataset(table, target, tuple(attributes), weights, dataset.set_aside)
    return node, node.cases, bundled


def _weighs_classes(node: Dataset, cases: Cases) -> bool:
    """Whether each class has one weight. That belongs to the target, and moves with it."""
    if cases.weights is None or node.is_regression:
        return False
    classes, weight_of = node.target.values[cases.rows], np.zeros(len(node.classes))
    weight_of[classes] = cases.weights
    return bool((weight_of[classes] == cases.weights).all())


def _shuffled(
    node: Dataset, cases: Cases, weighs_classes: bool, random: np.random.Generator
) -> tuple[Dataset, Cases]:
    """The target dealt at random to the same rows."""
    donors, outcomes = cases[random.permutation(len(cases))], node.target.values.copy()
    outcomes[cases.rows] = outcomes.take(donors.rows)
    shuffled = replace(node, target=replace(node.target, values=outcomes))
    return shuffled, Cases(cases.rows, donors.weights) if weighs_classes else cases


def _resample(
    node: Dataset, cases: Cases, scoring: Scoring, random: np.random.Generator, progress: Progress
) -> Ranking:
    """As many cases again, drawn with replacement."""
    drawn = np.bincount(random.choice(len(cases), len(cases)), minlength=len(cases))
    weights = np.zeros(node.table.length)
    weights[cases.rows] = drawn * (1.0 if cases.weights is None else cases.weights)
    resample = replace(node, weights=weights)
    usable = [column for column in node.attributes if column.name not in node.set_aside]
    return rank(resample, resample.cases, scoring, progress, usable)


def _winners(ranking: Ranking) -> list[str]:
    if not (best := ranking.best):
        return []
    floor = lowest_tie(np.ones(1)).item() * best.score
    return [entry.name for entry in ranking.entries if not entry.obstacle and entry.score >= floor]


def _verdicts(scores: Floats, shuffled: Floats, matched: np.ndarray) -> list[Verdict]:
    """A permutation test. To be called real, an attribute must also stand out further than the
    luckiest attribute of a shuffle does (Westfall and Young's step-down maximum)."""
    pool = np.vstack([scores, shuffled])
    spread = pool.std(axis=0)
    standing = (pool - pool.mean(axis=0)) / np.where(
        spread > 1e-9 * pool.max(axis=0), spread, np.inf
    )
    weakest_first = standing[0].argsort(kind="stable")
    luckiest = np.maximum.accumulate(standing[:, weakest_first], axis=1)
    as_lucky = (luckiest >= standing[0, weakest_first] - 1e-9).mean(axis=0)
    among_all = np.empty(len(scores))
    among_all[weakest_first] = np.maximum.accumulate(as_lucky[::-1])[::-1]
    verdicts = []
    for gained, alone, overall in zip(scores, (matched + 1) / len(pool), among_all, strict=True):
        if not gained:
            verdicts.append(Verdict.NO_GAIN)
        elif alone > LEVEL:
            verdicts.append(Verdict.CHANCE)
        else:
            verdicts.append(Verdict.REAL if overall <= LEVEL else Verdict.MAYBE)
    return verdicts


def _held_out(test: Dataset, cases: Cases, entry: Entry, criterion: Criterion) -> float | None:
    """The same split's score on other rows. Those that it has no branch for stay together."""
    if entry.ways > MOST_BRANCHES or not entry.split:
        return None
    cases, gaps = known_in(entry.split, test.table, cases)
    parts = route(entry.split, test.table, cases)
    if sum(map(len, parts)) < len(cases):
        parts.append(cases.where(~np.isin(cases.rows, Cases.joined(parts).rows)))
    return score(
        test.summarize(cases), [test.summarize(part) for part in parts], criterion, gaps.size
    )
