"""Chance that a database can repeat: every query deals a row to the same part."""

from __future__ import annotations

import operator
from typing import Any

import ibis
import numpy as np

from tui_tree.reading.databases.counting.engines import Engine
from tui_tree.reading.databases.counting.fields import cast, folded

PRIME = 2**31 - 1
MOST_REPEATS = 0.01
"""The share of rows that may repeat others, and go wherever those go."""
SAMPLE, TEST = range(2)


def is_drawn(keys: Any, share: float, purpose: int, seed: int = 0) -> Any:
    """For rows' keys in the database, or in an array."""
    scale, shift = np.random.default_rng([purpose, seed]).integers(1, PRIME, 2).tolist()
    return (keys * scale + shift) % PRIME < round(min(share, 1) * PRIME)


def _hash(value: ibis.Value) -> ibis.Value:
    return cast(value.hash(), "int64")  # Spark's has 32 bits.


def key_of(whole: ibis.Value) -> ibis.Value:
    """A number under PRIME that is as good as random."""
    return (_hash(whole) % PRIME + PRIME) % PRIME


def keyed_by_values(engine: Engine, rows: ibis.Table) -> tuple[ibis.Table, int, float]:
    """The rows with a `row_key`, their number, and a sum that changes with any of them.

    Equal rows are separate cases, so they are numbered, unless they are rare: that takes a sort.
    """
    scales = np.random.default_rng(0).integers(1, 2**18, len(rows.columns)).tolist()
    hashes = (_hash(rows[name]).fill_null(1) % PRIME for name in rows.columns)
    rows = rows.mutate(line=folded(list(map(operator.mul, hashes, scales)), operator.add))
    figures = rows.aggregate(
        length=rows.count(),
        lines=rows.line.nunique(),
        total=(rows.line % PRIME).sum().cast("float64"),
    )
    length, lines, total = engine.rows(figures).to_pylist()[0].values()
    if lines < (1 - MOST_REPEATS) * length:
        copy = ibis.row_number().over(group_by=rows.line, order_by=rows.line)
        rows = rows.mutate(line=rows.line + copy)
    return rows.mutate(row_key=key_of(rows.line)).drop("line"), length, total
