import json
import re

import pandas as pd
import pytest

from tests.cli.running import CASES, run, run_json
from tui_tree.reading.bundled import BUNDLED


def words(text, start):
    (line,) = [line for line in text.splitlines() if line.startswith(start)]
    return line.removeprefix(start).split()


def test_the_golf_tree_is_the_textbook_one():
    out = run("grow", "golf").out
    leaves = [line for line in out.splitlines() if re.search(r"leaf \d+$", line)]
    assert [line.split("=")[1].split()[0].lower() for line in leaves] == (
        ["overcast", "strong", "weak", "high", "normal"]
    )
    assert words(out, "training rows") == ["14", "100.0%", "64.3%", "1.000", "0.000"]
    assert "--test" in out


def test_held_out_rows_are_reported_apart_from_training_rows():
    out = run("grow", "iris", "--test", "30%", "--algorithm", "id3").out
    assert words(out, "training rows")[:2] == ["105", "100.0%"]
    assert words(out, "held-out rows")[0] == "45"
    assert "test: 100% of 15 right" in out


def test_a_test_file_may_hold_classes_and_values_that_are_new(tmp_path):
    (new := tmp_path / "new.csv").write_text("item,y,zone\npad,buy,n\npen,wait,s\npen,,s\n")
    result = run("grow", CASES / "unseen.csv", "--test-file", new)
    assert words(result.out, "the test file")[:2] == ["2", "50.0%"]
    assert words(result.out, "wait") == ["0", "1", "0", "1", "0.0%", "–"]
    for told in ("1 test row stopped early", "'wait'", "Left 1 row"):
        assert told in result.err


def test_cross_validation_predicts_each_row_once(tmp_path):
    # With one row held out at a time, the other class is always the majority.
    (data := tmp_path / "d.csv").write_text("x,y\n" + "k,a\nk,b\n" * 5)
    out = run("grow", data, "--cross-validate").out
    assert words(out, "cross-validation")[:3] == ["10", "0.0%", "0.0%"]
    assert "not this tree" in out


def test_a_numeric_target_gets_rmse_and_r_squared():
    mpg = pd.read_csv(BUNDLED["cars"].path)["mpg"]
    _, rmse, r_squared, baseline = words(run("grow", "cars", "--max-depth", 2).out, "training rows")
    assert float(baseline) == pytest.approx(mpg.std(ddof=0), abs=1e-3)
    assert float(r_squared) == pytest.approx(1 - float(rmse) ** 2 / mpg.var(ddof=0), abs=1e-3)


@pytest.mark.parametrize(
    ("name", "options", "shown"),
    [
        ("tie", [], ["├ left"]),
        ("rounded_rule", [], ["dose <= 0.0013"]),
        ("missing_only", [], ["score is missing"]),
        ("na_none", [], ["region = NA"]),
        ("na_none", ["--ignore", "region"], ["cover = None"]),
        ("weights", ["--weight", "n", "--min-leaf", 10], ["80 rows", "├"]),
        ("id", ["--max-depth", 1], ["├ plan"]),
        ("bool", [], ["member = True", "member = False", "accuracy"]),
        ("markup", [], ["[red]", "[/x]", "O'Neil", "<5", "5+"]),
        ("numeric_rank", ["--max-depth", 1], ["├ x <= 3.5"]),
        ("weighted_children", ["--max-depth", 1], ["├ broad"]),
        ("close_floats", [], ["<= 4e-9"]),
    ],
)
def test_cases(name, options, shown):
    out = run("grow", CASES / f"{name}.csv", "--target", "y", *options).out
    assert [text for text in shown if text not in out] == []


def test_the_saved_tree_is_the_printed_one(tmp_path):
    out = run("grow", "titanic", "--algorithm", "c45", "-o", tmp_path / "t.json").out
    record = run_json("evaluate", tmp_path / "t.json", "titanic")
    assert f"{record['leaves']} leaves" in out
    assert words(out, "training rows")[:2] == ["2,201", f"{record['accuracy']:.1%}"]


def test_a_dash_sends_the_saved_tree_to_standard_output():
    assert json.loads(run("grow", "golf", "-o", "-").out)["format"] == "tui-tree"


def test_the_data_is_never_overwritten(tmp_path):
    text = (CASES / "unseen.csv").read_text()
    (data := tmp_path / "d.csv").write_text(text)
    (link := tmp_path / "link.json").symlink_to(data)
    for arguments in ([data, "-o", link], [CASES / "unseen.csv", "--test-file", data, "-o", data]):
        result = run("grow", *arguments)
        assert (result.status, result.out, data.read_text()) == (2, "", text)
        assert "another name" in result.err


def test_two_kinds_of_test_are_refused():
    result = run("grow", "iris", "--test", 0.3, "--test-file", "iris")
    assert result.status == 2 and "not both" in result.err


def test_a_test_file_is_laid_out_as_the_training_file_is(tmp_path):
    (old := tmp_path / "old.csv").write_text("town,y\nŘež,a\nÚstí,b\nÚstí,b\n", "cp1250")
    (new := tmp_path / "new.csv").write_text("town,y\nŘež,a\n", "cp1250")
    out = run("grow", old, "--encoding", "cp1250", "--test-file", new).out
    assert words(out, "the test file")[:2] == ["1", "100.0%"]
