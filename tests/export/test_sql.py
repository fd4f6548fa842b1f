"""In three real databases, the SQL answers as `predict` does or stops the query."""

import csv
import io
import random
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import psycopg
import pytest
import sqlglot

from tests.cli.running import run
from tests.export import databases
from tests.export.databases import FAILURES, LOADERS
from tests.export.models import balanced, chain, grown, split_by_hand, unsplit
from tests.reading.spellings import JUNK, UNITS, spelled_date, spelled_number, with_a_slip
from tests.ui.screen import exploring
from tui_tree.engine.settings import SplitStyle
from tui_tree.errors import UserError
from tui_tree.exporting import export
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.storage.saved import save_model
from tui_tree.workspace.predictions import predicted

AS_WRITTEN = ReadOptions(header=True, separator=",", skip=0, totals="keep", units="keep")
TEXT_LOADERS = [loader for loader in LOADERS if loader.endswith("text")]


@pytest.fixture(params=LOADERS)
def ask(request, query_in):
    """Loads a file, and gives the SQL's answers for its rows."""
    dialect, how = request.param.split("-")
    query = query_in(dialect)

    def answers(model, path, gives="leaf"):
        return query(export(model, "sql", dialect, gives), path, ",", how)

    return answers


@pytest.fixture
def file(tmp_path):
    def write(cells, name="x", answers=None):
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as out:
            rows = zip(cells, answers or (f"class {n}" for n in range(len(cells))), strict=True)
            csv.writer(out, lineterminator="\n").writerows([(name, "y"), *rows])
        return tmp_path / "t.csv"

    return write


def trained(path, **options):
    """A tree with a leaf for each value."""
    return grown(path, Roles("y", use=("x",)), replace(AS_WRITTEN, **options))


def leaves(model, path):
    return predicted(model, path, AS_WRITTEN).stops.tolist()


@pytest.mark.parametrize("name", ["golf", "penguins", "cars", "writeoff"])
@pytest.mark.parametrize("splits", list(SplitStyle))
def test_real_files(ask, name, splits):
    path = BUNDLED[name].path
    model = grown(path, splits=splits, max_depth=4)
    scored = pd.read_csv(io.StringIO("".join(predicted(model, path).csv())))
    assert ask(model, path) == scored["leaf"].tolist()
    assert ask(model, path, "prediction") == scored["prediction"].tolist()


CELLS = {
    "yes and no": ["yes", "no", "", "YES"],
    "t and f": ["T", "F"],
    "true and false": ["true", "FALSE", ""],
    "5more": ["2", "3", "4", "5more", "5more"],
    "tabs": ["a\tb", "\tlow", "high\t", "low", "mid\xa0", "\u3000mid", "a b", "x\ny"],
    "dotted i": ["İzmir", "izmir", "İZMİR", "Izmir", "ızmır", "İZMIR", "i̇zmir"],
    "other alphabets": ["ΟΔΟΣ", "οδος", "Москва", "МОСКВА", "Straße", "STRAẞE", "東京", "É", "é"],
    "accents apart": ["Été", "E\u0301TE\u0301", "ete", "서울", "É", "E\u0301"],
    "patterns": ["é*", "éa", "é[a]", "é?.", "é\\d", "é(^|$)", "é%_", "é]{2}"],
    "quotes": ["O'Neil", "a\\", "\\'; --", 'say "x"', "*/", "$1", "%s", "\x1b[0m"],
    "codes and words": ["AA", "Aa", "aa", "Good", "GOOD", "?", ""],
    "dollars": ["$1,200", "$950.50", "-$3", "($40)", "$ 7", "$1,000,000.25", "12", "?", ""],
    "thousands": ["1,200", "950.5", "-12,345.75", "3", "unknown", "#DIV/0!", *map(str, range(9))],
    "decimal commas": ["1.234,5", "2,5", "-0,25", "12", "1.300"],
    "bounds": ["<5", "7", "12.5", ">= 1,000", "≤2", "30+", "-3"],
    "bounds with units": ["< 1 year", "2 years", "5 years", "10+ years"],
    "codes": ["02110", "07307", "10001", "00", ""],
    "percent": ["12%", "7.5 %", "-3%"],
    "rooms": ["1 room", "2 rooms", "3 rooms"],
    "days": ["2020-01-02", "2020-01-04", "1969-12-31", ""],
    "day first": ["13/01/2020", "02/03/2020", "3/2/2020", "25/1/2020", "1/11/2020"],
    "zones": ["2020-01-01T10:00:00+05:30", "2020-01-01T04:40:00Z", "2020-01-01T01:20:00-03:30"],
    "instants": [f"2020-01-01 06:00:00.{part}" for part in ("000100", "000300", "999900")],
}


@pytest.mark.parametrize("cells", CELLS.values(), ids=CELLS)
def test_a_tree_reads_its_own_file(ask, file, cells):
    path = file(cells)
    model = trained(path)
    assert len(model.tree.leaves) > 1
    assert ask(model, path) == leaves(model, path)


@pytest.mark.parametrize(
    ("training", "question", "cells"),
    [
        (["2", "3", "5more", "5more"], "x = 2", ["2", "3", ""]),
        (["yes", "no", "unknown"], "x = no", ["yes", "no", ""]),
        (["izmir", "Ankara"], "x = izmir", ["İzmir", "IZMIR", "Köln"]),
        (["Été", "Hiver"], "x = Été", ["éTÉ", "ete", "Köln", "?"]),
        (["Nan", "Bob", "?"], "x = Bob or missing", ["nan", "NULL", "Nan", "\t", "bob"]),
        (["01", "02", "00"], "x in 00, 01", ["1", "1.0", "001", "0", "0.0", "10", ".0", "2", "a"]),
        (["-1", "a", "b"], "x = -1", ["-1.0", "-1", "-10", "0-1", "1", "-1.5"]),
        (["true", "false"], "x = True", ["1.0", "0.0", "01", "10", "yes"]),
        (["1", "5"], "x <= 0.5", ["true", "FALSE", "many", "inf", "NaN", "—", "\t3\xa0"]),
    ],
)
def test_new_values_and_other_types(ask, file, training, question, cells):
    model = split_by_hand(*unsplit(file(training), Roles("y"), AS_WRITTEN), 0, question)
    path = file(cells)
    assert ask(model, path) == leaves(model, path)


@pytest.mark.parametrize(
    ("training", "cell"),
    [(["1", "5"], cell) for cell in ("5more", "3,5", "$4", "１２", "1_000", "1,234.5,6")]
    + [(["1,5", "2,5"], cell) for cell in ("2179,", "1.234,")]
    + [(["2020-01-01", "2020-03-01"], cell) for cell in ("3 Feb 2020", "2020-02-30", "45322")],
)
def test_a_cell_that_it_cannot_read_stops_the_query(ask, file, training, cell):
    model = trained(file(training))
    with pytest.raises(FAILURES, match=cell.strip("$,")):
        ask(model, file([cell, "word"]))


@pytest.mark.parametrize(
    ("ask", "cells"),
    [
        ("sqlite-pandas", ["007", "7"]),
        ("duckdb-guessed", ["1.50", "2"]),
        ("duckdb-guessed", ["yes", "true", "no"]),
        ("duckdb-guessed", ["10:30", "11:00"]),
        ("duckdb-guessed", ["13/01/2020", "14/01/2020"]),
        ("postgres-typed", ["007", "7"]),
        ("postgres-typed", ["y", "Y", "n"]),
    ],
    indirect=["ask"],
)
def test_a_spelling_that_the_loader_lost_stops_the_query(ask, file, cells):
    path = file(cells)
    with pytest.raises(FAILURES, match="load x as text"):
        ask(trained(path, categorical=("x",)), path)


def test_a_column_that_the_table_lacks_stops_the_query(ask, file):
    model = trained(file(["a", "b"]))
    with pytest.raises((*FAILURES, psycopg.errors.UndefinedColumn), match="column"):
        ask(model, file(["a", "x"], name="other"))


@pytest.mark.parametrize(
    "name",
    [
        "a`b",
        'say "x"',
        "it's",
        "two\nlines",
        "a\\",
        "*/ --",
        "cell",
        "r",
        "raw",
        "cells",
        "n",
        "%s",
    ],
)
def test_names_stay_names(ask, file, name):
    answers = ["*/ 'a'", "b\\"]
    path = file(["yes", "no"], name, answers)
    assert ask(grown(path, Roles("y"), AS_WRITTEN), path, "prediction") == answers


@pytest.mark.parametrize("alias", ["r", "raw", "cell", "cells"])
def test_duckdb_tables_of_any_name_keep_their_order(duck, file, alias):
    sql = export(trained(file(["yes", "no"])), "sql", "duckdb")
    table = f"(SELECT i % 3 = 0 AS x FROM range(9000) AS numbers(i)) AS {alias}"
    found = duck.execute(f"SELECT {sql} FROM {table}").fetchall()
    assert found == [("class 0",), ("class 1",), ("class 1",)] * 3000


def test_the_targets_name_stays_in_its_comment(ask, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("x,*/ y /*\n1,/*\n2,*/\n")
    assert sorted(ask(grown(path, options=AS_WRITTEN), path, "probability")) == [0, 1]


@pytest.mark.parametrize("marks", [",.", ".,"])
@pytest.mark.parametrize("form", ["{sign}{}", "{sign}${}", "{sign}{} €", " {sign}{}%\t", "{}kg"])
def test_generated_amounts_are_all_read(ask, file, form, marks):
    chance, cells = random.Random(form), []
    for _ in range(40):
        digits = f"{10 ** chance.uniform(-1, 8):{chance.choice([',', ''])}.{chance.randrange(3)}f}"
        digits = digits.translate(str.maketrans(",.", marks))
        cells.append(form.format(digits, sign=chance.choice(["", "-"])))
    path = file(cells)
    model = trained(path)
    assert model.formats[0].kind == "numeric"
    assert ask(model, path) == leaves(model, path)


@pytest.mark.parametrize("ask", TEXT_LOADERS, indirect=True)
@pytest.mark.parametrize("seed", range(12))
def test_rare_spellings_and_slips_agree_or_stop_the_query(ask, file, seed):
    chance = random.Random(seed)
    if seed % 3:
        style = chance.choice(".,"), chance.choice(list(UNITS))
        spell, options = spelled_number, {"numeric": ("x",)}
        plain = "12"
    else:
        spell, style, options = spelled_date, (chance.choice(["dmy", "mdy"]),), {"date": ("x",)}
        plain = "2001-02-03"
    training = [spell(chance, *style)[0] for _ in range(14)]
    model = trained(file(training), **options)
    assert ask(model, file([plain])) == leaves(model, file([plain]))
    for cell in [*training[:8], *(with_a_slip(chance, c) for c in training[8:]), *JUNK[seed::12]]:
        path = file([cell])
        try:
            found = ask(model, path)
        except FAILURES:
            continue
        assert found == leaves(model, path), cell


@pytest.mark.parametrize("ask", TEXT_LOADERS, indirect=True)
@pytest.mark.parametrize("make", [lambda: chain(2000), lambda: balanced(2501)])
def test_size_and_depth_are_no_limit(ask, file, make):
    assert ask(make(), file(["0", "777", "2000", ""]), "prediction") == [0, 777, 2000, -1]


@pytest.mark.parametrize("type_", ["date", "timestamp", "timestamptz"])
def test_postgres_dates_under_any_settings(postgres, file, type_):
    model = trained(file(["13/01/2020", "02/03/2020", "03/02/2020"]))
    days = "('2020-01-13 00:00Z'), ('2020-03-02 00:00Z'), ('2020-02-03 00:00Z')"
    table = f"(SELECT day::{type_} AS x FROM (VALUES {days}) AS days(day)) AS t"
    with postgres.transaction():
        postgres.execute("SET LOCAL DateStyle = 'SQL, MDY'")
        postgres.execute("SET LOCAL standard_conforming_strings = off")
        found = postgres.execute(f"SELECT {export(model, 'sql', 'postgres')} FROM {table}")
        assert found.fetchall() == [("class 0",), ("class 1",), ("class 2",)]


def test_the_probability_is_of_the_rarer_of_two_classes(ask, file):
    path = file(list("aaaabbbb"), answers=["no"] * 3 + ["yes"] * 3 + ["no"] * 2)
    model = split_by_hand(*unsplit(path, Roles("y")), 0, "x = a")
    assert ask(model, path, "probability") == [0.25] * 4 + [0.5] * 4


def test_of_three_classes_the_probability_is_of_the_predicted_one(ask, file):
    path = file(list("aaaabbbb"), answers=list("pppqrrpq"))
    model = split_by_hand(*unsplit(path, Roles("y")), 0, "x = a")
    assert ask(model, path, "probability") == [0.75] * 4 + [0.5] * 4


def test_branches_that_give_the_same_are_left_out(file):
    path = file(list("1234"), answers=list("aaab"))
    model, dataset = unsplit(path, Roles("y", use=("x",)))
    model = split_by_hand(split_by_hand(model, dataset, 0, "x <= 3.5"), dataset, 1, "x <= 1.5")
    assert "1.5" not in export(model, "sql")
    assert databases.in_sqlite(export(model, "sql"), path, ",", "text") == list("aaab")


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "mysql", "tsql", "spark", "oracle"])
def test_other_dialects_translate_back_to_the_same_answers(duck, dialect):
    path = BUNDLED["penguins"].path
    model = grown(path, splits=SplitStyle.BINARY, max_depth=5)
    query = f"SELECT {export(model, 'sql', dialect, 'leaf')} FROM t"
    duck.register("birds", pd.read_csv(path))
    duck.execute("CREATE OR REPLACE TABLE t AS FROM birds")
    found = duck.execute(sqlglot.transpile(query, dialect, "duckdb")[0]).fetchall()
    assert [leaf for (leaf,) in found] == leaves(model, path)


@pytest.mark.parametrize("dialect", ["bigquery", "snowflake", "mysql", "tsql", "clickhouse"])
def test_text_stays_text_in_other_dialects(file, dialect):
    name, answers = "a`\"]'b", ["\\'; --", "b\\"]
    sql = export(grown(file(["1", "2"], name, answers), Roles("y"), AS_WRITTEN), "sql", dialect)
    parsed = sqlglot.parse_one(sql, dialect)
    assert {each.name for each in parsed.find_all(sqlglot.exp.Column)} == {name}
    assert {e.name for e in parsed.find_all(sqlglot.exp.Literal) if e.is_string} == set(answers)


@pytest.mark.parametrize(
    ("cells", "options", "reason"),
    [
        (["$1", "$2"], {"dialect": "snowflake"}, "'\\$' beside its numbers"),
        (["İzmir", "Ankara"], {"dialect": "bigquery"}, "İzmir"),
        (["AA", "Aa"], {"dialect": "mysql"}, "own letter case"),
        (["a", "b"], {"dialect": "prql"}, "no SQL CASE"),
        (["a", "b"], {"dialect": "duckbd"}, "Did you mean 'duckdb'"),
        (["a", "b"], {"gives": "odds"}, "prediction, probability, leaf"),
    ],
)
def test_refusals(file, cells, options, reason):
    with pytest.raises(UserError, match=reason):
        export(trained(file(cells)), "sql", **options)


def test_sql_server_keeps_other_alphabets(file):
    model = grown(file(["1", "2"], answers=["да", "нет"]), Roles("y"), AS_WRITTEN)
    assert "N'нет'" in export(model, "sql", "tsql")


def test_a_number_has_no_probability():
    with pytest.raises(UserError, match="no probability"):
        export(chain(2), "sql", gives="probability")


def test_names_that_differ_only_in_case_are_refused():
    model = grown(pd.DataFrame({"a": [1, 1], "A": [1, 2], "y": ["p", "q"]}), Roles("y"))
    with pytest.raises(UserError, match="apart"):
        export(model, "sql", "duckdb")


def test_the_command_line(duck, tmp_path):
    path, tree = BUNDLED["golf"].path, tmp_path / "t.json"
    save_model(model := grown(path), tree)
    sql = run("export", tree, "--format", "sql", "--dialect", "duckdb", "--gives", "leaf").out
    assert databases.in_duckdb(duck, sql, path, ",", "guessed") == leaves(model, path)
    with pytest.raises(UserError, match="only to --format sql"):
        export(model, "python", gives="leaf")


async def test_the_explorer(duck, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with exploring("golf") as screen:
        await screen.press("a", "E", *"duckdb", "enter", *"duckdb prob", "enter", "enter")
    sql, path = (tmp_path / "golf-probability-duckdb.sql").read_text(), BUNDLED["golf"].path
    is_no = pd.read_csv(path).iloc[:, -1].str.lower() == "no"
    assert databases.in_duckdb(duck, sql, path, ",", "guessed") == is_no.tolist()


def test_sqlglot_is_imported_only_for_its_dialects():
    code = "import sys, tui_tree; tui_tree.grow('golf').export('sql', dialect='duckdb'); "
    code += "print('sqlglot' in sys.modules, 'duckdb' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False False\n"
