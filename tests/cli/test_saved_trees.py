"""The commands that take a saved tree: predict, evaluate and export."""

import csv
import io
import sqlite3

import pytest

from tests.cli.running import CASES, run, run_json
from tui_tree.export.formats import FORMATS


@pytest.fixture
def saved(tmp_path):
    def save(data, *options):
        data = CASES / f"{data}.csv" if (CASES / f"{data}.csv").exists() else data
        assert run("grow", data, *options, "-o", tmp_path / "tree.json").status == 0
        return tmp_path / "tree.json"

    return save


@pytest.fixture
def file(tmp_path):
    def write(text, name="new.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


def rows_of(result):
    assert result.status == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def test_an_unseen_value_stops_early_and_is_reported(saved, file):
    result = run(
        "predict", saved("unseen"), file("id,ITEM,zone\n007,pad,n\n008,pen,n\n009,ink,s\n")
    )
    rows = rows_of(result)
    assert ",".join(rows[0]) == "id,ITEM,zone,prediction,probability: buy,probability: skip,leaf"
    assert [(row["id"], row["prediction"], row["leaf"]) for row in rows] == (
        [("007", "buy", "1"), ("008", "buy", "3"), ("009", "skip", "4")]
    )
    assert float(rows[0]["probability: buy"]) == pytest.approx(2 / 3)
    assert "1 row stopped early" in result.err and "item = pad" in result.err


def test_laplace_comes_from_the_option_or_from_the_tree(saved, file):
    new = file("zone,item\nn,pen\n")
    assert rows_of(run("predict", saved("unseen"), new))[0]["probability: buy"] == "1"
    for grown, asked in (([], ["--laplace"]), (["--laplace"], [])):
        (row,) = rows_of(run("predict", saved("unseen", *grown), new, *asked))
        assert row["probability: buy"] == "0.75"


def test_rows_with_no_target_or_no_weight_are_all_predicted(saved, file):
    new = file("Class,Sex,Age,Survived,Freq\n1st,Female,Adult,?,0\n3rd,Male,Adult,,4\n")
    assert [row["prediction"] for row in rows_of(run("predict", saved("titanic"), new))] == (
        ["Yes", "No"]
    )


def test_predicting_predictions_keeps_both(saved, file):
    tree = saved("unseen")
    first = run("predict", tree, CASES / "unseen.csv").out
    again = run("predict", tree, file(first))
    assert all(row["prediction"] == row["prediction (2)"] == row["y"] for row in rows_of(again))
    assert "(2)" in again.err


def test_a_missing_column_is_named(saved, file):
    for command in ("predict", "evaluate"):
        result = run(command, saved("unseen"), file("zone,y\nn,buy\n"))
        assert (result.status, result.out) == (2, "") and "'item'" in result.err


def test_a_header_alone_gives_a_header_alone(saved, file):
    assert run("predict", saved("unseen"), file("zone,item\n")).out.count("\n") == 1


def test_what_was_said_about_the_training_file_holds_for_the_next(saved, file):
    old = file("town,y\nŘež,a\nŘež,a\nÚstí,b\nÚstí,b\nÚstí,b\n", "old.csv", "cp1250")
    tree = saved(old, "--encoding", "cp1250")
    (row,) = rows_of(run("predict", tree, file("town,n\nŘež,1\n", encoding="cp1250")))
    assert (row["town"], row["prediction"]) == ("Řež", "a")


def test_a_layout_that_no_longer_fits_is_dropped(saved, file):
    tree = saved(file("made by me\nx,y\n1,a\n2,b\n", "old.csv"), "--skip", 1)
    assert [r["prediction"] for r in rows_of(run("predict", tree, file("x,z\n1,0\n2,0\n")))] == (
        ["a", "b"]
    )


def test_evaluate_counts_what_is_right(saved, file):
    new = file("zone,item,y\nn,pen,buy\nn,pen,skip\ns,pen,skip\nn,pad,buy\ns,ink,\n")
    record = run_json("evaluate", saved("unseen"), new)
    assert (record["rows"], record["leaves"], record["stopped_early"]) == (4, 3, 1)
    assert (record["accuracy"], record["baseline_accuracy"]) == (0.75, 0.5)
    assert record["confusion"] == [[2, 0], [1, 1]]
    assert record["precision"] == {"buy": pytest.approx(2 / 3), "skip": 1}
    assert record["recall"] == {"buy": 1, "skip": 0.5}
    assert not record["is_training_data"]


def test_evaluate_gives_rmse_for_numbers(saved, file):
    tree = saved(file("x,y\na,1.5\na,2.5\nb,10.5\n", "old.csv"))
    new = file("x,y\na,5\nb,6.5\n")
    assert run_json("evaluate", tree, new)["rmse"] == pytest.approx(12.5**0.5)
    assert [row["prediction"] for row in rows_of(run("predict", tree, new))] == ["2", "10.5"]
    nodes = run_json("evaluate", tree, new, "--nodes")["nodes"]
    assert nodes[1]["mean"] == {"before": 2, "now": 5}


def test_the_training_file_is_labelled_as_such(saved):
    result = run(
        "evaluate", saved("weights", "--weight", "n", "--target", "y"), CASES / "weights.csv"
    )
    assert "training rows    80" in result.out and "learned from this data" in result.err


def test_a_weight_that_is_gone_is_named(saved, file):
    result = run("evaluate", saved("titanic"), file("Class,Sex,Age,Survived\n1st,Male,Adult,No\n"))
    assert result.status == 0 and "no count 'Freq'" in result.err


def test_nodes_show_what_moved(saved, file):
    old = file("x,y\n" + "a,no\n" * 90 + "a,yes\n" * 10 + "b,no\nb,yes\n" * 50, "old.csv")
    new = file("x,y\n" + "a,no\n" * 45 + "a,yes\n" * 5 + "b,no\n" * 120 + "b,yes\n" * 30)
    tree = saved(old)
    lines = {
        line[2:7]: line[7:].split()
        for line in run("evaluate", tree, new, "--nodes").out.splitlines()
    }
    assert lines["x = a"] == ["50", "50.0%", "25.0%", "-25.0!", "10.0%", "10.0%", "0"]
    assert lines["x = b"] == ["150", "50.0%", "75.0%", "+25.0!", "50.0%", "20.0%", "-30.0!"]
    node = run_json("evaluate", tree, new, "--nodes")["nodes"][2]
    assert node["rows"] == {"before": 100, "now": 150}
    assert node["class_shares"]["yes"] == {"before": 0.5, "now": 0.2}


@pytest.mark.parametrize("format", FORMATS)
def test_every_export_has_the_real_cut(saved, format, tmp_path):
    tree = saved("rounded_rule")
    out = run("export", tree, "--format", format).out
    assert "0.0013" in out
    assert run("export", tree, "--format", format, "-o", tmp_path / "out").out == ""
    assert (tmp_path / "out").read_text() == out


@pytest.mark.parametrize("name", ["markup", "missing_only", "na_none", "bool", "unseen"])
def test_exported_code_agrees_with_predict(saved, name):
    tree = saved(name)
    rows = rows_of(run("predict", tree, CASES / f"{name}.csv"))
    columns = list(rows[0])[: list(rows[0]).index("prediction")]
    code, database = {}, sqlite3.connect(":memory:")
    exec(run("export", tree, "--format", "python").out, code)
    database.execute(f"CREATE TABLE t ({', '.join(f'[{column}]' for column in columns)})")
    for row in rows:
        cells = {column: row[column] or None for column in columns}
        assert str(code["predict"](cells)) == row["prediction"]
        database.execute(f"INSERT INTO t VALUES ({', '.join('?' * len(cells))})", [*cells.values()])
    answers = database.execute(f"SELECT {run('export', tree, '--format', 'sql').out} FROM t")
    assert [str(answer) for (answer,) in answers] == [row["prediction"] for row in rows]
    database.close()


def test_an_export_never_replaces_the_tree_or_its_data(saved, file):
    data = file("x,y\n1,a\n2,b\n")
    tree = saved(data)
    for path in (tree, data):
        before = path.read_text()
        assert run("export", tree, "-o", path).status == 2
        assert path.read_text() == before
