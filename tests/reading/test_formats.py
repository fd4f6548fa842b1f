import bz2
import gzip
import io
import json
import lzma
import sys
import zipfile

import pandas as pd
import pytest

from tests.reading.samples import assert_clean, contents, kinds, notes, opened, text
from tui_tree.errors import UserError
from tui_tree.reading import limits
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.read import read

FRAME = pd.read_csv(io.StringIO(text()))
DATED = FRAME.assign(sold=pd.to_datetime(FRAME["sold"]))
ARFF = r"""% A comment
@RELATION shop
@attribute 'shoe size' {1, 2, 3}
@attribute price REAL
@attribute sold date "dd/MM/yyyy"
@attribute remark string
@attribute y {NA, Yes, yes}
@data
1, 2.5, 01/02/2024, 'it\'s, 5% off', NA  % another
% and another
2, ?, "03/04/2024", "b", Yes
{2 05/06/2024, 3 c, 4 yes}
"""


def zipped(*contents):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.csv", content)
    return out.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_compressed(pack):
    packed = pack(text().encode())
    assert_clean(opened(packed))
    with pytest.raises(UserError, match="cut short"):
        opened(packed[:-30])


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_workbooks(tmp_path, suffix):
    path = tmp_path / f"book.{suffix}"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["Hello"]}).to_excel(book, sheet_name="Cover", index=False)
        DATED.to_excel(book, sheet_name="Sales", index=False, startrow=2, startcol=1)
        pd.DataFrame({"a": [1, 2], "b": [True, False]}).to_excel(book, sheet_name="B", index=False)
    reading = read(path)
    assert_clean(reading)
    assert "Read the sheet 'Sales'" in notes(reading)
    assert reading.row_name(0) == "row 1 (row 4 of the sheet)"
    for sheet in ("b", "3"):
        other = opened(path.read_bytes(), sheet=sheet)
        assert contents(other.table) == {"a": ["1", "2"], "b": ["True", "False"]}
    with pytest.raises(UserError, match="Did you mean 'Sales'"):
        opened(path.read_bytes(), sheet="sale")


def test_arff_is_taken_at_its_word():
    reading = opened(ARFF)
    assert kinds(reading) == ["categorical", "numeric", "date", "categorical", "categorical"]
    assert contents(reading.table) == {
        "shoe size": ["1", "2", "1"],
        "price": ["2.5", "", "0"],
        "sold": ["2024-02-01", "2024-04-03", "2024-06-05"],
        "remark": ["it's, 5% off", "b", "c"],
        "y": ["NA", "Yes", "yes"],
    }
    assert not reading.notes
    with pytest.raises(UserError, match="line 13"):
        opened(ARFF + "1,2,3,4,5,6\n")


@pytest.mark.parametrize(
    "content",
    [
        *(FRAME.to_json(orient=shape) for shape in ("records", "columns", "split", "index")),
        FRAME.to_json(orient="records", lines=True),
        json.dumps(FRAME.to_dict("list")),
        '// exported\n{"count": 5, "items": ' + FRAME.to_json(orient="records") + "}",
    ],
)
def test_json(content):
    assert_clean(opened(content))


def test_nested_json():
    reading = opened('[{"a": {"b": 1}, "c": [1]}, {"a": {"b": 2}}]')
    assert contents(reading.table) == {"a.b": ["1", "2"], "c": ["[1]", ""]}


def test_parquet(monkeypatch):
    data = DATED.to_parquet()
    assert_clean(opened(data))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UserError, match=r"\.\[parquet\]"):
        opened(data)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text().encode())))
    reading = read("-")
    assert_clean(reading)
    assert reading.location is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("a,b\n", "a header but no rows"),
        ("[]", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff", "isn't a table"),
        (bytes(200), "isn't a table"),
        ("<!DOCTYPE html>\n<p>a, b</p>\n", "isn't a table"),
        ("[[1, 2], 3]", "doesn't hold a table"),
        ('[{"a": 1},\n{"a": }]', "line 2"),
        (b"\xd0\xcf\x11\xe0 and so on", "workbook can't be opened"),
        (zipped("a", "b"), "2 files"),
    ],
    ids=range(11),
)
def test_what_is_no_table(content, message):
    with pytest.raises(UserError, match=message):
        opened(content)


@pytest.mark.parametrize(
    "options",
    [{"encoding": "martian"}, {"separator": "ab"}, {"skip": -1}, {"skip": 99}, {"decimal": "x"}],
)
def test_bad_options(options):
    with pytest.raises(UserError, match=next(iter(options))):
        opened(text(), **options)


def test_too_many_columns():
    with pytest.raises(UserError, match="limit is 100,000"):
        opened(("1," * limits.MOST_COLUMNS + "1\n") * 2)


def test_wrong_paths(tmp_path):
    (tmp_path / "sales.csv").write_text("a")
    with pytest.raises(UserError, match=r"Did you mean 'sales\.csv'"):
        read(tmp_path / "sale.csv")
    with pytest.raises(UserError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(UserError, match="Download the file first"):
        read("http://127.0.0.1/sales.csv")


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets(name):
    reading = read(name)
    assert reading.table.length == len(BUNDLED[name].path.read_text().splitlines()) - 1
    assert (reading.name, reading.location, reading.notes) == (name, name, ())
    assert len(BUNDLED[name].teaches) < 58


def test_a_file_wins_over_a_bundled_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "golf").write_bytes(text().encode())
    assert_clean(read("golf"))
    assert read("golf").location == str(tmp_path / "golf")
