"""What a file stores as a number, a time, a label or a merged cell is taken at its word."""

import io
import json
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow
import pyreadstat
import pytest
from pyarrow import parquet

from tests.reading.samples import contents, kinds, notes, opened, workbook
from tui_tree.errors import UserError
from tui_tree.reading.read import read, read_like
from tui_tree.reading.sources import Piped

LONG = [2**60 + 1, 2**60 + 2, None]


def in_workbook(cells):
    return opened(workbook([["x", "y"], *([cell, "a"] for cell in cells)]))


def in_json(cells):
    return opened(json.dumps([{"x": cell} for cell in cells]))


def in_frame(cells):
    return read(pd.DataFrame({"x": pd.Series(cells, dtype=object)}))


def in_parquet(cells):
    out = io.BytesIO()
    parquet.write_table(pyarrow.table({"x": cells}), out)
    return opened(out.getvalue())


@pytest.mark.parametrize("source", [in_workbook, in_json, in_frame])
def test_a_number_among_texts_with_another_decimal_mark(source):
    assert source([1.234, "2,5", "3,75", "4,5"]).table["x"].values.tolist() == [
        1.234,
        2.5,
        3.75,
        4.5,
    ]


@pytest.mark.parametrize("source", [in_json, in_frame, in_parquet])
@pytest.mark.parametrize("sign", [1, -1])
def test_long_numbers_beside_a_gap(source, sign):
    cells = [cell and sign * cell for cell in LONG]
    assert contents(source(cells).table)["x"] == [str(cell or "") for cell in cells]


@pytest.mark.parametrize("source", [in_workbook, in_frame, in_parquet])
def test_times_and_durations_are_seconds(source):
    assert source([time(9, 30), time(0, 0, 5)]).table["x"].values.tolist() == [34_200, 5]
    waits = [timedelta(hours=26), timedelta(minutes=1)]
    assert source(waits).table["x"].values.tolist() == [93_600, 60]


def test_a_tree_on_times_reads_them_as_text_too():
    reading = in_workbook([time(9, 30), "10:00", time(11)])
    assert "read as seconds" in notes(reading)
    assert reading.table["x"].values.tolist() == [34_200, 36_000, 39_600]
    new = read_like(Piped(b"x\n9:30\n26:00:00\n5\n"), reading.formats, ["x"])
    assert new.table["x"].values.tolist() == [34_200, 93_600, 5]


def test_true_is_not_one():
    assert contents(in_json([True, 1, "a", "b"]).table)["x"] == ["True", "1", "a", "b"]


def test_decimals():
    assert in_parquet([Decimal("1.234"), None]).table["x"].cell(0) == 1.234


def test_a_stored_date_keeps_its_day_among_texts():
    found = in_workbook([date(2024, 1, 2), "25/12/2024", "03/04/2024"])
    assert contents(found.table)["x"] == ["2024-01-02", "2024-12-25", "2024-04-03"]


@pytest.mark.parametrize("source", [in_frame, in_parquet, lambda c: in_json(list(map(str, c)))])
def test_the_calendars_edges(source):
    found = contents(source([datetime.min, datetime.max]).table)["x"]
    assert found == ["0001-01-01", "9999-12-31 23:59:59"]


def test_a_year_far_beyond_the_calendar():
    frame = pd.DataFrame({"x": np.array([2**60, "NaT", 0], "datetime64[s]")})
    assert contents(read(frame).table)["x"] == ["9999-12-31 23:59:59", "", "1970-01-01"]


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_merged_cells_hold_their_value(engine):
    index = pd.MultiIndex.from_product([["North", "South"], ["a", "b"]], names=["region", "shop"])
    out = io.BytesIO()
    pd.DataFrame({"n": [1, 2, 3, 4]}, index).to_excel(out, engine=engine)
    assert contents(opened(out.getvalue()).table)["region"] == ["North", "North", "South", "South"]


def test_merged_titles_headings_and_footnotes():
    rows = [["Sales"], ["town", "Price"], [None, "low", "high"], ["a", 1, 2], ["b", 3], ["c", 4, 5]]
    book = workbook([*rows, ["Source: the shop"]], ["A1:C1", "A2:A3", "B2:C2", "B5:C5", "A7:C7"])
    assert contents(opened(book).table) == {
        "town": ["a", "b", "c"],
        "low": ["1", "3", "4"],
        "high": ["2", "3", "5"],
    }


def test_a_key_that_few_records_have_is_not_last():
    reading = opened('[{"a": 1, "y": 1}, {"a": 2, "y": 0, "remark": "x"}, {"a": 3, "y": 1}]')
    assert list(reading.table.by_name) == ["a", "remark", "y"]


SURVEY = pd.DataFrame(
    {"AGE": [*range(20, 31), 99], "SEX": [1, 2, None] * 4, "TOWN": ["a", "b"] * 6}
)


@pytest.mark.parametrize("kind", ["sav", "dta", "xport", "por"])
def test_statistical_files(tmp_path, monkeypatch, kind):
    labels = {"SEX": {1: "man", 2: "woman"}, "AGE": {99: "refused"}}
    has_labels = kind in ("sav", "dta")
    more = {"variable_value_labels": labels} if has_labels else {}
    getattr(pyreadstat, f"write_{kind}")(SURVEY, tmp_path / "survey", **more)
    data = (tmp_path / "survey").read_bytes()
    reading = opened(data)
    assert contents(reading.table)["SEX"][:3] == (
        ["man", "woman", ""] if has_labels else ["1", "2", ""]
    )
    assert (kinds(reading)[0], reading.table["TOWN"].levels) == ("numeric", ("a", "b"))
    assert ("'refused' for 99" in notes(reading)) == has_labels
    with pytest.raises(UserError, match="file can't be read"):
        opened(data[:300])
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(UserError, match=r"\.\[stats\]"):
        opened(data)


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_files_from_another_writer(version):
    out = io.BytesIO()
    frame = pd.DataFrame(
        {"size": pd.Categorical(["big", "small"]), "day": pd.to_datetime(["2024-01-31"] * 2)}
    )
    frame.to_stata(out, version=version, write_index=False, convert_dates={"day": "td"})
    assert contents(opened(out.getvalue()).table) == {
        "size": ["big", "small"],
        "day": ["2024-01-31"] * 2,
    }
