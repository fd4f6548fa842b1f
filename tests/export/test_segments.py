"""The segment table, against pandas and scipy."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.export.models import chain
from tui_tree.errors import UserError
from tui_tree.export.segments import segments

CART = {"algorithm": "cart", "prune": "none"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def calls(rows=3000, seed=0):
    chance = np.random.default_rng(seed)
    x, z = chance.random((2, rows))
    frame = pd.DataFrame({"x": x, "z": z, "w": chance.lognormal(0, 0.8, rows)})
    frame["y"] = np.where(chance.random(rows) < 0.05 + 0.7 * x**2 * z, "yes", "no")
    return frame


def exported(tree):
    tree.save("t.json")
    return pd.read_csv(io.StringIO(tui_tree.load("t.json").export("leaves")))


def test_every_share_is_of_one_class_and_the_released_columns_come_first():
    tree = tui_tree.grow("titanic", algorithm="id3", max_depth=1)
    table = exported(tree)
    released = ["leaf", "rule", "rows", "coverage", "prediction", "share", "lift", "rows: No"]
    assert list(table)[:8] == released
    assert table.rule.tolist() == ["Sex = Female", "Sex = Male"]
    assert table.prediction.tolist() == ["Yes", "No"]
    assert table.lift.tolist() == pytest.approx(np.array([344 / 470, 367 / 1731]) * 2201 / 711)
    assert tree.leaves("No").share.tolist() == pytest.approx([1364 / 1731, 126 / 470])
    assert not [name for name in table if name.startswith(("test", "seen", "faded"))]


def test_naming_another_class_changes_no_prediction():
    tree = tui_tree.grow("titanic", algorithm="id3", max_depth=1, focus="Yes", cutoff=0.1)
    assert tree.leaves("No").prediction.tolist() == ["Yes", "Yes"]


def test_numbers_merge_cuts_into_ranges_and_have_students_interval():
    stats = pytest.importorskip("scipy.stats")
    steps = pd.DataFrame({"x": range(0, 16, 2), "y": [-1.5] * 2 + [2.5, 3.5] * 2 + [9.5] * 2})
    top, middle, _ = tui_tree.grow(steps, "y", max_depth=2, **CART).leaves().to_dict("records")
    assert [middle[k] for k in ("rule", "mean", "spread", "size")] == ["3 < x <= 11", 3, 0.5, 4]
    assert middle["lift"] == pytest.approx(3 / 3.5)
    interval = stats.ttest_1samp([2.5, 3.5] * 2, 0).confidence_interval()
    assert (middle["low"], middle["high"]) == pytest.approx(interval, rel=1e-3)
    assert np.isnan(top["low"])


def test_a_saved_tree_has_the_held_out_figures_without_its_data():
    stats = pytest.importorskip("scipy.stats")
    frame = calls().drop(columns="w")
    tree = tui_tree.grow(frame, "y", max_depth=3, min_leaf=40, test=0.3, **CART)
    table = exported(tree)
    assert table.share.is_monotonic_decreasing
    for prefix, rows in [("", ~tree.held_out()), ("test_", tree.held_out())]:
        is_yes = (frame.y == "yes")[rows]
        by_leaf = is_yes.groupby(tree.leaf(frame)).agg(["sum", "size"]).loc[table.leaf]
        so_far = by_leaf.cumsum().to_numpy()
        wilson = [stats.binomtest(*row).proportion_ci(method="wilson") for row in by_leaf.values]
        expected = {
            "rows": by_leaf["size"],
            "share": by_leaf["sum"] / by_leaf["size"],
            "low": [each.low for each in wilson],
            "high": [each.high for each in wilson],
            "cumulative_coverage": so_far[:, 1] / len(is_yes),
            "cumulative_lift": so_far[:, 0] / so_far[:, 1] / is_yes.mean(),
        }
        for name, figures in expected.items():
            assert table[prefix + name].tolist() == pytest.approx(list(figures))
    for each in (tree, pickle.loads(pickle.dumps(tree))):
        in_python = each.leaves().rename(columns={"size": "rows"})
        pd.testing.assert_frame_equal(in_python, table, check_dtype=False)


def test_held_out_means_are_saved():
    frame = calls()
    tree = tui_tree.grow(frame, "x", max_depth=1, test=0.3, **CART)
    table, means = exported(tree), frame.x[tree.held_out()].groupby(tree.leaf(frame)).mean()
    assert table.test_mean.tolist() == pytest.approx(means[table.leaf].tolist())


def test_intervals_go_by_each_parts_effective_cases():
    frame, other = calls(), calls(seed=1).eval("w = w * 1000")
    tree = tui_tree.grow(frame, "y", weight="w", max_depth=0, test_file=other, **CART)
    (row,) = exported(tree).to_dict("records")
    for prefix, part in [("", frame), ("test_", other)]:
        share, cases = np.average(part.y == "yes", weights=part.w), part.w.sum() ** 2
        cases /= (part.w**2).sum()
        for end in (row[prefix + "low"], row[prefix + "high"]):
            assert abs(end - share) / np.sqrt(end * (1 - end) / cases) == pytest.approx(1.959964)


def test_a_test_file_may_have_a_class_that_the_tree_lacks():
    other = pd.DataFrame({"x": [0.1, 0.2, 0.3, 0.9], "y": ["yes", "maybe", "no", "no"]})
    tree = tui_tree.grow(calls()[["x", "y"]], "y", max_depth=0, test_file=other, **CART)
    assert exported(tree)[["test_rows", "test_share"]].values.tolist() == [[4, 0.25]]


def test_seen_rows_are_never_called_a_test():
    frame = calls()
    table = exported(tui_tree.grow(frame, "y", max_depth=2, test_file=frame, **CART))
    assert table.seen_rows.tolist() == table.rows.tolist()
    assert not [name for name in table if name.startswith(("test", "faded"))]


def test_only_the_segment_that_fell_back_is_marked():
    def year(number, *yeses):
        return [(number, g, i < n) for g, n in zip("abcd", yeses, strict=True) for i in range(100)]

    rows = year(1, 70, 60, 10, 5) + year(2, 95, 20, 12, 5)
    frame = pd.DataFrame(rows, columns=["year", "g", "y"])
    table = tui_tree.grow(frame, "y", algorithm="id3", test_where="year = 2").leaves()
    assert table.rule[table.faded].tolist() == ["g = b"]


@pytest.mark.parametrize("target", ["rare", "even", "skewed"])
@pytest.mark.parametrize("rows", [20, 200])
def test_segments_that_are_real_are_seldom_marked(target, rows):
    chance, group = np.random.default_rng(0), np.arange(600).repeat(rows)
    level = chance.uniform(0.2, 1, 600)[group]
    y = {
        "rare": chance.random(len(group)) < level / 10,
        "even": chance.random(len(group)) < level * 0.8,
        "skewed": level * chance.lognormal(size=len(group)),
    }[target]
    frame = pd.DataFrame({"g": [f"g{each}" for each in group], "y": y})
    table = tui_tree.grow(frame, "y", algorithm="id3", use="g", test=0.3).leaves()
    assert len(table) == 600 and table.faded.mean() < 0.015


def test_each_leaf_has_a_condition_of_its_own_and_no_longer_than_it_needs():
    golf = tui_tree.grow("golf", algorithm="id3").leaves()
    assert all(" and " not in text for text in golf.condition)
    for data in ("titanic", "cars"):
        table = tui_tree.grow(data, algorithm="id3").leaves()
        assert table.condition.is_unique
        for condition, rule in zip(table.condition, table.rule, strict=True):
            assert set(condition.split(" and ")) <= set(rule.split(" and "))


def test_a_vast_tree_gives_each_leafs_own_branch():
    table = segments(chain(2000))
    leaf = table.leaves.item(5)
    assert table.condition(leaf) == table.tree.path(leaf)[-1:]


def test_format_1_has_no_test_figures():
    path = Path(__file__).parent.parent / "storage" / "format-1" / "penguins.json"
    assert "test_rows" not in tui_tree.load(path).leaves()


@pytest.mark.parametrize(
    "damage",
    [{"figures": "!"}, {"more_classes": ["x"]}, {"more_classes": ["Yes"]}, {"case_weight": 0}],
)
def test_damaged_test_figures_are_refused(damage):
    tui_tree.grow("titanic", algorithm="id3", test=0.3).save("t.json")
    record = json.loads(Path("t.json").read_text())
    record["tested"] |= damage
    Path("t.json").write_text(json.dumps(record))
    with pytest.raises(UserError, match=r"damaged.*'tested'"):
        tui_tree.load("t.json")
