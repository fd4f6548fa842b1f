"""A PostgreSQL server, read in one read-only transaction that is never committed."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ibis
import ibis.expr.datatypes as dt
import psycopg
import pyarrow as pa
import pyarrow.compute as pc
from psycopg.conninfo import conninfo_to_dict
from pyarrow import csv

from tui_tree.errors import UserError
from tui_tree.reading.databases.address import BAD_ADDRESS, Login, NeedsPassword
from tui_tree.reading.databases.connection import Connection

_SECONDS_TO_CONNECT = 10
_LARGEST_BLOCK = 2**30
_TYPES = {
    "bool": dt.boolean,
    **dict.fromkeys(["int2", "int4", "int8"], dt.int64),
    "float4": dt.float32,
    "float8": dt.float64,
    "numeric": dt.decimal,
    "date": dt.date,
    "time": dt.time,
    "timestamp": dt.timestamp,
    "timestamptz": dt.Timestamp("UTC"),
    "interval": dt.Interval("us"),
}
"""Any other is read as its text."""
_BY_OID = {psycopg.postgres.types[name].oid: kind for name, kind in _TYPES.items()}


class ReadOnly(Connection):
    failure = psycopg.Error
    listing = (
        "SELECT nspname, relname, pg_table_is_visible(t.oid) "
        "FROM pg_class t JOIN pg_namespace s ON s.oid = relnamespace "
        "WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^(pg_|information_schema$)' "
        "AND has_schema_privilege(s.oid, 'USAGE') AND has_table_privilege(t.oid, 'SELECT')"
    )

    def __init__(self, login: Login) -> None:
        driver = _connect(login)
        driver.read_only = True
        driver.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        # After its first query, a transaction can't be made writable.
        driver.execute(
            "SELECT set_config('DateStyle', 'ISO', true), "
            "set_config('extra_float_digits', '3', true)"
        )
        super().__init__(ibis.postgres.from_connection(driver))

    def columns(self, query: str) -> list[tuple[str, ibis.DataType]]:
        """The server declares a cursor for one SELECT alone, so no COMMIT can ride along."""
        with self.backend.con.cursor("tui_tree_columns") as cursor:
            found = cursor.execute(query).description or []
        if not found:
            raise UserError("The table is empty: it has no columns.")
        return [(each.name, _BY_OID.get(each.type_code, dt.string)) for each in found]

    def rows(self, table: ibis.Table, arrived: Callable[[int], None]) -> pa.Table:
        """As CSV, which takes every type, and is several times quicker than Ibis's own fetch."""
        text, longest = bytearray(), 0
        command = f"COPY ({table.compile()}) TO STDOUT (FORMAT csv)"
        with self.backend.con.cursor() as cursor, cursor.copy(command) as lines:
            for count, line in enumerate(lines, 1):
                text += line
                longest = max(longest, len(line))
                arrived(count)
        names, kinds = table.columns, table.schema().types
        columns = _cells(text, names, longest).columns if text else [pa.nulls(0)] * len(names)
        return pa.table(list(map(_typed, columns, kinds)), names)

    def interrupt(self) -> None:
        with suppress(psycopg.Error):
            self.backend.con.cancel_safe(timeout=_SECONDS_TO_CONNECT)


def _connect(login: Login) -> psycopg.Connection[Any]:
    address = login.database.address
    try:
        settings: dict[str, Any] = conninfo_to_dict(address, **login.secrets)
    except psycopg.Error:
        # Its message would quote a setting, which may be the end of a password with an & in it.
        raise UserError(f"{BAD_ADDRESS} After a ?, give only settings that psql knows.") from None
    settings.setdefault("connect_timeout", os.getenv("PGCONNECT_TIMEOUT", _SECONDS_TO_CONNECT))
    settings["client_encoding"] = "utf8"
    try:
        return psycopg.connect(**settings)
    except psycopg.OperationalError as error:
        if error.pgconn and error.pgconn.needs_password:
            problem = "needs a password"
        elif "password authentication failed" in str(error):
            problem = "refused the password"
        else:
            raise
    raise NeedsPassword(f"{address} {problem}. Put it in PGPASSWORD, or in the file ~/.pgpass.")


def _cells(text: bytearray, names: tuple[str, ...], longest: int) -> pa.Table:
    return csv.read_csv(
        pa.py_buffer(text),
        csv.ReadOptions(column_names=names, block_size=min(2**22 + 2 * longest, _LARGEST_BLOCK)),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )


def _typed(texts: pa.ChunkedArray, kind: ibis.DataType) -> pa.ChunkedArray:
    """A column with a value that Arrow can't read, such as the date 'infinity', stays text."""
    with suppress(ValueError):
        if kind.is_boolean():
            return pc.equal(texts, "t")
        if kind.is_floating():
            return texts.cast(pa.float64())
        if kind.is_integer() or kind.is_date() or kind.is_timestamp():
            return texts.cast(kind.to_pyarrow())
    return texts
