"""A database's table is read as the same table in CSV is."""

import csv
import io
import json
import random
import threading
from pathlib import Path

import pytest

from tests.cli.running import run, run_json
from tests.databases.making import GOLF, file_database, golf_and_later, table_sql
from tui_tree.engine.progress import Cancelled
from tui_tree.reading import limits
from tui_tree.reading.databases import sqlite
from tui_tree.reading.databases.address import named
from tui_tree.reading.read import read
from tui_tree.reading.roles import prepare
from tui_tree.text import cell_text

TYPED = {
    "flag": ("boolean", ["true", "false", ""]),
    "price": ("decimal(12, 3)", ["1.234", "19.990", "-0.1", ""]),
    "ratio": ("real", ["1.1", "2.7", ""]),
    "day": ("date", ["2024-02-29", "0001-01-01", "9999-12-31", ""]),
    "moment": ("timestamptz", ["2024-01-01 09:00:00+09:00", "2024-06-01 12:30:00.25-04:00", ""]),
    "account": ("bigint", ["9007199254740993", "9007199254740992", ""]),
    "size": ("integer", ["3", "-7", "12", ""]),
    "zip": ("text", ["007", "012", "0345", ""]),
    "sold": ("text", ["yes", "no"]),
}


def typed_lines():
    draw = random.Random(0).choice
    rows = ([str(n), *(draw(cells) for _, cells in TYPED.values())] for n in range(60))
    return [",".join(row) for row in (["line", *TYPED], *rows)]


def cells(source, **rows):
    table = read(named(source, **rows)).table
    return {
        column.name: (column.kind.value, [cell_text(column, row) for row in range(table.length)])
        for column in table.columns
    }


def nodes(*arguments):
    result = run("grow", *arguments, "-o", "-")
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_typed_columns_give_the_cells_and_the_tree_of_the_csv(make, kind):
    head, *lines = typed_lines()
    Path("t.csv").write_text("\n".join([head, *lines]))
    sql = table_sql("t", [head, *lines], ["integer", *(k for k, _ in TYPED.values())])
    database = make(sql.replace("'true'", "1").replace("'false'", "0") if kind == "sqlite" else sql)
    found = cells(database)
    assert found == cells("t.csv")
    assert set(found["account"][1]) == {"9007199254740993", "9007199254740992", ""}
    assert set(found["moment"][1]) == {"2024-01-01", "2024-06-01 16:30:00.250000", ""}
    assert set(found["flag"][1]) == {"True", "False", ""}
    for options in ([], ["--algorithm", "id3", "--test", "0.3"]):
        assert nodes(database, *options)["nodes"] == nodes("t.csv", *options)["nodes"]


@pytest.mark.parametrize("kind", ["duckdb", "postgres"])
def test_other_types(make):
    uuid = "123e4567-e89b-12d3-a456-426614174000"
    database = make("CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE TABLE t (a integer)")
    query = f"""SELECT INTERVAL '2 days 1 second' AS span, TIME '01:00:30' AS clock,
        'glad'::mood AS mood, '{uuid}'::uuid AS code, ARRAY['a', 'b'] AS list, NULL AS empty,
        123456789012345678901234567::decimal(30, 0) + n AS long, 'a,"b"\nc' AS text,
        'infinity'::date AS far, '-infinity'::timestamptz AS farther, 'ab'::bytea AS bytes
        FROM (VALUES (0), (1)) v(n)"""
    found = {name: texts for name, (_, texts) in cells(database, query=query).items()}
    assert found["long"] == ["123456789012345678901234567", "123456789012345678901234568"]
    first = [found[name][0] for name in ("span", "clock", "mood", "code", "empty", "text")]
    assert first == ["172801", "3630", "glad", uuid, "", 'a,"b"\nc']
    assert found["bytes"][0] in ("ab", r"\x6162")
    assert len(read(named(database, query=query)).cells()) == 2


def test_a_sqlite_column_may_change_its_type_at_any_row(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_CELLS_AT_ONCE", 1)
    rows = "(1, NULL, 1, 2, x'ff'), (2, 1, 'few', 1, 'a'), (3, 2.5, 2.0, 0, NULL)"
    sql = f"CREATE TABLE t (n, a, b, c BOOLEAN, d, twice AS (2 * n)); INSERT INTO t VALUES {rows}"
    found = cells(file_database(tmp_path / "mixed.db", sql))
    assert found["a"] == ("numeric", ["", "1", "2.5"])
    assert found["b"] == ("categorical", ["1", "few", "2"])
    assert found["c"] == ("numeric", ["2", "1", "0"])
    assert found["d"] == ("categorical", ["ff", "a", ""])
    assert found["twice"] == ("numeric", ["2", "4", "6"])


def test_the_order_of_the_rows_leaves_no_trace(make):
    head, *lines = (line.partition(",")[2] for line in typed_lines())
    saved = []
    for seed in (1, 2):
        random.Random(seed).shuffle(lines)
        database = make(table_sql("t", [head, *lines]))
        saved.append(nodes(database, "--test", "0.3", "--algorithm", "id3"))
    for key in ("held_out", "nodes", "tested"):
        assert saved[0][key] == saved[1][key]
    assert saved[0]["source"]["fingerprint"] == saved[1]["source"]["fingerprint"]
    changed = nodes(make(table_sql("t", [head, *lines[1:], lines[1]])))
    assert changed["source"]["fingerprint"] != saved[0]["source"]["fingerprint"]


def test_rows_are_sorted_by_each_column_in_turn_with_gaps_first(tmp_path):
    draw = random.Random(0).choice
    rows = [(draw(["b", "a", ""]), draw(["2.5", "1.5", ""]), draw("3157")) for _ in range(30)]
    sql = table_sql("t", ["a,b,c", *map(",".join, rows)], ["text", "real", "integer"])
    found = cells(file_database(tmp_path / "t.db", sql))
    assert list(zip(*(texts for _, texts in found.values()), strict=True)) == sorted(rows)


def test_only_the_databases_own_order_shows_that_a_column_counts_the_rows(make):
    ages = random.Random(0).sample(range(20, 60), 40)
    lines = [f"{age},{n},{'old' if age > 40 else 'young'}" for n, age in enumerate(ages)]
    database = make(table_sql("t", ["age,line,y", *lines], ["integer", "integer", "text"]))
    assert prepare(read(named(database))).dataset.set_aside == {
        "line": "identifier: counts the rows"
    }
    ages_last = read(named(database, query="SELECT y, age FROM t"))
    assert prepare(ages_last).dataset.target.name == "age"


@pytest.mark.parametrize("kind", ["duckdb", "postgres"])
@pytest.mark.parametrize("far", ["infinity", "-infinity", "12000-01-01"])
def test_a_far_date_is_not_changed_into_another(make, far):
    lines = ["day,y", *(f"2020-01-{day:02},a" for day in range(1, 21)), f"{far},b"]
    reading = read(named(make(table_sql("t", lines, ["date", "text"]))))
    assert f"became missing: '{far}'" in reading.notes[0].text


def test_predictions_keep_the_order_of_the_query(make):
    database = make(golf_and_later())
    run("grow", database, "--table", "GOLF", "--algorithm", "id3", "-o", "tree.json")
    query = 'SELECT * FROM later ORDER BY "Outlook" DESC; '
    rows = list(
        csv.DictReader(io.StringIO(run("predict", "tree.json", database, "--query", query).out))
    )
    assert [row["Outlook"] for row in rows] == sorted(
        (r.split(",")[0] for r in GOLF[1:6]), reverse=True
    )
    assert all(row["prediction"] == row[GOLF[0].split(",")[-1]] for row in rows)
    assert run_json("evaluate", "tree.json", database, "--table", "golf")["is_training_data"]


@pytest.mark.parametrize(
    "command",
    [
        ["rank", "--format", "csv"],
        ["explain", "--split", "Outlook", "--format", "json"],
        ["prune", "--algorithm", "c45", "--format", "csv"],
        ["forest", "--trees", "3", "--format", "json"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_takes_a_table(shop, command):
    Path("sorted.csv").write_text("\n".join([GOLF[0], *sorted(GOLF[1:])]))
    result = run(*command, f"sqlite:///{shop}", "--table", "golf")
    assert (result.status, result.out) == (0, run(*command, "sorted.csv").out)


def test_a_table_to_test_on(shop):
    for test in (
        ["--test-table", "later"],
        ["--test-file", shop, "--test-query", "SELECT * FROM later"],
    ):
        assert nodes(shop, "--table", "golf", *test)["test_database"]["address"] == shop
        run("grow", shop, "--table", "golf", *test, "-o", "tree.json")
        assert run_json("evaluate", "tree.json", "--connect")["rows"] == 5


def test_tables_are_named_when_none_is_chosen(make, kind):
    other = "" if kind == "sqlite" else "CREATE SCHEMA other;" + table_sql("other.golf", GOLF[:4])
    database = make(golf_and_later() + "CREATE VIEW seen AS SELECT * FROM golf;" + other)
    result = run("rank", database)
    assert result.status == 2
    assert f"golf, later, seen{', other.golf' if other else ''}. Choose with --table" in result.err
    assert "Did you mean 'later'?" in run("rank", database, "--table", "latr").err
    if other:
        assert read(named(database, "other.golf")).table.length == 3


def test_names_reach_sql_only_quoted(make):
    quoted = '"a""; DROP TABLE b; -- %s ? .c"'
    database = make(f"CREATE TABLE {quoted} ({quoted} text); INSERT INTO {quoted} VALUES ('x')")
    name = 'a"; DROP TABLE b; -- %s ? .c'
    assert cells(database) == cells(database, table=name) == {name: ("categorical", ["x"])}


def test_a_query_runs_as_it_was_written(make, kind):
    database = make(golf_and_later())
    query, answer = {
        "sqlite": ("SELECT CAST('2024-05-06' AS DATE) + ('a' LIKE 'A') AS a", "2025"),
        "duckdb": ("SELECT a: 7 // 2", "3"),
        "postgres": ("SELECT length(to_char(DATE '2024-05-06', 'Day')) % 100 AS a", "9"),
    }[kind]
    assert cells(database, query=query + " -- why")["a"] == ("numeric", [answer])
    assert len(cells(database, query="SELECT * FROM golf a CROSS JOIN later b")) == 10


def test_a_comment_may_follow_the_semicolon(make):
    database = make(golf_and_later())
    for ending in ("; -- note", " ; /* it's; */ ;\n-- more", ""):
        found = cells(database, query="SELECT 'é; -- b' AS a" + ending)
        assert found == {"a": ("categorical", ["é; -- b"])}


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELECT nope FROM golf", "nope"),
        ("SELEC 1", "syntax error"),
        ("SELECT * FROM golf WHERE 1 = 0", "no rows"),
        ('SELECT abs(-9223372036854775804 - length("Outlook")) FROM golf', "Can't read"),
        (" ; ", "empty"),
        ("SELECT 'open; -- note", "Can't read"),
    ],
)
def test_a_bad_query(make, query, said):
    result = run("rank", make(golf_and_later()), "--query", query)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert said in result.err


def test_what_is_no_database(shop):
    Path("cut.db").write_bytes(Path(shop).read_bytes()[:200])
    for arguments, said in [
        (["golf", "--table", "t"], "database"),
        (["absent.db", "--table", "t"], "no database file 'absent.db'"),
        (["duckdb://absent.duckdb"], "no database file"),
        (["cut.db"], "malformed"),
        ([shop, "--table", "t", "--query", "q"], "not allowed with"),
    ]:
        result = run("rank", *arguments)
        assert result.status == 2
        assert said in result.err
    assert sorted(path.name for path in Path().iterdir()) == ["cut.db", "shop.db"]


def test_without_the_extra(shop, monkeypatch):
    monkeypatch.setattr("tui_tree.reading.databases.address.find_spec", lambda name: name != "ibis")
    assert 'pip install ".[database]"' in run("rank", shop).err


ENDLESS = (
    "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n, n + 1 AS m FROM c"
)


def test_too_many_rows_are_refused(make, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FETCHED_CELLS", 70)
    database = make(golf_and_later())
    assert read(named(database, "golf")).table.cell_count == 70
    assert "more than 35 rows" in run("rank", database, "--query", ENDLESS).err


def test_cancelling_stops_the_query(make):
    def cancel(_):
        raise Cancelled

    database, threads = make(golf_and_later()), threading.active_count()
    with pytest.raises(Cancelled):
        read(named(database, query=f"{ENDLESS} WHERE n < 0"), progress=cancel)
    assert threading.active_count() <= threads
