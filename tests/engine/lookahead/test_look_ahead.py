from dataclasses import replace

import numpy as np
import pytest

from tests.engine.lookahead import brute
from tests.engine.tables import dataset
from tui_tree.engine.grow import grow_below
from tui_tree.engine.lookahead import fill, search
from tui_tree.engine.lookahead.fill import compare, look_ahead
from tui_tree.engine.progress import Cancelled
from tui_tree.engine.ranking import rank
from tui_tree.engine.settings import Criterion, Settings, SplitStyle
from tui_tree.engine.splits import by_cuts
from tui_tree.engine.table import Kind, Table
from tui_tree.engine.tree import split_node, stump

ERRORS = 1 - np.eye(2)
TARGETS = ["classes", "payoffs", "numbers"]


def problem(seed, target, rows, depth, words="abcd"):
    """Attributes, a dataset, settings and losses, with gaps and ties, and sometimes weights."""
    random = np.random.default_rng(seed)

    def cells(values):
        return [values[index] for index in random.integers(len(values), size=rows)]

    attributes = {
        "few": cells([None, -1.0, 0.0, 2.5]),
        "many": cells([n / 7 for n in range(rows)]),
        "word": ["a", *cells([None, *words])[1:]],
    }
    weights = [1, *cells([0, 0.1, 0.7, 1, 2, 30])[1:]] if random.random() < 0.5 else None
    outcomes = cells([n / 4 for n in range(20)] if target == "numbers" else "pqr"[: 2 + seed % 2])
    data = dataset(attributes, outcomes, weights)
    classes = len(data.classes)
    losses = {
        "classes": 1 - np.eye(classes),
        "payoffs": random.integers(-3, 4, (classes, classes)) - 3.0 * np.eye(classes),
        "numbers": None,
    }[target]
    settings = Settings(
        criterion=Criterion.VARIANCE if target == "numbers" else Criterion.ENTROPY,
        splits=list(SplitStyle)[random.integers(2)],
        max_depth=depth,
        min_leaf=[0, 0, 2][random.integers(3)],
    )
    return attributes, data, settings, losses


def brute_best(attributes, data, settings, losses):
    weights = [1] * data.table.length if data.weights is None else data.weights.tolist()
    outcomes, is_binary = data.target.values.tolist(), settings.splits is SplitStyle.BINARY
    matrix = None if losses is None else losses.tolist()
    return brute.best(
        attributes, outcomes, weights, matrix, settings.max_depth, is_binary, settings.min_leaf
    )


def as_leaf(node, losses):
    summary = node.summary
    return summary.size * summary.variance if losses is None else (summary.counts @ losses).min()


def loss_of(node, losses):
    return sum(loss_of(c, losses) for c in node.children) if node.split else as_leaf(node, losses)


def check_sound(tree, data, settings, losses):
    """The counts are the rows', no row stops early, and every split is allowed and gains."""
    assert max(tree.depths) <= settings.max_depth
    for node, again in zip(tree.nodes, tree.recounted(data).nodes, strict=True):
        assert node.summary.size == pytest.approx(again.summary.size)
        assert as_leaf(node, losses) == pytest.approx(as_leaf(again, losses))
        if node.split:
            sizes = [child.summary.size for child in node.children]
            assert sum(sizes) == pytest.approx(node.summary.size)
            assert min(sizes) > max(settings.min_leaf - 1e-6, 0)
            assert loss_of(node, losses) < as_leaf(node, losses)


def xor(kind, rows=400, distractors=8):
    """Every mix of the two columns that matter is equally common, so neither gains alone."""
    random = np.random.default_rng(0)
    a, b = np.arange(rows) % 4, np.arange(rows) // 4 % 4
    columns = {f"noise{n}": random.integers(4, size=rows) for n in range(distractors)}
    columns |= {"a": a, "b": b}
    if kind == "words":
        cells = {name: ["psqr"[code] for code in codes] for name, codes in columns.items()}
    else:
        cells = {name: (codes + random.random(rows)).tolist() for name, codes in columns.items()}
    return dataset(cells, np.where((a < 2) ^ (b < 2), "yes", "no").tolist())


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_tiny_tables_get_the_smallest_of_the_best_trees(target, depth):
    for seed in range(12):
        attributes, data, settings, losses = problem(seed, target, 12, depth)
        found = look_ahead(data, stump(data), 0, settings, losses)
        loss, leaves = brute_best(attributes, data, settings, losses)
        assert found.is_proven
        assert loss_of(found.tree.root, losses) == pytest.approx(loss)
        assert len(found.tree.leaves) == leaves
        check_sound(found.tree, data, settings, losses)


def test_a_flawless_tree_still_gives_way_to_a_smaller_one():
    attributes, data, settings, losses = problem(451, "payoffs", 11, 3, "abc")
    found = look_ahead(data, stump(data), 0, settings, losses)
    assert len(found.tree.leaves) == brute_best(attributes, data, settings, losses)[1] == 3


@pytest.mark.parametrize("target", TARGETS)
def test_a_search_cut_short_claims_no_false_proof(target, monkeypatch):
    monkeypatch.setattr(fill, "MOST_WORK", 1e5)
    missed = 0
    for seed in range(12):
        attributes, data, settings, losses = problem(seed, target, 20, 2 + seed % 2, "abcdef")
        found = look_ahead(data, stump(data), 0, settings, losses)
        least, _ = brute_best(attributes, data, settings, losses)
        if loss_of(found.tree.root, losses) != pytest.approx(least):
            missed += 1
            assert not found.is_proven
    assert missed


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("is_sampled", [False, True])
def test_never_worse_than_greedy(target, is_sampled, monkeypatch):
    monkeypatch.setattr(fill, "MOST_WORK", 2e6)
    if is_sampled:
        monkeypatch.setattr(search, "MOST_ROWS", 60)
        monkeypatch.setattr(search, "FEWEST_ROWS", 30)
    for seed in range(10):
        _, data, settings, losses = problem(seed, target, 300, 1 + seed % 5, "abcdefgh")
        found = look_ahead(data, stump(data), 0, settings, losses)
        greedy = grow_below(data, stump(data), 0, settings)
        assert loss_of(found.tree.root, losses) <= loss_of(greedy.root, losses) + 1e-9
        check_sound(found.tree, data, settings, losses)


@pytest.mark.parametrize("depth", [2, 3, 5])
@pytest.mark.parametrize(
    ("kind", "splits", "leaves"),
    [("numbers", "binary", 4), ("words", "binary", 4), ("words", "multiway", 16)],
)
def test_xor_is_solved_with_only_its_columns(kind, splits, leaves, depth):
    data, settings = xor(kind), Settings(splits=SplitStyle(splits), max_depth=depth)
    found = look_ahead(data, stump(data), 0, settings, ERRORS)
    assert loss_of(found.tree.root, ERRORS) == 0
    assert found.is_proven
    assert set(found.tree.columns) == {"a", "b"}
    assert len(found.tree.leaves) == leaves


@pytest.mark.parametrize(("rows", "distractors"), [(800, 200), (20_000, 5)])
def test_xor_is_solved_in_wide_and_long_tables(rows, distractors):
    data = xor("numbers", rows, distractors)
    found = look_ahead(data, stump(data), 0, Settings(max_depth=3), ERRORS)
    assert loss_of(found.tree.root, ERRORS) <= rows / 2000
    assert {"a", "b"} <= set(found.tree.columns)


def test_splits_by_hand_stay_and_only_leaves_below_the_node_are_filled():
    data = xor("numbers")
    by_hand = split_node(data, data.cases, by_cuts(data.table["noise0"], [2.0]))
    tree = replace(stump(data), root=by_hand)
    root = look_ahead(data, tree, 2, Settings(max_depth=3), ERRORS).tree.root
    assert root.by_hand and root.split == by_hand.split
    assert root.children[0] is by_hand.children[0]
    assert loss_of(root.children[1], ERRORS) == 0
    assert look_ahead(data, tree, 0, Settings(max_depth=1), ERRORS).tree.root is by_hand


def test_columns_set_aside_are_never_used():
    data = replace(xor("numbers", distractors=1), set_aside={"a": "an identifier"})
    found = look_ahead(data, stump(data), 0, Settings(max_depth=2), ERRORS)
    assert set(found.tree.columns) <= {"b", "noise0"} and found.tree.root.split
    data = replace(data, set_aside=dict.fromkeys(["a", "b", "noise0"], "an identifier"))
    assert not look_ahead(data, stump(data), 0, Settings(max_depth=2), ERRORS).tree.root.split


def test_of_equal_trees_the_greedy_one_is_kept():
    # Either column leaves two errors, but the second has a pure branch.
    attributes = {"even": list("aaabbbba"), "pure": list("aabbbbbb")}
    data = dataset(attributes, list("ppppqqqq"))
    assert look_ahead(data, stump(data), 0, Settings(max_depth=1), ERRORS).tree.columns == ("pure",)


def test_dates_are_cut_as_the_ranking_cuts_them():
    days = (np.arange(40) % 8 * 3 * 86_400.0 + 3600).tolist()
    flips = [row // 8 % 2 * 1.0 for row in range(40)]
    outcomes = ["pq"[(day > 1e6) ^ bool(flip)] for day, flip in zip(days, flips, strict=True)]
    data = dataset({"flip": flips, "day": days}, outcomes)
    columns = (data.attributes[0], replace(data.attributes[1], kind=Kind.DATE))
    data = replace(data, table=Table((*columns, data.target), 40), attributes=columns)
    settings = Settings(max_depth=2)
    tree = look_ahead(data, stump(data), 0, settings, ERRORS).tree
    assert len(tree.leaves) == 4
    for number in tree.children[0]:
        ranking = rank(data, tree.cases_at(number, data), settings.scoring)
        assert tree.nodes[number].split == ranking.best.split


@pytest.mark.parametrize("target", TARGETS)
def test_comparing_ignores_what_is_under_the_node(target):
    _, data, settings, losses = problem(1, target, 80, 4)
    tree = grow_below(data, stump(data), 0, settings)
    number = max(tree.children[0], key=lambda child: tree.nodes[child].summary.size)
    both = compare(data, tree, number, 2, settings, losses)
    shallow = grow_below(data, stump(data), 0, replace(settings, max_depth=3))
    greedy = shallow.nodes[shallow.number(tree.address(number))]
    assert both.greedy.split == greedy.split
    assert both.greedy_loss == pytest.approx(loss_of(greedy, losses))
    assert both.best_loss == pytest.approx(loss_of(both.best, losses))
    assert both.best_loss <= both.greedy_loss


def test_a_search_repeats_exactly_reports_progress_and_can_be_cancelled():
    _, data, settings, losses = problem(0, "classes", 300, 3)
    first, second = [], []
    trees = [look_ahead(data, stump(data), 0, settings, losses, s.append) for s in (first, second)]
    assert [n.split for n in trees[0].tree.nodes] == [n.split for n in trees[1].tree.nodes]
    assert first == sorted(first)
    assert len(first) > 100 and first[-1] == 1

    def cancel(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        look_ahead(data, stump(data), 0, settings, losses, cancel)
