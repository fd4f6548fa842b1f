"""The rows that reduced-error pruning judges by."""

import numpy as np
import pandas as pd
import pytest

from tests.engine.test_learn import accept_the_top, shape
from tests.workspace.noise import coin_flips
from tui_tree.engine.learn import learn
from tui_tree.engine.retrace import places_in
from tui_tree.errors import UserError
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model, save_model
from tui_tree.views.pruning.arithmetic import Review, judged_for
from tui_tree.views.results.arithmetic import evaluated, own_results
from tui_tree.workspace.columns import Role, with_role
from tui_tree.workspace.edits import grown
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import with_choices, with_test_file

REDUCED = {"algorithm": "id3", "prune": "reduced-error"}


def table(rows=300, seed=0):
    frame = coin_flips(rows, seed).drop(columns="kind")
    return frame.assign(y=frame.y.where(frame.a < 0.3, "heads"))


def started(data, roles=Roles("y"), **choices):
    return begin(read(data), roles, REDUCED | choices)


def test_the_three_parts_share_no_row_and_the_ranking_s_rows_grow_the_tree():
    now = grown(started(table(), test=0.3))
    parts = [set(each.rows) for each in (now.train, now.validation, now.test)]
    assert list(map(len, parts)) == [140, 70, 90] and len(set.union(*parts)) == 300
    assert now.tree.root.split and places_in(accept_the_top(now.train, now.settings), now.tree)
    assert shape(learn(now.parts.learning, now.settings)) == shape(now.tree)


def test_the_test_rows_have_no_part_in_the_cuts():
    frame = table()
    spoiled = frame.assign(
        y=frame.y.where(frame.year < 2024, "tails"), b=frame.b * (frame.year < 2024)
    )
    trees = [grown(started(each, test_where="year = 2024")).tree for each in (frame, spoiled)]
    assert len(trees[0].leaves) > 1 and shape(trees[0]) == shape(trees[1])


def test_a_count_is_dealt_as_its_cases_and_a_weighted_row_goes_whole():
    frame = table(60).assign(w=np.arange(60) % 5 + 1)
    counted = started(frame, Roles("y", count="w"))
    line = np.repeat(range(60), frame.w)
    repeated = started(frame.iloc[line].drop(columns="w"))
    assert list(counted.validation.weights) == list(np.bincount(line, repeated.validation.weights))
    weighted = started(frame, Roles("y", weight="w"))
    assert not set(weighted.train.rows) & set(weighted.validation.rows)


def test_any_way_to_the_same_settings_gives_the_same_rows():
    direct = started(table(), test=0.3, seed=2)
    steps = [{"test": 0.5}, {"seed": 2}, {"prune": "cv"}, {"prune": "reduced-error"}, {"test": 0.3}]
    now = grown(started(table()))
    for choices in steps:
        now = with_choices(now, choices)
        assert now.tree.root.summary.size == now.train.size
    assert list(now.validation.rows) == list(direct.validation.rows)
    assert with_choices(now, {"prune": "none"}).train.size == 210


def test_they_outlast_other_settings_roles_and_a_test_file():
    first = grown(started(table()))
    assert with_choices(first, {"max_depth": 9}).train is first.train
    for now in (with_role(first, "w", Role.WEIGHT), with_test_file(first, table(50, seed=1))):
        assert list(now.validation.rows) == list(first.validation.rows)


@pytest.mark.parametrize("count", [None, "w"])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_they_are_saved_and_found_again(count, is_sorted, tmp_path):
    frame, data = table().assign(w=np.arange(300) % 3 + 1), tmp_path / "data.csv"
    frame.to_csv(data, index=False)
    first = grown(started(str(data), Roles("y", count=count), test=0.3))
    save_model(first.model, tmp_path / "tree.json")
    (frame.sort_values("b") if is_sorted else frame).to_csv(data, index=False)
    model = load_model(tmp_path / "tree.json")
    again = reopened(model)
    figures = {name: (each.size, each.error) for name, each in own_results(first).items()}
    assert list(figures) == ["training rows", "validation rows", "held-out rows"]
    for results in (own_results(again), evaluated(model, str(data)).results):
        assert {name: (results[name].size, results[name].error) for name in figures} == figures
    assert not again.is_test_seen and not Review(judged_for(again), again.tree).to_cut


def test_new_rows_train(tmp_path):
    first = grown(started(table()))
    again = reopened(first.model, pd.concat([table(), table(40, seed=1)]))
    assert list(again.validation.rows) == list(first.validation.rows)
    assert again.train.size == first.train.size + 40


def test_one_row_is_too_few():
    with pytest.raises(UserError, match="too few rows to set any apart"):
        started(table().assign(w=[1] + [0] * 299), Roles("y", weight="w"))
