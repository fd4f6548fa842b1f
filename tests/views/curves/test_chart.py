from xml.etree import ElementTree

import numpy as np
import pytest

from tests.engine.test_decisions import CALLS, DATA, sales
from tests.views.curves.test_arithmetic import curves_of, workspace_of
from tests.views.test_charts import HOSTILE
from tui_tree.drawing import figure
from tui_tree.drawing.lines import line_width, plain
from tui_tree.views.curves.chart import CurveChart, Kind

LATER = sales(a=1, b=20, c=3, d=30, e=60)


def test_the_reading_is_of_the_cutoff_on_each_set_of_rows():
    chart = CurveChart(curves_of(workspace_of(DATA, LATER, payoff=CALLS)), Kind.PROFIT)
    training, test = (" ".join(line.split()) for line in plain(chart.reading(2, 100)).splitlines())
    assert training == "cutoff 0.4 training picks 40.0% recall 85.3% precision 55.0% payoff 5,600"
    assert test == "test picks 40.0% recall 78.9% precision 45.0% payoff 4,400"


def test_a_payoff_in_millions_fits_the_narrowest_screen():
    payoff = {pair: 1000 * value for pair, value in CALLS.items()}
    chart = CurveChart(curves_of(workspace_of(DATA, LATER, payoff=payoff)), Kind.ROC)
    training, _ = chart.reading(3, 77)
    assert line_width(training) <= 77 and "5,640,000" in plain([training])


def test_the_svg_goes_through_the_points():
    picture = ElementTree.fromstring(CurveChart(curves_of(workspace_of(DATA)), Kind.GAINS).svg())
    points = picture.findall("{*}polyline")[-1].get("points").split()
    xs, ys = np.array([point.split(",") for point in points], float).T
    assert (xs - figure.LEFT) / (figure.RIGHT - figure.LEFT) == pytest.approx(np.arange(6) / 5)
    recall = np.cumsum([0, 70, 40, 9, 8, 2]) / 129
    assert (figure.BOTTOM - ys) / (figure.BOTTOM - figure.TOP) == pytest.approx(recall, abs=1e-3)


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("test", [None, LATER, LATER[LATER.y == "no"], LATER[LATER.y == "yes"]])
def test_any_rows_are_drawn_at_any_size_and_text_stays_text(kind, test):
    train, test = (each if each is None else each.replace("yes", HOSTILE) for each in (DATA, test))
    curves = curves_of(workspace_of(train, test, payoff={(HOSTILE, HOSTILE): 0.5}))
    chart = CurveChart(curves, kind)
    for point in curves.points:
        for width, height in [(78, 9), (20, 2), (5, 1), (200, 50)]:
            assert all(line_width(line) == width for line in chart.lines(point, width, height))
        assert "nan" not in chart.svg(point) + plain(chart.reading(point, 78))
    assert "<b>&[/]" in ElementTree.fromstring(chart.svg()).find("{*}title").text
