"""Dealing cases into parts, for a test set or for folds.

Parts are seeded and keep the target's mix. Cases are dealt, not lines of the table, so a count
column gives the same parts as its rows repeated. A weight of 3.5 is dealt as three equal cases.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.table import Floats, Ints

MOST_CASES_DEALT_SINGLY = 30_000_000
NUMERIC_STRATA = 10


def hold_out(dataset: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset]:
    """The training and test parts. At least one case is left to train on."""
    return _apart(dataset, next(_deal(dataset, [share, 1 - share], seed)))


def folds(dataset: Dataset, count: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """The training and test parts of each fold that has both."""
    for held in _deal(dataset, [1 / count] * count, seed):
        train, test = _apart(dataset, held)
        if len(train.rows) and len(test.rows):
            yield train, test


def case_counts(weights: Floats) -> NDArray[np.int64]:
    """How many cases each weight stands for: its whole part, and at least one."""
    return np.floor(weights).clip(1).astype(np.int64)


def _apart(dataset: Dataset, held: Floats) -> tuple[Dataset, Dataset]:
    weights = 1.0 if dataset.weights is None else dataset.weights
    return replace(dataset, weights=weights - held), replace(dataset, weights=held)


def _deal(dataset: Dataset, shares: Sequence[float], seed: int) -> Iterator[Floats]:
    """For each part, the weight that each row of the table has in it."""
    rows, length = dataset.rows, dataset.table.length
    random = np.random.default_rng(seed)
    weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
    pieces = case_counts(weights)

    def weighed(dealt: np.ndarray) -> Floats:
        """All of a row's pieces are exactly its weight, so that nothing is left over."""
        held = np.zeros(length)
        held[rows] = np.where(dealt == pieces, weights, weights / pieces * dealt)
        return held

    if pieces.sum() > MOST_CASES_DEALT_SINGLY:
        # With this many cases, chance alone keeps the mix.
        yield from map(weighed, random.multinomial(pieces, shares).T)
        return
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
    for index in range(len(shares)):
        yield weighed(np.bincount(cases[order[part == index]], minlength=len(rows)))


def _strata(dataset: Dataset, cases: Ints) -> np.ndarray:
    outcomes = dataset.target.values[cases]
    if not dataset.is_regression:
        return outcomes
    edges = np.sort(outcomes)[np.arange(1, NUMERIC_STRATA) * len(cases) // NUMERIC_STRATA]
    return edges.searchsorted(outcomes).astype(np.uint8)
