"""Small databases of each kind, made with their own drivers."""

import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb

from tui_tree.reading.bundled import BUNDLED

PASSWORD = "sesame/7 @x"
ENCODED = "sesame%2F7%20%40x"
GOLF = [line.partition(",")[2] for line in BUNDLED["golf"].path.read_text().splitlines()]


def file_database(path, sql):
    """Its ending says which kind."""
    if Path(path).suffix == ".duckdb":
        with duckdb.connect(path) as connection:
            connection.execute(sql)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(sql)
    return str(path)


def table_sql(name, lines=GOLF, kinds=None):
    """From a CSV file's lines. An empty cell is NULL."""
    names, *rows = (line.split(",") for line in lines)
    kinds = kinds or ["text"] * len(names)
    columns = ", ".join(f'"{each}" {kind}' for each, kind in zip(names, kinds, strict=True))
    values = (", ".join(f"'{cell}'" if cell else "NULL" for cell in row) for row in rows)
    return f"CREATE TABLE {name} ({columns}); INSERT INTO {name} VALUES ({'), ('.join(values)});"


def golf_and_later():
    """The table `later` has the first five of golf's days."""
    return table_sql("golf") + table_sql("later", GOLF[:6])


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


class Server:
    """The user `test` needs no password, and `ann` does."""

    def __init__(self, connection):
        self.connection, self.folder = connection, connection.info.host
        connection.execute(f"CREATE ROLE ann LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
        rules = Path(self.folder, "data", "pg_hba.conf")
        rules.write_text("local all ann scram-sha-256\nlocal all test trust\n")
        connection.execute("SELECT pg_reload_conf()")

    def holding(self, sql):
        self.connection.execute("DROP SCHEMA IF EXISTS public, other CASCADE; CREATE SCHEMA public")
        self.connection.execute(sql)
        return self.address()

    def address(self, user="test", more=""):
        return f"postgresql://{user}@/postgres?host={self.folder}&port=5432{more}"
