import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_tree.classroom.answers import numbers_in
from tui_tree.classroom.sums import worked_out
from tui_tree.errors import UserError


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.811 - 2/4", 0.311),
        ("0,811 − 2÷4 bits", 0.311),
        ("1 - 2 - 3", -4),
        ("8/4/2", 1),
        ("1 - (9/14)² - (5/14)^2", 90 / 196),
        ("-2^2 + 2**-1", -3.5),
        ("2^3^2", 512),
        ("2(1 + .5) x 3", 9),
        ("−1/4 × log₂(1/4) - 3/4 LOG2(3/4)", 0.5 + 0.75 * math.log2(4 / 3)),
        ("ln(8)/ln(2) + log10(1e3)", 6),
    ],
)
def test_a_sum_has_its_usual_value(text, value):
    assert float(worked_out(text)) == pytest.approx(value, rel=1e-11)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1/(2 - 2)", "no value"),
        ("log2(0)", "no value"),
        ("ln(-1)", "no value"),
        ("9^9^9^9", "no value"),
        ("(1 + 2", "isn't finished"),
        ("1 + 2)", r"has '\)'"),
        ("1 + 2 3", "has '3'"),
        ("log(8)", "which logarithm"),
        ("log2 8", "brackets"),
        ("2,100 - 5", "comma"),
        ("(" * 99 + "1" + ")" * 99, "too deeply"),
        ("-" * 199 + "1", "too deeply"),
        ("abs(-1)", "has 'a'"),
    ],
)
def test_anything_else_is_refused_with_the_reason(text, said):
    with pytest.raises(UserError, match=said):
        worked_out(text)


@given(st.lists(st.sampled_from([*"0179.,e+-*/^() ", "ln(", "log2("]), max_size=9))
def test_any_text_gives_a_number_that_can_be_judged_or_a_reason(parts):
    try:
        value = worked_out("".join(parts))
    except UserError:
        return
    assert float(numbers_in(value)[0]) == float(value)
