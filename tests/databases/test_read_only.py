import sqlite3
from contextlib import closing

import duckdb
import psycopg
import pytest

import tui_tree
from tests.cli.running import run
from tests.databases.making import file_database, files_in, golf_and_later
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import named
from tui_tree.reading.databases.connection import connected
from tui_tree.reading.read import read

WRITES = [
    "DELETE FROM golf",
    "DELETE FROM golf RETURNING *",
    "WITH gone AS (DELETE FROM golf RETURNING *) SELECT * FROM gone",
    "SELECT 1 AS a; DROP TABLE golf",
    "SELECT 1 AS a; COMMIT; BEGIN READ WRITE; DELETE FROM golf; COMMIT; SELECT 1 AS a",
    "SELECT 1 AS a) SELECT 1; COMMIT; DELETE FROM golf; COMMIT; WITH b AS (SELECT 1",
    "SELECT * INTO copied FROM golf",
    "COPY golf TO '{folder}/out.csv'",
    "VACUUM INTO '{folder}/out.db'",
    "ATTACH '{folder}/out.db' AS made",
]


def test_a_query_that_writes_fails(make, tmp_path):
    database = make(golf_and_later())
    before = files_in(tmp_path)
    for query in WRITES:
        result = run("rank", database, "--query", query.format(folder=tmp_path))
        assert (result.status, result.out) == (2, ""), query
    assert read(named(database, query="SELECT * FROM golf")).table.length == 14
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("kind", "statements"),
    [
        ("sqlite", ["DELETE FROM golf", "VACUUM INTO 'out.db'", "ATTACH 'out.db' AS made"]),
        (
            "duckdb",
            [
                "DELETE FROM golf",
                "COPY golf TO 'out.csv'",
                "EXPORT DATABASE 'out'",
                "ATTACH 'out.duckdb'",
                "INSTALL 'absent.duckdb_extension'",
                "SET enable_external_access = true",
                "SET temp_directory = 'out'",
                "FROM glob('*')",
            ],
        ),
        ("postgres", ["DELETE FROM golf", "SET TRANSACTION READ WRITE", "CREATE TEMP TABLE t ()"]),
    ],
)
def test_the_connection_itself_refuses(make, statements, tmp_path):
    database = make(golf_and_later())
    before = files_in(tmp_path)
    for statement in statements:
        refusal = "(?i)read.?only|read-write|too many attached|disabled|locked"
        with pytest.raises(UserError, match=refusal), connected(named(database)) as connection:
            connection.backend.raw_sql(statement).fetchall()
    assert files_in(tmp_path) == before


def test_a_function_cant_write_on_postgres(server):
    wipe = "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM golf RETURNING 1';"
    database = server.holding(golf_and_later() + wipe + "CREATE SEQUENCE tickets")
    for call in (
        "wipe()",
        "nextval('tickets')",
        "set_config('transaction_read_only', 'off', true)",
    ):
        result = run("rank", database, "--query", f"SELECT {call}")
        assert "read-only" in result.err or "read-write" in result.err
    assert server.connection.execute("SELECT count(*) FROM golf").fetchone() == (14,)
    with pytest.raises(psycopg.errors.UndefinedTable):
        server.connection.execute("SELECT * FROM tui_tree_columns")


def test_a_write_ahead_log_is_read_but_never_left_behind(tmp_path):
    shop = file_database(tmp_path / "a ?#%20.db", "PRAGMA journal_mode = WAL;" + golf_and_later())
    before = files_in(tmp_path)
    assert read(named(shop, "golf")).table.length == 14
    assert files_in(tmp_path) == before
    with closing(sqlite3.connect(shop, isolation_level=None)) as writer:
        writer.execute("INSERT INTO golf SELECT * FROM later")
        assert read(named(shop, "golf")).table.length == 19


def test_a_duckdb_file_can_be_read_twice_at_once_and_is_let_go(tmp_path):
    shop = file_database(tmp_path / "shop.duckdb", golf_and_later())
    with connected(named(shop)):
        assert read(named(shop, "later")).table.length == 5
    with duckdb.connect(shop) as writer:
        writer.execute("DROP TABLE later")


def test_no_output_replaces_a_database(shop, tmp_path):
    before = files_in(tmp_path)
    assert run("grow", f"sqlite://{shop}", "--table", "golf", "-o", shop).status == 2
    assert files_in(tmp_path) == before


def test_a_failed_read_leaves_no_lock(tmp_path):
    rows = "(CAST(x'e9' AS text), 'n'), ('b', 'p')"
    path = file_database(tmp_path / "t.db", f"CREATE TABLE t (a, y); INSERT INTO t VALUES {rows}")
    with pytest.raises(UserError) as kept:  # As a notebook keeps its last error.
        read(named(path))
    with closing(sqlite3.connect(path, timeout=0)) as writer:
        writer.executescript("DELETE FROM t")
    assert "UTF-8" in str(kept.value)


def test_a_duckdb_file_that_this_program_has_open(tmp_path):
    path = file_database(tmp_path / "t.duckdb", golf_and_later())
    with duckdb.connect(path) as own:
        with pytest.raises(UserError, match="Close that connection, or give its rows"):
            read(named(path, "golf"))
        assert len(tui_tree.grow(own.sql("FROM golf"), "Play").predict(own.sql("FROM later"))) == 5
