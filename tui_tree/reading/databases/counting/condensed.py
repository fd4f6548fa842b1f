"""A few weighted rows that count as all of a database's do, under some splits.

The database groups the rows that those splits can't tell apart, and one row stands for each group.
So routing, summaries, blends and errors all come from the code that serves rows in memory.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import ibis
import numpy as np
import pyarrow as pa

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.in_database import CountedCases
from tui_tree.engine.table import Floats, Ints, Table
from tui_tree.reading.databases.counting.fields import exactly
from tui_tree.reading.databases.counting.grouping import floats, ints, limited
from tui_tree.reading.databases.counting.rows import RowQuery
from tui_tree.reading.databases.counting.terms import Path


class Cell(NamedTuple):
    """Rows are grouped by a value, at some of the nodes or at all."""

    value: ibis.Value
    nodes: Sequence[int] | None = None


@dataclass(frozen=True, eq=False)
class Condensed:
    dataset: Dataset
    node: Ints
    """Each row's, in rising order."""
    lines: Floats
    separate: Floats
    squares: Floats
    """The sum of each separate case's weight, squared."""
    lightest: float

    def cases_at(self, node: int) -> Cases:
        assert self.dataset.weights is not None
        rows = np.arange(*self.node.searchsorted([node, node + 1]))
        return Cases(rows, self.dataset.weights[rows])

    def counted(self, cases: Cases, steps: Path) -> CountedCases:
        assert self.dataset.weights is not None
        rows, summary = cases.rows, self.dataset.summarize(cases)
        squares = self.squares[rows] @ (cases.each_weight / self.dataset.weights[rows]) ** 2
        lines, separate = (round(float(each[rows].sum())) for each in (self.lines, self.separate))
        case_weight = float(squares / summary.size) if lines else 1.0
        return CountedCases(steps, summary, lines, separate, case_weight)


def condensed(
    query: RowQuery,
    like: Dataset,
    paths: Sequence[Path],
    columns: Sequence[str] = (),
    cells: Sequence[Cell] = (),
) -> Condensed:
    """A group's least value in each of `columns` stands for it, so `cells` must make that safe."""
    values = {f"m{at}": query.terms[name].value for at, name in enumerate(columns)}
    values |= {f"k{at}": cell.value for at, cell in enumerate(cells)}
    rows = query.at(paths, values | ({} if query.count is None else {"n": query.count}))
    keys = {"node": rows.node} | ({} if like.is_regression else {"y": rows.y})
    for at, cell in enumerate(cells):
        key = rows[f"k{at}"]
        keys[f"k{at}"] = ibis.cases((rows.node.isin(cell.nodes), key)) if cell.nodes else key
    sums = _sums(rows, query) | {f"m{at}": rows[f"m{at}"].min() for at in range(len(columns))}
    engine = query.terms.engine
    found = limited(engine, engine.sql(rows.group_by(**keys).aggregate(**sums)))
    # In one order, so that every sum over them is repeatable.
    found = found.sort_by([(key, "ascending") for key in keys]) if len(found) else found
    return _as_rows(found, query, like, columns)


def _sums(rows: ibis.Table, query: RowQuery) -> dict[str, ibis.Value]:
    weight = rows.w if "w" in rows.columns else exactly(1)
    sums = {"lines": rows.count()}
    if "w" in rows.columns:
        each = rows.w if query.count is None else rows.w / rows.n
        sums |= {"size": rows.w.sum(), "squares": (rows.w * each).sum(), "lightest": each.min()}
    if query.count is not None:
        sums["separate"] = rows.n.sum()
    if query.target.classes is None:
        offset = rows.y - exactly(query.target.origin)
        sums |= {"first": (weight * offset).sum(), "second": (weight * offset * offset).sum()}
        sums |= {"low": rows.y.min(), "high": rows.y.max()}
    return sums


def _as_rows(found: pa.Table, query: RowQuery, like: Dataset, columns: Sequence[str]) -> Condensed:
    """A group of a numeric target takes two rows, one deviation either side of its mean."""
    copies = 2 if like.is_regression else 1
    lines, size, separate, squares = (
        floats(found[name if name in found.column_names else "lines"]).repeat(copies) / copies
        for name in ("lines", "size", "separate", "squares")
    )
    outcomes: Floats | Ints
    if like.is_regression:
        outcomes = _either_side(found, size[::2] * 2, query.target.origin)
    else:
        outcomes = query.class_codes(found["y"])
    target = replace(like.target, values=outcomes)
    table = tuple(
        replace(like.table[name], values=query.terms[name].read(found[f"m{at}"]).repeat(copies))
        for at, name in enumerate(columns)
    )
    is_weighed = "lightest" in found.column_names and len(found)
    return Condensed(
        Dataset(Table(table, len(size)), target, table, size),
        ints(found["node"]).repeat(copies),
        lines,
        separate,
        squares,
        float(floats(found["lightest"]).min()) if is_weighed else 1.0,
    )


def _either_side(found: pa.Table, size: Floats, origin: float) -> Floats:
    first, second, low, high = (floats(found[name]) for name in ("first", "second", "low", "high"))
    mean = (origin + first / size).clip(low, high)
    # Rounding must neither spread equal values nor make different ones seem equal.
    deviation = np.sqrt((second / size - (first / size) ** 2).clip(0))
    deviation = np.where(high > low, np.maximum(deviation, np.spacing(abs(mean))), 0)
    return np.column_stack([mean - deviation, mean + deviation]).ravel()
