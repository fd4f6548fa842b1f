"""No row is dropped, and no value changed, without evidence in the file."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.samples import contents, kinds, notes, one_column, opened
from tui_tree.reading import blocks
from tui_tree.reading.read import read_like
from tui_tree.reading.sources import Piped

PEOPLE = (
    "name,age,town,pay\nAnn,31,Oslo,5\nBo,45,Bern,7\nCy,28,Oslo,4\nDi,52,Bern,9\nEd,39,Oslo,6\n"
)


@pytest.mark.parametrize(
    "last",
    [
        *["Suma,,,", "Suma,33,,", "Total Recall,1990,,", "Total,12,,8", "Sum Ting,,,3"],
        *["Mary Lee,,,", "Mad Max: Fury Road,,,", "(500) Days,,,", "#5,,,", "Flo,,,31", ",40,,"],
    ],
)
def test_a_last_row_is_data(last):
    assert opened(PEOPLE + last + "\n").table.length == 6


@pytest.mark.parametrize(
    "last",
    [
        "Suma,195,,31",
        "Total,,,31",
        "Total,5,,",
        "Total,,,",
        "All,195,,31",
        ",,,31",
        "Source: HR,,,",
    ],
)
def test_a_last_row_shows_that_it_is_not(last):
    reading = opened(PEOPLE + last + "\n")
    assert reading.table.length == 5
    assert "Left out row 6" in notes(reading)


def test_a_phrase_under_numbers_is_a_footnote():
    assert opened("n,y\n1,a\n2,b\n3,a\nas of May,\n").table.length == 3


@pytest.mark.parametrize(
    ("second", "rows"),
    [
        ("ND,<LOD,clean", 5),
        ("ND,ND,", 5),
        ("low,none,clean", 5),
        ("mg/L,ppb,", 4),
        ("[x],(z),-", 4),
    ],
)
def test_the_row_under_the_header(second, rows):
    reading = opened(f"lead,zinc,y\n{second}\n1.2,3.4,bad\n2.2,1.4,bad\n0.2,0.4,ok\n0.3,0.1,ok\n")
    assert reading.table.length == rows
    assert ("--units drop" if rows == 5 else "--units keep") in notes(reading)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("sky,go\nclear,yes\ngrey,no\nsky,go\nclear,yes\ngrey,no\n", 4),
        ("a,yes\nb,no\na,yes\nb,no\n", 4),
        ("Sky,Rain,Play\nSky,Rain,Play\nSky,Dry,Rest\nSea,Rain,Play\n", 4),
        ("# rooms,y\n1,a\n2,b\n3,a\n", 3),
        ("colour,n\n#ff0000,1\n#N/A,2\n# 5,3\n", 3),
        ("#ff0000,1\n#00ff00,2\n#0000ff,3\n", 3),
    ],
)
def test_rows_that_resemble_headers_or_comments(content, rows):
    assert opened(content).table.length == rows


def test_a_bar_starts_a_comment_only_after_a_full_stop():
    assert contents(opened("1,no.|17\n2,yes. | 18\n3,no.\n").table)["column 2"] == [
        "no.",
        "yes.",
        "no.",
    ]
    assert contents(opened("n,y\n1,a|b\n2,c\n3,c\n").table)["y"] == ["a|b", "c", "c"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["'a,b'", r"'it\'s'", "c"], ["a,b", "it's", "c"]),
        (["'80s", "'90s'", "O'Neil"], ["'80s", "'90s'", "O'Neil"]),
    ],
)
def test_single_quotes(cells, values):
    assert contents(one_column(cells, ",").table)["x"] == values


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0", "1", "2", "3+"], [0, 1, 2, 3]),
        (["< 1 year", "2 years", "5 years", "10+ years"], [1, 2, 5, 10]),
        (["≤0,5", "1,5", "2,5", ">=1.000,5"], [0.5, 1.5, 2.5, 1000.5]),
    ],
)
def test_bounds_are_numbers(cells, values):
    reading = one_column(cells)
    assert reading.table["x"].values.tolist() == values
    assert "has bounds" in notes(reading)


@pytest.mark.parametrize("cells", [["<=50", ">50"], ["5", ">5"], ["<=30", "31-40", ">40"]])
def test_bounds_that_name_groups(cells):
    reading = one_column(cells * 2)
    assert (contents(reading.table)["x"], reading.notes) == (cells * 2, ())


def test_a_bound_in_new_data_or_as_a_gap():
    formats = one_column(["1", "9"]).formats
    assert read_like(Piped(b"x\n<5\n"), formats, ["x"]).table["x"].cell(0) == 5
    assert contents(one_column(["<5", "5", "7"], missing=("<5",)).table)["x"] == ["", "5", "7"]


@given(st.integers(0, 599), st.sampled_from(["{}", '"{}"', " {}"]), st.sampled_from(["x,y", "y,x"]))
def test_a_code_is_found_in_any_row(row, form, header):
    codes = [str(10_000 + n) for n in range(600)]
    codes[row] = "02110"
    lines = [{"x": form.format(code), "y": "01" if n % 2 else "a"} for n, code in enumerate(codes)]
    content = "\n".join([header, *(f"{line[header[0]]},{line[header[2]]}" for line in lines)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", 2000)
        patch.setattr(blocks, "_BLOCK_BYTES_A_COLUMN", 0)
        assert contents(opened(content).table)["x"] == codes


@pytest.mark.parametrize(
    "cells", [["0", "10", "0.5"], ["01.5", "02", "3.5"], ["05", *"123456789" * 3]]
)
def test_zeros_that_make_no_code(cells):
    reading = one_column(cells)
    assert kinds(reading)[0] == "numeric"
    np.testing.assert_array_equal(reading.table["x"].values, list(map(float, cells)))


def test_categories_that_are_numbers_are_in_their_order():
    assert one_column(["10", "9", "-1", "2.5"], categorical=("x",)).table["x"].levels == (
        "-1",
        "2.5",
        "9",
        "10",
    )


def test_codes_that_are_the_same_number_match_only_themselves():
    formats = one_column(["7", "007", "08"], categorical=("x",)).formats
    reading = read_like(Piped(b"x\n7\n007\n7.0\n8.0\n"), formats, ["x"])
    assert contents(reading.table)["x"] == ["7", "007", "7.0", "08"]
