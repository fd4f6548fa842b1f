"""Whether a table holds copies of another's rows.

Separate cases can be alike, so the two must agree more than fresh rows would by coincidence, or by
repeating a designed experiment. docs/testing.md lists what this finds and what it misses.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.hashes import Keys, distinct, hashed
from tui_tree.engine.samples import Sample, Tally
from tui_tree.engine.table import Column, Ints

DEVIATIONS, UNLIKELY = 4, 1e-3
EDITED = 0.1
"""Copies may have been corrected since: they can differ this share as often as strangers do."""
NEARLY_NONE = 0.02
"""Of the difference that chance would make between two tables' counts."""


def holds_copies(sample: Sample, dataset: Dataset, columns: Sequence[Column]) -> bool:
    """`columns` are the sample's, in the dataset's table."""
    used, other = sample.used, sample.tally_in(dataset, columns)
    if not (len(used.keys) and len(other.keys)):
        return False
    variety = _variety(dataset.target.values[dataset.rows], dataset.case_counts)
    ours, theirs = (_without_repeats(each, sample.is_measured) for each in (used, other))
    if _is_replicate(ours, theirs, sample.target_bits, variety):
        return False
    shared = np.intersect1d(used.keys, other.keys, assume_unique=True)
    _, floored, freedom = _chi_square(used, other, sample.target_bits)
    return (
        _is_same_mix(used, other)
        or _is_same_mix(sample.whole, other)
        or _meets_lone_lines(ours, theirs)
        or _meets_lone_lines(theirs, ours)
        or _agree(used.counts_of(shared), other.counts_of(shared), variety)
        or _is_too_low(floored, freedom)
    )


def shares_identifiers(
    first: Dataset, ours: Sequence[Column], second: Dataset, theirs: Sequence[Column]
) -> bool:
    """Whether the rows with the same value in the first of the columns agree in the others.

    Equal identifiers alone prove nothing, since each file may number its rows from 1.
    """
    ids = hashed(ours[:1], first.rows), hashed(theirs[:1], second.rows)
    _, here, there = np.intersect1d(*ids, return_indices=True)
    lines = hashed(ours[1:], first.rows[here]), hashed(theirs[1:], second.rows[there])
    if first.counts is not None and second.counts is not None:
        # Two tables of counts may well list the same lines in the same order.
        lines[0][:] += first.case_counts[here].astype(np.uint64)
        lines[1][:] += second.case_counts[there].astype(np.uint64)
    return _agree(*lines, _variety(second.target.values[second.rows], second.case_counts))


def _without_repeats(tally: Tally, is_measured: bool = False) -> Tally:
    """Each case once, where it is plain which are repeats."""
    repeats = tally.counts if is_measured else np.gcd.reduce(tally.counts)
    return Tally(tally.keys, tally.counts // repeats)


def _meets_lone_lines(first: Tally, second: Tally) -> bool:
    """Whether the first's lines match ones that stand alone in the second, beyond chance."""
    matches = np.count_nonzero(second.counts_of(first.keys) == 1)
    return bool(matches > max(_most_by_chance(first, second, spare_pairs=1), 1))


def _most_by_chance(first: Tally, second: Tally, spare_pairs: int) -> float:
    """By Good and Turing's rule, a new case matches a lone one as often as one is in a pair."""
    ratio = float(first.counts.sum() / second.counts.sum())
    expected = 2 * (int(np.count_nonzero(second.counts == 2)) + spare_pairs) * ratio
    return expected + DEVIATIONS * math.sqrt(expected * (1 + 2 * ratio))


def _is_replicate(first: Tally, second: Tally, target_bits: int, variety: float) -> bool:
    """Whether the same attributes come again, beyond chance, but with other targets."""
    shift = np.uint64(target_bits)
    cells = [_without_repeats(Tally.of(t.keys >> shift, t.counts)) for t in (first, second)]
    few, many = sorted(cells, key=lambda tally: int(tally.counts.sum()))
    shared = few.keys[many.counts_of(few.keys) == 1]
    differing = shared
    for ours, theirs in ((first, second), (second, first)):
        unmatched = ours.keys[theirs.counts_of(ours.keys) == 0]
        differing = differing[np.isin(differing, unmatched >> shift)]
    return len(differing) > _most_by_chance(few, many, 0) + EDITED * variety * len(shared)


def _agree(first: Keys | Ints, second: Keys | Ints, variety: float) -> bool:
    """Whether two lists are nearly the same, and varied enough for that to be no accident."""
    if not len(first):
        return False
    is_equal = first == second
    _, places, counts = np.unique(first, return_inverse=True, return_counts=True)
    may_differ = EDITED * min(variety, _variety(first))
    log_chance = np.log(counts[places[is_equal]] / len(first)).sum()
    return bool((~is_equal).mean() <= may_differ and log_chance < math.log(UNLIKELY))


def _variety(values: np.ndarray, counts: Ints | None = None) -> float:
    """The chance that two cases differ."""
    sizes = np.bincount(np.unique(values, return_inverse=True)[1], counts)
    return max(1 - float(((sizes / sizes.sum()) ** 2).sum()), 0.0)


def _is_same_mix(first: Tally, second: Tally) -> bool:
    """Whether the second has the first's lines in the same shares, but for a few rows."""
    if _without_repeats(first).equals(_without_repeats(second)):
        return True
    plain, floored, freedom = _chi_square(
        first, Tally(first.keys, second.counts_of(first.keys)), 64
    )
    return plain <= NEARLY_NONE * freedom and _is_too_low(floored, freedom)


def _chi_square(first: Tally, second: Tally, free_bits: int) -> tuple[float, float, int]:
    """How the counts differ, within each group of lines whose keys differ only in the last bits.

    Gives Pearson's statistic; the same with what rounding adds, as small counts are often equal
    by chance; and the degrees of freedom.
    """
    keys = distinct(np.append(first.keys, second.keys))
    ours = first.counts_of(keys)
    both = ours + second.counts_of(keys)
    groups = np.unique(keys >> free_bits, return_inverse=True)[1]
    share = (np.bincount(groups, ours) / np.bincount(groups, both))[groups]
    tells = (share > 0) & (share < 1) & (np.bincount(groups)[groups] > 1)
    variance = (both * share * (1 - share))[tells]
    plain = float(((ours - both * share)[tells] ** 2 / variance).sum())
    freedom = len(variance) - int(np.count_nonzero(np.bincount(groups[tells])))
    return plain, plain + float((1 / 12 / variance).sum()), freedom


def _is_too_low(chi_square: float, freedom: int) -> bool:
    """By Chernoff's bound on the lower tail."""
    if chi_square >= freedom:
        return False
    ratio = chi_square / freedom
    return freedom / 2 * (math.log(ratio) + 1 - ratio) < math.log(UNLIKELY)
