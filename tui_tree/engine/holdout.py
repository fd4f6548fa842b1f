"""Dealing cases into parts, for a test set or for folds.

Parts are seeded and keep the target's mix. A count column gives the same parts as its rows
repeated. Any other row is one case, and goes to one part whatever it weighs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.processes import Result, each_part
from tui_tree.engine.progress import Progress
from tui_tree.engine.table import Floats, Ints

MOST_CASES_DEALT_SINGLY = 30_000_000
NUMERIC_STRATA = 10


def held_share(dataset: Dataset, share: float, seed: int) -> Floats:
    """The weight that is held out of each row. At least one case is left to train on."""
    return _deal(dataset, [share, 1 - share], seed)(0)


def folds(dataset: Dataset, count: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """The training and test parts of each fold that has both."""
    dealt = _deal(dataset, [1 / count] * count, seed)
    for index in range(count):
        yield from _fold(dataset, dealt(index))


def each_fold(
    work: Callable[[Dataset, Dataset, Progress], Result],
    dataset: Dataset,
    count: int,
    seed: int,
    progress: Progress,
) -> list[Result]:
    """What some work makes of each of `folds`, on all the cores if it is slow."""
    dealt = _deal(dataset, [1 / count] * count, seed)

    def on_fold(index: int, watch: Progress) -> list[Result]:
        return [work(*parts, watch) for parts in _fold(dataset, dealt(index))]

    return list(chain.from_iterable(each_part(on_fold, count, dataset, progress)))


def _fold(dataset: Dataset, held: Floats) -> list[tuple[Dataset, Dataset]]:
    """Its training and test parts, if it has both."""
    train, test = apart(dataset, held)
    return [(train, test)] if len(train.rows) and len(test.rows) else []


def apart(dataset: Dataset, held: Floats) -> tuple[Dataset, Dataset]:
    """The training and test parts, given the weight that is held out of each row."""
    whole = 1.0 if dataset.weights is None else dataset.weights

    def part(weights: Floats) -> Dataset:
        if dataset.counts is None:
            return replace(dataset, weights=weights)
        shares = weights / np.where(whole, whole, 1)
        return replace(
            dataset, weights=weights, counts=np.rint(dataset.counts * shares).astype(int)
        )

    return part(whole - held), part(held)


def _deal(dataset: Dataset, shares: Sequence[float], seed: int) -> Callable[[int], Floats]:
    """From a part's number to the weight that each row of the table has in it."""
    rows, length = dataset.rows, dataset.table.length
    random = np.random.default_rng(seed)
    weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
    pieces = dataset.case_counts

    def weighed(dealt: np.ndarray) -> Floats:
        """All of a row's pieces are exactly its weight, so that nothing is left over."""
        held = np.zeros(length)
        held[rows] = np.where(dealt == pieces, weights, weights / pieces * dealt)
        return held

    if pieces.sum() > MOST_CASES_DEALT_SINGLY:
        # With this many cases, chance alone keeps the mix.
        dealt = random.multinomial(pieces, shares)
        return lambda index: weighed(dealt[:, index])
    cases = np.arange(len(rows)).repeat(pieces)
    shuffled = random.permutation(len(cases))
    strata = _strata(dataset, rows[cases])[shuffled]
    order = shuffled[strata.argsort(kind="stable")]
    # Dealing in turn down the strata gives each part its share of each, to within one case.
    turn = np.arange(len(cases))
    if len(shares) == 2:
        share = min(shares[0], 1 - 1 / len(cases))
        part = (np.floor(turn * share + 0.5) == np.floor((turn + 1) * share + 0.5)).astype(np.intp)
    else:
        part = turn % len(shares)
    in_turn = cases[order]
    return lambda index: weighed(np.bincount(in_turn[part == index], minlength=len(rows)))


def _strata(dataset: Dataset, cases: Ints) -> np.ndarray:
    outcomes = dataset.target.values[cases]
    if not dataset.is_regression:
        return outcomes
    edges = np.sort(outcomes)[np.arange(1, NUMERIC_STRATA) * len(cases) // NUMERIC_STRATA]
    return edges.searchsorted(outcomes).astype(np.uint8)
