import pytest

from tests.engine.test_decisions import CALLS, DATA, sales
from tests.views.curves.test_arithmetic import curves_of, workspace_of
from tests.workspace.noise import coin_flips
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model, save_model
from tui_tree.views.results.arithmetic import own_test
from tui_tree.workspace.cutoffs import with_cutoff, without_cutoff
from tui_tree.workspace.edits import grown
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import started_again, with_choices, with_test_file

LATER = sales(a=1, b=20, c=10, d=55, e=60)


@pytest.mark.parametrize(
    ("payoff", "cutoff", "is_seen"),
    [
        (CALLS, 0.08, True),  # Group b now pays.
        (CALLS, 0.09, False),
        (CALLS, 0.7, False),
        (CALLS, 0.4, True),  # It earns less, but is right more often than the likeliest class.
        (None, 0.4, True),
        (None, 0.09, False),
    ],
)
def test_only_a_cutoff_that_gains_by_the_test_has_seen_it(payoff, cutoff, is_seen):
    before = workspace_of(DATA, LATER, payoff=payoff)
    after = with_cutoff(before, "yes", cutoff)
    assert (before.is_test_seen, after.is_test_seen) == (False, is_seen)
    assert after.tree.policy.cutoff == cutoff
    assert without_cutoff(after).is_test_seen == is_seen


def test_a_test_file_stays_seen_when_it_is_chosen_again():
    later = coin_flips(200, 1).assign(y="heads")
    seen = with_cutoff(workspace_of(coin_flips(), later, max_depth=3), "heads", 0)
    assert with_test_file(with_test_file(seen, None), later).is_test_seen
    assert not with_test_file(seen, coin_flips(200, 2)).is_test_seen


def test_on_noise_the_luckiest_cutoff_is_never_called_a_test():
    seen = 0
    for seed in range(20):
        choices = {"algorithm": "id3", "splits": "binary", "min_leaf": 5, "test": 0.3}
        now = grown(begin(read(coin_flips(seed=seed)), Roles("y"), choices))
        curves = curves_of(now)
        right = curves.curves[1].hits - curves.curves[1].others
        point = max(curves.points, key=right.item)
        after = with_cutoff(now, curves.class_name, curves.cutoff(point))
        gained = own_test(after).evaluation.error < own_test(now).evaluation.error
        assert after.is_test_seen == gained
        seen += gained
    assert seen > 10


@pytest.mark.parametrize("again", [started_again, grown])
def test_a_fresh_tree_keeps_no_cutoff_that_test_rows_picked(again, tmp_path):
    DATA.to_csv(data := tmp_path / "data.csv", index=False)
    LATER.to_csv(later := tmp_path / "later.csv", index=False)
    before = workspace_of(str(data), str(later), payoff=CALLS)
    save_model(with_cutoff(before, "yes", 0.08).model, tmp_path / "tree.json")
    after = again(reopened(load_model(tmp_path / "tree.json")))
    assert (after.is_test_seen, after.settings.cutoff) == (False, None)
    assert again(with_choices(before, {"cutoff": 0.7})).settings.cutoff == 0.7


def test_a_cutoff_picked_on_all_the_rows_goes_when_some_are_held_out():
    picked = with_cutoff(grown(begin(read(DATA), Roles("y"))), "yes", 0.3)
    after = with_choices(picked, {"test": 0.3})
    assert (after.is_test_seen, after.settings.cutoff) == (False, None)
