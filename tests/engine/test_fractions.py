"""Gaps as C4.5 treats them: a case goes down every branch in part."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tui_tree
from tests.engine import naive
from tests.engine.tables import dataset, problems
from tui_tree.engine.blending import ends_of
from tui_tree.engine.decisions import Policy
from tui_tree.engine.evaluate import evaluate, evaluate_counts, fit
from tui_tree.engine.learn import learn
from tui_tree.engine.prune import pruning_path
from tui_tree.engine.ranking import rank
from tui_tree.engine.settings import Criterion, Gaps, Scoring, Settings
from tui_tree.engine.sizes import errors_along
from tui_tree.workspace.node import node_view

FRACTIONS = Settings(gaps=Gaps.FRACTIONS)
BOOK = {"colour": 0.251966, "root": 0.171178, "sound": 0.144803}
BOOK |= {"texture": 0.423560, "umbilicus": 0.288825, "surface": 0.005713}


def spreading(scoring):
    return replace(scoring, gaps=Gaps.FRACTIONS)


def test_watermelon_has_the_gains_of_its_book():
    ranking = tui_tree.rank("watermelon", gaps="fractions")
    assert dict(zip(ranking.name, ranking.score, strict=True)) == pytest.approx(BOOK, abs=1e-6)


@settings(max_examples=300)
@given(problems())
def test_scores_match_a_naive_scorer(problem):
    attributes, outcomes, weights, scoring = problem
    data = dataset(attributes, outcomes, weights)
    view = node_view(data, (), spreading(scoring))
    for name, values in attributes.items():
        style = (name != "word", scoring.criterion, scoring.splits, scoring.min_leaf)
        if style[:3] == (False, "gain-ratio", "binary"):
            continue  # Groupings that tie on gain can differ in ratio.
        expected = naive.best_score(values, outcomes, weights or [1] * len(values), *style, True)
        entry = view.ranking[name]
        assert (entry.split is None) == (expected is None)
        assert entry.score == pytest.approx(expected or 0, abs=1e-9)
        if entry.split:
            trial = view.trial(entry.split)
            assert trial.score == pytest.approx(expected, abs=1e-6)
            assert sum(child.size for child in trial.children) == pytest.approx(data.size)


@pytest.mark.parametrize("criterion", [Criterion.ENTROPY, Criterion.ERROR, Criterion.VARIANCE])
@pytest.mark.parametrize("gaps", Gaps)
def test_a_large_node_counted_by_ranges_finds_the_best_cut(criterion, gaps):
    random = np.random.default_rng(5)
    x = random.normal(size=700).round(2)
    hidden = x + random.normal(size=700)
    outcomes = (
        hidden.tolist()
        if criterion == "variance"
        else ["pqr"[n] for n in np.digitize(hidden, [0, 1])]
    )
    values = [None if random.random() < 0.2 else value for value in x.tolist()]
    if criterion == "variance":  # The naive scorer's exact fractions are slow.
        values, outcomes = values[:150], outcomes[:150]
    data = dataset({"x": values}, outcomes)
    found = rank(data, data.cases, Scoring(criterion, gaps=gaps))["x"].score
    ones, spread = [1] * len(values), gaps is Gaps.FRACTIONS
    assert found == pytest.approx(
        naive.best_score(values, outcomes, ones, True, criterion, "", 0, spread)
    )


def test_where_names_the_node_that_the_tree_has():
    """The book's second step has seven whole rows, and 7/15 of two more."""
    found = tui_tree.explain("watermelon", gaps="fractions", where="texture = clear", split="root")
    assert found["rows"] == pytest.approx(7 + 14 / 15)
    both = ["texture = clear", "root = slightly curly"]
    for where in (both, " and ".join(both)):
        found = tui_tree.explain("watermelon", gaps="fractions", where=where, split="surface")
        assert found["rows"] + found["gaps"] == pytest.approx(2 + 7 / 15)


def test_a_prediction_blends_the_leaves_by_their_training_shares():
    train = dataset({"a": [*"xxxy", None]}, [*"ppqqp"])
    tree = learn(train, FRACTIONS)
    assert [node.summary.counts.tolist() for node in tree.nodes] == [[3, 2], [2.75, 1], [0.25, 1]]
    # These rows' own shares, which are even, have no say.
    ends = ends_of(tree, dataset({"a": ["x", "y", None, "z"]}, [*"pppp"]).table)
    blend = 0.75 * 2.75 / 3.75 + 0.25 * 0.25 / 1.25
    assert ends.estimates[ends.outcomes, 0] == pytest.approx([2.75 / 3.75, 0.2, blend, 0.6])
    assert ends.stops.tolist() == [1, 2, 0, 0]
    assert ends.is_early.tolist() == [False, False, False, True]


def test_other_rows_are_counted_by_the_trees_shares_until_it_is_refitted():
    tree = learn(dataset({"a": [*"xxxy", None]}, [*"ppqqp"]), FRACTIONS)
    other = dataset({"a": ["x", "y", None]}, [*"pqp"])
    assert [node.summary.size for node in tree.recounted(other).nodes] == [3, 1.75, 1.25]
    assert [node.summary.size for node in tree.refitted(other).nodes] == [3, 1.5, 1.5]


def test_a_node_that_holds_only_parts_of_cases_is_not_split():
    attributes = {"a": [*"xxxxxxxxy", None, None], "b": [*"uuuuuuuuu", "u", "v"]}
    data = dataset(attributes, [*"ppppppppq", "p", "q"])
    tree = learn(data, FRACTIONS)
    assert all(node.summary.size >= 1 for node in tree.nodes if node.split)
    slivers = data.cases[9:]
    slivers.weights = np.array([0.2, 0.2])
    assert rank(data, slivers, FRACTIONS.scoring)["b"].split is None


@given(problems(most_rows=30))
def test_the_counts_tell_what_the_rows_do(problem):
    data, scoring = dataset(*problem[:3]), problem[3]
    chosen = replace(FRACTIONS, criterion=scoring.criterion, splits=scoring.splits, max_depth=3)
    tree = learn(data, chosen).under(Policy(shrinkage=scoring.min_leaf))
    by_rows, counted = evaluate(tree, data), tree.recounted(data)
    by_counts = evaluate_counts(tree, counted)
    for name in ("error", "stopped_early", "surprise", "pairs_in_order"):
        assert getattr(by_counts, name) == pytest.approx(getattr(by_rows, name), abs=1e-3)
    assert fit(tree, counted).error == pytest.approx(by_rows.error, abs=1e-3)
    for node, again in zip(tree.nodes, counted.nodes, strict=True):
        assert again.summary.size == pytest.approx(node.summary.size)


@given(problems(most_rows=30), st.sampled_from([Policy(), Policy(focus="p", cutoff=0.3)]))
def test_each_pruned_size_has_the_error_that_its_tree_makes(problem, policy):
    data, criterion = dataset(*problem[:3]), problem[3].criterion
    tree = learn(data, replace(FRACTIONS, criterion=criterion, max_depth=3))
    path = pruning_path(tree.under(policy if "p" in tree.classes else Policy()), criterion)
    found = [evaluate(path.at(alpha), data) for alpha in path.alphas]
    expected = [each.error for each in found]
    if path.tree.policy.has_stakes:
        expected = [(each.confusion * policy.losses(tree.classes)).sum() for each in found]
    assert errors_along(path, data, path.alphas) * data.size == pytest.approx(expected, abs=1e-3)


def test_gaps_that_would_multiply_without_end_are_refused(monkeypatch):
    monkeypatch.setattr("tui_tree.engine.routing.MOST_MORE_PARTS", 3)
    with pytest.raises(tui_tree.UserError, match="--gaps branch"):
        tui_tree.grow("watermelon", algorithm="id3", gaps="fractions")


def test_without_gaps_the_two_ways_grow_one_tree():
    trees = [str(tui_tree.grow("iris", algorithm="c45", gaps=gaps)) for gaps in Gaps]
    assert trees[0] == trees[1]


def test_lookahead_refuses_fractions():
    with pytest.raises(tui_tree.UserError, match="no fractions"):
        tui_tree.grow("watermelon", algorithm="lookahead", gaps="fractions")
