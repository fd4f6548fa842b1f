from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_tree.drawing.canvas import Canvas, peaks
from tui_tree.drawing.lines import line_width, plain
from tui_tree.drawing.scales import Scale
from tui_tree.engine.table import Column, Kind


def seconds(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def dates(first, last):
    return Scale(seconds(first), seconds(last), is_date=True)


def around(values, kind=Kind.NUMERIC):
    values = np.array(values, dtype=float)
    return Scale.around(Column("x", kind, values), values)


@pytest.mark.parametrize(
    ("scale", "labels"),
    [
        (Scale(0.05, 0.42), "0.1 0.2 0.3 0.4"),
        (Scale(-1200, 2500), "-1,000 0 1,000 2,000"),
        (Scale(0, 0.13, is_share=True), "0% 5% 10%"),
        (Scale(1, 3, is_count=True), "1 2 3"),
        (Scale(1, 700, is_log=True), "1 10 100"),
        (dates("2019-06-01", "2023-02-01"), "2020 2021 2022 2023"),
        (dates("2024-01-15", "2024-04-20"), "2024-02 2024-03 2024-04"),
        (dates("2024-01-01 17:00", "2024-01-02 13:00"), "18:00 2024-01-02 06:00 12:00"),
    ],
)
def test_ticks_are_round(scale, labels):
    assert [text for _, text in scale.ticks(5)] == labels.split()


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=3))
def test_any_numbers_get_an_axis(values):
    scale = around(values)
    assert all(0 <= scale.cell(value, 10) < 10 for value in values)
    assert len(scale.ticks(5)) <= 7


@given(st.lists(st.integers(-62_135_596_800, 253_402_300_799), min_size=1, max_size=2))
def test_any_dates_get_an_axis(values):
    assert len(around(values, Kind.DATE).ticks(5)) <= 7


def test_an_outlier_does_not_squash_the_rest():
    scale = around([*range(1000), 1e9])
    assert scale.is_trimmed
    assert scale.high < 1100
    assert not around(range(1000)).is_trimmed


def test_thinning_keeps_a_narrow_peak():
    across, up = np.arange(10_000.0), np.zeros(10_000)
    up[4321] = 1
    assert peaks(Scale(0, 10_000), across, across + 1, up, 10).tolist() == [
        0,
        0,
        0,
        0,
        1,
        0,
        0,
        0,
        0,
        0,
    ]


def test_a_step_holds_its_level_and_a_part_with_no_step_is_empty():
    starts, stops, levels = np.array([[1.0, 4], [4, 5], [0.7, 0.2]])
    found = peaks(Scale(0, 8), starts, stops, levels, 8)
    assert np.nan_to_num(found, nan=-1).tolist() == [-1, 0.7, 0.7, 0.7, 0.2, -1, -1, -1]


def test_drawing_over_half_a_wide_character_keeps_the_width():
    canvas = Canvas(7, 1)
    canvas.write(0, 0, [("日本語", "")])
    canvas.put(1, 0, "x")
    canvas.put(4, 0, "y")
    assert plain(canvas.lines()) == " x本y\n"
    assert line_width(canvas.lines()[0]) == 7
