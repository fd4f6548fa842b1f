"""Parquet and CSV files, or a folder of them, as a table of a DuckDB that is ours alone."""

from __future__ import annotations

import glob
import os
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
import ibis
import pyarrow as pa
from pyarrow import parquet
from sqlglot import exp

from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading.cells import Sheet, column_names, text_of
from tui_tree.reading.databases.counting.engines import DuckDB, changed
from tui_tree.reading.databases.counting.store import POSITION
from tui_tree.reading.databases.duckdb import TICKS_A_SECOND
from tui_tree.reading.files import opened
from tui_tree.reading.formats import PARQUET

_ENDINGS = (".parquet", ".pq", ".csv", ".tsv", ".csv.gz", ".tsv.gz")


def files_at(path: Path, typed: str) -> list[Path]:
    """The table's files. Names like _SUCCESS aren't data."""
    files = [path]
    if path.is_dir():
        named = (each for each in path.rglob("*") if each.name.lower().endswith(_ENDINGS))
        files = sorted(
            each
            for each in named
            if each.is_file() and not any(p[0] in "._" for p in each.relative_to(path).parts)
        )
        if not files:
            raise UserError(f"The folder '{typed}' has no Parquet or CSV files.")
    elif path.exists() and not path.is_file():
        raise UserError("--in-database can't read a pipe. Save its data as a file.")
    return files


def are_parquet(files: list[Path], path: Path, typed: str) -> bool:
    kinds = set()
    for each in files:
        with opened(each, typed if each is path else str(each)) as file:
            kinds.add(file.read(len(PARQUET)) == PARQUET)
    if len(kinds) > 1:
        raise UserError(f"The folder '{typed}' has both Parquet and CSV files. Keep them apart.")
    return kinds.pop()


def own_duckdb() -> DuckDB:
    """Its folder is private. Its file has no name there, and so goes however the process ends."""
    folder = tempfile.mkdtemp(prefix="tui-tree-")
    settings: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "preserve_insertion_order": True,
    }
    driver = duckdb.connect(os.path.join(folder, "rows.duckdb"), config=settings)
    with suppress(OSError):  # Windows can't delete an open file.
        os.unlink(os.path.join(folder, "rows.duckdb"))
    # Each thread needs room of its own. Whatever needs more goes to the folder.
    driver.sql(f"SET memory_limit = '{max(400, 100 * (os.cpu_count() or 1))}MB'")
    driver.sql("SET enable_progress_bar = false")
    engine = DuckDB(ibis.duckdb.from_connection(driver))
    driver.fetchall()  # DuckDB 2 does nothing more until Ibis's last result is taken.
    weakref.finalize(engine, _close, driver, folder)
    return engine


def _close(driver: duckdb.DuckDBPyConnection, folder: str) -> None:
    driver.close()
    shutil.rmtree(folder, ignore_errors=True)


def table_named(engine: DuckDB, name: str, select: str) -> ibis.Table:
    engine.run(f"CREATE OR REPLACE VIEW {name} AS SELECT {select}")
    types = engine.backend.compiler.type_mapper
    described = engine.run(f"DESCRIBE {name}").to_pylist()
    schema = {each["column_name"]: types.from_string(each["column_type"]) for each in described}
    return ibis.table(schema, name)


def text(value: str) -> str:
    return exp.Literal.string(value).sql("duckdb")


def listed(files: Sequence[Path]) -> str:
    """DuckDB takes * and [ in a name for a pattern."""
    return f"[{', '.join(text(glob.escape(str(each))) for each in files)}]"


def parquet_table(path: Path, typed: str, files: list[Path]) -> tuple[DuckDB, ibis.Table, Sheet]:
    """A folder's names such as year=2024 become columns."""
    engine, stamps = own_duckdb(), stamps_of(files)
    rows = (
        f"read_parquet({listed(files)}, union_by_name = true, hive_partitioning = {path.is_dir()})"
    )
    names = table_named(engine, "parts", f"* FROM {rows}").columns
    # A column of such a name hides DuckDB's own, and the rows are then known by their values.
    if not {"file_index", "file_row_number", POSITION} & set(map(str.lower, names)):
        rows = (
            f"(SELECT *, file_index::BIGINT * {2**40} + file_row_number AS {POSITION} FROM {rows})"
        )
    table = table_named(engine, "parts", f"* FROM {rows}")
    table = table.drop(*(name for name in table.columns if name.startswith("__index_level_")))
    table, described = _as_arrow_has_it(table, files[0])

    def check() -> None:
        if not path.exists() or stamps_of(files_at(path, typed)) != stamps:
            raise changed()

    engine.check = check
    return engine, table, described


def stamps_of(files: Sequence[Path]) -> list[tuple[Path, int, int]]:
    return [(each, (status := each.stat()).st_size, status.st_mtime_ns) for each in files]


def _as_arrow_has_it(table: ibis.Table, path: Path) -> tuple[ibis.Table, Sheet]:
    """pandas and Arrow note a column's categories and durations where DuckDB doesn't look."""
    noted = parquet.read_schema(path).pandas_metadata or {}
    if index := [name for name in noted.get("index_columns", ()) if name in table.columns]:
        table = table.relocate(*index)
    headings = [name for name in table.columns if name != POSITION]
    names = dict(zip(headings, column_names(headings)[0], strict=True))
    kinds, orders = {}, {}
    with parquet.ParquetFile(path) as file:
        for field in (each for each in file.schema_arrow if each.name in names):
            if pa.types.is_duration(field.type):
                ticks = table[field.name].cast("float64")
                table = table.mutate({field.name: ticks / TICKS_A_SECOND[field.type.unit]})
            elif pa.types.is_dictionary(field.type):
                kinds[names[field.name]] = Kind.CATEGORICAL
                if field.type.ordered and file.metadata.num_rows:
                    levels = next(file.iter_batches(1, columns=[field.name]))[0].dictionary
                    orders[names[field.name]] = tuple(map(text_of, levels.to_pylist()))
    return table, replace(Sheet.of([], []), headings=headings, kinds=kinds, orders=orders)
