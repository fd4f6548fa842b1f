"""Pulling all of a table's rows into memory, with the values that a CSV of it would hold."""

from __future__ import annotations

from contextlib import suppress
from datetime import time

import ibis
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_tree.engine.progress import Progress
from tui_tree.reading.cell_parser import FIRST_SECOND, LAST_SECOND
from tui_tree.reading.databases.address import Database
from tui_tree.reading.databases.connection import Connection, watched
from tui_tree.reading.limits import check_fetched, most_fetched_rows

# Beside a gap, whole numbers would become floats, and long ones would merge.
_WITH_GAPS = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
_ENDS = int(FIRST_SECOND), int(LAST_SECOND)


def all_rows(connection: Connection, database: Database, progress: Progress) -> pd.DataFrame:
    """They are counted first, so that too many are refused before any is sent."""
    expected = so_far = 0

    def arrived(count: int) -> None:
        nonlocal so_far
        so_far = count

    def work() -> pd.DataFrame:
        nonlocal expected
        table = _with_seconds(connection.table(database))
        width = len(table.columns)
        table = table.limit(most_fetched_rows(width) + 1)
        ((expected,),) = connection.backend.raw_sql(table.count().compile()).fetchall()
        check_fetched(expected, width)
        rows = connection.rows(table, arrived)
        check_fetched(len(rows), width)  # A query can give other rows the second time.
        plain = pa.table(list(map(_plain, rows.columns, table.schema().types)), table.columns)
        frame: pd.DataFrame = plain.combine_chunks().to_pandas(
            types_mapper=_WITH_GAPS.get, split_blocks=True
        )
        return frame

    return watched(work, lambda: progress(min(so_far / (expected or 1), 1)), connection.interrupt)


@ibis.udf.scalar.builtin(name="date_part", signature=(("string", "interval('us')"), "float64"))  # type: ignore[untyped-decorator]
def _date_part(part: object, span: object) -> None:
    """DuckDB and PostgreSQL both have it."""


def _with_seconds(table: ibis.Table) -> ibis.Table:
    spans = [name for name, kind in table.schema().items() if kind.is_interval()]
    return (
        table.mutate({name: _date_part("epoch", table[name]) for name in spans}) if spans else table
    )


def _plain(column: pa.ChunkedArray, declared: ibis.DataType) -> pa.ChunkedArray:
    """A column with a value that its type can't hold here, such as 24:00:00, stays text."""
    kind = column.type
    with suppress(ValueError):
        if kind == pa.string():
            return _parsed(column, declared)
        if pa.types.is_integer(kind):
            return column.cast(pa.int64())
    if pa.types.is_date(kind):
        return column.cast(pa.timestamp("s"))
    if pa.types.is_timestamp(kind) and kind.unit != "ns":  # A float could round into year 10000.
        first, last = (pa.scalar(end, pa.timestamp("s")).cast(kind).value for end in _ENDS)
        from_first = pc.max_element_wise(column.cast(pa.int64()), first, skip_nulls=False)
        return pc.min_element_wise(from_first, last, skip_nulls=False).cast(kind)
    return column


def _parsed(texts: pa.ChunkedArray, declared: ibis.DataType) -> pa.ChunkedArray:
    """By way of its digits, 1.1 is the float nearest to 1.1, whatever it was stored as."""
    if declared.is_decimal() or declared.is_floating():
        are_whole = (
            declared.is_decimal() and not pc.any(pc.match_substring_regex(texts, r"[^-\d]")).as_py()
        )
        return texts.cast(pa.int64() if are_whole else pa.float64())
    if declared.is_time():
        return pa.array([each and time.fromisoformat(each) for each in texts.to_pylist()])
    return texts
