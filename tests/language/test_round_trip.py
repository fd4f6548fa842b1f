"""Every label pastes back as the condition that it came from."""

import math
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_tree.engine.conditions import AllOf, Between, Not, OneOf
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError
from tui_tree.language.labels import label, quoted
from tui_tree.language.parse import parse_condition, parse_split
from tui_tree.language.shape import stand_ins
from tui_tree.text import visible

PIECES = [
    *"aAb15 ,\"'`“\\()[]<>=!≤-.\n\t\x1b\u2028\xa0ß",
    *["and", "or", "not", "in", "is", "at", "missing", "na", " and ", " or ", " in ", "<5", "\\n"],
]
awkward = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
numbers = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-2000, 2000).map(float)
moments = st.integers(-(2 * 10**15), 4 * 10**15).map(lambda microseconds: microseconds / 1e6)


@st.composite
def tables(draw):
    names = draw(st.lists(awkward, min_size=3, max_size=3, unique=True))
    levels = tuple(sorted(draw(st.sets(awkward, min_size=1, max_size=4))))
    columns = (
        Column(names[0], Kind.CATEGORICAL, np.zeros(1, np.uint8), levels),
        Column(names[1], Kind.NUMERIC, np.zeros(1)),
        Column(names[2], Kind.DATE, np.zeros(1)),
    )
    return Table(columns, 1)


@st.composite
def single_tests(draw, table):
    column = draw(st.sampled_from(table.columns))
    flag = st.booleans()
    is_date = column.kind is Kind.DATE
    if column.is_categorical or draw(flag):
        pool = st.sampled_from(column.levels) if column.levels else numbers
        values = draw(st.lists(pool, max_size=0 if is_date else 3, unique=True))
        return OneOf(column.name, tuple(values), draw(flag), draw(flag) and bool(values))
    low, high = sorted(draw(st.tuples(*[moments if is_date else numbers] * 2)))
    low, high = draw(st.sampled_from([(low, high), (-math.inf, high), (low, math.inf)]))
    ends = (draw(flag) and low > -math.inf, draw(flag) or high == math.inf)
    return Between(column.name, low, high, draw(flag), is_date, *ends)


@settings(max_examples=400)
@given(st.data(), tables())
def test_a_label_pastes_back(data, table):
    condition = data.draw(
        st.recursive(
            single_tests(table),
            lambda inner: inner.map(Not) | st.tuples(inner, inner).map(AllOf),
            max_leaves=3,
        )
    )
    text = label(condition)
    assert visible(text) == text
    assert parse_condition(text, table) == condition
    # A saved tree's filter is read with no data, and so with no list of values.
    unlisted = (replace(column, levels=()) for column in table.columns)
    assert parse_condition(text, stand_ins(unlisted)) == condition


@given(tables())
def test_a_name_pastes_back_as_a_split(table):
    for name in table.by_name:
        if quoted(name) == name or quoted(name) not in table.by_name:
            assert parse_split(quoted(name), table, lambda column: column.cell(0) is None) == name


@settings(max_examples=300)
@given(st.data(), tables())
def test_any_typing_gives_a_split_or_a_message(data, table):
    pieces = [*PIECES, *table.by_name, " = ", " < ", " at ", " or missing", "2020-01-01"]
    text = "".join(data.draw(st.lists(st.sampled_from(pieces), max_size=7)))
    try:
        split = parse_split(text, table, lambda column: column.cell(0) is None)
    except UserError as error:
        assert str(error)
    else:
        assert split in table.by_name or len(split.branches) >= 2
