from itertools import product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from tests.engine.tables import dataset
from tests.engine.test_learn import hold_out, noisy, shape
from tui_tree.engine.decisions import Policy
from tui_tree.engine.evaluate import evaluate
from tui_tree.engine.holdout import folds
from tui_tree.engine.learn import learn, learn_with_settings
from tui_tree.engine.prune import cut_back, protected
from tui_tree.engine.reduced_error import reduced_error
from tui_tree.engine.retrace import before_pruning, size_curve
from tui_tree.engine.settings import Algorithm, Criterion, Pruning, Settings

PAYOFF = (("c1", "c1", 9.0), ("c0", "c1", -2.0))


def every_pruning(tree, number=0):
    """Each as the nodes to cut."""
    if not tree.children[number]:
        return [[]]
    below = product(*(every_pruning(tree, child) for child in tree.children[number]))
    return [[number], *([n for cuts in each for n in cuts] for each in below)]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", ["classes", "number", "payoffs", "unseen values"])
def test_reduced_error_finds_the_smallest_of_the_best_prunings(kind, seed):
    x, y, data = noisy(90, 0 if kind == "number" else 2, seed, weighted=seed % 2)
    if kind == "unseen values":
        data = dataset({"x": x[:, 0], "word": [f"w{round(v * 1.5)}" for v in x[:, 1]]}, y)
    train, validation = hold_out(data, 0.4, seed)
    criterion = Criterion.VARIANCE if kind == "number" else Criterion.ENTROPY
    payoff = PAYOFF if kind == "payoffs" else ()
    tree = learn(train, Settings(criterion=criterion, max_leaves=10, payoff=payoff))

    def standing(each):
        found = evaluate(each, validation)
        return round(-found.payoff if payoff else found.error, 9), len(each.leaves)

    best = min(standing(cut_back(tree, cuts)) for cuts in every_pruning(tree))
    assert standing(reduced_error(tree, protected(tree), validation).pruned()) == best


def test_each_cut_comes_after_those_below_it_and_never_adds_an_error():
    train, validation = hold_out(noisy(600, 2)[2], 0.3, 0)
    tree = learn(train, Settings())
    path = reduced_error(tree, protected(tree), validation).path
    steps = [path.at(step) for step in path.alphas]
    errors = [evaluate(each, validation).error for each in steps]
    assert len(steps) > 10 and errors == sorted(errors, reverse=True)
    assert list(path.leaves) == sorted({len(each.leaves) for each in steps}, reverse=True)


def test_the_one_standard_error_rule_equals_doing_it_with_scikit_learn():
    x, y, data = noisy(500, 0)
    settings = Settings(Algorithm.CART, Criterion.VARIANCE, min_leaf=20, prune=Pruning.CV_1SE)

    def peer(alpha=0.0):
        return DecisionTreeRegressor(min_samples_leaf=20, ccp_alpha=alpha)

    alphas = peer().cost_complexity_pruning_path(x, y).ccp_alphas
    tried = [*np.sqrt(alphas[:-1] * alphas[1:]), 1e9]
    errors = np.array(
        [
            [np.mean((peer(a).fit(x[t.rows], y[t.rows]).predict(x[h.rows]) - y[h.rows]) ** 2)
             for a in tried]
            for t, h in folds(data, 10, 0)
        ]
    )  # fmt: skip
    mean, spread = errors.mean(axis=0), errors.std(axis=0, ddof=1) / np.sqrt(10)
    within = np.flatnonzero(mean <= mean.min() + spread[mean.argmin()])[-1]
    tree = learn(data, settings)
    assert len(tree.leaves) == peer(tried[within]).fit(x, y).get_n_leaves()
    curve = size_curve(tree, data, None, settings)
    assert (curve.best, curve.one_se) == (mean.argmin(), within) and within > curve.best
    assert curve.validation_error == pytest.approx(mean)
    assert curve.standard_error == pytest.approx(spread)


@pytest.mark.parametrize("prune", [Pruning.CV, Pruning.CV_1SE])
@pytest.mark.parametrize("algorithm", [Algorithm.ID3, Algorithm.CART, Algorithm.AUTO])
def test_the_curve_marks_the_tree_that_pruning_kept(algorithm, prune):
    data = noisy(150, 2, seed=3)[2]
    given = ("prune",) if algorithm is Algorithm.AUTO else ()
    tree, settings, *_ = learn_with_settings(data, Settings(algorithm, prune=prune, given=given))
    curve = size_curve(tree, data, None, settings)
    assert curve.chosen > 0 and shape(curve.tree(curve.chosen)) == shape(tree)


@pytest.mark.parametrize("most", [None, 12])
def test_what_was_cut_is_grown_again_as_it_was(most):
    data = noisy(300, 2)[2]
    whole = learn(data, Settings(max_leaves=most))
    cut = cut_back(whole, [n for n in whole.children[0] if whole.children[n]][:1])
    again = before_pruning(cut, data, Settings(max_leaves=most))
    assert len(cut.leaves) < len(whole.leaves)
    assert again.is_whole and shape(again.tree) == shape(whole)


def test_a_tree_from_other_settings_keeps_its_splits():
    data = noisy(300, 2)[2]
    cut = learn(data, Settings(prune=Pruning.PESSIMISTIC)).under(Policy())
    again = before_pruning(cut, data, Settings(criterion=Criterion.GINI, min_leaf=2))
    assert not again.is_whole and len(again.tree.leaves) > len(cut.leaves)
    for number, node in enumerate(cut.nodes):
        there = again.tree.nodes[again.tree.number(cut.address(number))]
        assert node.pruned or there.split == node.split
