"""Ordered categories, derived columns and the filter, from Python and the command line."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.cli.running import CASES, run, run_json
from tests.ui.screen import ID3
from tests.workspace.noise import coin_flips
from tui_tree import UserError
from tui_tree.engine.table import Kind
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.read import read
from tui_tree.workspace.columns import with_filter, with_kind
from tui_tree.workspace.edits import grown
from tui_tree.workspace.state import begin
from tui_tree.workspace.testing import with_test_file

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
DOSES = CASES / "ordered.csv"
ORDER = {"dose": ["low", "medium", "high"]}
LATE = {"late": "delay > 15"}


def flights(seed=0, rows=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"carrier": random.choice([*"ABC"], rows), "hour": random.integers(5, 23, rows)}
    )
    delay = (frame.hour - 8) * 2.0 + 9 * (frame.carrier == "B") + random.normal(0, 6, rows)
    return frame.assign(
        delay=delay.round(1).mask(random.random(rows) < 0.05), gate=random.choice([*"xy"], rows)
    )


def test_an_ordered_category_is_cut_between_neighbours_as_rpart_does():
    order = "--order", "dose: LOW, medium, high"
    top = run_json("rank", DOSES, "--splits", "binary", *order)["attributes"][0]
    assert (top["split"], top["score"]) == ("<= low", pytest.approx(0.251629, abs=1e-6))
    assert run_json("rank", DOSES, "--splits", "binary")["attributes"][0]["score"] > 0.9
    branches = run_json("rank", DOSES, *order)["attributes"][0]["branches"]
    assert [each["label"] for each in branches] == [f"dose = {value}" for value in ORDER["dose"]]


@pytest.mark.parametrize("algorithm", ["cart", "lookahead"])
def test_a_frames_order_is_kept_and_cuts_as_its_places_would(algorithm):
    frame = flights().dropna().drop(columns=["carrier", "gate"])
    bands = pd.cut(frame.hour, [0, 6, 9, 12, 16, 20, 24])
    frame = frame.assign(delay=frame.delay * (frame.hour % 5))
    options = {"algorithm": algorithm, "max_depth": 2, "prune": "none"}
    ordered, places = (frame.assign(hour=each) for each in (bands, bands.cat.codes))
    tree = tui_tree.grow(ordered, "delay", **options)
    assert 'hour <= "(' in str(tree)
    assert (
        tree.predict(ordered).tolist()
        == tui_tree.grow(places, "delay", **options).predict(places).tolist()
    )


@pytest.mark.parametrize(
    ("split", "labels"),
    [
        ("dose < high", ["dose <= medium", "dose > medium"]),
        ("dose >= medium", ["dose > low", "dose <= low"]),
        ("dose at low, medium", ["dose <= low", "dose = medium", "dose > medium"]),
    ],
)
def test_ordered_values_compare(split, labels):
    found = tui_tree.explain(DOSES, split=split, order=ORDER)["branches"]
    assert [each["label"] for each in found] == labels


def test_an_order_must_place_every_value_once():
    with pytest.raises(UserError, match="no place for 'medium'"):
        tui_tree.rank(DOSES, order={"dose": ["low", "high"]})
    with pytest.raises(UserError, match="'low' twice"):
        tui_tree.rank(DOSES, order="dose: low, medium, high, Low")


def test_a_value_that_only_the_order_has_takes_its_side_after_saving(tmp_path):
    order = {"dose": ["none", "low", "medium", "high"]}
    tree = tui_tree.grow(DOSES, algorithm="cart", max_depth=1, prune="none", order=order)
    tree.save(tmp_path / "tree.json")
    again = tui_tree.load(tmp_path / "tree.json")
    assert str(again) == str(tree)
    assert again.leaf(pd.DataFrame({"dose": ["NONE", "LOW", "high", "other"]})).tolist() == [
        1,
        1,
        2,
        0,
    ]


def test_a_derived_target_is_as_if_made_beforehand_and_its_sources_are_ignored():
    frame = flights()
    made = frame.assign(late=(frame.delay > 15).astype("boolean").mask(frame.delay.isna()))
    derive = {**LATE, "minutes": "delay * 1", "echo": "late + hour"}
    ours = tui_tree.grow(frame, "late", derive=derive, test=0.3)
    theirs = tui_tree.grow(made, "late", ignore="delay", test=0.3)
    assert str(ours) == str(theirs)
    assert ours.evaluate() == theirs.evaluate()
    assert ours.predict(frame[["carrier", "hour", "gate"]]).dtype == bool
    used = tui_tree.rank(frame, "late", derive=derive, use=["delay", "echo"]).name.tolist()
    assert "delay" in used and "echo" not in used


def test_a_new_column_does_not_become_the_guessed_target():
    assert (
        run_json("rank", "iris", "--derive", "area = petal_length * petal_width")["target"]
        == "species"
    )
    assert run_json("rank", "titanic", "--derive", "crew = Class = Crew")["rows"] == 2201


def test_a_saved_tree_derives_in_new_data_that_lacks_a_value(tmp_path):
    derive = {"slow": "carrier = b", "score": "hour + 4 * slow"}
    tree = tui_tree.grow(flights(), "delay", derive=derive, ignore=["carrier", "hour"])
    tree.save(tmp_path / "tree.json")
    new = pd.DataFrame({"carrier": ["A", "C"], "hour": [20, 6], "gate": "x", "score": 99})
    for again in (tui_tree.load(tmp_path / "tree.json"), pickle.loads(pickle.dumps(tree))):
        assert again.predict(new).tolist() == tree.predict(new.drop(columns="score")).tolist()
        assert again.predict(new).nunique() == 2
    with pytest.raises(UserError, match=r"lacks this column.*'hour'"):
        tree.predict(new.drop(columns="hour"))


def test_a_filter_is_as_if_the_other_rows_were_not_there(tmp_path):
    frame, where = flights(), ["carrier != C", "hour > 8"]
    kept = frame[(frame.carrier != "C") & (frame.hour > 8)]
    frame.to_csv(data := tmp_path / "data.csv", index=False)
    options = (
        "--target",
        "late",
        "--derive",
        "late = delay > 15",
        "--test",
        0.25,
        "-o",
        tmp_path / "t.json",
    )
    assert (
        "Learned from the rows where"
        in run("grow", data, "--where", where[0], "--where", where[1], *options).out
    )
    ours, theirs = (
        tui_tree.load(tmp_path / "t.json"),
        tui_tree.grow(kept, "late", derive=LATE, test=0.25),
    )
    assert str(ours) == str(theirs)
    assert ours.evaluate() == theirs.evaluate()
    assert ours.cross_validate() == theirs.cross_validate()
    other = flights(1)
    assert ours.evaluate(other) == theirs.evaluate(other[(other.carrier != "C") & (other.hour > 8)])
    predicted = run("predict", tmp_path / "t.json", data)
    assert len(predicted.out.splitlines()) == 1 + len(frame)
    assert f"poor guide to {len(frame) - len(kept)} other rows" in predicted.err


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"where": "hour > 99"}, "No row has hour > 99"),
        ({"where": "delay > 15 or gate = x"}, "pattern in the data"),
        (
            {"derive": {"w": "1 + (delay > 9 or missing) * hour"}, "weight": "w"},
            "pattern in the data",
        ),
        ({"derive": {"w": "delay > hour"}, "test_where": "w = True"}, "no fair test"),
        ({"derive": {"Hour": "hour + 1"}}, "column 'Hour' already"),
        ({"derive": {"x": "x + 1"}}, "formula for 'x'"),
    ],
)
def test_refusals(options, said):
    with pytest.raises(UserError, match=said):
        tui_tree.grow(flights(), "delay", **options)


def test_an_identifier_stays_aside_under_a_filter():
    assert "Day" not in str(
        tui_tree.grow("golf", where="Wind = Weak", criterion="gini", splits="binary")
    )
    assert (
        run_json("forest", "golf", "--where", "Wind = Weak", "--trees", 3)["importance"].get("Day")
        is None
    )


def test_a_damaged_formula_is_found_on_opening(tmp_path):
    tui_tree.grow(flights(), "delay", derive={"x": "hour + 1"}).save(path := tmp_path / "t.json")
    saved = json.loads(path.read_text())
    for formula in ("open('f')", "hour > 1"):
        saved["roles"]["derive"] = [["x", formula]]
        path.write_text(json.dumps(saved))
        with pytest.raises(UserError, match="damaged"):
            tui_tree.load(path)


def test_a_name_that_reads_as_a_formula_does_not_take_ones_place():
    frame = pd.DataFrame({"a": [1, 5], "b": [1, 1], "a - b": [9, 9], "y": ["p", "q"]})
    tree = tui_tree.grow(frame, "y", derive={"h": '"a" - "b"', "k": '"a - b" + 1'}, ignore="a")
    assert tree.predict(frame).tolist() == ["p", "q"]


def test_rows_that_a_filter_took_away_are_still_seen():
    frame = coin_flips(300)
    workspace = with_filter(
        grown(begin(read(frame), Roles("y", ignore=("year",)), ID3)), "year > 2022"
    )
    earlier = frame[frame.year <= 2022].drop(columns="year")
    assert with_test_file(workspace, earlier).is_test_seen


def test_an_order_that_a_formula_cuts_stays():
    reading = read(DOSES, ReadOptions(order=(("dose", ("low", "high", "medium")),)))
    workspace = begin(reading, Roles("response", derive=(("big", "dose >= high"),)))
    with pytest.raises(UserError, match="Change that first"):
        with_kind(workspace, "dose", Kind.CATEGORICAL, tuple(ORDER["dose"]))
