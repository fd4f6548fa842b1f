import numpy as np
import pytest
from hypothesis import given

from tests.engine.tables import dataset, problems
from tui_tree.engine.impurity import gain
from tui_tree.engine.learn import learn
from tui_tree.engine.ranking import branch_summaries, rank
from tui_tree.engine.retrace import size_curve
from tui_tree.engine.settings import Scoring, Settings
from tui_tree.views.threshold_curve.arithmetic import gain_curve, histogram, values_at


def curve_of(data, scoring=Scoring()):
    return gain_curve(data, data.cases, data.attributes[0], scoring)


def sizes(data, split):
    return [branch.size for branch in branch_summaries(data, data.cases, split)]


@given(problems())
def test_each_cut_gains_what_its_split_does_and_the_peak_is_the_rankings_split(problem):
    attributes, outcomes, weights, scoring = problem
    data = dataset(attributes, outcomes, weights)
    ranking = rank(data, data.cases, scoring)
    for entry in ranking.entries:
        if entry.ways and not entry.column.is_categorical:
            curve = gain_curve(data, data.cases, entry.column, scoring)
            assert curve.split([curve.best]) == entry.split
            for index, claimed in enumerate(curve.gains):
                branches = branch_summaries(data, data.cases, curve.split([index]))
                real = gain(ranking.summary, branches, scoring.criterion)
                assert claimed == pytest.approx(real, abs=1e-5)


def test_no_cut_is_skipped_among_many_values():
    values = np.random.default_rng(0).normal(size=50_000)
    curve = curve_of(dataset({"x": values}, ["pq"[int(value > 1)] for value in values]))
    assert len(curve.gains) == 49_999
    assert curve.best == (values <= 1).sum() - 1


def test_missing_values_join_a_side_of_one_cut_and_stand_alone_among_several():
    data = dataset({"x": [1, 2, 3, None]}, list("pqqp"))
    curve = curve_of(data)
    assert [curve.threshold(index) for index in range(3)] == [1.5, 2.5, None]
    assert curve.gains[0] == pytest.approx(1)
    assert sizes(data, curve.split([0])) == [2, 2]
    assert sizes(data, curve.split([2])) == [3, 1]
    assert sizes(data, curve.split([0, 1])) == [1, 1, 1, 1]


def test_a_histogram_weighs_rows_and_puts_a_value_on_an_edge_where_a_cut_would():
    data = dataset({"x": [0, 1, 2, 9, None]}, list("pqqpp"), [1, 2, 3, 4, 5])
    counts = histogram(data, data.cases, data.attributes[0], np.array([0.0, 1, 2]))
    assert counts.sizes.tolist() == [[1, 4], [2, 3]]


def test_a_histogram_of_a_numeric_target_has_means():
    data = dataset({"x": [0, 0, 3]}, [1.0, 5.0, 7.0], [3, 1, 1])
    counts = histogram(data, data.cases, data.attributes[0], np.array([0.0, 1, 2, 3]))
    np.testing.assert_equal(counts.means, [2, np.nan, 7])


def test_values_start_in_their_best_two_groups():
    data = dataset({"x": ["a", "b", "c", None]}, list("pqpq"))
    values = values_at(data, data.cases, data.attributes[0], Scoring(), 10)
    first, second = values.split(values.best).branches
    assert (first.values, second.values, second.or_missing) == (("a", "c"), ("b",), True)
    assert values.best_gain == pytest.approx(1)
    assert values_at(data, data.cases, data.attributes[0], Scoring(), 3) is None


def test_a_partly_grown_tree_is_cross_validated_at_its_own_size():
    data = dataset({"x": [0, 1, 2] * 20}, list("pqr") * 20)
    tree = learn(data, Settings(max_depth=1))
    curve = size_curve(tree, data, None, Settings())
    assert curve.leaves.tolist() == [2, 1]
    assert curve.validation_error == pytest.approx([1 / 3, 2 / 3])
