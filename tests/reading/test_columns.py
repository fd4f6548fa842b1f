import pytest

from tests.reading.samples import contents, kinds, notes, one_column, opened
from tui_tree.errors import UserError
from tui_tree.reading.read import read_row


def x(reading):
    return contents(reading.table)["x"]


@pytest.mark.parametrize(
    "cells",
    [
        ["1,234.5", "-12", "0.5"],
        ["1.234,5", "-12", "0,5"],
        ["1\xa0234,5", "−12", ",5"],
        ["1'234.50", "12-", ".5"],
        ["$1,234.50", "($12.00)", "$0.50"],
        ["1.234,50 €", "-12 €", "0,50€"],
        ["1234.5%", "-12 %", "0.5%"],
        ["1.2345E+03", "-１２", "+5e-1"],
    ],
)
def test_numbers_as_people_write_them(cells):
    reading = one_column(cells)
    assert x(reading) == ["1234.5", "-12", "0.5"]
    assert not reading.notes


def test_a_mark_that_reads_either_way_is_named():
    reading = one_column(["1,234", "987"])
    assert x(reading) == ["1234", "987"]
    assert "'1,234'" in notes(reading)
    assert "--decimal ," in notes(reading)
    assert x(one_column(["1,234", "987"], decimal=",")) == ["1.234", "987"]
    assert "'1.234'" in notes(one_column(["1.234", "987"], ";"))


def test_another_column_settles_the_mark():
    reading = opened("x;z\n3.750;1,5\n987;2,25\n")
    assert x(reading) == ["3750", "987"]
    assert not reading.notes


def test_units_beside_numbers():
    reading = one_column(["5 kg", "7.5 kg", "12kg"])
    assert x(reading) == ["5", "7.5", "12"]
    assert "'kg'" in notes(reading)


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd", "Crew"],
        ["2", "3", "4", "5more"] * 3,
        ["5 kg", "7 lb", "2 kg", "3 lb"],
        ["0 No"] * 200 + ["1 Yes"],
        ["9007199254740992", "9007199254740993"],
        ["10-19", "20-29", "30-39"],
        ["1.2.10", "1.3.11", "2.1.12"],
        ["10.0.0.1", "10.0.0.2"],
        ["may", "jun", "oct"],
    ],
)
def test_categories_that_resemble_numbers_or_dates(cells):
    reading = one_column(cells)
    assert kinds(reading)[0] == "categorical"
    assert x(reading) == cells


def test_a_few_words_among_numbers_are_shown_with_their_rows():
    cells = [str(n * 3) for n in range(300)]
    cells[7], cells[250] = "unknown", "12o"
    reading = one_column(cells)
    assert kinds(reading)[0] == "numeric"
    assert "'unknown' in row 8 (line 9), '12o' in row 251 (line 252)" in notes(reading)
    assert x(one_column(cells, categorical=("X",))) == cells


def test_asking_for_a_kind():
    assert x(one_column(["1", "a", "b"], numeric=("x",))) == ["1", "", ""]
    assert x(one_column(["007", "7"], categorical=("x",))) == ["007", "7"]
    assert x(one_column(["20240131", "20231225"], date=("x",))) == ["2024-01-31", "2023-12-25"]
    with pytest.raises(UserError, match="'x' can't be read as numbers: it has 'a' in row 1"):
        one_column(["a", "b"], numeric=("x",))
    with pytest.raises(UserError, match="both"):
        one_column(["1", "2"], numeric=("x",), categorical=("x",))


def test_infinity_is_named():
    reading = one_column(["1", "-inf", "3"])
    assert x(reading) == ["1", "", "3"]
    assert "infinity in 1 cell" in notes(reading)
    assert "row 2" in notes(reading)


@pytest.mark.parametrize("marker", ["", "?", " ? ", "NA", "N/A", "NaN", "null", "#DIV/0!", "#N/A"])
@pytest.mark.parametrize("others", [["1", "2"], ["red", "blue"], ["YES", "NO"], ["M", "F"]])
def test_missing(marker, others):
    reading = one_column([others[0], marker, others[1]])
    assert x(reading) == [others[0], "", others[1]]
    assert not reading.notes


@pytest.mark.parametrize("cells", [["None", "Full"], ["NA", "EU", "APAC"], ["NA", "EUR"]])
def test_values_that_are_not_missing(cells):
    assert x(one_column(cells)) == cells


def test_missing_can_be_overruled():
    assert x(one_column(["-999.0", "4", "-999"], missing=("-999",))) == ["", "4", ""]
    assert x(one_column(["?", "none", "a"], missing=("none",))) == ["?", "", "a"]
    assert x(one_column(["NA", "EU"], missing=("NA",))) == ["", "EU"]


def test_spellings_merge_under_the_commonest():
    reading = one_column(["yes", "Yes ", "Yes", "YES", "No", "no", "Cafe\u0301", "Café"])
    assert x(reading) == ["Yes"] * 4 + ["No"] * 2 + ["Café"] * 2
    assert reading.table["x"].levels == ("Café", "No", "Yes")
    assert "'YES' as 'Yes'" in notes(reading)
    assert ("Yes ", "Yes") in reading.formats[0].spellings
    typed = [read_row({"x": text}, reading.formats)["x"].cell(0) for text in (" yEs", "?", "New")]
    assert typed == ["Yes", None, "New"]


@pytest.mark.parametrize("cells", [["AA", "Aa", "aa"], ["AaBb", "AABB"], ["AAA", "Aaa"]])
def test_codes_stay_apart(cells):
    assert x(one_column(cells)) == cells


def test_lookalikes_are_named():
    assert "'>50K' and '>50K.'" in notes(one_column([">50K", ">50K.", "<=50K"]))


def test_booleans():
    reading = one_column(["TRUE", "FALSE", "", "true"])
    assert x(reading) == ["True", "False", "", "True"]
    assert reading.formats[0].boolean


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "1999-02-03"],
        ["2024/1/31", "1999/2/3"],
        ["31/01/2024", "03/02/1999"],
        ["1/31/24", "2/3/99"],
        ["31.01.2024", "3.2.1999"],
        ["31-Jan-24", "3 February 1999"],
        ["Jan 31, 2024", "Wednesday, February 3rd, 1999"],
        ["2024-01-31T01:30:00+01:30", "1999-02-03 00:00:00Z"],
        ["1/31/2024 12:00 AM", "2/3/1999 0:00"],
    ],
)
def test_dates(cells):
    reading = one_column(cells)
    assert kinds(reading)[0] == "date"
    assert x(reading) == ["2024-01-31", "1999-02-03"]
    assert not reading.notes


def test_times_keep_their_fractions():
    cells = ["1/31/2024 1:02:03.25 pm", "2/1/2024 12:30 PM"]
    assert x(one_column(cells)) == ["2024-01-31 13:02:03.250000", "2024-02-01 12:30:00"]


def test_dates_that_fit_both_orders_are_named():
    cells = ["01/02/2024", "03/04/2024"]
    assert "'01/02/2024' that fit both day first and month first" in notes(one_column(cells))
    assert x(one_column(cells, date_order="dmy")) == ["2024-02-01", "2024-04-03"]
    assert x(one_column(cells, date_order="mdy")) == ["2024-01-02", "2024-03-04"]
    assert x(one_column(["24/01/31"], date_order="ymd")) == ["2024-01-31"]


def test_another_column_settles_the_order():
    reading = opened("x,z\n01/02/2024,25/12/2024\n03/04/2024,01/01/2024\n")
    assert x(reading) == ["2024-02-01", "2024-04-03"]
    assert not reading.notes


def test_a_day_that_does_not_exist_is_named():
    reading = one_column(["2024-01-01", "2023-02-30", "2024-01-02", "2024-01-03"])
    assert kinds(reading)[0] == "date"
    assert "'2023-02-30' in row 2" in notes(reading)
