import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.spellings import UNITS, spelled_date, spelled_number, with_a_slip
from tui_tree.reading.cell_parser import (
    known_words,
    read_category,
    read_date,
    read_number,
    typed_date,
    typed_number,
)
from tui_tree.reading.dates import parse_dates
from tui_tree.reading.numbers import parse_numbers

randoms = st.randoms(use_true_random=True)
LAST_OF_JANUARY = 1_706_659_200


@settings(max_examples=500)
@given(randoms, st.sampled_from(".,"), st.sampled_from(list(UNITS)))
def test_a_number_is_the_one_that_was_spelled(random, decimal, unit):
    text, value = spelled_number(random, decimal, unit)
    assert read_number(text, decimal, unit) == value, text
    if decimal == "." and "e" not in text.lower():
        assert typed_number(text) == value, text


@settings(max_examples=500)
@given(randoms, st.sampled_from(["dmy", "mdy", "ymd"]))
def test_a_date_is_the_one_that_was_spelled(random, order):
    text, value = spelled_date(random, order)
    assert read_date(text, order) == value, text
    assert typed_date(text) in (value, None), text


@given(randoms)
def test_the_fast_way_with_iso_dates_is_the_parser(random):
    def two(below):
        return f"{random.randrange(below):02}"

    texts = []
    for _ in range(30):
        year = random.choice([0, 1, 1900, 2000, 9999, random.randrange(10_000)])
        seconds = random.choice(["", f":{two(62)}", f":{two(62)}.{random.randrange(10**6)}"])
        hours = random.choice("+-") + two(25)
        zone = random.choice(["", "Z", hours, hours + two(62), f"{hours}:{two(62)}"])
        clock = f"{random.choice('T ')}{two(25)}:{two(62)}{seconds}{zone}"
        texts.append(f"{year:04}-{two(14)}-{two(33)}{random.choice(['', clock, clock])}")
    expected = np.array([read_date(text, None) for text in texts], float)
    np.testing.assert_array_equal(parse_dates(texts, None, None, "mdy").values, expected)


@settings(max_examples=500)
@given(randoms)
def test_the_fast_way_with_plain_numbers_is_the_parser(random):
    text = with_a_slip(random, random.choice(["12", "-0.5", "+.25", "3.", "1.5e-3", "007"]))
    expected = np.array([read_number(text, ".", "")], float)
    np.testing.assert_array_equal(parse_numbers([text], None, None, ".").values, expected)


@pytest.mark.parametrize(
    ("text", "level"),
    [
        *[("1", "01"), ("1.0", "01"), ("001.", "01"), ("10", "10"), ("0.00", "0"), ("-2.0", "-2")],
        *[("YES", "Yes"), ("1.5", "1.5"), ("1.10", "1.10"), (".0", ".0"), ("", ""), ("2", "2")],
    ],
)
def test_a_text_finds_its_category(text, level):
    assert read_category(text, known_words(["01", "0", "-2", "Yes"])) == level


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("0,5", 0.5), (" 0.5 ", 0.5), ("1,200", 1200), ("1.200", 1.2), ("5,", 5), ("12%", 12)],
        *[("1,234e3", 1234), ("٣", 3), ("inf", None), ("nan", None), ("", None), ("5 k", None)],
    ],
)
def test_a_typed_number(text, value):
    assert typed_number(text) == value


def test_a_typed_date_is_never_guessed():
    for text in ["2024-01-31", "31/01/2024", "1/31/24", "31-Jan-24", " Jan 31, 2024 "]:
        assert typed_date(text) == LAST_OF_JANUARY
    for text in ["01/02/2024", "1.2.2024", "soon", ""]:
        assert typed_date(text) is None


def test_the_parser_loads_no_library():
    code = "import sys, tui_tree.reading.cell_parser; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
