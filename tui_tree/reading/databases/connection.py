"""Reaching a table or a query through Ibis, on a connection that can't write."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from sqlglot import TokenType, exp, tokenize
from sqlglot.errors import TokenError

from tui_tree.errors import UserError, match_name
from tui_tree.reading.cells import column_names
from tui_tree.reading.databases.address import Database, Login, NeedsTable, format_of, require_extra
from tui_tree.text import and_more

if TYPE_CHECKING:
    import ibis
    import pyarrow as pa

T = TypeVar("T")
_DRIVERS = {"SQLite": "sqlite3", "DuckDB": "duckdb", "Postgres": "psycopg"}
_MOST_NAMED, _LONGEST_REASON = 30, 600
WATCH_EVERY = 0.05


class Connection(ABC):
    """Each kind of database opens its driver's connection read-only, and hands that to Ibis.

    Ibis 12 can't list DuckDB 2's tables, and learns a query's columns on PostgreSQL by creating a
    view, so each kind answers those two questions itself.
    """

    failure: type[Exception]
    """What the driver raises."""
    listing: str
    """SQL for each table's schema, its name, and whether the name alone finds it."""

    def __init__(self, backend: ibis.BaseBackend) -> None:
        self.backend = backend
        backend.compiler = _leaving_queries_alone(backend.compiler)

    @abstractmethod
    def columns(self, query: str) -> list[tuple[str, ibis.DataType]]:
        """Without running the query. Anything but one statement that gives rows fails."""

    @abstractmethod
    def rows(self, table: ibis.Table, arrived: Callable[[int], None]) -> pa.Table:
        """As numbers, truths, moments or else text. `arrived` is told how many have come."""

    @abstractmethod
    def interrupt(self) -> None:
        """Stop the running query, from another thread."""

    def close(self) -> None:
        self.backend.disconnect()

    def tables(self) -> dict[str, exp.Table]:
        """Tables and views, by the names that users know them by."""
        found = self.backend.raw_sql(self.listing).fetchall()
        return {
            name if is_plain else f"{schema}.{name}": exp.table_(
                exp.to_identifier(name, quoted=True), exp.to_identifier(schema, quoted=True)
            )
            for schema, name, is_plain in sorted(found, key=lambda row: (not row[2], *row))
        }

    def settled(self, database: Database) -> Database:
        """With a query, or the exact name of a table."""
        if database.query:
            return database
        if not (names := list(self.tables())):
            raise UserError(f"The database {database.address} has no tables.")
        if database.table is not None:
            return replace(database, table=match_name(database.table, names, "table"))
        if len(names) == 1:
            return replace(database, table=names[0])
        listed = ", ".join(names[:_MOST_NAMED]) + and_more(len(names) - _MOST_NAMED)
        error = NeedsTable(
            f"The database has these tables: {listed}. Choose with --table or --query "
            "(for a test file, --test-table or --test-query)."
        )
        error.tables = names
        raise error

    def table(self, database: Database) -> ibis.Table:
        """The rows of a settled database, as an expression. None of them is read."""
        dialect = self.backend.dialect
        query = (
            database.query or f"SELECT * FROM {self.tables()[database.table or ''].sql(dialect)}"
        )
        query = _without_ending(query, dialect)
        columns = self.columns(query)
        names = [name for name, _ in columns]
        if len(set(names)) < len(names):  # As after a join.
            names = column_names(names)[0]
        quoted = ", ".join(exp.to_identifier(name, quoted=True).sql(dialect) for name in names)
        return self.backend.sql(
            f"WITH tui_tree_rows({quoted}) AS (\n{query}\n) SELECT * FROM tui_tree_rows",
            schema={name: kind for name, (_, kind) in zip(names, columns, strict=True)},
        )


def watched(work: Callable[[], T], watch: Callable[[], None], interrupt: Callable[[], None]) -> T:
    """If `watch` raises, or Ctrl-C is pressed, the work is stopped in the database too."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        try:
            while wait([running], WATCH_EVERY).not_done:
                watch()
        finally:
            while not running.done():  # It may be between two queries.
                interrupt()
                wait([running], WATCH_EVERY)
    return running.result()


@contextmanager
def connected(login: Login) -> Iterator[Connection]:
    """Whatever the driver raises inside becomes a UserError."""
    database = login.database
    if not (kind := format_of(database.address) if database.is_file else "Postgres"):
        raise UserError(f"There is no database file '{database.address}'.")
    require_extra(_DRIVERS[kind])
    opener = import_module(f"tui_tree.reading.databases.{kind.lower()}").ReadOnly
    try:
        with closing(opener(login)) as connection:
            yield connection
    except (opener.failure, UnicodeError) as error:
        raise UserError(f"Can't read {database.address}: {reason_for(error)}") from None


def reason_for(error: Exception) -> str:
    """The rest of a driver's message points into SQL that the user didn't write."""
    reason = re.split(r"\n(?:LINE |== SQL|\tat |JVM stack|Possible (?:fix|Sol))", str(error))[0]
    return " ".join(reason.split())[:_LONGEST_REASON]


def _without_ending(query: str, dialect: Any) -> str:
    """Less its last semicolons and any comments after them, which a subquery can't have."""
    with suppress(TokenError):  # The database will say what is wrong.
        tokens = tokenize(query, dialect)
        while tokens[1:] and tokens[-1].token_type is TokenType.SEMICOLON:
            query = query[: tokens.pop().start]
    return query


def _leaving_queries_alone(compiler: Any) -> Any:
    """Ibis would parse a user's SQL and write it out again, which can change what it means."""

    def as_written(self: Any, op: Any, *, query: str, **_: Any) -> exp.Subquery:
        return exp.select("*").from_(exp.Subquery(this=exp.Var(this=query)).as_("t")).subquery()

    return type("AsWritten", (type(compiler),), {"visit_SQLQueryResult": as_written})()
