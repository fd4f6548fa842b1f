import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from tests.engine import naive
from tests.engine.tables import dataset, problems
from tui_tree.engine.impurity import gain
from tui_tree.engine.progress import Cancelled
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.views.pairs import arithmetic as module
from tui_tree.views.pairs.arithmetic import pair_node, rank_pairs


def pairs_of(data, criterion=Criterion.ENTROPY):
    return rank_pairs(data, data.cases, criterion)


def leaves_of(data, pair):
    tree = Tree(pair_node(data, data.cases, pair.stronger_first), "y", data.classes)
    return [tree.nodes[number].summary for number in tree.leaves]


def plane(length, noise=3):
    random = np.random.default_rng(1)
    attributes = {f"x{index}": random.random(length).tolist() for index in range(2 + noise)}
    quarters = zip(attributes["x1"], attributes["x3"], strict=True)
    return attributes, ["ab"[(x > 0.5) ^ (y > 0.493)] for x, y in quarters]


def naive_joint(first, second, rows, criterion):
    """Rows are (first value, second value, outcome, weight)."""
    ways = [
        list(naive.partitions([row[at] for row in rows], name != "word", "multiway"))
        for at, name in enumerate((first, second))
    ]
    gains = []
    for one, other in itertools.product(*ways):
        cells = [
            [row[2:] for row in rows if row[0] in a and row[1] in b]
            for a, b in itertools.product(one, other)
        ]
        gains.append(naive.gain([cell for cell in cells if cell], criterion))
    return max(gains, default=None)


@settings(max_examples=60)
@given(problems(most_rows=12))
def test_with_few_values_the_joint_gain_is_the_best_of_all_cuts(problem):
    attributes, outcomes, weights, scoring = problem
    data = dataset(attributes, outcomes, weights)
    pairs = pairs_of(data, scoring.criterion)
    parent = data.summarize(data.cases)
    found = {pair.names: pair for pair in pairs.ranked}
    for names in itertools.combinations(attributes, 2):
        columns = [*map(attributes.get, names), outcomes, weights or [1] * len(outcomes)]
        rows = [row for row in zip(*columns, strict=True) if row[3]]
        expected = naive_joint(*names, rows, pairs.criterion)
        if expected is None or parent.is_pure:
            assert names not in found
        else:
            close = pytest.approx(expected, rel=1e-6, abs=1e-6)
            assert found[names].joint == close
            assert gain(parent, leaves_of(data, found[names]), pairs.criterion) == close


def test_xor_gains_nothing_alone_and_everything_together():
    data = dataset({"a": list("ppqq"), "b": list("pqpq"), "c": list("pppq")}, list("nyyn"))
    best = pairs_of(data).ranked[0]
    assert (best.names, best.alone, best.joint, best.extra) == (("a", "b"), (0, 0), 1, 1)


def test_xor_in_a_plane_is_cut_into_four_pure_leaves():
    data = dataset(*plane(20_000))
    best = pairs_of(data).ranked[0]
    assert best.names == ("x1", "x3")
    assert max(best.alone) < 0.002
    assert best.joint > 0.999
    assert [split.threshold for split in best.splits] == pytest.approx([0.5, 0.493], abs=1e-3)
    assert [leaf.is_pure for leaf in leaves_of(data, best)] == [True] * 4


def test_a_pair_never_gains_less_than_either_alone():
    attributes, _ = plane(3000, noise=5)
    outcomes = ["ab"[x > 0.9871] for x in attributes["x0"]]
    for pair in pairs_of(dataset(attributes, outcomes)).ranked:
        assert pair.joint >= max(pair.alone) - 1e-12


def test_many_classes_are_counted_one_at_a_time():
    cells = list(itertools.product("abcd", repeat=2))
    data = dataset({"a": [a for a, _ in cells], "b": [b for _, b in cells]}, [*map("".join, cells)])
    assert pairs_of(data).ranked[0].joint == pytest.approx(4)


def test_counts_give_the_pairs_of_their_rows_repeated():
    attributes, outcomes = plane(300)
    counts = np.random.default_rng(2).integers(0, 5, 300)
    repeated = {name: np.repeat(values, counts).tolist() for name, values in attributes.items()}
    counted = pairs_of(dataset(attributes, outcomes, counts)).ranked
    expected = pairs_of(dataset(repeated, np.repeat(outcomes, counts).tolist())).ranked
    assert [pair.splits for pair in counted] == [pair.splits for pair in expected]
    assert [pair.joint for pair in counted] == pytest.approx([pair.joint for pair in expected])


def test_what_is_set_aside_or_has_too_many_values_stays_out():
    attributes, outcomes = plane(3000)
    attributes["code"] = [f"c{index // 2}" for index in range(3000)]
    pairs = pairs_of(replace(dataset(attributes, outcomes), set_aside={"x1": "identifier"}))
    assert {name for pair in pairs.ranked for name in pair.names} == {"x0", "x2", "x3", "x4"}
    assert pairs.too_many_values == ["code"]


def test_of_very_many_pairs_the_leaders_are_kept(monkeypatch):
    monkeypatch.setattr(module, "MOST_KEPT", 3)
    pairs = pairs_of(dataset(*plane(500, noise=8)))
    assert pairs.tried == 45
    assert len(pairs.ranked) <= 6
    assert pairs.ranked[0].names == ("x1", "x3")


def test_progress_rises_and_can_cancel():
    data, seen = dataset(*plane(200, noise=10)), []

    def halfway(done):
        seen.append(done)
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        rank_pairs(data, data.cases, Criterion.GINI, halfway)
    assert seen == sorted(seen)
    assert seen[-1] < 0.55
