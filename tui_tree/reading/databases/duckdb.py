"""A DuckDB file, opened so that a query can reach nothing else."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import duckdb
import ibis
import pyarrow as pa

from tui_tree.errors import UserError
from tui_tree.reading.databases.address import Login
from tui_tree.reading.databases.connection import Connection

_ROWS_AT_ONCE = 250_000
_EXACT_IN_ARROW = {
    *("boolean", "tinyint", "smallint", "integer", "bigint", "double", "date"),
    *("utinyint", "usmallint", "uinteger", "ubigint"),
    *("timestamp", "timestamp with time zone", "timestamp_s", "timestamp_ms", "timestamp_ns"),
}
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
        driver = duckdb.connect(login.database.address, read_only=True, config=_SEALED)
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
        result = self.backend.con.sql(table.compile())
        picked = (
            f"#{number}" if kind.id in _EXACT_IN_ARROW else f"CAST(#{number} AS VARCHAR)"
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
