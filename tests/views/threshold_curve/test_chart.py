import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from tests.engine.tables import dataset
from tui_tree.drawing.canvas import RISING
from tui_tree.drawing.lines import plain
from tui_tree.engine.settings import Scoring
from tui_tree.views.threshold_curve.arithmetic import gain_curve
from tui_tree.views.threshold_curve.chart import GUTTER, ThresholdChart


@pytest.fixture(scope="module")
def chart():
    """Seven rows of one class at 0 and at 10, and one of the other at 20 and at 30."""
    data = dataset({"x": [0] * 7 + [10] * 7 + [20, 30]}, ["many"] * 14 + ["few"] * 2)
    curve = gain_curve(data, data.cases, data.attributes[0], Scoring())
    return ThresholdChart.of(curve, data, data.cases, 30)


def test_the_gain_is_a_solid_line_of_three_steps(chart):
    rows = [row[GUTTER:] for row in plain(chart.lines(1, [], GUTTER + 31, 9)).splitlines()]
    assert re.fullmatch(" {10}┏━+●━+┓", rows[0])
    assert rows[3].endswith("┗━━━━━━━━━")
    assert rows[4].startswith("━━━━━━━━━━┛")


def test_the_classes_share_one_scale(chart):
    rows = plain(chart.lines(1, [], 78, 6)).splitlines()
    tallest = {row.split()[0]: max(map(RISING.find, row)) for row in rows[3:5]}
    assert tallest == {"few": 1, "many": 7}


def test_the_picture_has_only_level_and_upright_strokes(chart):
    (line,) = ElementTree.fromstring(chart.svg([1], "all rows", [], "")).findall("{*}polyline")
    points = [point.split(",") for point in line.get("points").split()]
    assert len(points) == 6
    assert all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(points))
