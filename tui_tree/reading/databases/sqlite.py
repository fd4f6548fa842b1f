"""A SQLite file, opened so that nothing can write to it or beside it."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import ibis
import ibis.expr.datatypes as dt
import pyarrow as pa

from tui_tree.errors import UserError
from tui_tree.reading.cells import text_of
from tui_tree.reading.databases.address import Login
from tui_tree.reading.databases.connection import Connection

_CELLS_AT_ONCE = 5_000
"""Any more, and Python spends longer looking for garbage among the rows than making them."""
_JOURNAL_MODE_AT, _WRITE_AHEAD = 18, b"\x02"


class ReadOnly(Connection):
    failure = sqlite3.Error
    listing = (
        "SELECT 'main', name, 1 FROM sqlite_master "
        "WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_'"
    )

    def __init__(self, login: Login) -> None:
        self._path = path = Path(login.database.address).resolve()
        # Even a reader would leave two files beside it, unless it takes no locks.
        self._unlocked_at = path.stat().st_mtime_ns if _lacks_its_log(path) else None
        mode = "mode=ro&immutable=1" if self._unlocked_at else "mode=ro"
        driver = sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, check_same_thread=False)
        driver.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # ATTACH and VACUUM INTO make files.
        driver.execute("PRAGMA temp_store = MEMORY")
        super().__init__(ibis.sqlite.from_connection(driver))
        driver.execute("PRAGMA case_sensitive_like = OFF")  # As it was before Ibis had it.

    def columns(self, query: str) -> list[tuple[str, ibis.DataType]]:
        """Any column can hold any type. But only its declaration tells true from 1."""
        run = self.backend.raw_sql
        run(f"CREATE TEMPORARY VIEW tui_tree_columns AS {query}")
        found = run("SELECT name, type FROM pragma_table_info('tui_tree_columns')").fetchall()
        run("DROP VIEW temp.tui_tree_columns")
        return [
            (name, dt.boolean if kind.upper().startswith("BOOL") else dt.unknown)
            for name, kind in found
        ]

    def rows(self, table: ibis.Table, arrived: Callable[[int], None]) -> pa.Table:
        """Ibis's own fetch rounds long integers beside a NULL, and fails on mixed types."""
        count = 0
        pieces: list[list[pa.Array]] = [[] for _ in table.columns]
        # An unfinished cursor keeps its lock, even once the connection is closed.
        with closing(self.backend.raw_sql(table.compile())) as cursor:
            while rows := cursor.fetchmany(_CELLS_AT_ONCE // len(pieces) + 1):
                for column, values in zip(pieces, zip(*rows, strict=True), strict=True):
                    column.append(_array(values))
                arrived(count := count + len(rows))
        if self._unlocked_at not in (None, self._path.stat().st_mtime_ns):
            raise UserError(f"{self._path} was written to while it was read. Try again.")
        return pa.table(list(map(_joined, pieces, table.schema().types)), table.columns)

    def interrupt(self) -> None:
        self.backend.con.interrupt()


def _lacks_its_log(path: Path) -> bool:
    """Whether it keeps a write-ahead log, but has none as no program has it open."""
    with path.open("rb") as file:
        file.seek(_JOURNAL_MODE_AT)
        return file.read(1) == _WRITE_AHEAD and not Path(f"{path}-wal").exists()


def _array(values: Sequence[object]) -> pa.Array:
    with suppress(pa.ArrowInvalid, pa.ArrowTypeError):
        if (array := pa.array(values)).type != pa.binary():
            return array
    return _as_text(values)


def _as_text(values: Sequence[object]) -> pa.Array:
    texts = [each.hex() if isinstance(each, bytes) else text_of(each) for each in values]
    return pa.array([text or None for text in texts], pa.string())


def _joined(pieces: list[pa.Array], declared: ibis.DataType) -> pa.ChunkedArray:
    """One type for a whole column: numbers if all of it is, and otherwise text."""
    types = {piece.type for piece in pieces} - {pa.null()}
    if pa.string() not in types:
        kind = pa.float64() if pa.float64() in types else pa.int64()
        with suppress(pa.ArrowInvalid):  # An integer is too long for a float.
            numbers = pa.chunked_array([piece.cast(kind) for piece in pieces], kind)
            is_truth = declared.is_boolean() and set(numbers.unique().to_pylist()) <= {0, 1, None}
            return numbers.cast(pa.bool_()) if is_truth else numbers
    texts = (each if each.type == pa.string() else _as_text(each.to_pylist()) for each in pieces)
    return pa.chunked_array(list(texts), pa.string())
