import pytest

from tests.engine.tables import dataset
from tui_tree.drawing.lines import line_width, plain
from tui_tree.engine.settings import Criterion, Scoring
from tui_tree.engine.splits import by_groups
from tui_tree.engine.tree import stump
from tui_tree.views.working.markdown import working_markdown
from tui_tree.views.working.text import working_lines
from tui_tree.workspace.node import node_view

FOR_CLASSES = [Criterion.ENTROPY, Criterion.GAIN_RATIO, Criterion.GINI]


def lines_of(data, criterion=Criterion.ENTROPY, width=76):
    trial = node_view(data, (), Scoring(criterion)).typed("a")
    return working_lines(stump(data), trial, criterion, width)


def crowded():
    """120 branches of 3 rows, each branch in one of 40 classes."""
    values = [f"a rather long value {index // 3:03}" for index in range(360)]
    return dataset({"a": values}, [f"class {index // 9}" for index in range(360)])


@pytest.mark.parametrize("width", [56, 76, 200])
@pytest.mark.parametrize("criterion", FOR_CLASSES)
def test_many_branches_and_classes_fit_the_width_with_nothing_cut_from_a_sum(criterion, width):
    lines = lines_of(crowded(), criterion, width)
    assert max(map(line_width, lines)) <= width
    assert len(lines) < 600
    text = plain(lines)
    assert "and 210 rows in 70 more branches" in text
    assert "10 more" in text
    assert "bits" in text and "5.321928" in text
    assert not [line for line in text.splitlines() if "/3" in line and line.endswith("…")]


def test_markdown_says_what_it_leaves_out():
    data = crowded()
    trial = node_view(data, (), Scoring()).typed("a")
    text = working_markdown(stump(data), trial, Criterion.ENTROPY)
    assert "There is no column for 10 rarer classes." in text
    assert "70 more branches" in text


def test_fractional_weights_stand_in_the_fractions():
    data = dataset({"a": list("ppq")}, list("nyy"), [0.5, 1.5, 0.25])
    assert "2/2.25 × 0.811 + 0.25/2.25 × 0.000 = 0.721" in plain(lines_of(data))


def test_a_small_gain_gets_the_digits_that_it_needs():
    data = dataset({"a": list("ppqq")}, list("nyny"), [501, 499, 499, 501])
    assert "1.0000000 − 0.9999971 = 0.0000029" in plain(lines_of(data))


def test_rows_with_no_branch_are_reported():
    data = dataset({"a": list("pqr")}, list("nyy"))
    trial = node_view(data, (), Scoring()).trial(by_groups(data.attributes[0], [[0], [1]]))
    assert "1 row with no branch" in plain(working_lines(stump(data), trial, Criterion.GINI, 76))
