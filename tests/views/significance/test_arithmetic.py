import math
from dataclasses import replace

import numpy as np
import pytest

from tests.engine.tables import dataset
from tui_tree.engine.conditions import OneOf
from tui_tree.engine.progress import Cancelled, unwatched
from tui_tree.engine.ranking import rank
from tui_tree.engine.routing import Step, follow
from tui_tree.engine.settings import Criterion, Scoring
from tui_tree.views.significance import arithmetic as module
from tui_tree.views.significance.arithmetic import Verdict, check_significance


@pytest.fixture(autouse=True)
def fewer_rounds(monkeypatch):
    monkeypatch.setattr(module, "MOST_ROUNDS", 60)


def checks_of(train, test=None, seed=0, path=(), progress=unwatched):
    scoring = Scoring(Criterion.VARIANCE if train.is_regression else Criterion.ENTROPY)
    ranking = rank(train, follow(path, train.table, train.cases), scoring)
    significance = check_significance(train, test, path, ranking, seed, progress)
    return {check.entry.name: check for check in significance.checks}


def figures(checks):
    return [x for check in checks.values() for x in (check.shuffled, check.matched, check.wins)]


def signal_and_noise(length=400):
    random = np.random.default_rng(5)
    outcomes = random.choice(["no", "yes"], length)
    attributes = {
        "signal": np.where(random.random(length) < 0.8, outcomes, "yes").tolist(),
        "noise": random.choice(list("abcde"), length).tolist(),
        "same": ["x"] * length,
    }
    return attributes, outcomes.tolist()


def test_signal_is_told_from_noise():
    checks = checks_of(dataset(*signal_and_noise()))
    assert [check.verdict for check in checks.values()] == [
        Verdict.REAL,
        Verdict.CHANCE,
        Verdict.NO_GAIN,
    ]
    assert (checks["signal"].matched, checks["signal"].wins, checks["noise"].wins) == (0, 1, 0)


def test_the_shuffled_gain_is_what_the_chi_squared_law_expects():
    degrees_of_freedom = (5 - 1) * (2 - 1)
    expected = degrees_of_freedom / (2 * 400 * math.log(2))
    shuffled = checks_of(dataset(*signal_and_noise()))["noise"].shuffled
    assert shuffled == pytest.approx(expected, rel=0.25)


def test_the_luckiest_of_many_attributes_is_not_called_real():
    random = np.random.default_rng(0)
    attributes = {f"x{index}": random.choice(list("ab"), 200).tolist() for index in range(60)}
    checks = checks_of(dataset(attributes, random.random(200).tolist()))
    assert {check.verdict for check in checks.values()} == {Verdict.MAYBE, Verdict.CHANCE}


def test_an_identifier_gains_as_much_by_chance_and_nothing_on_other_rows():
    attributes, outcomes = signal_and_noise(80)
    whole = dataset({**attributes, "id": [f"r{index}" for index in range(80)]}, outcomes)
    first_half = (np.arange(80) < 40) * 1.0
    train = replace(whole, weights=first_half, set_aside={"id": "identifier"})
    check = checks_of(train, replace(whole, weights=1 - first_half))["id"]
    assert check.shuffled == pytest.approx(check.entry.score)
    assert (check.verdict, check.wins, check.held_out) == (Verdict.CHANCE, 0, 0)


def test_held_out_rows_with_no_branch_stay_together():
    train = dataset({"a": list("ppqq")}, list("nnyy"))
    test = dataset({"a": list("pqrr")}, list("nyny"))
    assert checks_of(train, test)["a"].held_out == pytest.approx(0.5)


def test_equal_attributes_share_their_wins():
    attributes, outcomes = signal_and_noise()
    checks = checks_of(dataset({**attributes, "copy": attributes["signal"]}, outcomes))
    assert checks["signal"].wins == checks["copy"].wins == 0.5


def test_the_seed_decides_the_result():
    data = dataset(*signal_and_noise(60))
    assert figures(checks_of(data, seed=1)) == figures(checks_of(data, seed=1))
    assert figures(checks_of(data, seed=1)) != figures(checks_of(data, seed=2))


@pytest.mark.parametrize("path", [(), (Step.where(OneOf("noise", ("a",))),)])
def test_counts_act_as_their_rows_repeated(path):
    attributes, outcomes = signal_and_noise(50)
    counts = np.random.default_rng(2).integers(0, 6, 50)
    repeated = {name: np.repeat(values, counts).tolist() for name, values in attributes.items()}
    expected = checks_of(dataset(repeated, np.repeat(outcomes, counts).tolist()), path=path)
    counted = checks_of(dataset(attributes, outcomes, counts=counts), path=path)
    assert figures(counted) == pytest.approx(figures(expected))


def test_huge_counts_move_in_bundles(monkeypatch):
    monkeypatch.setattr(module, "MOST_CASES", 2000)
    data = dataset({"a": list("ppqq")}, list("nyny"), counts=[3e11, 1e11, 1e11, 3e11])
    significance = check_significance(data, None, (), rank(data, data.cases, Scoring()), 0)
    assert significance.bundled
    assert significance.checks[0].verdict is Verdict.REAL


def test_it_can_be_cancelled():
    def cancel(_done):
        raise Cancelled

    with pytest.raises(Cancelled):
        checks_of(dataset(*signal_and_noise()), progress=cancel)


def test_a_weight_is_one_case_however_large():
    attributes, outcomes = {"x": list("aabb")}, list("pqpq")
    amounts = [300, 100, 100, 300]
    assert checks_of(dataset(attributes, outcomes, counts=amounts))["x"].verdict is Verdict.REAL
    assert checks_of(dataset(attributes, outcomes, amounts))["x"].verdict is Verdict.CHANCE


@pytest.mark.parametrize("kind", ["survey", "class"])
def test_weighted_noise_is_seldom_called_real(kind):
    verdicts = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        is_rare = random.random(150) < 0.15
        weights = random.integers(200, 2000, 150) if kind == "survey" else np.where(is_rare, 6, 1)
        data = dataset({"x": random.random(150)}, ["pq"[int(n)] for n in is_rare], weights)
        verdicts.append(checks_of(data)["x"].verdict)
    assert verdicts.count(Verdict.REAL) <= 6
