"""Derived columns, against pandas' own arithmetic."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.language.formulas import FORMULAS, FRAME, formulas
from tui_tree.engine.formulas import derived_column
from tui_tree.errors import UserError
from tui_tree.language.formulas import formula_text, parse_formula
from tui_tree.language.shape import named_formula, named_order, stand_ins
from tui_tree.reading.read import read

TABLE = read(FRAME).table


def cells(text):
    column = derived_column("new", parse_formula(text, TABLE), TABLE)
    values = map(column.cell, range(TABLE.length))
    return [{"True": 1, "False": 0, None: np.nan}.get(value, value) for value in values]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_has_the_values_that_pandas_gives(text):
    with np.errstate(all="ignore"):
        expected = (
            pd.Series(FORMULAS[text](FRAME)).astype("Float64").to_numpy(float, na_value=np.nan)
        )
    assert cells(text) == pytest.approx(np.where(np.isinf(expected), np.nan, expected), nan_ok=True)


@settings(max_examples=300)
@given(formulas() | st.sampled_from(sorted(FORMULAS)))
def test_a_formula_reads_back_without_its_data(text):
    written = formula_text(parse_formula(text, TABLE))
    assert formula_text(parse_formula(written, stand_ins(TABLE.columns))) == written
    assert cells(written) == pytest.approx(cells(text), nan_ok=True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a +", "needed at the end"),
        ("aa + 1", "no column 'aa'"),
        ("exp(a)", "no function 'exp'"),
        ("__import__('os')", "no function"),
        ("city + 1", "city"),
        ("city = Rome", "Rome"),
        ("month(a)", "column of dates"),
        ("day * 2", "day"),
        ("a ^ b", "whole number"),
        ("a and b", "for conditions"),
        ("(a + 1", "never closed"),
        ("1 + 2", "no column"),
        ("a b", "left over"),
        ("(" * 50 + "a" + ")" * 50, "nested"),
        ("a" + " + a" * 300, "at most"),
    ],
)
def test_a_mistake_is_named(text, said):
    with pytest.raises(UserError, match=said):
        parse_formula(text, TABLE)


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*"ab()+-*/^<>=!\"', .1", "day", "city", " and ", " not ", "log("]))
)
def test_any_text_is_a_formula_or_a_clear_error(pieces):
    try:
        assert len(cells("".join(pieces))) == TABLE.length
    except UserError as error:
        assert str(error)


def test_the_options_texts():
    assert named_formula("late = delay >= 15") == ("late", "delay >= 15")
    assert named_formula('"a = b" = a = b') == ("a = b", "a = b")
    assert named_order('dose: low, "a, b" ,high') == ("dose", ("low", "a, b", "high"))
    assert named_order("size: S < M < L") == ("size", ("S", "M", "L"))
    with pytest.raises(UserError, match="NAME = FORMULA"):
        named_formula("delay >= 15")
