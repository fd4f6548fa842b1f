import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.engine import naive
from tests.engine.tables import dataset, problems
from tui_tree.engine.impurity import score
from tui_tree.engine.progress import Cancelled
from tui_tree.engine.ranking import Obstacle, branch_summaries, rank
from tui_tree.engine.routing import route
from tui_tree.engine.settings import Criterion, Scoring, SplitStyle


def ranked(attributes, outcomes, weights=None, scoring=Scoring()):
    data = dataset(attributes, outcomes, weights)
    return rank(data, data.cases, scoring)


def outline(ranking):
    return [(e.name, pytest.approx(e.score, abs=1e-11), e.split) for e in ranking.entries]


@settings(max_examples=300)
@given(problems())
def test_scores_match_a_naive_scorer(problem):
    attributes, outcomes, weights, scoring = problem
    ranking = ranked(*problem)
    for name, values in attributes.items():
        style = (name != "word", scoring.criterion, scoring.splits, scoring.min_leaf)
        if style[:3] == (False, "gain-ratio", "binary"):
            continue  # Groupings that tie on gain can differ in ratio.
        expected = naive.best_score(values, outcomes, weights or [1] * len(values), *style)
        assert (ranking[name].split is None) == (expected is None)
        assert ranking[name].score == pytest.approx(expected or 0, abs=1e-9)


@given(problems())
def test_the_score_is_that_of_the_split_and_no_row_is_dropped(problem):
    data, scoring = dataset(*problem[:3]), problem[3]
    ranking = rank(data, data.cases, scoring)
    for entry in (entry for entry in ranking.entries if entry.split):
        parts = [part.rows for part in route(entry.split, data.table, data.cases)]
        assert sorted(np.concatenate(parts)) == list(data.rows)
        branches = branch_summaries(data, data.cases, entry.split)
        assert score(ranking.summary, branches, scoring.criterion) == pytest.approx(
            entry.score, abs=1e-9
        )


@given(problems(weights=(0, 1, 2, 5)))
def test_weights_equal_repeated_rows(problem):
    attributes, outcomes, weights, scoring = problem
    rows = [row for row, weight in enumerate(weights or [1] * len(outcomes)) for _ in range(weight)]
    repeated = {name: [values[row] for row in rows] for name, values in attributes.items()}
    expanded = ranked(repeated, [outcomes[row] for row in rows], None, scoring)
    assert outline(ranked(*problem)) == [(e.name, e.score, e.split) for e in expanded.entries]


@given(problems())
def test_row_order_changes_nothing(problem):
    attributes, outcomes, weights, scoring = problem
    order = random.Random(1).sample(range(len(outcomes)), len(outcomes))
    shuffled = ranked(
        {name: [values[row] for row in order] for name, values in attributes.items()},
        [outcomes[row] for row in order],
        weights and [weights[row] for row in order],
        scoring,
    )
    assert outline(ranked(*problem)) == [(e.name, e.score, e.split) for e in shuffled.entries]


@pytest.mark.parametrize("rows", [700, 70_000])
@pytest.mark.parametrize("classes", [0, 2, 3, 20])
@pytest.mark.parametrize("weighted", [False, True])
def test_shut_ranges_never_hide_the_best_cut(rows, classes, weighted):
    generator = np.random.default_rng(rows + classes)
    signal = generator.normal(size=rows)
    columns = {
        "signal": signal,
        "noise": generator.normal(size=rows),
        "skewed": np.exp(4 * generator.normal(size=rows) + signal) + 1,
        "gaps": np.where(generator.random(rows) < 0.2 + 0.1 * (signal > 0), np.nan, -signal),
        "mostly_zero": np.where(generator.random(rows) < 0.9, 0, signal),
        "steps": (signal * 200).round(),
    }
    columns = {name: values.astype(np.float32).astype(float) for name, values in columns.items()}
    y = signal + 2 * generator.normal(size=rows)
    weights = generator.random(rows) + 0.01 if weighted else None
    if classes:
        y = [f"c{n}" for n in np.digitize(y, np.linspace(-3, 3, classes + 1)[1:-1])]
        peer, criterion = DecisionTreeClassifier(max_depth=1, criterion="entropy"), "entropy"
    else:
        peer, criterion = DecisionTreeRegressor(max_depth=1), "variance"
    ranking = ranked(columns, y, weights, Scoring(Criterion(criterion)))
    for name, values in columns.items():
        # Ranks spare scikit-learn's habit of treating very close values as equal.
        places = np.where(np.isnan(values), np.nan, np.unique(values, return_inverse=True)[1])
        stump = peer.fit(places[:, None], y, sample_weight=weights).tree_
        parent, left, right = stump.impurity * stump.weighted_n_node_samples
        expected = (parent - left - right) / stump.weighted_n_node_samples[0]
        assert ranking[name].score == pytest.approx(expected, abs=1e-10), name


def test_ties_go_to_the_earlier_column_then_the_lower_cut():
    ranking = ranked({"b": [1, 2, 3, 4], "a": [4, 3, 2, 1]}, list("pqqp"))
    assert [(e.name, e.tied, e.tied_cut, e.split.threshold) for e in ranking.entries] == [
        ("b", True, True, 1.5),
        ("a", True, True, 1.5),
    ]


def test_set_aside_attributes_come_last_with_their_score():
    data = replace(
        dataset({"id": list("abcd"), "x": [1, 1, 1, 2]}, list("ppqq")), set_aside={"id": "why"}
    )
    ranking = rank(data, data.cases, Scoring())
    last = ranking.entries[-1]
    assert (ranking.best.name, last.score, last.obstacle) == ("x", 1, Obstacle.SET_ASIDE)


@pytest.mark.parametrize(("values", "heuristic"), [(12, False), (13, True)])
def test_groupings_past_twelve_values_are_labelled(values, heuristic):
    words = [f"v{n % values}" for n in range(90)]
    outcomes = random.Random(0).choices("pqr", k=90)
    entry = ranked({"x": words}, outcomes, None, Scoring(splits=SplitStyle.BINARY))["x"]
    assert entry.heuristic is heuristic


def test_many_values_times_many_classes_need_no_dense_table():
    words = [f"v{n // 2}" for n in range(200_000)]
    entry = ranked({"x": words}, [f"c{n % 1000}" for n in range(200_000)])["x"]
    assert entry.score == pytest.approx(np.log2(1000) - 1)


def test_a_ranking_can_be_cancelled():
    def cancel(_done):
        raise Cancelled

    data = dataset({"x": np.arange(50_000.0)}, ["p", "q"] * 25_000)
    with pytest.raises(Cancelled):
        rank(data, data.cases, Scoring(), cancel)
