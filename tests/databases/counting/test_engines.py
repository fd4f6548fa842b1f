"""Each engine's own types, its ways to be stopped, and a table that changes under it."""

import sqlite3
import time

import ibis
import pandas as pd
import pytest

import tui_tree
from tests.databases.counting.tables import assert_same_ranking, assert_same_tree, mixed, opened
from tests.databases.making import file_database, files_in
from tui_tree.engine.progress import Cancelled, cancellable
from tui_tree.errors import UserError
from tui_tree.reading.databases.counting import grouping
from tui_tree.reading.databases.counting.engines import engine_for
from tui_tree.workspace.edits import grown
from tui_tree.workspace.node import node_view

TYPED = """
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TABLE t (
  r real, d decimal(10, 2), e decimal(30, 12), day date, zoned timestamptz, clock time,
  span interval, m mood, code uuid, y text
);
INSERT INTO t VALUES
  (1.1, 1.15, 0.1, '1969-12-31', '2020-01-01 23:30+09', '01:00', '1 day', 'sad', NULL, 'a'),
  (1.2, 1.25, 0.3, '1970-01-02', '2020-01-01 23:30+00', '13:30:05', '36 hours', 'glad',
   'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'b'),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'b');
"""


def ranking(workspace):
    return node_view(workspace.train, (), workspace.settings.scoring).ranking


@pytest.mark.parametrize("kind", ["duckdb", "postgres"])
def test_typed_columns_hold_what_they_do_in_memory(make):
    data = make(TYPED)
    ours, theirs = (opened(data, "y", in_database=flag) for flag in (True, False))
    assert_same_ranking(ranking(ours), ranking(theirs))
    for found, expected in zip(ours.table.columns, theirs.table.columns, strict=True):
        assert sorted(map(str, map(found.cell, range(3)))) == sorted(
            map(str, map(expected.cell, range(3)))
        )
    assert ours.reading.formats == theirs.reading.formats


def test_a_collation_that_ignores_case_merges_no_values(tmp_path):
    path = file_database(
        tmp_path / "t.duckdb",
        "CREATE TABLE t (word VARCHAR COLLATE NOCASE, y VARCHAR COLLATE NOCASE);"
        "INSERT INTO t VALUES ('a', 'p'), ('A', 'q'), ('a', 'p'), ('B', 'P'), ('b', 'q')",
    )
    ours, theirs = (opened(path, "y", in_database=flag, algorithm="id3") for flag in (True, False))
    assert_same_ranking(ranking(ours), ranking(theirs))
    assert_same_tree(grown(ours).tree, grown(theirs).tree)


def test_sparks_typed_columns(spark):
    spark.raw_sql(
        "CREATE OR REPLACE TEMPORARY VIEW typed AS SELECT * FROM VALUES "
        "(1.15BD, DATE'1969-12-31', TIMESTAMP_NTZ'1970-01-01 00:00:01.5', INTERVAL '90' SECOND, "
        "'a'), "
        "(1.25BD, DATE'1970-01-02', NULL, INTERVAL '1' SECOND, 'b') AS t(d, day, moment, span, y)"
    )
    table = opened(spark.table("typed"), "y").table
    assert [column.cell(0) for column in table.columns] == [1.15, -86400, 1.5, 90, "a"]


def test_an_ibis_table_is_counted_where_it_is(queries):
    frame = mixed().drop(columns=["amount", "shop"])
    table = ibis.memtable(frame)
    found = tui_tree.rank(table.filter(table.whole > 0), "band")
    assert queries
    pd.testing.assert_frame_equal(found, tui_tree.rank(frame[frame.whole > 0], "band"))


def test_a_programs_own_postgres_connection_stays_usable(in_postgres, server):
    in_postgres(frame := mixed()[["x", "band"]])
    backend = ibis.postgres.connect(host=server.folder, user="test", database="postgres")
    found = tui_tree.rank(backend.table("t"), "band")
    pd.testing.assert_frame_equal(found, tui_tree.rank(frame, "band"))
    backend.raw_sql("DELETE FROM t")
    backend.disconnect()


def test_what_cannot_count_says_so(tmp_path):
    with sqlite3.connect(path := tmp_path / "t.db") as connection:
        connection.execute("CREATE TABLE t (x, y)")
    with pytest.raises(UserError, match="Only DuckDB, PostgreSQL and Spark"):
        tui_tree.rank(path, in_database=True)
    with pytest.raises(UserError, match="in_database needs a file"):
        tui_tree.rank(mixed(), in_database=True)
    with pytest.raises(UserError, match="has no connection"):
        tui_tree.rank(ibis.table({"x": "int64", "y": "string"}, "t"))


def test_too_many_counts_are_refused(in_parquet, monkeypatch):
    monkeypatch.setattr(grouping, "MOST_COUNTS", 1000)
    with pytest.raises(UserError, match="over 1,000 counts"):
        tui_tree.rank(in_parquet(mixed()), "band", algorithm="c45", in_database=True)


def test_nothing_is_written(tmp_path, server):
    rows = "CREATE TABLE t AS SELECT n % 7 AS x, n % 2 = 0 AS y FROM generate_series(1, 99) AS s(n)"
    path = file_database(tmp_path / "t.duckdb", rows)
    before = files_in(tmp_path)
    tui_tree.grow(path, "y", in_database=True, test=0.3)
    assert files_in(tmp_path) == before
    address = server.holding(f"{rows}; CREATE SEQUENCE s")
    with pytest.raises(UserError, match="read-only transaction"):
        tui_tree.rank(address, "y", query="SELECT nextval('s') AS n, y FROM t", in_database=True)


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM t WHERE ctid = (SELECT min(ctid) FROM t WHERE band IS NOT NULL)",
        "UPDATE t SET band = 'low' WHERE whole = 0 AND band = 'top'",
        "UPDATE t SET colour = 'mauve' WHERE whole = 0",
    ],
)
def test_a_table_that_changes_gives_a_message(in_postgres, server, change):
    workspace = opened(in_postgres(mixed()), "band", in_database=True)
    server.connection.execute(change)
    with pytest.raises(UserError, match="The table has changed"):
        ranking(workspace)


@pytest.mark.parametrize("kind", ["duckdb", "spark"])
def test_a_cancelled_query_stops_and_the_next_one_runs(kind, request):
    engine = engine_for(
        ibis.duckdb.connect() if kind == "duckdb" else request.getfixturevalue(kind)
    )
    due = time.monotonic() + 0.5

    def check():
        if time.monotonic() > due:
            raise Cancelled

    with cancellable(check), pytest.raises(Cancelled):
        engine.run("SELECT max(hash(id)) FROM range(1000000000000000) AS t(id)")
    assert engine.run("SELECT 1 AS one").to_pylist() == [{"one": 1}]
