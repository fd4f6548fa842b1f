"""The SQL export, run on the very table that the tree was grown from."""

import sqlite3
from contextlib import closing

import duckdb
import pytest

import tui_tree
from tests.export.databases import FAILURES


@pytest.fixture
def answers(kind, request):
    """Each row's class, beside what the SQL gives."""

    def ask(database, tree, rows="t"):
        query = f"SELECT y, {tree.export('sql', dialect=kind)} FROM {rows}"
        if kind == "postgres":
            return request.getfixturevalue("server").connection.execute(query).fetchall()
        with closing((duckdb if kind == "duckdb" else sqlite3).connect(database)) as connection:
            return connection.execute(query).fetchall()

    return ask


def table_of(type_, values):
    """Each value has two rows, and a class of its own."""
    rows = ", ".join(f"({value}, 'class {n}')" for n, value in enumerate(values) for _ in "12")
    return f"CREATE TABLE t (a {type_}, y text); INSERT INTO t VALUES {rows}"


@pytest.mark.parametrize(
    ("kind", "type_", "values"),
    [
        ("postgres", "inet", ["'10.0.0.1'", "'10.0.0.2'", "'10.0.0.2/8'", "'::1'", "'::1/32'"]),
        ("sqlite", "blob", ["x'0a0b'", "x'0c0d'", "'text'", "NULL"]),
        ("sqlite", "blob", ["x'12'", "x'34'", "x'56'"]),
        ("postgres", "date", ["'2020-01-01'", "'infinity'", "'-infinity'", "NULL"]),
        ("duckdb", "date", ["'2020-01-01'", "'infinity'", "'-infinity'", "NULL"]),
        ("duckdb", "timestamp", ["'infinity'", "'-infinity'", "NULL"]),
        ("duckdb", "timestamp_ns", ["'infinity'", "'-infinity'", "NULL"]),
    ],
)
def test_values_that_a_database_writes_in_its_own_way(make, answers, type_, values):
    database = make(table_of(type_, values))
    tree = tui_tree.grow(database, "y", algorithm="id3")
    expected = [f"class {n}" for n in range(len(values)) for _ in "12"]
    assert list(tree.predict(database)) == expected
    assert answers(database, tree) == list(zip(expected, expected, strict=True))


@pytest.mark.parametrize("kind", ["duckdb", "postgres"])
@pytest.mark.parametrize("type_", ["time", "interval"])
@pytest.mark.filterwarnings("ignore:.*holds times")
def test_times_stop_the_query_unless_given_as_seconds(make, answers, type_):
    database = make(table_of(type_, ["'01:00:00'", "'02:30:00'"]))
    tree = tui_tree.grow(database, "y", algorithm="id3")
    with pytest.raises(FAILURES, match="cannot read the number 01:00:00"):
        answers(database, tree)
    found = answers(database, tree, "(SELECT y, EXTRACT(EPOCH FROM a) AS a FROM t) AS seconds")
    assert found == [("class 0", "class 0")] * 2 + [("class 1", "class 1")] * 2


def test_t_and_f_find_a_trees_booleans(make, answers, tmp_path):
    tree = tui_tree.grow(make(table_of("boolean", ["true", "false"])), "y", algorithm="id3")
    (tmp_path / "psql.csv").write_text("a,b\nt,1\nf,1\nT,1\nF,1\n")
    assert list(tree.predict("psql.csv")) == ["class 0", "class 1"] * 2
    for texts in (["'t'", "'f'"], ["'T'", "'F'"]):
        assert all(y == answer for y, answer in answers(make(table_of("text", texts)), tree))
