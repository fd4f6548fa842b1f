"""Which rows a tree has seen, through edits, saving and changes to the data."""

import json
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.cli.running import CASES, run, run_json
from tests.workspace.noise import coin_flips, is_chance
from tui_tree.engine.retrace import size_curve
from tui_tree.engine.table import Kind
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model, model_text, save_model
from tui_tree.workspace.columns import Role, with_kind, with_role, with_task
from tui_tree.workspace.edits import grown, with_split, without_split
from tui_tree.workspace.node import node_view
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import pruned_to, started_again, with_choices, with_test_file

grow = partial(tui_tree.grow, algorithm="id3")
"""Auto finds no tree in noise, and so would have nothing to flatter."""
BINARY_ID3 = {"algorithm": "id3", "test": 0.3, "splits": "binary"}
pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
NOISE = coin_flips()
ZERO, A = "eJxjYIAAAAAIAAE=", ["a", "numeric"]
COUNT_WORDS = CASES / "reading" / "count_words.csv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    NOISE.to_csv("d.csv", index=False)


def by_hand(workspace, text="a <= 0"):
    view = node_view(workspace.train, (), workspace.settings.scoring)
    return with_split(workspace, 0, view.typed(text).split)


def values(frame, chosen):
    return sorted(map(tuple, frame[np.asarray(chosen)].to_numpy().tolist()))


@pytest.mark.parametrize("kind", ["survey", "class"])
def test_a_weighted_row_is_on_one_side_only(kind):
    frame = NOISE if kind == "survey" else NOISE.assign(w=np.where(NOISE.y == "heads", 9, 10))
    tree = grow(frame, weight="w", test=0.3)
    assert tree.held_out().sum() == 120
    assert tree.evaluate()["rows"] == frame.w[tree.held_out()].sum()
    assert is_chance(tree.evaluate()["accuracy"], 100)
    assert is_chance(tree.cross_validate()["accuracy"], 230)


def test_scores_and_size_limits_are_the_same_under_a_weight_and_a_count():
    as_weight, as_count = (grow(NOISE, min_leaf=9000, **{r: "w"}) for r in ("weight", "count"))
    assert str(as_weight) == str(as_count)
    assert len(as_weight.leaves()) > 5


def test_a_count_and_a_weight_multiply_and_only_the_count_is_dealt():
    frame = pd.DataFrame({"x": list("ab"), "y": list("pq"), "w": [0.5, 3], "Freq": [20, 40]})
    tree = grow(frame, weight="w", test=0.25)
    assert list(tree.held_out()) == [5, 10]
    assert tree.evaluate()["rows"] == 5 * 0.5 + 10 * 3


def test_a_count_file_gives_the_tree_of_its_repeated_rows():
    """With stray words among its numbers, and a spelling that is commonest only by count."""
    counted = pd.read_csv(COUNT_WORDS, dtype={"dose": str})
    counted["site"] = ["East", "west", "East", "west", "east", "east"]
    counted.loc[len(counted)] = ["4", "a", 3, "east"]
    counted.to_csv("counted.csv", index=False)
    counted.loc[counted.index.repeat(counted.n)].drop(columns="n").to_csv("long.csv", index=False)
    for options in ({}, {"test": 0.3, "algorithm": "cart"}):
        short = grow("counted.csv", "y", count="n", **options)
        assert str(short) == str(grow("long.csv", "y", **options))
        assert "site = East" in str(short)
        assert short.model.formats[0].kind == "numeric"
    (best,) = run_json("rank", COUNT_WORDS, "--count", "n")["attributes"]
    assert (best["score"], best["threshold"]) == (pytest.approx(0.311, abs=5e-4), 1.5)


def test_a_count_that_is_mostly_fractions_is_taken_for_a_weight():
    frame = NOISE.drop(columns="w").assign(Freq=NOISE.w + 0.25)
    with pytest.warns(tui_tree.DataWarning, match="mostly fractions"):
        tree = grow(frame, test=0.3)
    assert is_chance(tree.evaluate()["accuracy"], 100)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame.sort_values("b"),
        lambda frame: pd.concat([coin_flips(1, 9), frame]),
        lambda frame: pd.concat([frame, coin_flips(300, 9)]).sample(frac=1, random_state=1),
        lambda frame: frame[frame.columns[::-1]].assign(kind=frame.kind.str.upper().str.lower()),
    ],
    ids=["same", "sorted", "one added", "many added", "columns moved"],
)
def test_the_same_rows_are_held_out_when_the_data_changes(change):
    tree = grow("d.csv", test=0.3)
    tree.save("t.json")
    (changed := change(NOISE)).to_csv("d.csv", index=False)
    workspace, loaded = reopened(load_model("t.json")), tui_tree.load("t.json")
    assert not workspace.is_test_seen
    assert values(changed[NOISE.columns], workspace.parts.held > 0) == values(
        NOISE, tree.held_out()
    )
    assert list(loaded.held_out()) == list(workspace.parts.held > 0)
    assert loaded.evaluate() == tree.evaluate()
    assert loaded.evaluate().items() <= run_json("evaluate", "t.json").items()
    apart = run_json("evaluate", "t.json", "d.csv")
    assert apart["is_training_data"]
    assert apart["held_out"]["accuracy"] == tree.evaluate()["accuracy"]


def test_identical_rows_and_parts_of_counts_are_found_again():
    counted = pd.read_csv(BUNDLED["titanic"].path)
    repeated = counted.loc[counted.index.repeat(counted.Freq)].drop(columns="Freq")
    for frame in (counted, repeated.reset_index(drop=True)):
        tree = grow(frame, test=0.3)
        loaded = pickle.loads(pickle.dumps(tree))
        assert tree.held_out().sum() == 660
        pd.testing.assert_series_equal(loaded.held_out(frame), tree.held_out())
        assert loaded.evaluate(frame[::-1])["held_out"]["accuracy"] == tree.evaluate()["accuracy"]


def test_rows_that_cant_be_recognised_make_no_test():
    grow("d.csv", test=0.3).save("t.json")
    NOISE.assign(a=NOISE.a + 1e-6).to_csv("d.csv", index=False)
    workspace = reopened(load_model("t.json"))
    assert workspace.test_word == "seen"
    assert not started_again(workspace).is_test_seen
    with pytest.raises(tui_tree.UserError, match="aren't in d, or have changed"):
        tui_tree.load("t.json").evaluate()


def test_splits_that_are_kept_stay_seen_in_every_file_and_record():
    workspace = with_choices(by_hand(begin(read("d.csv"))), {"test": 0.3})
    save_model(grown(workspace).model, "t.json")
    assert reopened(load_model("t.json")).is_test_seen
    with pytest.warns(tui_tree.DataWarning, match="flatters"):
        assert tui_tree.load("t.json").evaluate()["is_test"] is False
    assert tui_tree.load("t.json").held_out().name == "set apart but seen"
    for data in ([], ["d.csv"]):
        printed = run("evaluate", "t.json", *data).out
        assert "rows already seen" in printed
        assert "test" not in printed and "held" not in printed
    record = run_json("evaluate", "t.json", "d.csv")
    assert "seen" in record and "held_out" not in record


def test_a_tree_forgets_with_its_last_split():
    seen = with_choices(by_hand(begin(read("d.csv"))), {"test": 0.3})
    assert seen.is_test_seen
    assert not without_split(seen, 0).is_test_seen
    assert not by_hand(seen, "b <= 0").is_test_seen


def test_only_rows_that_were_held_out_all_along_are_unseen():
    workspace = by_hand(begin(read("d.csv"), choices={"test_where": "year >= 2023"}))
    assert not with_choices(workspace, {"test_where": "year = 2024"}).is_test_seen
    assert with_choices(workspace, {"test_where": "year >= 2022"}).is_test_seen
    assert with_choices(with_choices(workspace, {"test": 0}), {"test": 0.3}).is_test_seen


def test_changing_columns_keeps_the_same_rows_held_out():
    frame = NOISE.assign(y=(NOISE.y == "heads") * 1)
    first = workspace = by_hand(begin(read(frame), Roles("y"), {"test": 0.3}))
    workspace = with_task(with_role(workspace, "c", Role.IGNORED), "regress")
    workspace = with_role(workspace, "w", Role.WEIGHT)
    assert list(workspace.test.rows) == list(first.test.rows)
    assert workspace.tree.root.split and not workspace.is_test_seen


def test_a_size_that_only_the_test_rows_favour_makes_them_seen():
    workspace = grown(begin(read(coin_flips(seed=1)), choices=BINARY_ID3))
    curve = size_curve(workspace.tree, workspace.train, workspace.test, workspace.settings)
    luckiest, worst = int(curve.test_error.argmin()), int(curve.test_error.argmax())
    assert luckiest and curve.test_error[luckiest] < curve.test_error[curve.best]
    assert pruned_to(workspace, curve, luckiest).is_test_seen
    assert not any(pruned_to(workspace, curve, at).is_test_seen for at in (curve.best, worst, 0))


def test_where_holds_out_the_rows_that_meet_it_and_new_ones_too():
    result = run("grow", "d.csv", "--algorithm=id3", "--test-where", "year = 2024", "-o", "t.json")
    assert f"held-out rows {(NOISE.year == 2024).sum()}" in " ".join(result.out.split())
    assert list(tui_tree.load("t.json").held_out()) == list(NOISE.year == 2024)
    (longer := pd.concat([NOISE, coin_flips(100, 5)])).to_csv("d.csv", index=False)
    workspace = reopened(load_model("t.json"))
    assert list(workspace.parts.held > 0) == list(longer.year == 2024)
    assert not workspace.is_test_seen


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--test-where", "year = 1999"], "none to hold out"),
        (["--test-where", "year > 1999"], "none is left to train on"),
        (["--test-where", "y = heads"], "picked by the target"),
        (["--test-where", "yaer = 2024"], "Did you mean 'year'"),
        (["--test-where", "year = 2024", "--test", "0.3"], "not both"),
        (["--test-where", "year = 2024", "--test-file", "d.csv"], "not both"),
        (["--count", "w", "--weight", "w"], "both the weight and the count"),
    ],
)
def test_mistakes_are_named(options, message):
    result = run("grow", "d.csv", *options)
    assert result.status == 2 and message in result.err


@pytest.mark.parametrize(
    "copied", [NOISE, NOISE[::-1], pd.concat([NOISE[:30], coin_flips(200, 3)])]
)
def test_a_test_file_that_holds_training_rows_is_no_test(copied):
    copied.to_csv("t.csv", index=False)
    result = run("grow", "d.csv", "--algorithm=id3", "--test-file", "t.csv", "-o", "t.json")
    assert "rows already seen" in result.out and "test" not in result.out
    assert "holds rows of the training data" in result.err
    assert run_json("evaluate", "t.json")["is_test"] is False


def test_nor_is_one_that_an_earlier_table_trained_the_tree_on():
    grow("d.csv").save("t.json")
    coin_flips(seed=8).to_csv("new.csv", index=False)
    save_model(reopened(load_model("t.json"), "new.csv").model, "t.json")
    assert with_test_file(reopened(load_model("t.json")), "d.csv").is_test_seen


@pytest.mark.parametrize("values_each", [2, 3, 5, 9, 1000])
def test_rows_that_are_alike_by_coincidence_still_make_a_test(values_each):
    for seed in range(10):
        random = np.random.default_rng(seed)
        train, test = (
            pd.DataFrame(random.integers(0, values_each, (rows, 5)), columns=list("abcdy"))
            for rows in (600, random.choice([30, 300, 2000]))
        )
        assert grow(train, max_depth=1, test_file=test).evaluate()["is_test"]


def test_predictions_can_mark_the_rows_held_out():
    tree = grow("d.csv", test=0.3)
    tree.save("t.json")
    run("predict", "t.json", "d.csv", "--held-out", "-o", "p.csv")
    assert list(pd.read_csv("p.csv")["held out"]) == list(tree.held_out())


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [
        ("held_out", "keys", "not base64"),
        ("held_out", "keys", ""),
        ("held_out", "bits", 64),
        ("held_out", "weights", "eJwDAAAAAAE="),
        ("seen", "samples", [{"columns": [], "bits": 8, "keys": ZERO, "counts": ZERO}]),
        ("seen", "samples", [{"columns": [A, A], "bits": 8, "keys": ZERO, "counts": ZERO}]),
        ("seen", "chose_size", 1),
        ("seen", "test_rows", "no"),
    ],
)
def test_a_damaged_list_of_rows_is_refused(section, key, value, tmp_path):
    record = json.loads(model_text(grow("d.csv", test=0.3, max_depth=1).model))
    record[section][key] = value
    (tmp_path / "t.json").write_text(json.dumps(record))
    with pytest.raises(tui_tree.UserError, match="damaged"):
        tui_tree.load("t.json")


@pytest.mark.parametrize("target", ["y", "a"])
def test_weights_dont_make_chance_look_like_drift(target):
    grow("d.csv", target, weight="w", max_depth=2, min_leaf=60_000).save("t.json")
    coin_flips(seed=4).to_csv("new.csv", index=False)
    nodes = run("evaluate", "t.json", "new.csv", "--nodes").out.partition("Each node")[2]
    assert nodes.count("!") <= 2  # One is in the key below the table.


@pytest.mark.parametrize("then", ["at once", "reopened", "a column changed", "other rows"])
def test_starting_again_drops_a_size_that_the_test_rows_picked(then):
    coin_flips(seed=1).to_csv("d.csv", index=False)
    workspace = grown(begin(read("d.csv"), choices=BINARY_ID3))
    curve = size_curve(workspace.tree, workspace.train, workspace.test, workspace.settings)
    picked = pruned_to(workspace, curve, int(curve.test_error.argmin()))
    if then == "reopened":
        save_model(picked.model, "t.json")
        picked = reopened(load_model("t.json"))
    if then == "a column changed":
        picked = with_task(picked, "classify")
    again = with_choices(picked, {"test": 0.31}) if then == "other rows" else started_again(picked)
    assert not again.is_test_seen
    assert len(picked.tree.leaves) < len(again.tree.leaves) == len(grown(again).tree.leaves)


def cities(usual, other):
    rows = [(usual, "yes")] * 6 + [(other, "yes")] * 4 + [("Rome", "no")] * 8 + [("Oslo", "no")] * 7
    return pd.DataFrame(rows, columns=["city", "y"])


@pytest.mark.parametrize("split", ["city", "city = Paris", "city != Paris", "city in Paris, Oslo"])
def test_a_branch_follows_its_value_to_another_spelling(split):
    cities("Paris", "paris").to_csv("d.csv", index=False)
    before = by_hand(begin(read("d.csv")), split)
    save_model(before.model, "t.json")
    cities("paris", "Paris").to_csv("d.csv", index=False)
    after = reopened(load_model("t.json"))
    sizes = [[node.summary.size for node in each.tree.nodes] for each in (before, after)]
    assert sizes[0] == sizes[1]
    save_model(after.model, "t.json")
    assert tui_tree.load("t.json").evaluate(cities("PARIS", "Paris"))["stopped_early"] == 0


def test_and_when_a_count_makes_another_spelling_the_commonest():
    frame = cities("Paris", "paris").assign(n=[1] * 6 + [5] * 4 + [1] * 15)
    counted = with_role(by_hand(begin(read(frame), Roles("y")), "city"), "n", Role.COUNT)
    assert sorted(node.summary.size for node in counted.tree.nodes) == [7, 8, 26, 41]


@pytest.mark.parametrize("was", [Kind.NUMERIC, Kind.CATEGORICAL])
@pytest.mark.parametrize("form", ["{}", "${}.50"])
def test_earlier_rows_are_known_after_a_column_changes_kind(was, form):
    for name, frame in (("d.csv", NOISE), ("new.csv", coin_flips(seed=8))):
        frame.assign(year=frame.year.map(form.format)).to_csv(name, index=False)
    save_model(by_hand(with_kind(begin(read("d.csv")), "year", was)).model, "t.json")
    other = Kind.CATEGORICAL if was is Kind.NUMERIC else Kind.NUMERIC
    changed = with_kind(reopened(load_model("t.json"), "new.csv"), "year", other)
    assert with_test_file(changed, "d.csv").is_test_seen
    save_model(changed.model, "t.json")
    assert run_json("evaluate", "t.json", "d.csv")["is_training_data"]


def test_held_out_rows_are_found_when_new_rows_change_a_kind():
    tree = grow("d.csv", test=0.3, ignore="year")
    tree.save("t.json")
    pd.concat([NOISE, coin_flips(300, 9).assign(year="unknown")]).to_csv("d.csv", index=False)
    workspace = reopened(load_model("t.json"))
    assert workspace.table["year"].is_categorical and not workspace.is_test_seen
    assert list(workspace.test.rows) == list(np.flatnonzero(tree.held_out()))


@pytest.mark.parametrize("dropped", ["id", "y"])
def test_a_column_that_held_out_rows_are_known_by_is_named_if_it_has_gone(dropped):
    frame = NOISE.assign(id=range(len(NOISE)))
    tree = grow(frame, "y", test=0.3)
    with pytest.raises(tui_tree.UserError, match=f"lacks '{dropped}'"):
        tree.held_out(frame.drop(columns=dropped))


def test_evaluate_says_why_it_has_no_figure_for_the_held_out_rows():
    grow(NOISE.assign(id=range(len(NOISE))), "y", test=0.3).save("t.json")
    record = run_json("evaluate", "t.json", "d.csv")
    assert record["is_training_data"] and "lacks 'id'" in " ".join(record["notes"])


def test_a_tree_that_was_tested_on_a_frame_asks_for_it():
    grow("d.csv", test_file=coin_flips(seed=3)).save("t.json")
    with pytest.raises(tui_tree.UserError, match="tested on a pipe or a DataFrame"):
        tui_tree.load("t.json").evaluate()


def test_its_own_data_saved_again_has_its_training_rows():
    grow("d.csv", test=0.3).save("t.json")
    NOISE[::-1].to_csv("again.csv", index=False, sep=";")
    assert "training rows" in run("evaluate", "t.json", "again.csv").out
    assert run_json("evaluate", "t.json", "again.csv")["training"]["rows"] == 280
    pd.concat([NOISE, coin_flips(1, 9)]).to_csv("more.csv", index=False)
    assert "other rows" in run("evaluate", "t.json", "more.csv").out
