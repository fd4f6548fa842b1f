import csv
import io
import sqlite3
import subprocess
import sys
from functools import cache

import pandas as pd
import pytest

from tests.cli.running import CASES, REFERENCE, run, run_json
from tui_tree.reading.bundled import BUNDLED

SCORES = list(csv.DictReader(io.StringIO((REFERENCE / "scores.csv").read_text())))


@cache
def attributes(*arguments):
    return {entry["name"]: entry for entry in run_json("rank", *arguments)["attributes"]}


def case(name, *arguments):
    return attributes(CASES / f"{name}.csv", *arguments)


def labels(entry):
    return [branch["label"] for branch in entry["branches"]]


@pytest.mark.parametrize("row", SCORES, ids=lambda row: "-".join(list(row.values())[:5]))
def test_reference_score(row):
    where = ("--where", row["where"]) if row["where"] else ()
    found = attributes(
        row["dataset"], "--criterion", row["criterion"], "--splits", row["splits"], *where
    )
    expected = pytest.approx(float(row["score"]), abs=float(row["tolerance"]))
    assert found[row["attribute"]]["score"] == expected


def test_json_has_the_documented_keys():
    ranking = run_json("rank", "titanic")
    assert (ranking["target"], ranking["rows"], ranking["criterion"]) == (
        "Survived",
        2201,
        "entropy",
    )
    assert ranking["impurity"] == pytest.approx(0.9076, abs=1e-4)
    sex = ranking["attributes"][0]
    assert (sex["kind"], sex["threshold"], sex["set_aside"]) == ("categorical", None, None)
    assert sex["branches"] == [
        {"label": "Sex = Female", "rows": 470},
        {"label": "Sex = Male", "rows": 1731},
    ]


def test_golf_sets_day_aside_unless_it_is_used():
    assert list(attributes("golf")) == ["Outlook", "Humidity", "Wind", "Temperature", "Day"]
    assert "identifier" in attributes("golf")["Day"]["set_aside"]
    assert attributes("golf", "--use", "day")["Day"]["set_aside"] is None


def test_table_and_csv():
    table = run("rank", "mushroom").out.splitlines()
    assert "entropy 0.999068" in table[0]
    assert table[3].split()[:2] == ["odor", "0.906075"]
    frame = pd.read_csv(io.StringIO(run("rank", "writeoff", "--format", "csv").out))
    assert (frame.name[0], frame.threshold[0]) == ("Balance", 50000)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("weighted_children", {"broad": 0.278072, "lone": 0.108032}),
        ("tie", {"left": 1, "right": 1}),
        ("close_floats", {"tiny": 1, "big": 1}),
        ("missing_only", {"score": 1}),
        ("id", {"plan": 0.548795, "cust": 0.199204}),
        ("bool", {"member": 0.459148}),
    ],
)
def test_cases_rank_in_this_order(name, expected):
    assert [(name, round(e["score"], 6)) for name, e in case(name).items()] == [*expected.items()]


def test_cases_have_these_branches():
    assert [entry["threshold"] for entry in case("close_floats").values()] == [4e-9, 16777216.5]
    assert all(entry["tied"] for entry in case("tie").values())
    assert labels(case("rounded_rule")["dose"]) == ["dose <= 0.0013", "dose > 0.0013"]
    assert "score is missing" in labels(case("missing_only")["score"])
    assert labels(case("na_none")["region"]) == ["region = EU", "region = NA"]
    assert labels(case("na_none")["cover"]) == ["cover = Full", "cover = None"]
    assert labels(case("bool")["member"]) == ["member = False", "member = True"]
    assert labels(case("markup")["band"]) == ["band = O'Neil", "band = [/x]", "band = [red]"]
    assert labels(case("numeric_rank")["x"])[0] == "x <= 3.5"


def test_a_count_column():
    ranking = run_json("rank", CASES / "weights.csv", "--weight", "n", "--min-leaf", 10)
    found = ranking["rows"], ranking["impurity"], ranking["attributes"][0]["score"]
    assert found == pytest.approx((80, 0.988699, 0.311278), abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.csv"], "nowhere.csv"),
        (["titanic", "--target", "survivd"], "Did you mean 'Survived'?"),
        (["titanic", "--where", "Sexx = Male"], "Did you mean 'Sex'?"),
        (["titanic", "--where", "Sex = Male", "--where", "Sex = Female"], "No row has"),
        (["titanic", "--criterion", "variance"], "numeric target"),
        (["cars", "--criterion", "gini"], "variance"),
        (["titanic", "--criterion", "luck"], "invalid choice"),
        (["titanic", "--min-leaf", "-1"], "0 or more"),
    ],
)
def test_a_mistake_gets_one_message(arguments, cause):
    result = run("rank", *arguments)
    problems = [line for line in result.err.splitlines() if not line.startswith("note:")]
    assert (result.status, result.out, len(problems)) == (2, "", 1)
    assert cause in problems[0]


def test_escape_sequences_are_shown_as_text(tmp_path):
    (tmp_path / "t.csv").write_text("a\x1b[2J,y\n\x1b]0;x\x07,p\nb,q\n")
    out = run("rank", tmp_path / "t.csv").out
    assert "a\\x1b[2J" in out and "\x1b" not in out


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "tui_tree", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "tui_tree.cli.parser" in loaded
    assert not loaded & {"numpy", "pandas", "textual"}


def test_rows_counted_by_a_database_give_the_same_tree():
    frame = pd.read_csv(BUNDLED["penguins"].path)[["island", "flipper_length_mm", "sex", "species"]]
    database, names = sqlite3.connect(":memory:"), ", ".join(frame)
    frame.to_sql("birds", database, index=False)
    counts = pd.read_sql(f"SELECT {names}, COUNT(*) AS n FROM birds GROUP BY {names}", database)
    database.close()

    def grown(table, *arguments):
        command = [sys.executable, "-m", "tui_tree", "grow", "-", "--algorithm=id3", *arguments]
        piped = table.to_csv(index=False)
        return subprocess.run(
            command, input=piped, capture_output=True, text=True, check=True
        ).stdout

    assert len(counts) < len(frame)
    assert grown(counts, "--weight", "n") == grown(frame)
