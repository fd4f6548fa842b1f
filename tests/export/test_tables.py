"""The leaf table, rules, and CSV."""

import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.export.models import grown
from tui_tree.describing.prediction import outcome
from tui_tree.engine.dataset import Summary
from tui_tree.errors import UserError
from tui_tree.export import spreadsheet
from tui_tree.export.spreadsheet import to_csv
from tui_tree.exporting import export
from tui_tree.reading.options import Roles

STEPS = pd.DataFrame({"x": range(0, 16, 2), "y": [-1.5] * 2 + [2.5, 3.5] * 2 + [9.5] * 2})


def parsed(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_the_leaf_table_keeps_formulas_as_text_and_negative_numbers_as_numbers():
    frame = pd.DataFrame({"=x": ["a", "a", "b"], "y": ["@sum", "@sum", "-1"]})
    rows = parsed(export(grown(frame, Roles("y", task="classify")), "leaves"))
    assert rows[0][:5] == ["leaf", "rule", "rows", "coverage", "prediction"]
    assert [row[4] for row in rows[1:]] == ["-1", "'@sum"]
    assert parsed(export(grown(STEPS, max_depth=2), "leaves"))[-1][4] == "-1.5"


def test_rules_read_as_if_then():
    lines = export(grown("titanic", max_depth=1), "rules").splitlines()
    assert lines[0] == "IF Sex = Female THEN Survived = Yes  [leaf 1: 470 rows, 73%]"
    assert lines[-1] == "OTHERWISE Survived = No  [node 0: 2,201 rows, 68%]"


def test_a_mean_with_a_large_offset_keeps_the_digits_that_differ():
    tree = grown(STEPS, max_depth=0).tree
    (node,) = tree.estimates_below(0, [Summary(2, None, 1e9 + 0.25, 0.25)])
    assert outcome(tree, node) == "1,000,000,000.25 ± 0.50"


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "-1-cmd|' /C'!A0"]
)
def test_a_formula_stays_text(text):
    assert parsed(to_csv(pd.DataFrame({text: [text]}))) == [["'" + text]] * 2


@pytest.mark.parametrize(
    "text", ["-5", "-1,234.5", "-1e-7", "-12%", "-", 'a "b", c', "a\rb", "a\nb", "a;=1", "NA", ""]
)
def test_other_text_is_unchanged(text):
    assert parsed(to_csv(pd.DataFrame({"a": [text]}))) == [["a"], [text]]


def test_every_kind_of_column(monkeypatch):
    monkeypatch.setattr(spreadsheet, "CHUNK_ROWS", 2)
    columns = [
        [-0.1, np.nan, 3.0],
        np.array([0.5, 2, np.nan], np.float32),
        pd.array([-1, None, 2**60 + 1], "Int64"),
        [True, False, True],
        pd.Categorical(["=a", None, "b"]),
        pd.to_datetime(["2020-01-02", None, "2021-03-04"]),
        pd.array([True, 1, None], object),
    ]
    frame = pd.DataFrame(dict(enumerate(columns))).set_axis(list("aabcdef"), axis=1)
    assert to_csv(frame).splitlines() == [
        "a,a,b,c,d,e,f",
        "-0.1,0.5,-1,True,'=a,2020-01-02,True",
        ",2,,False,,,1",
        "3,,1152921504606846977,True,b,2021-03-04,",
    ]
    assert to_csv(frame[:0]) == "a,a,b,c,d,e,f\n"


def test_a_wrong_format_gets_the_nearest():
    with pytest.raises(UserError, match="Did you mean 'mermaid'"):
        export(grown("golf"), "mermade")


def test_the_table_of_formats_imports_no_numpy():
    code = "import sys, tui_tree.export.formats; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
