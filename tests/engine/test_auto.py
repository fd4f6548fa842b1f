"""Best-first growth, auto's choices, and growth through a split of no gain."""

from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import tui_tree
from tests.engine.tables import dataset, problems
from tests.workspace.noise import coin_flips
from tui_tree.engine import tuning
from tui_tree.engine.grow import Stop, next_splits, top_entry, why_stop
from tui_tree.engine.holdout import folds
from tui_tree.engine.learn import cross_validate, learn, learn_with_settings
from tui_tree.engine.progress import Cancelled
from tui_tree.engine.ranking import rank
from tui_tree.engine.retrace import size_curve
from tui_tree.engine.settings import Algorithm, Settings
from tui_tree.engine.tree import split_node, stump
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model, save_model
from tui_tree.workspace.columns import Role, with_role
from tui_tree.workspace.edits import grown, with_split, without_split
from tui_tree.workspace.node import view_where
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import started_again, with_choices

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")


def signal(rows=500, seed=0, is_numeric=False):
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=(3, rows)).round(4)
    kind = random.choice(list("pqrs"), rows)
    y = a + b * (kind == "p") + (kind == "q") + random.normal(size=rows)
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "kind": kind})
    return frame.assign(y=y if is_numeric else np.where(y > 0.5, "yes", "no"))


def opened(frame, **choices):
    return begin(read(frame), Roles("y"), choices)


def splits(tree):
    return [node.split for node in tree.nodes]


def assert_ranking_agrees(workspace):
    tree, train, settings = workspace.tree, workspace.train, workspace.settings
    for number, cases in tree.flow(train.table, train.cases):
        node, ranking = tree.nodes[number], rank(train, cases, settings.scoring)
        if node.split and not node.by_hand:
            assert top_entry(ranking, settings).split == node.split
        elif not node.split:
            assert why_stop(ranking, tree.depths[number], settings, len(tree.leaves))


@pytest.mark.parametrize("leaves", [2, 7, 30])
def test_max_leaves_makes_scikit_learns_tree(leaves):
    frame = signal(is_numeric=True).drop(columns="kind")
    x = frame.drop(columns="y")
    peer = DecisionTreeRegressor(max_leaf_nodes=leaves).fit(x, frame.y)
    tree = tui_tree.grow(frame, algorithm="id3", max_leaves=leaves)
    assert tree.predict(frame).to_numpy() == pytest.approx(peer.predict(x))


@settings(max_examples=60)
@given(problems(), st.integers(1, 12))
def test_max_leaves_makes_the_tree_of_single_steps(problem, leaves):
    *table, scoring = problem
    data = dataset(*table)
    limited = Settings(
        Algorithm.ID3, scoring.criterion, scoring.splits, None, scoring.min_leaf, max_leaves=leaves
    )
    tree = stump(data)
    while steps := next_splits(data, tree, limited):
        step = steps[0]
        tree = tree.with_nodes({step.leaf: split_node(data, step.cases, step.best.split)})
    assert splits(learn(data, limited)) == splits(tree)
    assert len(tree.leaves) <= leaves


@pytest.mark.parametrize("is_numeric", [False, True])
def test_it_chooses_what_growing_every_candidate_would(is_numeric, monkeypatch):
    monkeypatch.setattr(tuning, "MOST_LEAVES", 9)
    monkeypatch.setattr(tuning, "SHRINKAGES", (0, 20, 300))
    frame = signal(300, 1, is_numeric)
    start = opened(frame, splits="binary")

    def error(leaves, shrinkage):
        options = {"splits": "binary", "min_leaf": 3, "max_leaves": leaves, "shrinkage": shrinkage}
        total = 0
        for fold, held in folds(start.train, 5, 0):
            tree = tui_tree.grow(frame.iloc[fold.rows], algorithm="id3", **options)
            rows = frame.iloc[held.rows]
            if is_numeric:
                total += ((tree.predict(rows) - rows.y) ** 2).sum()
            else:
                total += len(rows) * brier_score_loss(rows.y == "yes", tree.probabilities(rows).yes)
        return total

    chosen = grown(start).settings
    best = min(product(range(1, 10), (0, 20, 300)), key=lambda each: error(*each))
    assert (chosen.max_leaves, chosen.shrinkage) == best


def test_it_finds_a_single_step_and_nothing_in_noise():
    sizes = {"noise": [], "step": []}
    for seed in range(7):
        frame = coin_flips(seed=seed)
        stepped = frame.assign(y=frame.y.where(frame.a < 0, "heads"))
        for name, each in ("noise", frame), ("step", stepped):
            sizes[name].append(len(grown(opened(each)).tree.leaves))
    assert (np.median(sizes["noise"]), np.median(sizes["step"])) == (1, 2)


def test_a_branch_per_value_is_chosen_where_it_does_better():
    random = np.random.default_rng(0)
    group, side = np.arange(1200) % 12, random.integers(0, 2, 1200)
    frame = pd.DataFrame({"group": [f"g{n}" for n in group], "side": side})
    tree = tui_tree.grow(frame.assign(y=group * 10.0 + random.normal(size=1200)), max_depth=1)
    assert tree.chosen["splits"] == "multiway"
    assert len(tree.leaves()) == 12


def with_codes(frame, *widths):
    random = np.random.default_rng(3)
    codes = {f"of {n}": [f"k{k}" for k in random.integers(0, n, len(frame))] for n in widths}
    return frame.assign(**codes)[[*codes, *frame]]


@pytest.mark.parametrize("is_numeric", [False, True])
def test_a_wide_column_of_noise_leaves_the_tree_as_it_was(is_numeric):
    frame = signal(3000, is_numeric=is_numeric)
    plain, noisy = grown(opened(frame)), grown(opened(with_codes(frame, 500)))
    assert splits(noisy.tree)[:4] == splits(plain.tree)[:4]
    assert "of 500" not in noisy.tree.columns
    assert len(noisy.tree.leaves) == len(plain.tree.leaves) > 8
    assert_ranking_agrees(noisy)


def test_a_marked_column_is_used_if_it_predicts():
    random = np.random.default_rng(0)
    shop = random.integers(0, 300, 3000)
    y = 0.45 * random.normal(size=300)[shop] + random.normal(size=3000)
    frame = pd.DataFrame({"shop": [f"s{n}" for n in shop], "x": random.random(3000), "y": y})
    assert tui_tree.rank(frame, splits="binary").by_chance[0]
    assert tui_tree.grow(frame).chosen["chance"] == "allow"
    assert "shop" not in tui_tree.grow(frame, chance="skip", max_depth=1).model.tree.columns


@pytest.mark.parametrize("style", ["binary", "multiway"])
@pytest.mark.parametrize("criterion", ["entropy", "gain-ratio", "gini", None])
def test_skipping_takes_the_best_score_that_is_not_marked(style, criterion):
    frame = with_codes(signal(300, is_numeric=not criterion), 7, 20, 90)
    choices = {"algorithm": "id3", "criterion": criterion, "splits": style}
    skipping = grown(opened(frame, chance="skip", **choices))
    tree, train, plain = skipping.tree, skipping.train, opened(frame, **choices).settings.scoring
    passed_over = 0
    for number, cases in tree.flow(train.table, train.cases):
        entries = [each for each in rank(train, cases, plain).entries if each.score]
        unmarked = [each.split for each in entries if not each.by_chance]
        assert tree.nodes[number].split == next(iter(unmarked), None)
        passed_over += bool(entries and entries[0].by_chance)
    assert passed_over
    assert_ranking_agrees(skipping)


def test_growth_says_when_only_chance_is_left():
    workspace = opened(with_codes(signal()[["y"]], 100), algorithm="id3", chance="skip")
    ranking = rank(workspace.train, workspace.train.cases, workspace.settings.scoring)
    assert why_stop(ranking, 0, workspace.settings) is Stop.BY_CHANCE


def test_leaves_past_25_must_clearly_help():
    errors = np.linspace(1000, 990, 40)[:, None, None]
    errors[0] = 2000
    assert tuning._best(errors, tested=100)[0] == 24
    assert tuning._best(errors, tested=100_000)[0] == 39


@pytest.mark.parametrize("is_numeric", [False, True])
def test_its_choices_are_the_settings_of_the_tree(is_numeric):
    frame = signal(is_numeric=is_numeric)
    assert_ranking_agrees(grown(opened(frame)))
    tree = tui_tree.grow(frame)
    assert set(tree.chosen) == {"splits", "chance", "min_leaf", "max_leaves", "shrinkage"}
    assert str(tui_tree.grow(frame, algorithm="id3", **tree.chosen)) == str(tree)


@pytest.mark.parametrize(
    "given",
    [
        {"splits": "multiway"},
        {"criterion": "gini", "max_depth": 2},
        {"min_leaf": 0, "shrinkage": 0},
        {"max_leaves": 6, "min_gain": 0.01},
        {"laplace": True},
        {"prune": "none"},
        {"prune": "cv"},
    ],
    ids=str,
)
def test_it_keeps_what_was_given_even_when_reopened(given, tmp_path):
    signal().to_csv(data := tmp_path / "data.csv", index=False)
    first = grown(opened(data, **given))
    save_model(first.model, tmp_path / "tree.json")
    signal(900, 5).to_csv(data, index=False)
    again = grown(reopened(load_model(tmp_path / "tree.json")))
    for workspace in first, again:
        assert {name: getattr(workspace.settings, name) for name in given} == given
        assert max(workspace.tree.depths) <= given.get("max_depth", 99)
        assert not ("laplace" in given and workspace.settings.shrinkage)
        assert not ("prune" in given and workspace.settings.max_leaves)
    assert again.settings == grown(opened(data, **given)).settings


def test_a_choice_that_the_user_changes_is_theirs_and_another_algorithm_gets_none():
    first = grown(opened(signal()))
    changed = grown(with_choices(first, {"max_leaves": 3}))
    assert len(changed.tree.leaves) == 3
    assert "max_leaves" not in changed.settings.chosen
    assert with_choices(first, {"algorithm": "id3"}).settings == Settings()
    assert with_choices(changed, {"algorithm": "id3"}).settings == Settings(max_leaves=3)
    assert not with_role(first, "kind", Role.TARGET).settings.chosen


def test_splits_by_hand_stay_and_growing_below_a_node_leaves_the_rest():
    start = opened(signal(900))
    split = view_where(start.train, (), start.settings.scoring).typed("c > 0").split
    left = grown(with_split(start, 0, split), 1)
    right = left.tree.children[0][1]
    assert left.tree.root.split == split
    assert left.tree.nodes[1].split and not left.tree.nodes[right].split
    both = grown(left, right)
    assert splits(both.tree)[:right] == splits(left.tree)[:right]
    assert both.tree.nodes[right].split
    assert_ranking_agrees(both)


def test_a_small_table_gets_the_textbook_tree():
    tree = tui_tree.grow("golf")
    assert (str(tree), tree.chosen) == (str(tui_tree.grow("golf", algorithm="id3")), {})


def test_counts_are_their_rows_repeated_and_weights_have_no_scale():
    counted = signal(150).assign(n=np.arange(150) % 5 + 1)
    repeated = counted.loc[counted.index.repeat(counted.n)].drop(columns="n")
    assert str(tui_tree.grow(counted, "y", count="n")) == str(tui_tree.grow(repeated))
    frame = signal()
    plain = tui_tree.grow(frame)
    for scale in 0.001, 1234.5:
        weighed = tui_tree.grow(frame.assign(w=scale), "y", weight="w")
        assert np.allclose(weighed.probabilities(frame), plain.probabilities(frame))


def test_folds_choose_for_themselves():
    after = grown(opened(signal(200)))
    planted = replace(after.settings, max_leaves=1, shrinkage=1e9, min_leaf=500)
    errors = [[f.error for f in cross_validate(after.train, s)] for s in (after.settings, planted)]
    assert errors[0] == errors[1]
    curves = [size_curve(after.tree, after.train, None, s) for s in (after.settings, planted)]
    assert curves[0].validation_error.tolist() == curves[1].validation_error.tolist()


def test_the_size_curve_is_of_brier_scores():
    frame = signal()
    after = grown(opened(frame, test=0.3))
    curve = size_curve(after.tree, after.train, after.test, after.settings)
    rows = frame.iloc[after.test.rows]
    shares = tui_tree.grow(frame, test=0.3).probabilities(rows).yes
    assert curve.test_error[0] == pytest.approx(brier_score_loss(rows.y == "yes", shares))


def test_rows_held_out_later_have_no_part_in_the_choices():
    frame = signal()
    first, fresh = grown(opened(frame)), opened(frame, test=0.5)
    later = with_choices(first, {"test": 0.5})
    assert (later.settings, splits(later.tree)) == (
        grown(fresh).settings,
        splits(grown(fresh).tree),
    )
    assert with_choices(without_split(first, 0), {"test": 0.5}).settings == fresh.settings
    kept = with_choices(with_split(first, 0, first.tree.root.split), {"test": 0.5})
    assert kept.is_test_seen
    assert started_again(kept).settings == without_split(kept, 0).settings == fresh.settings


def test_progress_rises_and_can_cancel():
    start, seen = opened(signal()), []
    grown(start, progress=seen.append)
    assert len(seen) > 20 and np.diff(seen).min() > -1e-9 and 0.8 < seen[-1] <= 1

    def cancel(done):
        if done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        grown(start, progress=cancel)


@pytest.mark.parametrize("values", [(0.5, 1.5), ("off", "on")])
def test_unpruned_cart_solves_parity_as_scikit_learn_does(values):
    bits = np.array(list(product((0, 1), repeat=3)) * 2)
    frame = pd.DataFrame(np.array(values)[bits], columns=list("abc"))
    frame = frame.assign(same="x", y=np.array(["even", "odd"])[bits.sum(axis=1) % 2])
    after = grown(opened(frame, algorithm="cart", prune="none"))
    assert len(after.tree.leaves) == DecisionTreeClassifier().fit(bits, frame.y).get_n_leaves()
    assert all(after.tree.nodes[leaf].summary.is_pure for leaf in after.tree.leaves)
    assert_ranking_agrees(after)
    for choices in {"algorithm": "id3"}, {"algorithm": "cart", "prune": "none", "min_gain": 0.01}:
        assert not grown(opened(frame, **choices)).tree.root.split


@settings(max_examples=40)
@given(problems(), st.integers(0, 2))
def test_awkward_tables_get_a_tree_that_agrees_with_its_ranking(problem, depth):
    attributes, outcomes, weights, scoring = problem
    counts = [50 if weight else 0 for weight in weights or [1] * len(outcomes)]
    data = dataset(attributes, outcomes, weights or counts, counts)
    asked = Settings(Algorithm.AUTO, scoring.criterion, max_depth=depth or None)
    tree, chosen, *_ = learn_with_settings(data, asked)
    assert 1 <= len(tree.leaves) <= chosen.max_leaves
    assert_ranking_agrees(SimpleNamespace(tree=tree, train=data, settings=chosen))
