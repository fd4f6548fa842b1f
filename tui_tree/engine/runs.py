"""Arithmetic on many short runs that lie end to end in one array."""

import numpy as np

from tui_tree.engine.impurity import lowest_tie
from tui_tree.engine.table import Floats, Ints, Mask


def run_starts(ordered: np.ndarray) -> Ints:
    """Where each run of equal entries starts."""
    changes = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:])
    return changes.nonzero()[0]


def run_lengths(starts: Ints, total: int) -> Ints:
    lengths = np.empty_like(starts)
    lengths[:-1] = starts[1:]
    lengths[-1:] = total
    return lengths - starts


def running_sums(amounts: np.ndarray, starts: Ints, lengths: Ints, before: Floats) -> Floats:
    """Cumulative sums that begin again, from `before`, at each start."""
    sums = amounts.astype(np.intp if amounts.dtype == bool else float)
    firsts = sums[starts]
    if amounts.dtype != bool:
        # Taking each run off as the next begins keeps one run's rounding out of the others.
        sums[starts[1:]] -= np.add.reduceat(sums, starts)[:-1]
    sums.cumsum(out=sums)
    restarted: Floats = (before + firsts - sums[starts]).repeat(lengths)
    restarted += sums
    return restarted


def first_best(gains: Floats, starts: Ints) -> tuple[Ints, Mask]:
    """In each run, the first entry that ties with the run's best, and whether others do too."""
    best = np.maximum.reduceat(gains, starts)
    ties = (gains >= lowest_tie(best).repeat(run_lengths(starts, len(gains)))).nonzero()[0]
    firsts = ties.searchsorted(starts)
    return ties[firsts], run_lengths(firsts, len(ties)) > 1
