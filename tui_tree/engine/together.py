"""Routing many small nodes at once, where the cost of each numpy call would outweigh the rows."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Between, OneOf, meets
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Ints, Rows, Table

FEW_ROWS = 200
MANY_NODES = 12
"""It pays for at least this many nodes, with at most `FEW_ROWS` each."""
_NONE = -1


def matched_together(
    splits: Sequence[Split], table: Table, cases: Cases, lengths: Ints
) -> tuple[Cases, Ints]:
    """As `matched`, for nodes whose cases lie end to end: so do their branches', with lengths."""
    starts = lengths.cumsum() - lengths
    taken = np.full(len(cases), _NONE)
    alike: defaultdict[str | None, list[int]] = defaultdict(list)
    for at, split in enumerate(splits):
        alike[_plain_column(split, table)].append(at)
    for at in alike.pop(None, ()):
        own = slice(starts[at], starts[at] + lengths[at])
        for index, branch in enumerate(splits[at].branches):
            taken[own][meets(branch, table, cases.rows[own])] = index
    for name, members in alike.items():
        column, sizes = table[name or ""], lengths[members]
        places = np.arange(sizes.sum()) + (starts[members] - sizes.cumsum() + sizes).repeat(sizes)
        look_up = _by_category if column.is_categorical else _by_cut
        taken[places] = look_up([splits[at] for at in members], column, cases.rows[places], sizes)
    ways = np.array([len(split.branches) for split in splits])
    child = taken + (ways.cumsum() - ways).repeat(lengths)
    if (taken == _NONE).any():
        cases, child = cases.where(taken != _NONE), child[taken != _NONE]
    order = child.astype(np.min_scalar_type(ways.sum())).argsort(kind="stable")
    return cases[order], np.bincount(child, minlength=ways.sum())


def _plain_column(split: Split, table: Table) -> str | None:
    """The column, if the split is one cut or a list of categories for each branch."""
    first, last = split.branches[0], split.branches[-1]
    if type(first) is Between and type(last) is Between:
        is_cut = (
            len(split.branches) == 2
            and (first.low, first.high, last.high) == (-math.inf, last.low, math.inf)
            and first.includes_high
            and not last.includes_low
        )
        return first.column if is_cut and first.column == last.column else None
    if type(first) is not OneOf or not table[first.column].is_categorical:
        return None
    for test in split.branches:
        if type(test) is not OneOf or test.negated or test.column != first.column:
            return None
    return first.column


def _by_cut(splits: Sequence[Split], column: Column, rows: Rows, sizes: Ints) -> Ints:
    sides: list[tuple[Between, Between]] = [split.branches for split in splits]  # type: ignore[misc]
    values = column.values.take(rows)
    taken = (values > np.array([lower.high for lower, _ in sides]).repeat(sizes)).astype(np.intp)
    if (is_gap := np.isnan(values)).any():
        joins = [0 if low.or_missing else 1 if high.or_missing else _NONE for low, high in sides]
        taken[is_gap] = np.array(joins).repeat(sizes)[is_gap]
    return taken


def _by_category(splits: Sequence[Split], column: Column, rows: Rows, sizes: Ints) -> Ints:
    width = len(column.levels) + 1
    keys, branches = [width * len(splits)], [_NONE]
    for at, split in enumerate(splits):
        for index, test in enumerate(split.branches):
            assert isinstance(test, OneOf)
            codes = test.codes(column) + ([width - 1] if test.or_missing else [])
            keys += [at * width + code for code in codes]
            branches += [index] * len(codes)
    order = np.argsort(keys)
    listed = np.array(keys)[order]
    wanted = np.arange(0, width * len(splits), width).repeat(sizes) + column.values.take(rows)
    places = listed.searchsorted(wanted)
    return np.where(listed[places] == wanted, np.array(branches)[order][places], _NONE)
