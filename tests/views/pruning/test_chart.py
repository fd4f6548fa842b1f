import numpy as np
import pytest

from tests.export.models import grown
from tui_tree.drawing.lines import plain
from tui_tree.engine.prune import PruningPath
from tui_tree.engine.sizes import SizeCurve
from tui_tree.views.pruning.chart import PruningChart


def chart_of(source, train, cv, test):
    path = PruningPath(grown(source, max_depth=1).tree, np.array([0.3, 0.1, 0.0]))
    return PruningChart(
        SizeCurve(path, *np.array([[9, 3, 1], train, cv, test], float), np.full(3, 0.02)), "test"
    )


@pytest.fixture(scope="module")
def chart():
    return chart_of("iris", [0, 0.04, 0.6], [0.25, 0.2, 0.7], [0.5, 0.45, 0.65])


def test_classes_are_measured_by_accuracy_everywhere(chart):
    text = plain([chart.reading(1), chart.key(), *chart.lines(1, 78, 12)])
    assert "accuracy: training 96.0%  cross-validated 80.0% ± 2.0  test 55.0%" in text
    assert "best: 3 leaves" in text
    assert "→ overfitting" in text
    assert "accuracy against size" in chart.svg(1)
    assert "error" not in text + chart.svg(1)


def test_each_curve_has_its_own_solid_stroke_and_the_most_accurate_is_on_top(chart):
    text = plain(chart.lines(1, 78, 12))
    assert text.index("─ training ─") < text.index("━━━") < text.index("═ test ═")


def test_a_number_is_measured_by_rmse():
    chart = chart_of("cars", [1, 4, 49], [16, 9, 64], [25, 25, 81])
    assert "RMSE: training 2.000  cross-validated 3.000 ± 0.003  test 5.000" in plain(
        [chart.reading(1)]
    )


def test_curves_in_the_same_row_take_turns():
    same = [0.1, 0.1, 0.5]
    assert "────════━━━━" in plain(chart_of("iris", same, same, same).lines(1, 78, 12))
