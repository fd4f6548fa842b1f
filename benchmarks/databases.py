"""Reading a database's table, beside its own client."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import duckdb

from benchmarks import tables
from benchmarks.timing import BESIDE, beside, best, heading
from tests.export.databases import throwaway_postgres
from tui_tree.reading.databases.address import named
from tui_tree.reading.read import read

SELECT = "SELECT * FROM t"


def ours(address):
    return read(named(address, "t")).fingerprint


def command(*arguments):
    subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def duckdb_frame(path):
    with duckdb.connect(path, read_only=True) as connection:
        connection.sql(SELECT).df()


def copies(frame, folder, server):
    """The frame as a table in each kind of database, with a client that reads it."""
    lite, duck = (str(Path(folder, f"{len(frame)}.{kind}")) for kind in ("sqlite", "duckdb"))
    with closing(sqlite3.connect(lite)) as connection:
        frame.to_sql("t", connection, index=False)
    with duckdb.connect(duck) as connection:
        connection.from_df(frame).create("t")
    kinds = {"f": "float8", "i": "bigint", "O": "text"}
    columns = ", ".join(f"{name} {kinds[kind.kind]}" for name, kind in frame.dtypes.items())
    server.execute(f"DROP TABLE IF EXISTS t; CREATE TABLE t ({columns})")
    with server.cursor().copy("COPY t FROM STDIN (FORMAT csv)") as copy:
        copy.write(frame.to_csv(index=False, header=False))
    server.execute("VACUUM ANALYZE t")
    address = f"postgresql://test@/postgres?host={server.info.host}&port=5432"
    if shutil.which("sqlite3"):
        yield "SQLite", lite, "`sqlite3 -csv`", partial(command, "sqlite3", "-csv", lite, SELECT)
    yield "DuckDB", duck, "its `.df()`", partial(duckdb_frame, duck)
    psql = partial(command, "psql", "-X", "--csv", address, "-c", SELECT)
    yield "PostgreSQL", address, "`psql --csv`", psql


def report():
    heading("Reading a database's table", *BESIDE)
    ranking = partial(command, sys.executable, "-m", "tui_tree", "rank")
    with tempfile.TemporaryDirectory() as folder, throwaway_postgres() as server:
        for rows in (1_000, 1_000_000):
            frame = tables.with_categories(tables.floats(rows, 9), 3, 20)
            frame.to_csv(csv := Path(folder, "t.csv"), index=False)
            for kind, address, client, theirs in copies(frame, folder, server):
                job = f"{kind}, {rows:,} × 10"
                beside(job, best(partial(ours, address)), client, best(theirs))
                times = (best(partial(ranking, data)) for data in (address, csv))
                beside(f"{job}: all of `rank`", next(times), "The same on CSV", next(times))
