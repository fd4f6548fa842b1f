from argparse import ArgumentParser

import numpy as np
import pandas as pd
import pytest

from tests.reading.samples import contents, kinds, opened, text
from tui_tree.cli.reading_options import add_reading_options, reading_options
from tui_tree.errors import UserError
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read, read_like, read_row
from tui_tree.reading.sources import Piped

TRAINING = """Code;Price;Day;Zone;Word;Member
007;1,5;25/12/2024;NA;Yes;TRUE
x;2,5;01/02/2024;EU;No;FALSE
"""
NAMES = ["Code", "Price", "Day", "Zone", "Word", "Member"]
EXPECTED = dict(
    zip(NAMES, (["012"], ["1234"], ["2024-04-03"], ["NA"], ["Yes"], ["True"]), strict=True)
)


@pytest.fixture
def formats():
    return opened(TRAINING).formats


def test_frames_with_every_sort_of_column():
    frame = pd.DataFrame(
        {
            "category": pd.Categorical([2, None, 1], [3, 2, 1]),
            "nullable": pd.array([1, None, 3], "Int64"),
            "boolean": pd.array([True, None, False], "boolean"),
            "moment": pd.to_datetime(["2024-01-01 01:00+01:00", None, "2024-01-02 01:00+01:00"]),
            "wait": pd.to_timedelta([1, None, 2], "min"),
            "mixed": [" a", None, 5],
            7: [0.5, np.inf, 1],
        },
        index=[9, 9, 2],
    )
    before = frame.copy()
    reading = read(frame)
    assert contents(reading.table) == {
        "category": ["2", "", "1"],
        "nullable": ["1", "", "3"],
        "boolean": ["True", "", "False"],
        "moment": ["2024-01-01", "", "2024-01-02"],
        "wait": ["60", "", "120"],
        "mixed": ["a", "", "5"],
        "7": ["0.5", "", "1"],
    }
    assert reading.table["category"].levels == ("1", "2")
    assert reading.cells(np.array([0]))["moment"].tolist() == ["2024-01-01 01:00:00+01:00"]
    pd.testing.assert_frame_equal(frame, before)


def test_arrow_dates():
    days = pd.array([pd.Timestamp("2024-01-31").date(), None], "date32[pyarrow]")
    assert contents(read(pd.DataFrame({"day": days})).table) == {"day": ["2024-01-31", ""]}


def test_a_frame_is_shared_but_its_later_changes_are_not():
    frame = pd.DataFrame({"x": [0.5, 1.5], "y": ["a", "b"]})
    reading = read(frame)
    assert np.shares_memory(reading.table["x"].values, frame["x"].to_numpy())
    frame.loc[0, "x"] = 9
    assert reading.table["x"].values[0] == 0.5


def test_a_frame_that_is_stored_by_rows_gives_columns_in_one_piece():
    frame = pd.DataFrame(np.arange(12.0).reshape(4, 3), copy=False)
    assert all(column.values.flags.c_contiguous for column in read(frame).table.columns)


def test_cells_are_as_written():
    reading = opened(",n,w\n0,007,yes\n1,1.50,YES\n2,NA,\n")
    assert reading.cells().to_numpy().tolist() == [
        ["0", "007", "yes"],
        ["1", "1.50", "YES"],
        ["2", "NA", ""],
    ]


def test_changing_a_kind_shares_the_other_columns():
    reading = opened("n,m,y\n007,1,a\n7,2,b\n")
    changed = reading.with_kinds(ReadOptions(categorical=("N",)))
    assert changed.table["n"].levels == ("007", "7")
    assert changed.table["m"] is reading.table["m"]
    assert changed.fingerprint == reading.fingerprint
    assert kinds(changed.with_kinds(ReadOptions())) == kinds(reading)


def test_fingerprints_follow_the_content():
    assert opened(text()).fingerprint != opened(text().replace("80", "81")).fingerprint
    prints = [
        read(pd.DataFrame({"x": [1.0, x], "y": ["a", y]})).fingerprint
        for x, y in [(2, "b"), (2, "b"), (3, "b"), (2, "c")]
    ]
    assert prints[0] == prints[1]
    assert len(set(prints)) == 3


@pytest.mark.parametrize(
    "content",
    [
        "Code;Price;Day;Zone;Word;Member\n012;1.234;03/04/2024;NA;yes;1\n",
        "Title\n member ,WORD,zone,day,price,code\ntrue,YES,NA,2024-04-03,1234.0,012\n",
    ],
)
def test_a_new_file_is_read_as_the_training_file_was(formats, content):
    reading = read_like(Piped(content.encode()), formats, NAMES)
    assert contents(reading.table) == EXPECTED


def test_a_new_file_that_plainly_differs(formats):
    content = b"Price;Day\n1.5;12/25/2024\n1.234;01/02/2024\n2.25;12/26/2024\n"
    reading = read_like(Piped(content), formats, ["Day"])
    assert contents(reading.table) == {
        "Price": ["1.5", "1.234", "2.25"],
        "Day": ["2024-12-25", "2024-01-02", "2024-12-26"],
    }


def test_every_absent_column_is_named(formats):
    with pytest.raises(UserError, match="'Day', 'Zone'"):
        read_like(Piped(b"Price\n1\n"), formats, ["Price", "Day", "Zone"])


def test_rows_of_which_nothing_is_known_still_get_read(formats):
    reading = read_like(Piped(b'Price\n""\n?\n3\n'), formats, ["Price"])
    assert contents(reading.table) == {"Price": ["", "", "3"]}


def test_a_new_file_with_no_rows(formats):
    reading = read_like(Piped(b"Price,Code,other\n"), formats, ["Price"])
    assert reading.cells().shape == (0, 3)


def test_a_new_file_without_a_header():
    formats = opened("1,a\n2,b\n3,a\n").formats
    reading = read_like(Piped(b"5,b\n"), formats, ["column 1"])
    assert contents(reading.table) == {"column 1": ["5"], "column 2": ["b"]}


def test_a_new_frame_gives_only_the_needed_columns(formats):
    frame = pd.DataFrame({"code": [7.0, None], "Price": [1, 2], "other": [1, 2]})
    reading = read_like(frame, formats, ["Code"])
    assert contents(reading.table) == {"Code": ["007", ""]}
    assert reading.find("Price").values.tolist() == [1, 2]
    assert read_like(frame[:0], formats, ["Code", "Price"]).table.length == 0


def test_a_typed_row(formats):
    typed = dict(zip(NAMES, ["012", "1.234", "3/4/2024", "NA", " yes", "true"], strict=True))
    assert contents(read_row(typed, formats)) == EXPECTED
    assert contents(read_row({"price": "1.5"}, formats))["Word"] == [""]
    with pytest.raises(UserError, match="'Price' needs a number, not 'cheap'"):
        read_row({"Price": "cheap"}, formats)


def test_the_command_line_gives_the_options():
    parser = ArgumentParser()
    add_reading_options(parser)
    assert reading_options(parser.parse_args([])) == ReadOptions()
    typed = ["--missing", "-999", "--missing", "x", "--no-header", "--skip", "0", "--date", "d"]
    expected = ReadOptions(missing=("-999", "x"), header=False, skip=0, date=("d",))
    assert reading_options(parser.parse_args(typed)) == expected
