"""Whatever can be counted where it is becomes a store."""

from __future__ import annotations

from pathlib import Path

import ibis

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import Login
from tui_tree.reading.databases.counting.csv import csv_table
from tui_tree.reading.databases.counting.engines import engine_for, logged_in
from tui_tree.reading.databases.counting.files import (
    are_parquet,
    files_at,
    parquet_table,
    stamps_of,
)
from tui_tree.reading.databases.counting.store import Store
from tui_tree.reading.options import ReadOptions


def of_files(
    path: Path, typed: str, name: str, location: str, options: ReadOptions, progress: Progress
) -> Store:
    files = files_at(path, typed)
    is_parquet = are_parquet(files, path, typed)
    before = [stamp[1:] for stamp in stamps_of(files)]
    engine, table, described = (
        parquet_table(path, typed, files) if is_parquet else csv_table(files, options, progress)
    )
    return Store(engine, table, name, location, described=described, stamps=before)


def of_login(login: Login) -> Store:
    engine, database, table = logged_in(login)
    return Store(engine, table, database.name, database.address, database)


def of_ibis(table: ibis.Table) -> Store:
    """On the table's own connection, which stays the program's."""
    try:
        backend = ibis.get_backend(table)
    except ibis.common.exceptions.IbisError:
        raise UserError("That Ibis table has no connection, so it has no rows.") from None
    engine = engine_for(backend)
    if table.op().find(ibis.expr.operations.InMemoryTable):
        table.limit(0).to_pyarrow()  # Ibis hands a frame to the backend only when it runs a query.
    return Store(engine, table, "data")
