"""A share of a database's rows, dealt the same way by every query."""

import json

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.databases.counting.tables import assert_same_tree, mixed, opened
from tui_tree.cli.main import main
from tui_tree.errors import UserError
from tui_tree.storage.saved import load_model
from tui_tree.workspace.edits import grown, with_split
from tui_tree.workspace.node import view_where
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.testing import with_choices

QUESTION = {"target": "band", "ignore": ["amount", "shop"], "in_database": True}


def held_counts(workspace):
    return list(workspace.test.summarize(workspace.test.cases).counts)


def test_the_share_is_stable_and_the_seed_changes_it(place):
    data = place(frame := mixed())
    first, again, other = (opened(data, test=0.3, seed=seed, **QUESTION) for seed in (0, 0, 1))
    assert held_counts(first) == held_counts(again) != held_counts(other)
    assert first.train.size + first.test.size == frame.band.count()
    assert first.test.size / frame.band.count() == pytest.approx(0.3, abs=0.04)
    # The sample is the whole table here, so it knows which rows the database held out.
    assert_same_tree(first.test_fit.counted, first.tree.recounted(first.test.sample))


def test_equal_rows_are_separate_cases(place):
    """Dealt together, or in exact shares, they would make a coin's flips seem predictable."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"cell": random.integers(0, 400, 6000), "y": random.random(6000) < 0.5})
    options = {"target": "y", "categorical": "cell", "algorithm": "id3", "test": 0.5}
    workspace = grown(opened(place(frame), in_database=True, **options))
    assert workspace.train_fit.figure() > 0.6
    assert workspace.test_fit.figure() == pytest.approx(0.5, abs=0.03)


def test_a_count_cannot_be_parted_and_nor_can_rows_validate(in_parquet):
    path = in_parquet(mixed())
    with pytest.raises(UserError, match="can't part the cases that one row counts"):
        opened(path, count="times", test=0.3, **QUESTION)
    with pytest.raises(UserError, match="Prune by cv or pessimistic"):
        opened(path, prune="reduced-error", **QUESTION)
    with pytest.raises(UserError, match="No row with a target has x > 99"):
        opened(path, test_where="x > 99", **QUESTION)


def test_a_split_by_hand_has_seen_rows_that_are_held_out_later(in_parquet, as_if_large):
    workspace = opened(in_parquet(mixed()), test_where="x > 2.9", **QUESTION)
    split = view_where(workspace.train, [], workspace.settings.scoring).typed("whole").split
    assert with_choices(with_split(workspace, 0, split), {"test_where": "x > 2.8"}).is_test_seen


@pytest.mark.parametrize("engine", ["in_parquet", "in_postgres"])
def test_a_saved_tree_finds_its_test_rows_until_the_table_changes(
    engine, request, capsys, as_if_large
):
    data = request.getfixturevalue(engine)(mixed())
    tree = tui_tree.grow(data, test=0.3, algorithm="id3", max_depth=2, **QUESTION)
    tree.save("tree.json")

    def evaluated():
        main(["evaluate", "tree.json", "--connect", "--format", "json"])
        return json.loads(capsys.readouterr().out)

    found = evaluated()
    assert found["is_test"] and found["accuracy"] == tree.evaluate()["accuracy"]
    with pytest.raises(UserError, match="needs every row"):
        tree.held_out()
    if engine == "in_parquet":
        mixed().iloc[::-1].to_parquet(data, index=False)
    else:
        request.getfixturevalue("server").connection.execute(
            "UPDATE t SET x = x + 1 WHERE whole = 0"
        )
    assert not evaluated()["is_test"]


def test_a_saved_tree_predicts_and_exports_as_one_from_memory_does(in_parquet, as_if_large):
    path, frame = in_parquet(mixed()), mixed(seed=1)
    options = QUESTION | {"algorithm": "c45", "max_depth": 3, "test_where": "skewed > 20"}
    tui_tree.grow(path, **options).save("tree.json")
    ours, theirs = (
        tui_tree.load("tree.json"),
        tui_tree.grow(path, **options | {"in_database": False}),
    )
    pd.testing.assert_frame_equal(ours.probabilities(frame), theirs.probabilities(frame))
    pd.testing.assert_frame_equal(ours.leaves(), theirs.leaves())
    assert ours.export("rules") == theirs.export("rules")
    assert "In the database" in ours.export("report")
    assert reopened(load_model("tree.json")).whole.is_in_database


def test_one_edited_row_outside_the_sample_is_a_change(in_parquet, as_if_large):
    path = in_parquet(frame := mixed(5000))
    tui_tree.grow(path, test_where="whole > 10", algorithm="id3", max_depth=1, **QUESTION).save(
        "t.json"
    )
    frame.loc[1234, "whole"] = 19
    frame.to_parquet(path, index=False)
    assert reopened(load_model("t.json")).is_test_seen
