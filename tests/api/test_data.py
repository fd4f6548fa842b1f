import subprocess
import sys
from collections import namedtuple
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tui_tree
from tui_tree import UserError
from tui_tree.reading.bundled import BUNDLED

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
PENGUINS = pd.read_csv(BUNDLED["penguins"].path)
FORMS = {
    "polars": pl.from_pandas,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "arrow": pa.Table.from_pandas,
    "batch": pa.RecordBatch.from_pandas,
    "duckdb": lambda frame: duckdb.from_arrow(pa.Table.from_pandas(frame)),
    "columns": lambda frame: frame.to_dict("list"),
    "records": lambda frame: frame.to_dict("records"),
    "named tuples": lambda frame: [
        namedtuple("Row", frame.columns)(*row) for row in frame.to_numpy()
    ],
    "structured": lambda frame: frame.to_records(index=False),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_form_gives_the_tree_of_the_file(form):
    expected = tui_tree.grow("penguins", "species", algorithm="id3")
    tree = tui_tree.grow(form(PENGUINS), "species", algorithm="id3")
    assert str(tree) == str(expected)
    assert list(tree.predict(form(PENGUINS))) == list(expected.predict("penguins"))


TYPES = {
    "whole": ([1, 2, 3, None], "numeric", 2.5),
    "long": ([2**60, 2**60, 2**60 + 1, None], "categorical", None),
    "truth": ([True, True, False, None], "categorical", None),
    "decimal": ([Decimal(1), Decimal(2), Decimal(3), None], "numeric", 2.5),
    "day": ([date(2024, 1, day) for day in (1, 2, 4)] + [None], "date", "2024-01-03"),
    "zoned": (
        [datetime(2024, 1, day, tzinfo=UTC) for day in (1, 2, 4)] + [None],
        "date",
        "2024-01-03",
    ),
    "span": ([timedelta(seconds=n) for n in (1, 2, 3)] + [None], "numeric", 2.5),
    "list": ([[1], [1], [2, 3], None], "categorical", None),
    "struct": ([{"a": 1}, {"a": 1}, {"a": 2}, None], "categorical", None),
}


@pytest.mark.parametrize("library", [pl.DataFrame, pa.table], ids=["polars", "arrow"])
@pytest.mark.parametrize(("values", "kind", "threshold"), TYPES.values(), ids=TYPES)
def test_a_column_keeps_its_kind_beside_a_gap(library, values, kind, threshold):
    best = tui_tree.rank(library({"x": values, "y": list("aabb")})).iloc[0]
    assert (best.kind, best.score, best.threshold) == (kind, 1, threshold)


def test_an_enum_is_an_ordered_category():
    doses = ["low", "medium", "high"]
    frame = pl.DataFrame({"dose": pl.Series(doses, dtype=pl.Enum(doses)), "y": list("aab")})
    assert "dose <= medium" in str(tui_tree.grow(frame, splits="binary"))


def test_polars_needs_no_pyarrow():
    program = """
import sys
sys.modules["pyarrow"] = None
import polars as pl, tui_tree
frame = pl.DataFrame({"a": ["u", "v", None], "n": [1, None, 3], "y": ["p", "q", "q"]})
frame = frame.with_columns(c=pl.col("a").cast(pl.Categorical))
print(*tui_tree.grow(frame.drop("y"), frame["y"]).predict(frame))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "p q q\n"


X, Y = np.array([[5, 1.0], [5, 2], [5, 3], [5, 4]]), ["no", "no", "yes", "yes"]


@pytest.mark.parametrize(
    "y",
    [
        Y,
        np.array(Y),
        np.array(Y)[:, None],
        pd.Series(Y, index=[9, 8, 7, 6]),
        pd.DataFrame({"y": Y}),
        pd.Categorical(Y),
        pl.Series(Y),
        pa.array(Y),
        pa.chunked_array([Y]),
    ],
    ids=lambda y: type(y).__name__,
)
def test_a_target_may_be_values(y):
    tree = tui_tree.grow(X, y)
    assert "x1 <= 2.5" in str(tree)
    assert list(tree.predict([[0, 2.4], [0, 2.6]])) == ["no", "yes"]
    assert tree.evaluate(X[::-1], y)["accuracy"] == 0


def test_an_arrays_target_may_be_a_place():
    table = np.array([[0, 7], [0, 8], [1, 9], [1, 10]])
    assert list(tui_tree.grow(table, 0).predict(table[:, 1:])) == [0, 0, 1, 1]


def test_values_neither_hide_a_column_nor_are_explained_by_themselves():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [4, 1, 3, 2]})
    assert set(tui_tree.rank(frame, Y).name) == {"x", "y"}
    assert set(tui_tree.rank(frame, frame.y).name) == {"x"}
    assert list(frame) == ["x", "y"] and list(frame.y) == [4, 1, 3, 2]


def test_one_row_and_records_to_predict():
    tree = tui_tree.grow("golf", algorithm="id3")
    row = {"Outlook": "Sunny", "Humidity": "High", "Wind": "Weak"}
    assert tree.predict(row).item() == "No"
    assert tree.predict(pd.Series(row, name=7)).to_dict() == {7: "No"}
    assert list(tree.predict([row, {"Outlook": "Overcast"}])) == ["No", "Yes"]


@pytest.mark.parametrize(
    ("data", "target", "message"),
    [
        (X, Y[:3], "4 rows, and the target 3 values"),
        (X, X, "one target, and this has 2 columns"),
        (X, X.tolist(), "one target, and this has 2 columns"),
        ("golf", Y, "give that column's name"),
        (X[0], None, "rows and columns"),
        ([[1, 2], [3]], None, "differ in length"),
        ({"a": [1, 2], "b": [1]}, None, "isn't a table"),
        ([], None, "empty"),
        (pl.Series([1]), None, "not polars.Series"),
        (pl.DataFrame(), None, "empty"),
    ],
)
def test_what_is_no_table_is_refused(data, target, message):
    with pytest.raises(UserError, match=message):
        tui_tree.grow(data, target)


def test_an_array_must_be_as_wide_as_the_trees_data():
    with pytest.raises(UserError, match=r"needs 2 of them.* not 1"):
        tui_tree.grow(X, Y).predict(X[:, :1])


@pytest.mark.parametrize(
    "rows", [[{"id": 2**60 + 1}, {"id": None}], {"id": [2**60 + 1, None]}, [[2**60 + 1], [None]]]
)
def test_a_gap_leaves_long_numbers_in_other_records_alone(rows):
    frame = pd.DataFrame({"id": [2**60, 2**60 + 1] * 5, "y": ["a", "b"] * 5})
    assert tui_tree.grow(frame, "y", algorithm="id3").predict(rows)[0] == "b"


def test_classes_come_back_as_the_frame_has_them():
    for y in (["true", "false"] * 5, pd.Categorical([2**60, 2**60 + 1] * 5)):
        frame = pd.DataFrame({"a": list("pq") * 5, "y": y})
        assert tui_tree.grow(frame, "y").predict(frame).tolist() == list(y)


def test_a_duckdb_interval_is_seconds():
    rows = "values (interval 1 day, 'a'), (interval 2 day, 'b'), (interval 3 day, 'b')"
    tree = tui_tree.grow(duckdb.sql(f"from ({rows}) v(d, y)"), "y", algorithm="id3")
    assert f"d <= {1.5 * 86_400:.0f}" in str(tree)


def test_a_row_of_a_frame_with_numbered_columns_is_one_row():
    frame = pd.DataFrame([[0, 0], [0, 1]] * 5)
    assert tui_tree.grow(frame, ("a", "b") * 5).predict(frame.iloc[1]).tolist() == ["b"]


def test_a_column_of_arrow_lists_is_categories():
    lists = pd.array([[1], [2]] * 5, pd.ArrowDtype(pa.list_(pa.int64())))
    frame = pd.DataFrame({"a": lists, "y": ["p", "q"] * 5})
    assert tui_tree.grow(frame, "y").predict(frame).tolist() == ["p", "q"] * 5


@pytest.mark.parametrize(
    ("data", "message"),
    [(pd.DataFrame, "the class"), (pa.table([[1], [2]], names=["a", "a"]), "the same name")],
)
def test_what_only_looks_like_a_frame_is_refused(data, message):
    with pytest.raises(UserError, match=message):
        tui_tree.grow(data)
