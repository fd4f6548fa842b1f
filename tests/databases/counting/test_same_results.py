"""Each engine gives what memory gives, though most rows aren't in its sample."""

import numpy as np
import pandas as pd
import pytest

from tests.databases.counting.tables import (
    SIZES,
    assert_same_ranking,
    assert_same_tree,
    figures,
    mixed,
    opened,
)
from tui_tree.engine.evaluate import evaluate
from tui_tree.engine.grow import next_splits
from tui_tree.reading.databases.counting import counter
from tui_tree.workspace.edits import grown, with_split
from tui_tree.workspace.node import node_view, view_where

pytestmark = pytest.mark.usefixtures("as_if_large")
CLASSES = {"target": "band", "ignore": ["amount", "shop"]}
NUMBER = {"target": "amount", "ignore": ["band"]}
FORMULAS = {
    "ratio": "x / whole",
    "logged": "log(x) + sqrt(whole) * abs(x)",
    "power": "whole ^ 2 - x ^ 3",
    "y": "year(when)",
    "m": "month(when)",
    "d": "weekday(when)",
    "h": "hour(when)",
    "both": "x > 0 and not colour = red or whole < 3",
}
QUESTIONS = {
    "classes": CLASSES | {"algorithm": "id3"},
    "a number": NUMBER | {"algorithm": "id3", "splits": "binary", "weight": "worth"},
    "counts and order": CLASSES
    | {"algorithm": "cart", "prune": "none", "count": "times", "order": {"size": SIZES}},
    "spread gaps": CLASSES | {"algorithm": "c45", "prune": "none"},
    "derived": {
        "target": "late",
        "ignore": ["band", "shop"],
        "algorithm": "id3",
        "derive": FORMULAS | {"late": "amount > 1001"},
        "where": "whole > -15 and word != İzmir",
    },
}
MORE_QUESTIONS = {
    "a number with spread gaps": NUMBER | {"algorithm": "id3", "gaps": "fractions"},
    "both weights": CLASSES | {"algorithm": "id3", "count": "times", "weight": "worth"},
    "error": CLASSES | {"algorithm": "id3", "criterion": "error", "min_leaf": 40},
    "ratio": CLASSES | {"algorithm": "id3", "criterion": "gain-ratio", "splits": "binary"},
    "numbers as classes": {
        "target": "times",
        "algorithm": "id3",
        "max_leaves": 9,
        "ignore": "shop",
    },
    "numbers as categories": CLASSES | {"algorithm": "id3", "categorical": ["whole"]},
    "codes for missing": CLASSES | {"algorithm": "id3", "missing": [0, "green"]},
    "dates as the target": {"target": "when", "algorithm": "id3", "min_leaf": 100},
    "pruned": CLASSES | {"algorithm": "c45"},
    "skipping chance": CLASSES | {"algorithm": "id3", "chance": "skip", "splits": "binary"},
}


def both(place, frame=None, **options):
    frame = mixed() if frame is None else frame
    return opened(place(frame), in_database=True, **options), opened(frame, **options)


def assert_same_work(place, question, depth):
    ours, theirs = both(place, max_depth=depth, test_where="skewed > 20", **question)
    assert ours.sample_text and not theirs.sample_text
    assert set(ours.prepared.notes) == set(theirs.prepared.notes)
    rankings = (node_view(w.train, (), w.settings.scoring).ranking for w in (ours, theirs))
    assert_same_ranking(*rankings)
    ours, theirs = grown(ours), grown(theirs)
    assert len(theirs.tree.leaves) > 1
    assert_same_tree(ours.tree, theirs.tree)
    assert_same_tree(ours.test_fit.counted, theirs.test_fit.counted)
    for part in ("train", "test"):
        found, expected = (evaluate(w.tree, getattr(w, part)) for w in (ours, theirs))
        for name in ("size", "error", "stopped_early", "spread", "surprise", "pairs_in_order"):
            assert getattr(found, name) == pytest.approx(getattr(expected, name), rel=1e-9)
    assert ours.train_fit.error == pytest.approx(theirs.train_fit.error, rel=1e-9)
    assert ours.model.case_weight == pytest.approx(theirs.model.case_weight, rel=1e-9)
    return ours, theirs


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_ranking_the_tree_and_its_results(place, question):
    assert_same_work(place, QUESTIONS[question], depth=2)


@pytest.mark.parametrize("question", QUESTIONS | MORE_QUESTIONS)
def test_deeper_trees_and_the_rankings_inside_them(in_parquet, question):
    ours, theirs = assert_same_work(in_parquet, (QUESTIONS | MORE_QUESTIONS)[question], depth=4)
    for number in np.linspace(1, len(ours.tree.nodes) - 1, 4).astype(int).tolist():
        views = (
            node_view(w.train, w.tree.steps(number), w.settings.scoring) for w in (ours, theirs)
        )
        assert_same_ranking(*(view.ranking for view in views))


def test_the_ranges_are_divided_and_few_values_come_back(in_parquet, queries, monkeypatch):
    monkeypatch.setattr(counter, "RANGES_AT_ONCE", 500)
    ours, _ = both(in_parquet, mixed(20_000)[["x", "band"]], target="band")
    queries.clear()
    node_view(ours.train, (), ours.settings.scoring)
    assert len(queries) >= 3
    assert sum(rows for _, rows in queries) < 2000


@pytest.mark.parametrize("gaps", ["branch", "fractions"])
def test_typed_splits(in_parquet, gaps):
    ours, theirs = both(in_parquet, gaps=gaps, order={"size": SIZES}, **CLASSES)
    texts = ["x < 0", "whole = 3", "whole at -3, 4", "x at 0, 1", "size <= medium", "colour"]
    texts += ["x is missing", "when >= 2001-02-03", "colour not in red, blue", "word = it's"]
    for number, text in enumerate([*texts, "x > 0 and whole < 4"]):
        where = ["x > -1"] * (number % 2)
        views = (view_where(w.train, where, w.settings.scoring) for w in (ours, theirs))
        found, expected = (view.typed(text) for view in views)
        assert (found.split, found.score) == (expected.split, pytest.approx(expected.score))
        for one, other in zip(found.children, expected.children, strict=True):
            assert figures(one) == pytest.approx(figures(other))
    ours, theirs = (with_split(w, 0, expected.split) for w in (ours, theirs))
    steps = [next_splits(w.train, w.tree, w.settings) for w in (ours, theirs)]
    assert [(s.leaf, s.best.split) for s in steps[0]] == [(s.leaf, s.best.split) for s in steps[1]]
    ours, theirs = (
        with_split(w, step[0].leaf, step[0].best.split)
        for w, step in zip((ours, theirs), steps, strict=True)
    )
    assert_same_tree(ours.tree.recounted(ours.train), theirs.tree)


def test_a_class_and_a_category_that_the_sample_lacks(place):
    frame = pd.DataFrame({"kind": ["a", "b"] * 2500, "y": 0})
    frame.loc[1234] = "rare", 1
    ours, theirs = both(place, frame, target="y", algorithm="id3")
    assert ours.whole.classes == ("0", "1") and not ours.notes
    assert_same_tree(grown(ours).tree, grown(theirs).tree)


def test_not_a_number_and_infinity_are_gaps(in_parquet):
    frame = pd.DataFrame(
        {"x": [1, 2, np.inf, -np.inf, np.nan, -0.0, 0.0, 3], "y": list("aabbbaab")}
    )
    ours, theirs = both(in_parquet, frame, target="y", algorithm="id3")
    assert_same_tree(grown(ours).tree, grown(theirs).tree)


def test_text_that_holds_numbers_and_dates(place):
    frame = mixed()[["whole", "when", "band"]]
    frame = frame.assign(
        whole="$" + frame.whole.abs().astype(str), when=frame.when.dt.strftime("%d %b %Y")
    )
    derive = {"twice": "2 * whole"}
    ours, theirs = both(place, frame, target="band", algorithm="id3", max_depth=2, derive=derive)
    assert [column.kind for column in ours.whole.attributes] == ["numeric", "date", "numeric"]
    assert_same_tree(grown(ours).tree, grown(theirs).tree)


@pytest.mark.parametrize("algorithm", ["auto", "cart", "lookahead"])
def test_a_table_no_larger_than_the_sample_gets_memorys_choices(in_parquet, algorithm):
    ours, theirs = both(in_parquet, mixed(250), algorithm=algorithm, max_depth=3, **CLASSES)
    assert not ours.sample_text
    ours, theirs = grown(ours), grown(theirs)
    assert ours.settings == theirs.settings
    assert_same_tree(ours.tree, theirs.tree)


@pytest.mark.parametrize("limit", [{"max_depth": 6}, {"max_leaves": 60, "max_depth": 6}])
def test_growing_asks_a_few_queries_a_level(in_parquet, queries, limit):
    ours, theirs = both(in_parquet, algorithm="id3", splits="binary", **limit, **CLASSES)
    queries.clear()
    tree = grown(ours).tree
    assert_same_tree(tree, grown(theirs).tree)
    assert len(tree.leaves) > 45
    assert len(queries) <= 7 * 6


def test_a_filter_that_removes_a_class_and_leaves_a_counter(in_parquet):
    frame = pd.DataFrame(
        {"n": range(900), "x": np.arange(900) % 7, "y": np.repeat(list("abc"), 300)}
    )
    ours, theirs = both(in_parquet, frame, target="y", algorithm="id3", where="n >= 450 and x < 3")
    assert ours.whole.classes == ("b", "c") and ours.whole.set_aside == theirs.whole.set_aside
    assert_same_tree(grown(ours).tree, grown(theirs).tree)


def test_a_fraction_outside_the_sample_makes_the_target_a_number(in_parquet):
    frame = pd.DataFrame({"x": np.arange(5000) % 9, "y": [0.0, 1.0] * 2500})
    frame.loc[1234, "y"] = 0.5
    assert all(each.whole.is_regression for each in both(in_parquet, frame, target="y"))
