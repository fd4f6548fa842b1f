import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import tui_tree
from tests.engine.tables import dataset, problems
from tests.export.models import chain
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.evaluate import evaluate
from tui_tree.engine.grow import Stop, next_splits, why_stop
from tui_tree.engine.holdout import apart, folds, held_share
from tui_tree.engine.learn import cross_validate, learn
from tui_tree.engine.prune import pruning_path
from tui_tree.engine.ranking import rank
from tui_tree.engine.retrace import size_curve
from tui_tree.engine.settings import Algorithm, Criterion, Pruning, Settings
from tui_tree.engine.splits import by_cuts
from tui_tree.engine.tree import split_node, stump


def shape(tree):
    return [(node.split, len(node.children)) for node in tree.nodes]


def hold_out(data, share, seed):
    return apart(data, held_share(data, share, seed))


def accept_the_top(data, settings):
    tree, number = stump(data), 0
    while number < len(tree.nodes):
        cases = tree.cases_at(number, data)
        ranking = rank(data, cases, settings.scoring)
        if not why_stop(ranking, tree.depths[number], settings):
            tree = tree.with_nodes({number: split_node(data, cases, ranking.best.split)})
        number += 1
    return tree


def noisy(rows, classes, seed=0, weighted=False):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(rows, 4)).astype(np.float32).astype(float)
    y = x[:, 0] + x[:, 1] * x[:, 2] + generator.normal(size=rows)
    if classes:
        y = [f"c{n}" for n in np.digitize(y, np.linspace(-2, 2, classes + 1)[1:-1])]
    weights = generator.random(rows) + 0.5 if weighted else None
    return x, y, dataset({f"x{n}": x[:, n] for n in range(4)}, y, weights)


@given(problems(), st.sampled_from([Algorithm.ID3, Algorithm.C45]), st.sampled_from([None, 2]))
def test_growing_equals_accepting_the_top_of_the_ranking(problem, algorithm, max_depth):
    data, scoring = dataset(*problem[:3]), problem[3]
    algorithm = Algorithm.CART if data.is_regression else algorithm
    settings = Settings(algorithm, scoring.criterion, scoring.splits, max_depth, scoring.min_leaf)
    assert shape(learn(data, settings)) == shape(accept_the_top(data, settings))


@pytest.mark.parametrize("classes", [0, 2, 5])
def test_so_does_a_large_tree_with_fractional_weights(classes):
    data = noisy(900, classes, weighted=True)[2]
    settings = Settings(criterion=Criterion.ENTROPY if classes else Criterion.VARIANCE)
    assert shape(learn(data, settings)) == shape(accept_the_top(data, settings))


def test_stepping_ends_at_the_grown_tree():
    data, settings = noisy(120, 2)[2], Settings()
    tree = stump(data)
    while steps := next_splits(data, tree, settings):
        assert steps[0].removes == pytest.approx(max(step.removes for step in steps))
        top = steps[0]
        tree = tree.with_nodes({top.leaf: split_node(data, top.cases, top.best.split)})
    assert shape(tree) == shape(learn(data, settings))


@pytest.mark.parametrize("classes", [0, 3])
def test_cart_and_its_pruning_path_equal_scikit_learn(classes):
    x, y, data = noisy(3000, classes, weighted=True)
    criterion = Criterion.GINI if classes else Criterion.VARIANCE
    peer_type = DecisionTreeClassifier if classes else DecisionTreeRegressor
    peer = peer_type(max_depth=4)
    tree = learn(data, Settings(Algorithm.CART, criterion, max_depth=4))
    path = pruning_path(tree, criterion)
    alphas = peer.cost_complexity_pruning_path(x, y, data.weights).ccp_alphas
    assert path.alphas == pytest.approx(alphas)
    for alpha in alphas * 1.000001:
        peer.set_params(ccp_alpha=alpha).fit(x, y, data.weights)
        pruned = path.at(alpha)
        expected = peer.predict_proba(x).argmax(axis=1) if classes else peer.predict(x)
        assert len(pruned.leaves) == peer.get_n_leaves()
        assert np.allclose(pruned.predictions[pruned.stops(data.table)], expected)


def test_the_size_curve_equals_evaluating_each_pruned_tree():
    generator = np.random.default_rng(3)
    words = [f"w{n}" for n in generator.integers(0, 90, 300)]
    x, y, _ = noisy(300, 2)
    train, test = hold_out(dataset({"x": x[:, 0], "word": words}, y), 0.3, seed=1)
    tree = learn(train, Settings())
    assert evaluate(tree, test).stopped_early > 0
    curve = size_curve(tree, train, test, Settings())
    for index, leaves in enumerate(curve.leaves):
        pruned = curve.tree(index)
        assert len(pruned.leaves) == leaves
        assert 1 - evaluate(pruned, train).accuracy == pytest.approx(curve.train_error[index])
        assert 1 - evaluate(pruned, test).accuracy == pytest.approx(curve.test_error[index])


def test_cross_validation_prunes_noise_away():
    x = np.random.default_rng(0).random((600, 2))
    flipped = np.random.default_rng(1).random(600) < 0.15
    data = dataset({"a": x[:, 0], "b": x[:, 1]}, ["pq"[n] for n in (x[:, 0] > 0.5) ^ flipped * 1])
    tree = learn(data, ALGORITHMS[Algorithm.CART].defaults)
    assert (len(tree.leaves), tree.root.split.threshold) == (2, pytest.approx(0.5, abs=0.02))
    results = cross_validate(data, Settings(max_depth=1))
    assert np.mean([fold.accuracy for fold in results]) == pytest.approx(0.85, abs=0.03)


@pytest.mark.parametrize("prune", Pruning)
def test_splits_by_hand_outlast_growing_and_pruning(prune):
    data = noisy(200, 2)[2]
    useless = by_cuts(data.table["x3"], [0.0])
    start = stump(data).with_nodes({0: split_node(data, data.cases, useless)})
    tree = learn(data, Settings(prune=prune), start=start, below=2)
    assert tree.root.split == useless
    assert not tree.root.children[0].split and not tree.root.children[0].pruned


def test_each_limit_is_kept_and_named():
    data = noisy(200, 2)[2]
    ranking = rank(data, data.cases, Settings().scoring)
    assert why_stop(ranking, 3, Settings(max_depth=3)) is Stop.MAX_DEPTH
    assert why_stop(ranking, 0, Settings(min_gain=0.9)) is Stop.MIN_GAIN
    strict = Settings(min_leaf=101)
    assert why_stop(rank(data, data.cases, strict.scoring), 0, strict) is Stop.MIN_LEAF
    assert min(node.summary.size for node in learn(data, Settings(min_leaf=15)).nodes) >= 15


def test_a_chain_two_thousand_levels_deep():
    data = dataset({"x": np.arange(2001.0)}, ["p", "q"] * 1000 + ["p"])
    tree = learn(data, Settings())
    assert max(tree.depths) == 2000
    assert list(tree.predictions[tree.stops(data.table)]) == list(data.target.values)


def test_parts_are_stratified_and_deal_cases_not_lines():
    outcomes, weights = list("pqpq"), [30, 10, 50, 10]
    counted = dataset({"x": [1, 1, 2, 2]}, outcomes, counts=weights)
    line = np.repeat(range(4), weights)
    repeated = dataset({"x": line // 2}, [outcomes[row] for row in line])
    train, test = hold_out(counted, 0.3, seed=5)
    assert list(test.summarize(test.cases).counts) == [24, 6]
    assert list(train.weights + test.weights) == weights
    assert list(np.bincount(line, hold_out(repeated, 0.3, seed=5)[1].weights)) == list(test.weights)
    for (_, few), (_, many) in zip(folds(counted, 10, 5), folds(repeated, 10, 5), strict=True):
        assert list(np.bincount(line, many.weights)) == list(few.weights)


def test_a_weighted_row_goes_whole_to_one_part():
    data = noisy(200, 2)[2]
    data = replace(data, weights=np.random.default_rng(0).integers(2, 900, 200) * 1.0)
    for train, test in [hold_out(data, 0.3, seed=0), *folds(data, 10, 0)]:
        assert not set(train.rows) & set(test.rows)
        assert list(train.weights + test.weights) == list(data.weights)
    assert len(hold_out(data, 0.3, seed=0)[1].rows) == 60


def test_the_best_size_owes_nothing_to_the_test_rows():
    train, test = hold_out(noisy(400, 2)[2], 0.3, seed=0)
    tree = learn(train, Settings())
    flipped = replace(test, target=replace(test.target, values=1 - test.target.values))
    curves = [size_curve(tree, train, each, Settings()) for each in (None, test, flipped)]
    assert len({curve.best for curve in curves}) == 1
    assert curves[2].test_error == pytest.approx(1 - curves[1].test_error)


def test_a_tree_five_thousand_deep_pickles_and_copies():
    tree = chain(5000).tree
    for other in (pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree), copy.copy(tree)):
        assert max(other.depths) == 5000
        assert shape(other) == shape(tree)
        assert list(other.predictions) == list(tree.predictions)


def test_held_out_rows_never_affect_the_tree():
    x, y, data = noisy(400, 2)
    train, test = hold_out(data, 0.3, seed=0)
    x[test.rows] = 99
    spoiled = dataset({f"x{n}": x[:, n] for n in range(4)}, y)
    assert shape(learn(replace(spoiled, weights=train.weights), Settings())) == shape(
        learn(train, Settings())
    )


def test_batches_on_threads_grow_the_same_tree(monkeypatch):
    alone = str(tui_tree.grow("mushroom", "habitat", algorithm="id3", splits="binary"))
    monkeypatch.setattr("tui_tree.engine.grow.BATCH_ROWS", 300)
    monkeypatch.setattr("tui_tree.engine.grow.THREADS_FROM_ROWS", 3000)
    assert str(tui_tree.grow("mushroom", "habitat", algorithm="id3", splits="binary")) == alone
