"""A DuckDB file, opened so that a query can reach nothing else."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

import duckdb
import ibis
import pyarrow as pa
import pyarrow.compute as pc

from tui_tree.errors import UserError
from tui_tree.reading.cell_parser import FIRST_SECOND, LAST_SECOND
from tui_tree.reading.databases.address import Login
from tui_tree.reading.databases.connection import Connection

_ROWS_AT_ONCE = 250_000
_EXACT_IN_ARROW = {
    *("boolean", "tinyint", "smallint", "integer", "bigint", "double", "date"),
    *("utinyint", "usmallint", "uinteger", "ubigint"),
    *("timestamp", "timestamp with time zone", "timestamp_s", "timestamp_ms", "timestamp_ns"),
}
TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_INFINITE_TICKS = 2**63 - 1
_SEALED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
    # Ibis sets the first two.
    "allowed_configs": ["TimeZone", "python_enable_replacements", "enable_progress_bar"],
    "lock_configuration": True,
}


class ReadOnly(Connection):
    failure = duckdb.Error
    listing = (
        "SELECT table_schema, table_name, table_schema = current_schema() "
        "FROM information_schema.tables WHERE table_catalog = current_database()"
    )

    def __init__(self, login: Login) -> None:
        driver = _connect(login.database.address)
        driver.sql("SET enable_progress_bar = false")  # It would draw over the explorer.
        super().__init__(ibis.duckdb.from_connection(driver))
        driver.fetchall()  # DuckDB 2 does nothing more until Ibis's last result is taken.

    def columns(self, query: str) -> list[tuple[str, ibis.DataType]]:
        driver, types = self.backend.con, self.backend.compiler.type_mapper
        kinds = [statement.type for statement in driver.extract_statements(query)]
        if kinds != [duckdb.StatementType.SELECT]:
            raise UserError("The query must be one SELECT. The database is opened read-only.")
        found = driver.sql(f"SELECT * FROM (\n{query}\n)").description
        return [(name, types.from_string(str(kind))) for name, kind, *_ in found]

    def rows(self, table: ibis.Table, arrived: Callable[[int], None]) -> pa.Table:
        """A column with a date such as 'infinity' is fetched again as text, as a CSV has it."""
        rows = self._fetched(table, arrived)
        far = [number for number, column in enumerate(rows.columns, 1) if _has_far_dates(column)]
        return self._fetched(table, arrived, far) if far else rows

    def _fetched(
        self, table: ibis.Table, arrived: Callable[[int], None], as_text: Collection[int] = ()
    ) -> pa.Table:
        result = self.backend.con.sql(table.compile())
        picked = (
            f"#{number}"
            if kind.id in _EXACT_IN_ARROW and number not in as_text
            else f"CAST(#{number} AS VARCHAR)"
            for number, kind in enumerate(result.types, 1)
        )
        reader = result.project(", ".join(picked)).to_arrow_reader(_ROWS_AT_ONCE)
        batches, count = [], 0
        try:
            for batch in reader:
                batches.append(batch)
                arrived(count := count + len(batch))
        except (OSError, pa.ArrowInvalid) as error:  # Arrow passes on DuckDB's errors as its own.
            raise duckdb.Error(str(error)) from None
        return pa.Table.from_batches(batches, reader.schema)

    def interrupt(self) -> None:
        self.backend.con.interrupt()


def _connect(path: str) -> duckdb.DuckDBPyConnection:
    try:
        return duckdb.connect(path, read_only=True, config=_SEALED)
    except duckdb.ConnectionException as error:
        if "different configuration" not in str(error):
            raise
    raise UserError(
        f"This program already has {path} open, so it can't be opened read-only. Close that "
        "connection, or give its rows as the data, such as connection.sql('FROM sales')."
    )


def _has_far_dates(column: pa.ChunkedArray) -> bool:
    """Whether any is infinite, or outside the years 1 to 9999."""
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("s"))
    if not pa.types.is_timestamp(column.type):
        return False
    ends = pc.min_max(column.cast(pa.int64())).as_py().values()
    return any(
        abs(ticks) == _INFINITE_TICKS
        or not FIRST_SECOND <= ticks // TICKS_A_SECOND[column.type.unit] <= LAST_SECOND
        for ticks in ends
        if ticks is not None
    )
