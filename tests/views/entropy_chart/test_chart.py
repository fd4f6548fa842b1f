import re

import pytest

from tests.export.models import grown
from tui_tree.drawing.lines import plain
from tui_tree.engine.settings import Criterion
from tui_tree.views.entropy_chart.chart import EntropyChart
from tui_tree.views.working.arithmetic import Working
from tui_tree.workspace.node import Trial


@pytest.fixture(scope="module")
def outlook():
    tree = grown("golf").tree
    branches = [child.summary for child in tree.root.children]
    trial = Trial(tree.root.split, tree.root.summary, branches, Criterion.GAIN_RATIO, branches)
    return EntropyChart(tree, Working(trial, trial.criterion))


def test_equal_branches_are_equally_wide(outlook):
    for width in range(60, 80):
        (axis,) = re.findall("└(.*)┴", plain(outlook.lines(width, 11)))
        _, rain, sunny = axis.split("┴")
        assert len(rain) == len(sunny)


def test_the_sum_comes_out(outlook):
    expected = "entropy 0.94029 − shaded 0.69354 = gain 0.24675; ÷ 1.57741 = ratio 0.156\n"
    assert plain([outlook.sum()]) == expected
