"""Files that DuckDB counts give what our own reader does, or say why not."""

import gc
import gzip
import tempfile

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.databases.counting.tables import SIZES, assert_same_tree, mixed, opened
from tui_tree.errors import UserError
from tui_tree.reading import limits
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.databases.counting import csv, store
from tui_tree.workspace.edits import grown

QUESTION = {"target": "band", "ignore": ["amount"], "algorithm": "id3", "splits": "binary"}
FRAME = mixed(600).drop(columns="shop")


def assert_as_in_memory(path, in_memory=None, **options):
    ours = opened(str(path), in_database=True, max_depth=4, **options)
    theirs = opened(str(path) if in_memory is None else in_memory, max_depth=4, **options)
    kinds = [[(c.name, c.kind, c.levels, c.order) for c in w.table.columns] for w in (ours, theirs)]
    assert kinds[0] == kinds[1]
    assert_same_tree(grown(ours).tree, grown(theirs).tree)
    return ours


@pytest.mark.parametrize("name", BUNDLED)
def test_the_bundled_sets(name):
    assert_as_in_memory(name, algorithm="id3")


def text_of(frame=FRAME, **options):
    return frame.to_csv(index=False, **options)


@pytest.mark.parametrize(
    "text",
    [
        text_of(),
        text_of(sep=";", decimal=",", na_rep="N/A"),
        "\ufeffSales, by shop\r\n\r\n" + text_of(sep="\t", lineterminator="\r\n"),
        text_of(date_format="%d/%m/%Y %H:%M"),
        text_of(FRAME.assign(whole=FRAME.whole.abs().map("${},000".format))),
        text_of(FRAME[:300]) + "\n" + "," * 11 + "\n" + text_of(FRAME[300:]),
        FRAME.to_csv(),
    ],
    ids=["plain", "continental", "titled", "day first", "amounts", "joined", "indexed"],
)
def test_a_csv_as_people_save_it(tmp_path, text):
    (path := tmp_path / "it's [1]*.csv").write_bytes(text.encode())
    assert_as_in_memory(path, **QUESTION)


def test_what_comes_after_the_first_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(csv, "HEAD_BYTES", 200)
    days = [f"0{1 + n % 9}/0{1 + n % 7}/2020" for n in range(40)] + ["25/12/2020"] * 10
    frame = pd.DataFrame(
        {"day": days, "n": [*range(48), "oops", "oops"], "y": list("abb" * 17)[:50]}
    )
    (path := tmp_path / "late.csv.gz").write_bytes(gzip.compress(text_of(frame).encode()))
    notes = [note.text for note in assert_as_in_memory(path, target="y", use="n").notes]
    assert any("2 other cells became missing: 'oops'" in note for note in notes)
    frame.loc[30:, "n"] = "word"
    (path := tmp_path / "words.csv").write_text(text_of(frame))
    with pytest.raises(UserError, match="starts as numbers, but 20 of its cells are other text"):
        opened(str(path), in_database=True)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_folder(tmp_path, kind):
    (folder := tmp_path / "parts").mkdir()
    (folder / "_SUCCESS").touch()
    for start in (0, 200, 400):
        getattr(FRAME[start : start + 200], f"to_{kind}")(folder / f"{start}.{kind}", index=False)
    getattr(FRAME, f"to_{kind}")(whole := tmp_path / f"whole.{kind}", index=False)
    assert_as_in_memory(folder, str(whole), **QUESTION)
    with pytest.raises(UserError, match="add --in-database"):
        opened(str(folder))


def test_a_partitioned_folder_has_its_partitions_column(tmp_path):
    frame = FRAME[["x", "band", "size"]]
    frame.to_parquet(tmp_path / "parts", partition_cols=["size"])
    assert_as_in_memory(tmp_path / "parts", frame, target="band", algorithm="id3")


def test_what_pandas_noted_in_a_parquet_file(tmp_path):
    frame = FRAME.assign(
        size=pd.Categorical(FRAME["size"], SIZES, ordered=True),
        x=FRAME.x.astype("float32"),
        when=FRAME.when.dt.tz_localize("Asia/Tokyo"),
        skewed=pd.to_timedelta(FRAME.skewed.round(), "s"),
        times=FRAME.times + 2**60,
    )
    frame.sample(frac=1, random_state=0).to_parquet(path := tmp_path / "typed.parquet")
    assert_as_in_memory(path, **QUESTION)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", b"", "empty"),
        ("t.csv", b"a,b\n", "no rows"),
        ("t.csv", "a,b\ncafé,x\nthé,y\n".encode("cp1252"), "CSV in UTF-8"),
        ("t.json", b'[{"a": 1, "b": 2}]', "is neither"),
        ("t.csv", b"a,n,y\nx,1,u\nz,2,v\nTotal,3,\n", "--totals drop"),
        ("t.csv", b"a,n,y\nx,1,u\nz,2\nx,3,v\n", "Line: 3"),
        ("t.parquet", b"PAR1 and no more", "couldn't count"),
    ],
)
def test_a_file_that_cannot_be_counted_says_why(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=message):
        opened(name, in_database=True)


def test_the_files_of_a_folder_must_be_alike(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,a\n2,b\n")
    (tmp_path / "b.csv").write_text("y,x\na,1\nb,2\n")
    with pytest.raises(UserError, match="hasn't the same header"):
        opened(str(tmp_path), in_database=True)


def test_identifiers_are_judged_on_the_whole_table(in_parquet, as_if_large, monkeypatch):
    monkeypatch.setattr(store, "MOST_LISTED", 1500)
    rows = np.arange(2000)
    frame = pd.DataFrame({"n": rows + 7, "name": rows.astype(str), "y": rows % 3 == 0})
    frame = frame.assign(name="x" + frame.name, town=[f"t{n % 900}" for n in rows])
    workspace = opened(in_parquet(frame), "y", in_database=True)
    assert [column.name for column in workspace.whole.attributes] == ["n", "town"]
    assert workspace.whole.set_aside == {"n": "identifier: counts the rows"}
    assert "too many categories to count in the database" in workspace.notes[0].text


def test_a_weight_is_checked_beyond_the_sample(in_parquet, as_if_large):
    frame = mixed(3000)
    frame.loc[1234, "worth"] = -1
    with pytest.raises(UserError, match="'worth' is missing or under 0 in 1 row"):
        opened(in_parquet(frame), "band", weight="worth", in_database=True)


def test_the_copy_of_a_csv_is_private_and_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    workspace = opened("golf", in_database=True)
    (folder,) = tmp_path.glob("tui-tree-*")
    assert folder.stat().st_mode & 0o077 == 0
    assert not list(folder.iterdir())  # So a killed process leaves no rows behind.
    del workspace
    gc.collect()
    assert not folder.exists()


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_file_too_large_for_memory_is_refused(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(limits, "memory_size", lambda: 100_000)
    getattr(FRAME, f"to_{kind}")(path := tmp_path / f"large.{kind}", index=False)
    with pytest.raises(UserError, match="add --in-database"):
        tui_tree.rank(path, "band")
    assert len(tui_tree.rank(path, "band", in_database=True)) == 11


def test_a_date_that_means_missing(tmp_path):
    days = ["1900-01-01", "2020-01-01", "2020-06-01", "2021-01-01"] * 3
    (path := tmp_path / "days.csv").write_text(
        text_of(pd.DataFrame({"d": days, "y": list("baab") * 3}))
    )
    assert_as_in_memory(path, target="y", missing="1900-01-01", algorithm="id3")


def test_skipped_lines_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(csv, "HEAD_BYTES", 50)
    (tmp_path / "t.csv").write_text("x,y\n" + "1,a\n2,b\n" * 30 + "3\n4,a,b\n")
    workspace = opened("t.csv", "y", in_database=True, ragged="skip")
    assert workspace.whole.size == 60 and "Left out 2 lines" in workspace.notes[0].text


def test_a_named_index_and_a_name_that_duckdb_uses(tmp_path):
    frame = FRAME[["x", "band"]].assign(file_row_number=1).iloc[:, [0, 2, 1]]
    frame.set_index("x").to_parquet(path := tmp_path / "indexed.parquet")
    assert assert_as_in_memory(path, algorithm="id3").tree.target == "band"
    assert opened(str(path), in_database=True, test=0.3).test.size
