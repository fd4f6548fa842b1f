"""Scrambled input is read or refused. Each example is one that a fuzzer found a fault with."""

import json
from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.export.models import grown
from tests.reading.samples import contents, opened
from tui_tree.errors import UserError
from tui_tree.exporting import export
from tui_tree.language.labels import label
from tui_tree.language.parse import parse_condition
from tui_tree.reading.cell_parser import date_meanings, read_date
from tui_tree.storage.saved import load_model, model_text
from tui_tree.text import exact_date

ARFF = "@relation r\n@attribute d date yyyy-dd-MM\n@attribute c {p,q}\n@data\n"
TABLE = opened("a,n,d\nx,1,2024-01-01\nz,2.5,2024-02-03\n").table
seeded = settings(max_examples=200, derandomize=True)


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=14).map("".join)


@seeded
@given(made_of(*"'\"{},%?\\ \n01pq", "2003-01-02"))
@example("?,p\n? q '")
def test_arff_rows(rows):
    with suppress(UserError):
        assert list(contents(opened(ARFF + rows).table))[:2] == ["d", "c"]


@seeded
@given(
    st.sampled_from(["0000-12-31", "0001-01-01", "9999-12-31"]),
    st.sampled_from(["", " 00:00", "T23:59:59.9999999"]),
    st.sampled_from(["", "Z", "+14:00", "-12:00"]),
)
def test_any_date_can_be_shown(day, clock, zone):
    text = day + clock + zone
    for seconds in {read_date(text, None), *date_meanings(text)} - {None}:
        assert exact_date(seconds)[:4] in ("0001", "9999")


@seeded
@given(
    made_of(*"andx1,()'\"<=> ", " and ", " or ", "not ", " in ", " is ", "missing", "2024-01-31")
)
def test_conditions(text):
    with suppress(UserError):
        condition = parse_condition(text, TABLE)
        assert label(parse_condition(label(condition), TABLE)) == label(condition)


@settings(max_examples=40, derandomize=True)
@given(
    st.sampled_from(["name", "heading", "unit", "numerals"]),
    st.sampled_from([None, 1, "", [""], ["a"]]),
)
@example("name", "\ud800")
def test_a_saved_column(tmp_path_factory, key, value):
    record = json.loads(model_text(grown("golf", max_depth=1)))
    record["columns"][1][key] = value
    path = tmp_path_factory.mktemp("tree") / "t.json"
    path.write_text(json.dumps(record))
    with suppress(UserError):
        assert "CASE" in export(load_model(path), "sql")
