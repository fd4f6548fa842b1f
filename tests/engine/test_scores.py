"""AUC, log loss and payoff, against scikit-learn and sums by hand."""

import math

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import tui_tree
from tests.engine.tables import dataset
from tests.engine.test_decisions import CALLS, DATA, grown
from tui_tree.engine.evaluate import evaluate, pooled
from tui_tree.engine.holdout import folds
from tui_tree.engine.learn import cross_validate, learn
from tui_tree.engine.settings import Algorithm, Settings


def people(seed, classes=("no", "yes"), groups="abcd", rows=600):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows).round(1)
    noisy = x + random.normal(size=rows)
    return pd.DataFrame(
        {
            "x": x,
            "group": random.choice(list(groups), rows),
            "w": random.uniform(0.1, 3, rows),
            "n": random.integers(1, 5, rows),
            "y": np.array(list(classes))[np.digitize(noisy, [0.8, -0.5][: len(classes) - 1])],
        }
    )


@pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
@pytest.mark.parametrize("smoothing", [{}, {"laplace": True}, {"shrinkage": 20}])
@pytest.mark.parametrize("roles", [{}, {"weight": "w"}, {"count": "n"}])
@pytest.mark.parametrize("classes", [("no", "yes"), ("no", "yes", "maybe")])
def test_scores_agree_with_scikit_learn(classes, roles, smoothing):
    options = {"use": ["x", "group"], "max_depth": 4, "focus": "yes", "payoff": CALLS}
    tree = grown(people(0, classes), **options, **roles, **smoothing)
    test = people(1, classes, "abcde")
    shares, called = tree.probabilities(test), tree.predict(test) == "yes"
    weights = test[next(iter(roles.values()))] if roles else np.ones(len(test))
    record, buys = tree.evaluate(test), test.y == "yes"
    auc = roc_auc_score(buys, shares.yes.round(12), sample_weight=weights)
    assert record["auc"] == pytest.approx(auc)
    assert record["log_loss"] == pytest.approx(log_loss(test.y, shares, sample_weight=weights))
    earned = test.y.map({"yes": 55, "no": -5, "maybe": 0}) * weights
    assert record["payoff"] == pytest.approx(earned[called].sum())
    assert record["baseline_payoff"] == pytest.approx(earned.sum())
    assert record["baseline_payoff_class"] == "yes"


def test_probabilities_that_differ_by_rounding_are_tied():
    rows = [("a", "yes", 0.1), ("a", "yes", 0.2), ("a", "no", 0.5), ("b", "yes", 3), ("b", "no", 5)]
    frame = pd.DataFrame([*rows, ("c", "no", 9)], columns=["group", "y", "w"])
    tree = grown(frame, weight="w")
    test = pd.DataFrame({"group": ["a", "b"], "y": ["yes", "no"], "w": 1})
    assert tree.probabilities(test).yes.nunique() == 2
    assert tree.evaluate(test)["auc"] == 0.5


def test_a_class_that_the_tree_never_saw_had_no_chance():
    test = pd.DataFrame({"group": list("ead"), "y": ["yes", "no", "later"]})
    record = grown(payoff=CALLS).evaluate(test)
    assert record["log_loss"] == pytest.approx(-math.log(0.7 * 0.98 * 2**-52) / 3)
    assert (record["ruled_out"], record["auc"], record["payoff"]) == (1, 1, 55)


def test_one_class_alone_has_no_auc_and_may_be_best_left_alone():
    record = grown(payoff=CALLS).evaluate(DATA[DATA.y == "no"])
    assert record["auc"] is None
    assert record["payoff"] == -5 * (91 + 60 + 30)
    assert (record["baseline_payoff"], record["baseline_payoff_class"]) == (0, "no")


def test_the_accuracy_to_beat_is_the_majoritys_whatever_the_payoffs():
    assert grown(payoff=CALLS).evaluate(DATA)["baseline_accuracy"] == pytest.approx(371 / 500)


def test_figures_that_do_not_apply_are_left_out():
    assert not {"auc", "payoff"} & grown(people(0, "abc")).evaluate(people(1, "abc")).keys()
    assert "log_loss" not in tui_tree.grow("cars", algorithm="id3", max_depth=1).evaluate("cars")


def test_cross_validation_pairs_cases_within_a_fold():
    frame = people(0)
    data = dataset({"x": frame.x.tolist()}, frame.y.tolist())
    payoff = tuple((*pair, value) for pair, value in CALLS.items())
    settings = Settings(Algorithm.ID3, max_depth=2, focus="yes", payoff=payoff)
    aucs, pairs, losses, earned = [], [], 0, 0
    for fold, held in folds(data, 10, 0):
        tree = learn(fold, settings)
        shares = tree.estimates[tree.stops(data.table)[held.rows], 1]
        buys = frame.y.to_numpy()[held.rows] == "yes"
        aucs.append(roc_auc_score(buys, shares))
        pairs.append(buys.sum() * (~buys).sum())
        losses += log_loss(buys, shares, normalize=False)
        earned += np.where(buys, 55, -5)[shares > 5 / 60].sum()
    found = pooled(cross_validate(data, settings))
    assert found.auc == pytest.approx(np.average(aucs, weights=pairs))
    assert (found.log_loss, found.payoff) == pytest.approx((losses / len(frame), earned))
    stump = Settings(Algorithm.ID3, max_depth=0)
    assert pooled(cross_validate(data, stump)).auc == evaluate(learn(data, stump), data).auc == 0.5
