"""The gain expected by chance, against real shuffles."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tui_tree.engine.ranking import rank
from tui_tree.engine.settings import Criterion, Scoring, SplitStyle
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

CLASSES = {"even": [0.5, 0.5], "rare": [0.9, 0.1], "three": [0.6, 0.3, 0.1]}
TARGETS = [(name, c) for name in CLASSES for c in ("entropy", "gini")] + [("number", "variance")]


def dataset_of(x, y):
    frame = pd.DataFrame({"x": [f"v{each}" for each in x], "y": y})
    return begin(read(frame), Roles("y"), {"algorithm": "id3"}).train


def entry_with(dataset, targets, scoring):
    dataset = replace(dataset, target=replace(dataset.target, values=np.array(targets)))
    return rank(dataset, dataset.cases, scoring).entries[0]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("style, within", [("multiway", 0.15), ("binary", 0.35)])
@pytest.mark.parametrize("rows, values", [(600, 400), (600, 100), (2000, 20)])
@pytest.mark.parametrize("target, criterion", TARGETS)
def test_it_is_near_the_mean_of_shuffles(target, criterion, rows, values, style, within, weighted):
    chance = np.random.default_rng(1)
    y = chance.normal(size=rows)
    if shares := CLASSES.get(target):
        y = chance.choice(list("abc")[: len(shares)], rows, p=shares)
    dataset = dataset_of((chance.random(rows) ** 1.5 * values).astype(int), y)
    if weighted:
        dataset = replace(dataset, weights=chance.lognormal(3, 0.6, rows))
    scoring = Scoring(Criterion(criterion), SplitStyle(style))
    shuffles = (chance.permutation(dataset.target.values) for _ in range(60))
    entries = [entry_with(dataset, each, scoring) for each in shuffles]
    expected, found = np.mean([(entry.chance, entry.score) for entry in entries], axis=0)
    assert expected == pytest.approx(found, rel=within)


@pytest.mark.parametrize("criterion, within", [("gini", 1e-9), ("gain-ratio", 0.05)])
def test_it_matches_every_shuffle_of_a_small_table(criterion, within):
    dataset, scoring = dataset_of("aaabbcd", list("pppqqrr")), Scoring(Criterion(criterion))
    entries = [entry_with(dataset, y, scoring) for y in set(permutations(dataset.target.values))]
    assert entries[0].chance == pytest.approx(np.mean([e.score for e in entries]), rel=within)


def test_a_count_stands_for_its_rows():
    chance = np.random.default_rng(0)
    rows = pd.DataFrame({"x": chance.choice(list("abcdefgh"), 60), "y": chance.random(60) < 0.4})
    counted = rows.value_counts().reset_index()
    expected = tui_tree.rank(rows, "y").chance[0]
    assert tui_tree.rank(counted, "y", count="count").chance[0] == pytest.approx(expected)


@pytest.mark.parametrize("splits", ["multiway", "binary"])
def test_noise_with_many_values_is_marked_and_a_real_gain_is_not(splits):
    chance = np.random.default_rng(0)
    noise, real = chance.integers(300, size=3000), chance.integers(12, size=3000)
    frame = pd.DataFrame({"noise": noise, "real": real}).map("v{}".format)
    frame["y"] = chance.random(3000) < 0.35 + 0.2 * (real % 2)
    ranking = tui_tree.rank(frame, "y", splits=splits)
    assert ranking[["name", "by_chance"]].values.tolist() == [["noise", True], ["real", False]]


@pytest.mark.parametrize("data", ["golf", "titanic", "iris", "penguins"])
def test_textbook_tables_have_no_marks(data):
    assert not tui_tree.rank(data).by_chance.any()
