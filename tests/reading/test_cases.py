"""The small files in cases/reading, each of which stands for a kind of fault."""

import csv
import io

import pytest

from tests.cli.running import CASES, run, run_json
from tests.reading.samples import contents, notes
from tests.ui.screen import exploring
from tui_tree.reading.read import read
from tui_tree.reading.roles import prepare

FOLDER = CASES / "reading"


@pytest.mark.parametrize(
    ("name", "column", "cells"),
    [
        ("typed_numbers.xlsx", "weight", ["1.234", "1.125", "2", "", "3"]),
        ("merged.xlsx", "region", ["North"] * 3 + ["South"] * 3),
        ("last_date.csv", "valid_to", ["2020-01-01", "2021-01-01"] + ["9999-12-31 23:59:59"] * 2),
        ("long_ids.json", "a", ["1152921504606846977", "1152921504606846978", ""]),
        ("not_a_total.csv", "movie", ["Alien", "Heat", "Jaws", "Total Recall"]),
        ("not_units.csv", "y", ["clean", "bad", "bad", "ok", "ok"]),
        ("single_quotes.csv", "size", ["1.5", "2.5", "7.5", "9.5"]),
        ("spaces.arff", "c", ["p", "q", "p"]),
        ("comment.arff", "c", ["p", "q", "p"]),
        ("weights.arff", "c", ["q", "p"]),
        ("date_pattern.arff", "d", ["2003-02-01", "2010-12-11"]),
    ],
)
def test_cells(name, column, cells):
    assert contents(read(FOLDER / name).table)[column] == cells


@pytest.mark.parametrize(
    ("name", "target", "rows", "best", "gain"),
    [
        ("merged.xlsx", "y", 6, "region", 1),
        ("last_date.csv", "y", 4, "valid_to", 1),
        ("late_key.json", "y", 3, "a", 0.918296),
        ("orange.tab", "go", 4, "sky", 1),
        ("joined.csv", "credit", 4, "pay", 1),
        ("name_is_value.csv", "Play", 5, "Rain", 0.970951),
        ("comment_commas.csv", "ok", 4, "site", 1),
        ("single_quotes.csv", "ok", 4, "size", 1),
        ("zip.csv", "late", 8, "zip", 1),
        ("gbk.csv", "出门", 4, "天气", 1),
        ("cp1251.csv", "гулять", 4, "погода", 1),
    ],
)
def test_rankings(name, target, rows, best, gain):
    ranking = run_json("rank", FOLDER / name, "--algorithm", "id3")
    first = ranking["attributes"][0]
    assert (ranking["target"], ranking["rows"], first["name"]) == (target, rows, best)
    assert first["score"] == pytest.approx(gain, abs=1e-6)


def dataset(name):
    return prepare(read(FOLDER / name)).dataset


def test_roles():
    assert dataset("zero_class.csv").classes == ("01", "02")
    assert list(dataset("small_id.csv").set_aside) == ["patient_id"]
    assert list(dataset("level.csv").set_aside) == ["title"]
    weighted = dataset("weights.arff")
    assert (weighted.target.name, weighted.weights.tolist()) == ("c", [5, 2])


def test_a_date_after_2262():
    assert contents(read(FOLDER / "int96.parquet").table)["t"][0].startswith("9999-12-31")


def test_an_encoding_is_named():
    assert "Windows-1251, which gives 'погода'" in notes(read(FOLDER / "cp1251.csv"))


@pytest.fixture
def grow(tmp_path):
    def saved(name):
        assert (
            run("grow", FOLDER / name, "--algorithm", "id3", "-o", tmp_path / "t.json").status == 0
        )
        return tmp_path / "t.json"

    return saved


def predicted(tree, name):
    return list(csv.DictReader(io.StringIO(run("predict", tree, FOLDER / name).out)))


def test_bounds_lie_at_the_ends(grow):
    levels = read(FOLDER / "bounds.csv").table["level"].values
    assert (levels[0], levels[-1]) == (5, 100)
    rows = predicted(grow("bounds.csv"), "bounds.csv")
    assert all(row["prediction"] == row["y"] for row in rows)
    assert len({row["leaf"] for row in rows}) == 3


def test_a_number_finds_its_category(grow):
    rows = predicted(grow("code_train.arff"), "code_test.csv")
    assert [row["prediction"] for row in rows] == ["a", "b", "c"]


def test_a_class_is_found_with_a_full_stop(grow):
    result = run_json("evaluate", grow("dot_train.csv"), FOLDER / "dot_test.csv")
    assert result["accuracy"] == 1
    assert "'low.' as 'low'" in " ".join(result["notes"])


async def test_the_calendars_edges_on_the_screen(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text((FOLDER / "last_date.csv").read_text() + "0001-01-01T00:00+01:00,b\n")
    async with exploring(str(path)) as screen:
        await screen.press("enter")
        assert "9999-12-31" in screen.text
        for key in "tcbCaprD":
            assert await screen.press(key, "escape")
        assert len(screen.app.explorer.workspace.tree.leaves) > 1
