"""Small files that would take gigabytes or minutes, and formats that aren't read."""

import gzip
import io
import json
import os
import pickle
import sqlite3
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import closing, suppress

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.cli.running import run
from tests.reading.samples import opened, workbook
from tui_tree.errors import UserError
from tui_tree.reading import limits

TABLE = [["a", "y"], [1, "p"], [2, "q"], [3, "p"]]
FRAME = pd.DataFrame(TABLE[1:], columns=TABLE[0])


def written(write):
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def with_member(data, name, change):
    def write(out):
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
            for each in old.namelist():
                new.writestr(each, change(old.read(each)) if each == name else old.read(each))

    return written(write)


def far_in_open_document():
    far = (
        b'<table:table-row table:number-rows-repeated="90000"><table:table-cell/></table:table-row>'
        b'<table:table-row><table:table-cell table:number-columns-repeated="1000"/>'
        b'<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
        b"</table:table>"
    )
    data = written(lambda out: FRAME.to_excel(out, engine="odf"))
    return with_member(data, "content.xml", lambda xml: xml.replace(b"</table:table>", far))


SPREAD = {
    "a new key in each record": lambda: json.dumps([{f"k{n}": 1} for n in range(30_000)]),
    "a new label in each column": lambda: json.dumps({f"k{n}": {f"r{n}": 1} for n in range(9000)}),
    "sparse rows": lambda: (
        "@relation r\n" + "@attribute a real\n" * 9000 + "@data\n" + "{0 1}\n" * 9000
    ),
    "short lines": lambda: (
        ",".join(f"c{n}" for n in range(9000)) + "\n" + ("1," * 8999 + "1\n") * 20 + "1\n" * 9000
    ),
    "a far cell": lambda: workbook(TABLE, far="ALL90000"),
    "the last cell": lambda: workbook(TABLE, far="XFD1048576"),
    "a far cell in OpenDocument": far_in_open_document,
}


@pytest.mark.parametrize("form", SPREAD)
def test_a_table_that_is_mostly_left_out(form):
    with pytest.raises(UserError, match="limit is 20,000,000 left out"):
        opened(SPREAD[form]())


def test_a_far_cell_with_only_a_colour_is_no_matter():
    far = b'<row r="90000"><c r="ALL90000" s="0"/><c r="ALM90000" s="0"></c></row></sheetData>'
    data = with_member(
        workbook(TABLE), "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</sheetData>", far)
    )
    assert opened(data).table.length == 3


def zipped(out):
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", "1,a\n" * 10**6)


@pytest.mark.parametrize(
    "pack",
    [
        lambda: gzip.compress(b"1,a\n" * 10**6),
        lambda: written(zipped),
        lambda: pd.DataFrame({"a": np.zeros(2 * 10**6, np.int8)}).to_parquet(),
    ],
)
def test_a_file_that_unpacks_to_too_much(monkeypatch, pack):
    monkeypatch.setattr(limits, "ANY_FILE_UNPACKS_TO", 10**6)
    with pytest.raises(UserError, match="unpacks to more than 1 MB"):
        opened(pack())


@pytest.mark.parametrize("piece", ["1", "1 ", "1,", "0", " ", "'", "<", "#", "a", "m/", "\\", "{"])
@pytest.mark.parametrize(
    "form",
    ["x\ty\n{0}x\ta\n2\tb\n", "{0}x\ty\n1\ta\n", "@relation r\n@attribute a real\n@data\n{0}x\n"],
)
def test_a_long_cell_takes_no_longer_than_its_length(form, piece):
    start = time.process_time()
    with suppress(UserError):
        opened(form.format(piece * 40_000))
    assert time.process_time() - start < 3


def database(path, connect):
    with closing(connect(str(path))) as connection:
        connection.execute("CREATE TABLE t (a int)")
    return path.read_bytes()


def tarred(out):
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))


OTHER_FORMATS = {
    "SQLite": lambda path: database(path, sqlite3.connect),
    "DuckDB": lambda path: database(path, duckdb.connect),
    "Feather": lambda _: written(FRAME.to_feather),
    "ORC": lambda _: FRAME.to_orc(),
    "pickle": lambda _: pickle.dumps(FRAME),
    "NumPy": lambda _: written(lambda out: np.save(out, np.ones(3))),
    "tar archive": lambda _: written(tarred),
    "cut short": lambda _: FRAME.to_parquet()[:-9],
    "XML": lambda _: FRAME.to_xml(parser="etree"),
    "web page": lambda _: FRAME.to_html().encode("utf-8-sig"),
    "LIBSVM": lambda _: "+1 1:0.5 3:2\n-1 2:1 3:4\n",
}


@pytest.mark.parametrize("name", OTHER_FORMATS)
def test_another_format_is_named(tmp_path, name):
    with pytest.raises(UserError, match=name):
        opened(OTHER_FORMATS[name](tmp_path / "data"))


def test_running_out_of_memory(monkeypatch):
    def fail(*_, **__):
        raise pd.errors.ParserError("Error tokenizing data. C error: out of memory")

    monkeypatch.setattr(pd, "read_csv", fail)
    result = run("rank", "golf")
    assert (result.status, result.out) == (2, "")
    assert "isn't enough memory" in result.err


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that closes streams")
@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("rank - <&-", 2, "input is closed"),
        ("rank golf >&-", 2, "output is closed"),
        ("rank titanic 2>&-", 0, ""),
    ],
)
def test_a_closed_stream(command, status, said):
    line = ["sh", "-c", f'"$0" -m tui_tree {command}', sys.executable]
    ran = subprocess.run(line, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (status, bool(said))
    assert said in ran.stderr
    assert "note:" not in ran.stdout
