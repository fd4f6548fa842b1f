"""The SQL in SQLite, the Python in Python and the rules by hand answer as the tree does."""

import csv
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from math import ulp

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.export.models import CASES, balanced, chain, grown, split_by_hand, unsplit
from tui_tree.engine.conditions import meets
from tui_tree.engine.grow import grow_below
from tui_tree.engine.settings import SplitStyle
from tui_tree.errors import UserError
from tui_tree.export import steps
from tui_tree.exporting import export
from tui_tree.language.labels import quoted
from tui_tree.language.parse import parse_condition
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.read import read_like
from tui_tree.storage.saved import load_model, save_model


def in_sqlite(model, rows, column_type=""):
    names = ", ".join('"{}" {}'.format(name.replace('"', '""'), column_type) for name in rows[0])
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({names})")
        slots = ", ".join("?" * len(rows[0]))
        database.executemany(f"INSERT INTO t VALUES ({slots})", [[*row.values()] for row in rows])
        return [row[0] for row in database.execute(f"SELECT {export(model, 'sql')} FROM t")]


def in_python(model, rows):
    module = {}
    exec(export(model, "python"), module)
    return [module["predict"](row) for row in rows]


def table_of(model, source):
    return read_like(source, model.formats, model.tree.columns).table


def at_node(tree, number):
    while not tree.nodes[number].summary.size:
        number = tree.parents[number]
    summary = tree.nodes[number].summary
    return tree.classes[summary.counts.argmax()] if tree.classes else summary.mean


def by_tree(model, table):
    return [at_node(model.tree, stop) for stop in model.tree.stops(table)]


def by_rules(model, table):
    rows, found = np.arange(table.length), {}
    pattern = r"^(?:IF (.*) THEN |OTHERWISE(?:, where (.*),)? )y = .*\[(?:leaf|node) (\d+): "
    for first, other, number in re.findall(pattern, export(model, "rules"), re.M):
        condition = parse_condition(first or other or "all rows", table)
        for row in rows[meets(condition, table, rows)]:
            found.setdefault(row, at_node(model.tree, int(number)))
    return [found[row] for row in rows]


def assert_same(model, found, expected):
    if model.tree.classes:
        assert list(map(str, found)) == expected
    else:
        assert found == expected


NAMES = ["a b", 'say "x"', "it's", "two\nlines", "select", "row", "a\\", "é;--", "{x}", '"""']
POOLS = {
    "words": ["Yes", "yes", " YES ", "No", "Été", "ÉTÉ", "E\u0301te\u0301", "Maybe\xa0", "?", None],
    "codes": ["AA", "Aa", "aa", "O'Neil", "[red]", 'a"b', "x\ny", "\\", "<=5", "N/A", "", None],
    "numbers": [-2.5, -1.0, 0.0, 0.0012, 0.0014, 4e-9, 3.0, 16777216.0, 16777217.0, None],
    "numerals": ["1", " 2", "3.5", "-4", "1e3", "?", "NA", "", None],
    "flags": [True, False, None],
    "days": ["2020-01-01", "2020-01-02", "2020-01-04", "1969-12-31", "?", None],
    "times": ["2020-01-01T06:00:00", "2020-01-01T06:00:01", "2020-01-02T00:00:00", None],
    "instants": [f"2020-01-01 06:00:00.{part}" for part in ("000100", "000300", "250000")] + [None],
}
NEW = {
    "words": ["Never", "mAYBE"],
    "codes": ["aA", "zz"],
    "numbers": [0.0013, 16777216.5, 1.5, -0.5, 1e300, 2**60 + 1, float("inf"), float("nan")],
    "numerals": ["1.5", "2.75", "many"],
    "flags": [],
    "days": ["2020-01-03", "2031-05-06"],
    "times": ["2020-01-01T12:00:00"],
    "instants": ["2020-01-01 06:00:00.000200"],
}
TYPED = {
    "words": ["{} != No", "{} in Yes, No", "not ({} = No)", "{} is missing"],
    "codes": ["{} not in AA, [red]", "{} = O'Neil or missing"],
    "numbers": ["{} at 0, 3", "-1 <= {} < 3", "{} in 0, 3", "{} != 0 or missing", "{} >= 3"],
    "numerals": ["{} at 2", "1 < {} <= 3.5 or missing", "{} is not missing", "{} < 2"],
    "flags": ["{} = true"],
    "days": ["{} = 2020-01-02", "{} != 2020-01-02", "{} < 2020-01-02", "{} at 2020-01-01"],
    "times": ["{} >= 2020-01-01 06:00:01"],
    "instants": ["{} < 2020-01-01 06:00:00.25"],
}
TARGETS = [["a", "O'Neil", 'q"\\\n.'], [0, 1, -1], [True, False], [-1.25, 0.1, 7.5]]


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_any_tree_on_any_rows(tmp_path, monkeypatch, random):
    monkeypatch.setattr(steps, "READABLE_NESTING", random.choice([0, 6]))
    kinds = dict(zip(random.sample(NAMES, 3), random.sample(list(POOLS), 3), strict=True))
    pools = {
        name: [cell for cell in POOLS[kind] if cell is not None or random.random() < 0.5]
        for name, kind in kinds.items()
    }
    train = {name: random.choices(pool, k=30) for name, pool in pools.items()}
    train["y"] = random.choices(random.choice(TARGETS), k=30)
    model, dataset = unsplit(
        pd.DataFrame(train), Roles("y", use=tuple(" ".join(name.split()) for name in kinds))
    )
    headings = list(kinds)
    kinds = dict(zip(dataset.table.by_name, kinds.values(), strict=False))
    for _ in range(random.randrange(4)):
        names = random.sample(list(kinds), random.choice([1, 1, 2]))
        text = " and ".join(random.choice(TYPED[kinds[n]]).format(quoted(n)) for n in names)
        try:
            model = split_by_hand(model, dataset, random.choice(model.tree.leaves), text)
        except UserError:
            continue
    limits = replace(model.settings, splits=random.choice(list(SplitStyle)), max_depth=5)
    save_model(replace(model, tree=grow_below(dataset, model.tree, 0, limits)), tmp_path / "t.json")
    model = load_model(tmp_path / "t.json")

    cells = {name: POOLS[kind] + NEW[kind] for name, kind in kinds.items()}
    rows = [{name: pool[at % len(pool)] for name, pool in cells.items()} for at in range(15)]
    rows += [{name: random.choice(pool) for name, pool in cells.items()} for _ in range(60)]
    rows = [dict(zip(headings, row.values(), strict=True)) for row in rows]
    table = table_of(model, pd.DataFrame(rows))
    expected = by_tree(model, table)
    assert_same(model, in_python(model, rows), expected)
    assert_same(model, in_sqlite(model, rows), expected)
    assert by_rules(model, table) == expected


@pytest.mark.parametrize(
    "path",
    [*(bundled.path for bundled in BUNDLED.values()), *sorted(CASES.glob("*.csv"))],
    ids=lambda path: path.stem,
)
def test_the_raw_text_of_real_files(path):
    model = grown(path)
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    expected = by_tree(model, table_of(model, path))
    assert_same(model, in_python(model, rows), expected)
    assert_same(model, in_sqlite(model, rows, "TEXT"), expected)
    assert_same(model, in_sqlite(model, rows, "NUMERIC"), expected)


def test_an_unseen_value_gets_the_answer_of_the_node_that_stops_it():
    model = grown(CASES / "unseen.csv")
    rows = [dict(zip((column.name for column in model.formats), ["n", "pad"], strict=False))]
    assert in_sqlite(model, rows) == in_python(model, rows) == ["buy"]


def test_missing_is_null():
    assert '"score" IS NULL' in export(grown(CASES / "missing_only.csv"), "sql")


@pytest.mark.parametrize(
    "make",
    [lambda: chain(2000), lambda: chain(2000, rising=False), lambda: balanced(2501)],
    ids=["rising chain", "falling chain", "5,001 nodes"],
)
def test_size_and_depth_are_no_limit(make):
    model, values = make(), [0, 1, 777, 1999, 2000]
    rows = [{"x": x} for x in [*values, None]]
    assert in_sqlite(model, rows) == in_python(model, rows) == [*values, -1]


def test_python_takes_the_types_that_people_have():
    days = ["2020-01-01", "2020-01-03", "2020-01-03", None]
    model = grown(pd.DataFrame({"day": days, "y": ["early", "late", "late", "early"]}))
    late = [
        date(2020, 1, 3),
        datetime(2020, 1, 2, 0, 0, 1),
        pd.Timestamp("2020-01-03"),
        "2020-01-03",
    ]
    late += [np.datetime64("2020-01-03")]
    early = [date(2020, 1, 2), None, pd.NaT, float("nan"), pd.NA, ""]
    answers = in_python(model, [{"day": day} for day in late + early])
    assert answers == ["late"] * len(late) + ["early"] * len(early)


def test_numbers_that_were_read_as_categories():
    frame = pd.DataFrame({"zone": [1, 2, 2, 3, 3, 3], "y": list("abbccc")})
    model = grown(frame, options=ReadOptions(categorical=("zone",)))
    rows = [{"zone": zone} for zone in (1, 2.0, "2", 4)]
    assert in_python(model, rows) == in_sqlite(model, rows) == list("abbc")


def test_classes_keep_their_type():
    for classes in ([0, 1], [False, True], ["01", "1a"]):
        model = grown(pd.DataFrame({"x": list("aabb"), "y": sorted(classes * 2)}))
        assert repr(in_python(model, [{"x": "a"}, {"x": "b"}])) == repr(classes)


def test_python_matches_names_loosely_and_names_an_absent_one():
    model = grown(pd.DataFrame({"Two\nwords": list("aabb"), "y": list("nnyy")}))
    assert in_python(model, [{"Two\nwords": "b"}, {" two_words": "b"}]) == ["y", "y"]
    with pytest.raises(KeyError, match="words"):
        in_python(model, [{"other": "b"}])


@pytest.mark.parametrize(
    "cells",
    [
        ["$1,200.50", "-$3", "($40)", "$ 7", "$1,000,000", "12-", "$"],
        ["1.234,5", "2,5", "-0,25", "1 000", "12", ",5"],
        ["12%", "7.5 %", "−3%", "1e2%", ".5%"],
        ["3 kg", "4.5kg", "10 kg", "0.1 kg"],
        ["13/01/2020", "02/03/2020", "3/2/20", "01.12.2019 23:30", "2020-01-20"],
        ["01/13/2020", "02/03/2020", "3/2/20 1:05 PM", "3/2/20 12:05 AM", "3/2/20 2:00 am"],
        ["3 Feb 2020", "March 1st, 2020", "Mon, 6 Jan 2020", "04-Sep-19", "Sept 2020", "2020-04"],
        ["2020-01-01T10:00:00+05:30", "2020-01-01T04:40:00Z", "2020-01-01T01:20:00-03:30"],
    ],
    ids=lambda cells: cells[0],
)
def test_python_reads_numbers_and_dates_as_the_file_spelled_them(cells):
    frame = pd.DataFrame({"x": cells, "y": [f"class {n}" for n in range(len(cells))]})
    model = grown(frame, Roles("y"))
    assert model.formats[0].kind != "categorical"
    assert in_python(model, frame.to_dict("records")) == frame["y"].tolist()


def test_a_number_that_means_missing():
    frame = pd.DataFrame({"x": [1, 2, 8, 9, -999], "y": list("aabbb")})
    model = grown(frame, options=ReadOptions(missing=("-999",)))
    rows = [{"x": x} for x in (-999, -999.0, "-999", -998)]
    assert in_python(model, rows) == in_sqlite(model, rows) == list("bbba")


def test_values_on_cuts_whose_decimals_are_hard_to_round():
    cuts = np.unique(np.random.default_rng(0).integers(1, 10**6, 30_000)) / 1e9
    hard = [
        cut for cut in cuts.tolist() if abs(Decimal(repr(cut)) - Decimal(cut)) > 0.498 * ulp(cut)
    ]
    values = [value for cut in hard for value in (cut, cut + ulp(cut))]
    frame = pd.DataFrame({"x": values, "y": np.arange(len(values)) + 0.5})
    model = split_by_hand(*unsplit(frame), 0, "x at " + ", ".join(map(repr, hard)))
    expected = by_tree(model, table_of(model, frame))
    assert in_sqlite(model, [{"x": value} for value in values]) == expected
