import io
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

from tests.cli.running import run, run_json
from tests.engine.test_decisions import CALLS, DATA
from tests.engine.test_scores import people
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.views.curves.arithmetic import Curves
from tui_tree.workspace.edits import grown
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import with_choices, with_test_file


def workspace_of(frame, test=None, roles=Roles("y"), **choices):
    return with_test_file(grown(begin(read(frame), roles, {"algorithm": "id3"} | choices)), test)


def curves_of(workspace):
    return Curves(workspace.tree, workspace.test_fit and workspace.test_fit.counted)


@pytest.mark.parametrize("classes", [("no", "yes"), ("no", "yes", "maybe")])
def test_each_point_is_what_the_tree_does_at_its_cutoff(classes):
    test = people(1, classes, "abcde")
    test.loc[:9, "y"] = "never seen"
    payoff = CALLS | {("no", "no"): 1, (classes[-1], "no"): -2}
    roles = Roles("y", weight="w", use=("x", "group"))
    now = workspace_of(people(0, classes), test, roles, max_depth=4, focus="yes", payoff=payoff)
    curves, stops = curves_of(now), now.tree.stops(now.test.table)
    curve, buys = curves.curves[1], test.y == "yes"
    assert now.tree.is_split[stops].any() and len(curves.points) > 10
    for point in curves.points:
        moved = with_choices(now, {"cutoff": curves.cutoff(point)})
        predicted = np.array(now.tree.classes)[moved.tree.predictions[stops]]
        earned = [payoff.get(pair, 0) for pair in zip(test.y, predicted, strict=True)]
        assert curve.payoff[point] == pytest.approx(test.w @ earned)
        assert curve.picked[point] == pytest.approx(test.w @ (predicted == "yes"))
        assert curve.hits[point] == pytest.approx(test.w @ ((predicted == "yes") & buys))
        assert curves_of(moved).in_use == point
    shares = now.tree.estimates[stops, now.tree.focus].round(12)
    expected = roc_curve(buys, shares, sample_weight=test.w, drop_intermediate=False)[:2]
    points = np.unique([curve.false_positive_rate, curve.recall], axis=1)
    np.testing.assert_allclose(points, expected, atol=1e-9)
    assert curve.auc == pytest.approx(roc_auc_score(buys, shares, sample_weight=test.w))


def test_the_usual_cutoff_is_break_even_or_a_half():
    paid, plain = curves_of(workspace_of(DATA, payoff=CALLS)), curves_of(workspace_of(DATA))
    assert (paid.in_use, paid.own_cutoff) == (3, pytest.approx(5 / 60, abs=1e-4))
    assert (plain.in_use, plain.own_cutoff) == (1, 0.5)
    assert [plain.cutoff(point) for point in plain.points] == [1, 0.7, 0.4, 0.09, 0.08, 0]


def test_no_cutoff_leaves_out_rows_that_are_certain():
    assert curves_of(workspace_of("golf", roles=Roles())).points == range(1, 3)


@pytest.fixture
def saved(tmp_path):
    DATA.to_csv(data := tmp_path / "sales.csv", index=False)
    payoffs = ["--payoff", "yes:yes=55", "--payoff", "no:yes=-5"]
    options = ["--algorithm", "id3", "--test-where", "group = b", *payoffs]
    assert run("grow", data, *options, "-o", tmp_path / "tree.json").status == 0
    return tmp_path / "tree.json", data


def test_the_command_line_gives_the_points(saved):
    tree, data = saved
    points = pd.read_csv(io.StringIO(run("evaluate", tree, "--curves").out))
    training, held = (points[points.on == name] for name in ("training", "held-out rows"))
    assert math.isnan(training.cutoff.iloc[0])
    assert training.cutoff.tolist()[1:] == [0.7, 0.4, 121 / 400, 0.09, 0.02]
    assert training.payoff.tolist() == [0, 3700, 5600, 5600, 5640, 5260]
    assert held.picked.tolist() == [0, 0, 0, 100, 100, 100]
    records = run_json("evaluate", tree, data, "--curves")["curves"]
    assert records == run_json("evaluate", tree, "--curves")["curves"]
    assert [each["payoff"] for each in records] == points.payoff.tolist()
    assert run("evaluate", tree, data, "--curves", "--nodes").status == 2


@pytest.mark.parametrize(("name", "told"), [("cars", "is a number"), ("iris", "--focus")])
def test_the_command_line_says_why_there_are_none(name, told, tmp_path):
    run("grow", name, "--algorithm", "id3", "--max-depth", 2, "-o", tree := tmp_path / "tree.json")
    result = run("evaluate", tree, name, "--curves")
    assert result.status == 2 and told in result.err
