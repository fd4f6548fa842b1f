"""On a target of pure noise, nothing that is called a test or cross-validated beats chance."""

import random
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import pytest

from tests.workspace.noise import coin_flips, is_chance
from tui_tree.engine import tuning
from tui_tree.engine.evaluate import evaluate, pooled
from tui_tree.engine.grow import next_splits
from tui_tree.engine.learn import cross_validate
from tui_tree.engine.prune import cut_back
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model, save_model
from tui_tree.views.curves.arithmetic import Curves
from tui_tree.views.pruning.arithmetic import Review, curve_for, judged_for
from tui_tree.views.results.arithmetic import evaluated, own_test, saved_test
from tui_tree.views.results.text import HELD_OUT, SEEN
from tui_tree.workspace.columns import Role, with_derived, with_filter, with_kind, with_role
from tui_tree.workspace.cutoffs import with_cutoff
from tui_tree.workspace.edits import grown, with_split, without_split
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import pruned_to, started_again, with_choices, with_test_file

WORTH = 0.8
"""The least that a row with one of these weights is worth, in cases."""


class Session:
    """One user's random work, with the files that it touches."""

    def __init__(self, folder, seed, algorithm="id3"):
        self.folder, self.chance = folder, random.Random(seed)
        self.frame, self.earlier = coin_flips(seed=seed), []
        self.data = self.written("data", self.frame)
        self.now = begin(read(self.data), Roles("y"), {"algorithm": algorithm})
        self.figures = 0
        self.has_edited = False
        """A test file is known only by exact rows, so none is made of rows edited since."""

    def written(self, name, frame):
        frame.to_csv(path := self.folder / f"{name}.csv", index=False)
        return str(path)

    def fresh(self, rows):
        return coin_flips(rows, self.chance.randrange(10**6))

    def split_by_hand(self):
        now = self.now
        for _ in range(self.chance.choice([1, 14, 40])):
            for best in next_splits(now.train, now.tree, now.settings)[:1]:
                now = with_split(now, best.leaf, best.best.split)
        return now

    def grow(self):
        return grown(self.now, self.chance.choice([0, 0, len(self.now.tree.nodes) // 2]))

    def unsplit(self):
        return without_split(self.now, self.chance.randrange(len(self.now.tree.nodes)))

    def hold_out(self):
        ways = [
            {"test": self.chance.choice([0, 0.3, 0.3, 0.5]), "seed": self.chance.randrange(2)},
            {"test_where": self.chance.choice(["year = 2024", "year >= 2023", "a > 0.3"])},
        ]
        return with_choices(self.now, self.chance.choice(ways))

    def test_on_a_file(self):
        old = self.chance.choice([self.frame] if self.has_edited else [self.frame, *self.earlier])
        frames = [self.fresh(200), old[::-1], pd.concat([old[:150], self.fresh(100)])]
        name = f"test-{self.chance.random()}"
        return with_test_file(self.now, self.written(name, self.chance.choice(frames)))

    def start_again(self):
        return started_again(self.now)

    def change_settings(self):
        choices = [{"algorithm": "id3"}, {"algorithm": "c45"}, {"splits": "binary"}, {"seed": 7}]
        return with_choices(self.now, self.chance.choice(choices))

    def change_a_column(self):
        if self.chance.random() < 0.3:
            return with_kind(self.now, "year", self.chance.choice([Kind.CATEGORICAL, Kind.NUMERIC]))
        name, role = self.chance.choice([("w", Role.WEIGHT), ("c", Role.IGNORED)])
        return with_role(self.now, name, self.chance.choice([role, role, Role.USED]))

    def derive_or_filter(self):
        if self.chance.random() < 0.5:
            return with_filter(self.now, self.chance.choice(["", "a > -1", "year >= 2022"]))
        return with_derived(
            self.now, "new", self.chance.choice(["log(a)", "y is missing", "(y = heads) + a"])
        )

    def prune_by_the_test_curve(self):
        now = self.now
        curve = curve_for(now)
        # Saying half scores 0.25, and being right d more than half the time earns d² at best.
        error = curve.validation_error[curve.best]
        accuracy = 0.5 + max(0.25 - error, 0) ** 0.5 if curve.is_brier else 1 - error
        # With a cutoff, the curve is of a cost.
        if curve.is_cross_validated and not now.tree.policy.has_stakes:
            self.check(accuracy, len(now.train.rows))
        errors = curve.validation_error if curve.test_error is None else curve.test_error
        return pruned_to(now, curve, int(errors.argmin()))

    def prune_by_the_test_curve_and_start_again(self):
        return started_again(self.prune_by_the_test_curve())

    def step_through_pruning(self):
        judged = judged_for(self.now)
        tree = self.chance.choice([judged.whole, self.now.tree])
        cuts = Review(judged, tree).to_cut[: self.chance.choice([0, 5, 1000])]
        return replace(self.now, tree=cut_back(tree, cuts))

    def cut_off_by_the_test_curve(self):
        now = self.now
        curves = Curves(now.tree, now.test_fit and now.test_fit.counted)
        right = curves.curves[-1].hits - curves.curves[-1].others
        point = max(curves.points, key=right.item)
        return with_cutoff(now, curves.class_name, curves.cutoff(point))

    def cross_validate(self):
        train = self.now.parts.learning
        self.check(pooled(cross_validate(train, self.now.settings)).accuracy, len(train.rows))
        return self.now

    def save_and_reopen(self):
        save_model(self.now.model, path := self.folder / "tree.json")
        frame = self.frame
        self.earlier.append(frame)
        changes = [
            frame,
            frame.sort_values("b"),
            pd.concat([self.fresh(1), frame]),
            pd.concat([frame, self.fresh(150)]).sample(frac=1, random_state=0),
            frame[20:],
            self.fresh(400),
            frame if self.has_edited else self.earlier[0],
        ]
        edits = [frame.assign(a=frame.a + 1e-4), frame.assign(year=frame.year.to_numpy()[::-1])]
        is_edit = not self.now.test_reading and self.chance.random() < 0.2
        self.has_edited |= is_edit
        self.frame = self.chance.choice(edits if is_edit else changes)
        self.written("data", self.frame)
        model = load_model(path)
        found = evaluated(model, self.data)
        if HELD_OUT in found.results:
            self.check(found.results[HELD_OUT].accuracy, len(found.parts.test.rows))
        with suppress(UserError):
            if (tested := saved_test(model)).name != SEEN:
                self.check(tested.evaluation.accuracy, min(tested.evaluation.size, 80))
        return reopened(model)

    def check(self, accuracy, rows):
        self.figures += 1
        assert is_chance(accuracy, rows * WORTH)

    def more_often(self):
        return []

    def step(self):
        often = [self.split_by_hand, self.grow, self.hold_out, self.save_and_reopen]
        seldom = [self.unsplit, self.test_on_a_file, self.start_again, self.change_settings]
        seldom += [self.change_a_column, self.prune_by_the_test_curve, self.cross_validate]
        seldom += [self.prune_by_the_test_curve_and_start_again, self.cut_off_by_the_test_curve]
        with suppress(UserError):
            self.now = self.chance.choice((often + self.more_often()) * 3 + seldom)()
        if self.now.test and not self.now.is_test_seen:
            self.check(own_test(self.now).evaluation.accuracy, len(self.now.test.rows))


@pytest.mark.parametrize("seed", range(8, 20))
def test_random_work_never_beats_chance(seed, tmp_path):
    session = Session(tmp_path, seed)
    for _ in range(40):
        session.step()
    assert session.figures >= 3


class PruningSession(Session):
    def change_pruning(self):
        prune = self.chance.choice(["reduced-error"] * 3 + ["cv-1se", "pessimistic", "none"])
        return with_choices(self.now, {"prune": prune})

    def more_often(self):
        return [self.change_pruning, self.step_through_pruning, self.prune_by_the_test_curve]


@pytest.mark.parametrize("seed", range(8))
def test_random_work_with_pruning_never_beats_chance(seed, tmp_path):
    session = PruningSession(tmp_path, seed)
    for _ in range(40):
        session.step()
    assert session.figures >= 3


class ShapingSession(Session):
    def spread_gaps(self):
        return with_choices(self.now, {"gaps": self.chance.choice(["fractions", "branch"])})

    def more_often(self):
        return [self.derive_or_filter, self.derive_or_filter, self.spread_gaps]


@pytest.mark.parametrize("seed", range(6))
def test_random_work_with_formulas_and_filters_never_beats_chance(seed, tmp_path):
    session = ShapingSession(tmp_path, seed)
    for _ in range(50):
        session.step()
    assert session.figures >= 3


def test_the_validation_rows_flatter_and_the_test_rows_and_folds_do_not():
    """Many tables are pooled."""
    validated, tests, folds = [], [], []
    choices = {"algorithm": "cart", "prune": "reduced-error", "test": 0.3}
    for seed in range(12):
        now = grown(begin(read(coin_flips(300, seed)), Roles("y"), choices))
        validated.append(evaluate(now.tree, now.validation))
        tests.append(own_test(now).evaluation)
        folds += cross_validate(now.parts.learning, now.settings) if seed < 4 else []
    chance = [is_chance(e.accuracy, e.size) for e in map(pooled, (validated, tests, folds))]
    assert chance == [False, True, True]


class AutoSession(Session):
    def change_settings(self):
        choices = [{"algorithm": "auto"}, {"max_leaves": 12}, {"shrinkage": 0}, {"seed": 7}]
        return with_choices(self.now, self.chance.choice(choices))


@pytest.mark.parametrize("seed", range(4))
def test_random_work_with_auto_never_beats_chance(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "MOST_LEAVES", 6)  # For speed.
    session = AutoSession(tmp_path, seed, "auto")
    for _ in range(30):
        session.step()
    assert session.figures >= 3


def test_auto_s_figures_keep_none_of_the_luck_of_its_choices(monkeypatch):
    """With no allowance for luck, it keeps lucky splits. Many tables are pooled."""
    monkeypatch.setattr(tuning, "LUCK", 0)
    monkeypatch.setattr(tuning, "MOST_LEAVES", 4)
    tests, folds = [], []
    for seed in range(10):
        first = grown(begin(read(coin_flips(100, seed)), Roles("y")))
        tests.append(own_test(with_choices(first, {"test": 0.5})).evaluation)
        folds += cross_validate(first.train, first.settings)
    for each in map(pooled, (tests, folds)):
        assert is_chance(each.accuracy, each.size)


def test_starting_again_keeps_none_of_the_luck_of_a_size(tmp_path):
    """The luck is too slight to show in one figure, so many are pooled."""
    right = rows = 0
    for seed in range(60):
        session = Session(tmp_path, seed)
        session.now = grown(with_choices(session.now, {"test": 0.3, "splits": "binary"}))
        evaluation = own_test(session.prune_by_the_test_curve_and_start_again()).evaluation
        right, rows = right + evaluation.accuracy * evaluation.size, rows + evaluation.size
    assert is_chance(right / rows, rows)
