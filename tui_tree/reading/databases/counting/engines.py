"""The three engines that count. Ibis writes their SQL; here is all that else differs."""

from __future__ import annotations

import threading
import uuid
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import ibis
import pyarrow as pa

from tui_tree.engine.progress import check_cancelled
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import Database, Login
from tui_tree.reading.databases.connection import WATCH_EVERY, connected, reason_for, watched

_SECONDS_TO_CANCEL = 10
_SHORT_LIST, _SCANNED_LIST = 4, 64
_SUBSTITUTES = "spark.sql.variable.substitute"
_POSTGRES_SETTINGS = {
    "transaction_read_only": "on",
    "standard_conforming_strings": "on",
    "TimeZone": "UTC",
    "extra_float_digits": "3",
    "jit": "off",  # Compiling a tree's CASE takes longer than running it.
}


def changed() -> UserError:
    return UserError(
        "The table has changed since it was opened, so its counts no longer add up. Nothing is "
        "lost: open it again, and in the explorer R resumes your tree."
    )


class Engine(ABC):
    """It runs one query at a time, and stops it in the database if the work is cancelled."""

    def __init__(self, backend: ibis.BaseBackend) -> None:
        self.backend = backend
        self.check: Callable[[], None] = lambda: None
        """Runs before each query."""
        self._busy = threading.Lock()

    @abstractmethod
    def seconds(self, value: ibis.Value) -> ibis.Value:
        """Of a date or timestamp since 1970, of a time since midnight, or of an interval."""

    @abstractmethod
    def _fetch(self, sql: str) -> pa.Table: ...

    @abstractmethod
    def _interrupt(self) -> None: ...

    def listing(self, numbers: Iterable[int]) -> str:
        """SQL to follow IN."""
        return ",".join(map(str, numbers))

    def as_spelled(self, text: ibis.Value) -> ibis.Value:
        """Free of its column's collation, which might take 'a' and 'A' for one value."""
        return text

    def is_among(self, value: ibis.Value, texts: Sequence[str]) -> ibis.Value:
        """They are in order."""
        return value.isin(texts)

    def sql(self, rows: ibis.Table) -> str:
        try:
            return str(self.backend.compile(rows))
        except RecursionError:
            raise UserError("The tree is too deep to write as a query. Set a depth.") from None

    def rows(self, rows: ibis.Table) -> pa.Table:
        return self.run(self.sql(rows))

    def count(self, rows: ibis.Table) -> int:
        return int(self.rows(rows.aggregate(n=rows.count()))[0][0].as_py())

    def run(self, sql: str) -> pa.Table:
        while not self._busy.acquire(timeout=WATCH_EVERY):
            check_cancelled()
        try:
            check_cancelled()
            self.check()
            return watched(partial(self._fetched, sql), check_cancelled, self._interrupt)
        finally:
            self._busy.release()

    def _fetched(self, sql: str) -> pa.Table:
        try:
            return self._fetch(sql)
        except Exception as error:  # Spark's come from Java, with no base class of their own.
            raise UserError(f"The database couldn't count: {reason_for(error)}") from None


def _builtin(name: str, gives: str, *values: ibis.Value) -> ibis.Value:
    """A call of one of the database's own functions."""
    signature = tuple(value.type() for value in values), gives
    named = ibis.udf.scalar.builtin(name=name, signature=signature)
    return (named(_of_one) if len(values) == 1 else named(_of_two))(*values)


def _of_one(first: object) -> None:
    """Ibis takes a function's number of arguments from one of Python's."""


def _of_two(first: object, second: object) -> None:
    """As above."""


class DuckDB(Engine):
    def seconds(self, value: ibis.Value) -> ibis.Value:
        return _builtin("epoch_us", "int64", value).cast("float64") / 10**6

    def listing(self, numbers: Iterable[int]) -> str:
        """In a filter, DuckDB would try a plain list's numbers one by one."""
        return f"SELECT unnest(string_split('{super().listing(numbers)}', ','))::BIGINT"

    def as_spelled(self, text: ibis.Value) -> ibis.Value:
        """By way of its bytes, as Ibis has no COLLATE and a cast keeps the collation."""
        return _builtin("decode", "string", _builtin("encode", "binary", text))

    def is_among(self, value: ibis.Value, texts: Sequence[str]) -> ibis.Value:
        """A binary search. DuckDB would join every row of the table to each long list in a tree."""
        if len(texts) <= _SHORT_LIST:
            return value.isin(texts)
        if len(texts) <= _SCANNED_LIST:
            return ibis.literal(list(texts)).contains(value)
        half = len(texts) // 2
        lower, upper = self.is_among(value, texts[:half]), self.is_among(value, texts[half:])
        return ibis.cases((value < texts[half], lower), else_=upper)

    def _fetch(self, sql: str) -> pa.Table:
        return self.backend.con.sql(sql).to_arrow_table()

    def _interrupt(self) -> None:
        self.backend.con.interrupt()


class Postgres(Engine):
    """Each query has a read-only transaction of its own, so an idle explorer holds no lock."""

    def seconds(self, value: ibis.Value) -> ibis.Value:
        return _builtin("date_part", "float64", ibis.literal("epoch"), value)

    def _fetch(self, sql: str) -> pa.Table:
        driver = self.backend.con
        with driver.transaction(force_rollback=True), driver.cursor() as cursor:
            cursor.execute(
                "SELECT set_config(name, value, true) FROM unnest(%s::text[], %s::text[]) "
                "AS settings(name, value)",
                [list(_POSTGRES_SETTINGS), list(_POSTGRES_SETTINGS.values())],
            )
            found = cursor.execute(sql, binary=True, prepare=False).fetchall()
            names = [column.name for column in cursor.description]
        columns = zip(*found, strict=True) if found else [()] * len(names)
        return pa.table(list(map(pa.array, columns)), names)

    def _interrupt(self) -> None:
        with suppress(Exception):  # The connection may have gone.
            self.backend.con.cancel_safe(timeout=_SECONDS_TO_CANCEL)


class Spark(Engine):
    def __init__(self, backend: ibis.BaseBackend) -> None:
        super().__init__(backend)
        self._session = backend.raw_sql("SELECT 1").sparkSession
        self._tag = f"tui-tree-{uuid.uuid4().hex}"
        is_remote = ".connect." in type(self._session).__module__
        # A session's tags miss an Arrow fetch, except under Spark Connect, which has no context.
        self._context = None if is_remote else self._session.sparkContext

    def seconds(self, value: ibis.Value) -> ibis.Value:
        """Ibis has set the session's time zone to UTC."""
        if value.type().is_interval():
            return value.cast("decimal(38, 6)").cast("float64")
        moment = _builtin("to_timestamp_ltz", "timestamp", value)
        return _builtin("unix_micros", "int64", moment).cast("float64") / 10**6

    def _fetch(self, sql: str) -> pa.Table:
        # It marks the jobs of this thread alone.
        (self._context.addJobTag if self._context else self._session.addTag)(self._tag)
        # Spark would put a variable in place of any ${name}, even inside a literal.
        settings = self._session.conf
        before = settings.get(_SUBSTITUTES)
        settings.set(_SUBSTITUTES, "false")
        try:
            query = self._session.sql(sql)
        finally:
            settings.set(_SUBSTITUTES, before)
        return query.toArrow()

    def _interrupt(self) -> None:
        (self._context.cancelJobsWithTag if self._context else self._session.interruptTag)(
            self._tag
        )


_ENGINES: dict[str, type[Engine]] = {"duckdb": DuckDB, "postgres": Postgres, "pyspark": Spark}


def engine_for(backend: ibis.BaseBackend) -> Engine:
    if backend.name not in _ENGINES:
        raise UserError(
            f"Only DuckDB, PostgreSQL and Spark can count in the database, and this is "
            f"{backend.name}. Read its rows into memory instead."
        )
    return _ENGINES[backend.name](backend)


def logged_in(login: Login) -> tuple[Engine, Database, ibis.Table]:
    """The connection lasts as long as the engine. If it drops, the next query makes another."""
    held = ExitStack()

    def connect() -> tuple[Any, Database, ibis.Table]:
        held.close()
        with ExitStack() as stack:
            connection = stack.enter_context(connected(login))
            database = connection.settled(login.database)
            table = connection.table(database)
            if not database.is_file:
                connection.backend.con.rollback()
            held.push(stack.pop_all())
        return connection.backend, database, table

    backend, database, table = connect()
    engine = engine_for(backend)
    weakref.finalize(engine, held.close)

    def reconnect() -> None:
        if backend.con.closed:
            backend.con = connect()[0].con

    if not database.is_file:
        engine.check = reconnect
    return engine, database, table
