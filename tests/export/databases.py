"""Real databases, and the ways that people load a CSV file into them."""

import csv
import os
import pwd
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pytest

FAILURES = (sqlite3.OperationalError, duckdb.Error, psycopg.DataError)
LOADERS = ["sqlite-text", "sqlite-pandas", "duckdb-guessed", "duckdb-text"]
LOADERS += ["postgres-text", "postgres-typed"]


@contextmanager
def throwaway_postgres():
    """A cluster of its own, reached only through a socket in a private folder."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    if not found or not (programs := Path(found).resolve().parent).joinpath("postgres").exists():
        pytest.skip("PostgreSQL is not installed")
    # pytest's folders are too long for a socket, and closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        user = None
        if os.getuid() == 0:  # PostgreSQL won't run as root.
            user = pwd.getpwnam("nobody").pw_uid
            os.chown(folder, user, -1)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        options = f"-k {folder} -p 5432 -c listen_addresses='' -c fsync=off"
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", options)
        try:
            with psycopg.connect(
                host=folder, port=5432, user="test", dbname="postgres", autocommit=True
            ) as connection:
                connection.execute("SET TIME ZONE 'Asia/Tokyo'")
                yield connection
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def rows_of(path, separator):
    with open(path, encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file, delimiter=separator) if row]


def in_sqlite(sql, path, separator, how):
    with closing(sqlite3.connect(":memory:")) as database:
        if how == "pandas":
            pd.read_csv(path, sep=separator).to_sql("t", database, index=False)
        else:
            names, *rows = rows_of(path, separator)
            database.execute(f"CREATE TABLE t ({', '.join(f'{quoted(n)} TEXT' for n in names)})")
            database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(names))})", rows)
        return [answer for (answer,) in database.execute(f"SELECT {sql} FROM t")]


def in_duckdb(connection, sql, path, separator, how):
    connection.execute(
        "CREATE OR REPLACE TABLE t AS FROM read_csv(?, header = true, sep = ?, all_varchar = ?, "
        "quote = '\"', escape = '\"')",
        [str(path), separator, how == "text"],
    )
    return [answer for (answer,) in connection.execute(f"SELECT {sql} FROM t").fetchall()]


def in_postgres(connection, sql, path, separator, how):
    """A typed column has the first type that takes all of its cells."""
    names, *rows = rows_of(path, separator)
    connection.execute("DROP TABLE IF EXISTS t")
    columns = ", ".join(f"{quoted(name)} text" for name in names)
    connection.execute(f"CREATE TABLE t (line_number integer, {columns})")
    with connection.cursor().copy("COPY t FROM STDIN") as copy:
        for number, row in enumerate(rows):
            copy.write_row([number, *(cell or None for cell in row)])
    for name in map(quoted, names if how == "typed" else ()):
        for type_ in ("integer", "numeric", "boolean"):
            try:
                connection.execute(f"ALTER TABLE t ALTER {name} TYPE {type_} USING {name}::{type_}")
                break
            except psycopg.DataError:
                continue
    found = connection.execute(f"SELECT {sql} FROM t ORDER BY line_number")
    return [answer for (answer,) in found]
