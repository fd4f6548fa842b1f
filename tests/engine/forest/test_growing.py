from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine import naive
from tests.engine.tables import dataset, problems
from tui_tree.describing.outline import outline_text
from tui_tree.engine.drawn import NOT_DRAWN
from tui_tree.engine.forest.growing import Recipe
from tui_tree.engine.grow import choose
from tui_tree.engine.progress import unwatched
from tui_tree.engine.settings import Algorithm, Criterion, Settings, SplitStyle
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

CART = Settings(Algorithm.CART, Criterion.GINI, SplitStyle.BINARY)


@pytest.mark.parametrize("by_column_from", [0, 10**9])
@settings(max_examples=60)
@given(problem=problems(weights=(0.5, 1, 2, 30)), seed=st.integers(0, 99))
def test_a_node_takes_the_best_split_among_the_attributes_it_drew(by_column_from, problem, seed):
    attributes, outcomes, weights, scoring = problem
    data, random = dataset(attributes, outcomes, weights), np.random.default_rng(seed)
    parts = [data.cases[start::step] for start, step in [(0, 1), (0, 2), (1, 2), (0, 3)]]
    nodes = [(part, data.summarize(part)) for part in parts if len(part)]
    turns = np.array([random.permutation([0, 1, NOT_DRAWN, NOT_DRAWN]) for _ in nodes]).T
    method = Settings(Algorithm.CART, scoring.criterion, scoring.splits, min_leaf=scoring.min_leaf)
    with patch("tui_tree.engine.drawn.BY_COLUMN_FROM_ROWS", by_column_from):
        choices = choose(data, nodes, method, unwatched, turns)
    for (cases, _), own, choice in zip(nodes, turns.T, choices, strict=True):
        drawn = [name for name, turn in zip(attributes, own, strict=True) if turn != NOT_DRAWN]
        rows = cases.rows.tolist()
        expected = [
            naive.best_score(
                [attributes[name][row] for row in rows],
                [outcomes[row] for row in rows],
                [weights[row] if weights else 1 for row in rows],
                name != "word",
                scoring.criterion,
                scoring.splits,
                scoring.min_leaf,
            )
            for name in drawn
        ]
        possible = [score for score in expected if score is not None]
        assert bool(choice) == bool(possible)
        if choice:
            assert choice.split.columns[0] in drawn
            assert choice.score == pytest.approx(max(possible), rel=1e-6, abs=1e-7)


@pytest.mark.parametrize(
    ("name", "algorithm"), [("penguins", "c45"), ("carseats", "cart"), ("cars", "id3")]
)
def test_a_tree_is_the_same_alone_as_among_others(name, algorithm):
    workspace = begin(read(name), choices={"algorithm": algorithm, "prune": "none"})
    recipe = Recipe(workspace.train, workspace.settings, 2)
    together = list(map(outline_text, recipe.grow(range(30))))
    assert len(set(together)) == 30
    for number in (0, 17):
        assert outline_text(recipe.grow([number])[0]) == together[number]


def test_a_sample_is_as_large_as_the_data_and_misses_about_a_third():
    recipe = Recipe(dataset({"x": list(range(5000))}, list("pq") * 2500), CART, 1)
    sample = recipe.sample(0)
    assert sample.size == 5000
    assert 1 - len(sample) / 5000 == pytest.approx(np.exp(-1), abs=0.02)


def test_a_node_draws_again_if_what_it_drew_cannot_split():
    constants = {f"c{n}": [0] * 40 for n in range(8)}
    data = dataset({**constants, "x": list(range(40))}, list("p" * 20 + "q" * 20))
    assert {tree.columns for tree in Recipe(data, CART, 2).grow(range(20))} == {("x",)}


@pytest.mark.parametrize(("drawn", "share"), [(1, 1 / 4), (2, 1 / 2), (4, 1)])
def test_the_best_attribute_is_the_root_as_often_as_it_is_drawn(drawn, share):
    random = np.random.default_rng(0)
    noise = {f"n{n}": random.random(60).tolist() for n in range(3)}
    data = dataset({**noise, "x": list(range(60))}, list("p" * 30 + "q" * 30))
    stumps = Recipe(data, Settings(max_depth=1), drawn).grow(range(400))
    assert np.mean([tree.columns == ("x",) for tree in stumps]) == pytest.approx(share, abs=0.07)


def test_equal_attributes_are_the_root_equally_often():
    data = dataset({"a": list(range(20)), "b": list(range(20))}, list("p" * 10 + "q" * 10))
    roots = [tree.columns[0] for tree in Recipe(data, CART, 2).grow(range(200))]
    assert 75 < roots.count("a") < 125
