import json
import pickle
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import tui_tree
from tests.cli.running import run
from tests.export.test_agreement import in_python, in_sqlite
from tests.ui.screen import running
from tui_tree import UserError, from_sklearn
from tui_tree.api.fitted import in_float64
from tui_tree.export.formats import FORMATS
from tui_tree.reading.bundled import BUNDLED
from tui_tree.sklearn import TreeClassifier

pytestmark = pytest.mark.filterwarnings("error::tui_tree.DataWarning")
IRIS = pd.read_csv(BUNDLED["iris"].path)
FLOWERS = IRIS.drop(columns="species")


def table():
    """Columns of very different sizes, two with gaps. Whether the last is a gap tells."""
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 4))
    x[:, 3] = np.where(random.random(300) < 0.3, np.nan, 1)
    y = x[:, 0] + x[:, 1] * x[:, 2] + 2 * np.isnan(x[:, 3]) + random.normal(size=300)
    x[random.random(300) < 0.2, 1] = np.nan
    return x * [1, 1e-4, 1e9, 1], y


X, AMOUNTS = table()
LABELS = np.array([10, 9, -1])[np.digitize(AMOUNTS, [0, 2])]
FITTED = {
    "plain": DecisionTreeClassifier(),
    "balanced": DecisionTreeClassifier(class_weight="balanced", max_depth=4, criterion="entropy"),
    "weighted": DecisionTreeClassifier(class_weight={-1: 7.3}, min_samples_leaf=9),
    "best first": DecisionTreeClassifier(max_leaf_nodes=12),
    "extra": ExtraTreeClassifier(max_depth=6),
    "means": DecisionTreeRegressor(max_depth=6),
    "medians": DecisionTreeRegressor(max_depth=4, criterion="absolute_error"),
}


def fit(name, **arguments):
    y = AMOUNTS if isinstance(FITTED[name], DecisionTreeRegressor) else LABELS
    return FITTED[name].set_params(random_state=0).fit(X, y, **arguments), y


def edge_rows(fitted):
    """For each split, a row that reaches it, with a gap and with values all round the cut."""
    nodes, reached, rows = fitted.tree_, fitted.decision_path(X).toarray(), []
    for number in np.flatnonzero(nodes.feature >= 0):
        values = [np.nan]
        if np.isfinite(cut := nodes.threshold[number]):
            single = np.float32(cut)
            near = np.array([np.nextafter(single, -np.inf), single, np.nextafter(single, np.inf)])
            near = near.astype(float)
            marks = np.array([cut, *near, *(near[1:] + near[:-1]) / 2])
            values += [*marks, *np.nextafter(marks, np.inf), *np.nextafter(marks, -np.inf)]
        block = np.tile(X[reached[:, number].argmax()], (len(values), 1))
        block[:, nodes.feature[number]] = values
        rows.append(block)
    return np.vstack([X, *rows])


@pytest.mark.parametrize("name", FITTED)
def test_it_predicts_as_the_original_at_every_cut_and_gap(name, tmp_path):
    fitted = fit(name)[0]
    with pytest.warns(match="keeps no variances") if name == "medians" else nullcontext():
        tree, rows = from_sklearn(fitted), edge_rows(fitted)
    expected = fitted.predict(rows).tolist()
    tree.save(tmp_path / "t.json")
    for each in (tree, tui_tree.load(tmp_path / "t.json"), pickle.loads(pickle.dumps(tree))):
        assert each.predict(rows).tolist() == expected
    if hasattr(fitted, "classes_"):
        shares = tree.probabilities(rows)
        assert list(shares) == [-1, 9, 10]
        assert np.allclose(shares, fitted.predict_proba(rows), rtol=0, atol=1e-11)
    records = [{f"x{n}": None if v != v else v for n, v in enumerate(r)} for r in rows.tolist()]
    assert in_python(tree.model, records) == expected
    assert in_sqlite(tree.model, records) == expected


@given(st.floats(-3e38, 3e38) | st.floats(-(2.0**120), 2.0**120, width=32))
def test_the_cut_is_the_last_float64_that_passes_in_float32(threshold):
    (cut,) = in_float64(np.array([threshold]))
    assert float(np.float32(cut)) <= threshold < float(np.float32(np.nextafter(cut, np.inf)))


def test_a_tie_that_rounding_broke_stays_broken():
    x = np.zeros((3, 1))
    fitted = DecisionTreeClassifier().fit(x, ["a", "b", "b"], [0.3, 0.1, 0.2])
    assert from_sklearn(fitted).predict(x).tolist() == fitted.predict(x).tolist() == ["b"] * 3


@pytest.mark.parametrize("classes", [["1", "NA"], [False, True], ["Yes", "yes"], [-1.0, 1.0]])
def test_names_and_classes_are_kept(classes):
    frame = pd.DataFrame({"y": [0, 0], "is  open": [False, True]})
    tree = from_sklearn(DecisionTreeClassifier().fit(frame, classes))
    assert tree.predict(frame.iloc[:, ::-1]).tolist() == classes


@pytest.mark.filterwarnings("ignore:.*differ only in case")
@pytest.mark.parametrize("is_counted", [False, True])
@pytest.mark.parametrize(
    "classes",
    [["true", "false"], ["True", "False"], ["10%", "1.0"], ["N/A", "?"], [" <=50K", " >50K"]],
)
def test_classes_that_are_text_stay_that_text(classes, is_counted, tmp_path):
    frame, y = pd.DataFrame({"a": [1, 2] * 5}), classes * 5
    fitted = DecisionTreeClassifier().fit(frame, y)
    from_sklearn(fitted, *([frame, y] if is_counted else [])).save(tmp_path / "t.json")
    tree = tui_tree.load(tmp_path / "t.json")
    assert tree.predict(frame).tolist() == y
    records = frame.to_dict("records")
    assert in_sqlite(tree.model, records) == in_python(tree.model, records) == y
    figures = tree.evaluate(frame, y)
    assert (figures["rows"], figures["accuracy"]) == (10, 1)


def test_classes_that_would_merge_are_not_counted():
    frame, y = pd.DataFrame({"a": [1, 2] * 5}), ["Yes", "yes"] * 5
    fitted = DecisionTreeClassifier().fit(frame, y)
    assert from_sklearn(fitted).evaluate(frame, y)["accuracy"] == 1
    with pytest.raises(UserError, match="differ only in letter case"):
        from_sklearn(fitted, frame, y)


@pytest.mark.parametrize("is_file", [False, True])
def test_an_array_is_read_in_the_order_that_fitted_it(is_file, tmp_path):
    fitted, data = DecisionTreeClassifier().fit(FLOWERS, IRIS.species), IRIS.iloc[:, ::-1]
    data.to_csv(tmp_path / "d.csv", index=False)
    tree = from_sklearn(fitted, tmp_path / "d.csv" if is_file else data, "species")
    assert list(tree.predict(FLOWERS.to_numpy())) == list(IRIS.species)


def test_columns_numbered_from_1_are_taken_in_order_even_after_pickling():
    fitted = DecisionTreeClassifier().fit(FLOWERS.to_numpy(), IRIS.species)
    tree = pickle.loads(pickle.dumps(from_sklearn(fitted)))
    frame = FLOWERS.set_axis(["x1", "x2", "x3", "x4"], axis=1)
    assert list(tree.predict(frame)) == list(IRIS.species)


def test_durations_are_refused_since_their_unit_is_lost():
    frame, y = pd.DataFrame({"d": pd.to_timedelta([1, 2] * 5, "D")}), [0, 1] * 5
    fitted = DecisionTreeClassifier().fit(frame, y)
    for call in (
        lambda: from_sklearn(fitted).predict(frame),
        lambda: from_sklearn(fitted, frame, y),
    ):
        with pytest.raises(UserError, match="astype"):
            call()
    assert from_sklearn(fitted).predict(frame.astype("int64")).tolist() == y


def test_fitted_on_an_array_it_takes_a_frame_in_order():
    fitted = DecisionTreeClassifier().fit(FLOWERS.to_numpy(), IRIS.species)
    assert list(from_sklearn(fitted).predict(FLOWERS)) == list(IRIS.species)
    named = from_sklearn(fitted, names=FLOWERS.columns)
    assert list(named.predict(FLOWERS.iloc[:, ::-1])) == list(IRIS.species)


def test_it_has_the_originals_counts_and_importances_and_every_export():
    fitted = DecisionTreeClassifier(max_depth=3, random_state=0).fit(FLOWERS, IRIS.species)
    tree = from_sklearn(fitted, target="species")
    assert list(tree.leaf(IRIS)) == list(fitted.apply(FLOWERS))
    sizes = tree.leaves().set_index("leaf")["size"]
    assert list(sizes) == list(fitted.tree_.n_node_samples[sizes.index])
    shares = tree.importance().reindex(FLOWERS.columns, fill_value=0)
    assert list(shares) == pytest.approx(fitted.feature_importances_)
    assert all("petal" in tree.export(each) for each in FORMATS)


@pytest.mark.parametrize("name", ["plain", "balanced", "weighted", "means"])
@pytest.mark.parametrize("is_file", [False, True])
def test_counted_on_its_own_rows_it_predicts_the_same(name, is_file):
    weights = np.random.default_rng(1).random(len(X)) + 0.5
    fitted, y = fit(name, sample_weight=weights)
    if name == "balanced":  # Whether its weights have a say in the balance depends on the version.
        fitted, weights = fit(name)[0], 1
    frame = pd.DataFrame(X, columns=list("abcd")).assign(w=weights, t=y)
    tree = from_sklearn(fitted, frame.to_csv(index=False) if is_file else frame, weight="w")
    assert list(tree.predict(frame)) == pytest.approx(fitted.predict(X))
    if name != "means":
        assert np.allclose(tree.probabilities(frame)[fitted.classes_], fitted.predict_proba(X))


def test_counted_on_other_rows_it_says_how_many_leaves_changed():
    fitted = DecisionTreeClassifier().fit([[0], [1], [2]], list("aba"))
    with pytest.warns(tui_tree.DataWarning, match="differently at 1 of its 3 leaves"):
        tree = from_sklearn(fitted, [[0], [1], [2]], list("abb"))
    assert tree.predict([[2]]).item() == "b"


def test_no_row_is_known_to_be_a_test(tmp_path):
    x, y = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) % 2
    fitted = DecisionTreeClassifier().fit(x, y)
    assert from_sklearn(fitted).evaluate(x, y)["is_training_data"] is None
    with pytest.warns(tui_tree.DataWarning, match="has seen the rows"):
        assert not from_sklearn(fitted, x, y, test=0.3).evaluate()["is_test"]
    with pytest.warns(tui_tree.DataWarning, match="predicts differently"):
        from_sklearn(fitted, x[:150], y[:150]).save(tmp_path / "t.json")
    loaded = tui_tree.load(tmp_path / "t.json")
    assert loaded.evaluate(x[:150], y[:150])["is_training_data"] is True
    assert loaded.evaluate(x[150:], y[150:])["is_training_data"] is None
    # The folds grow their own trees, so they do test the algorithm.
    assert from_sklearn(fitted, x, y).cross_validate()["accuracy"] < 0.65


def opened(monkeypatch, *arguments, **keywords):
    """`explore`, with the pilot in place of a terminal."""
    apps = []
    monkeypatch.setattr("tui_tree.ui.running.run", apps.append)
    tui_tree.explore(*arguments, **keywords)
    return running(apps[0], (120, 30))


@pytest.mark.parametrize("form", [lambda fitted: fitted, from_sklearn], ids=["fitted", "imported"])
async def test_the_explorer_shows_what_a_split_gave_up(form, monkeypatch):
    # Gini falls from 1/2 to 0 by "good", and to 1/3 by "poor", which alone was offered.
    frame = pd.DataFrame({"poor": [0, 0, 0, 1], "good": [0, 0, 1, 1], "kind": list("aabb")})
    fitted = DecisionTreeClassifier().fit(frame[["poor", "good"]].to_numpy() * [1, 0], frame.kind)
    async with opened(monkeypatch, frame, tree=form(fitted)) as screen:
        assert "in use: 0.167, 0.333 below best" in screen.text
        assert "poor" in screen.text


async def test_a_thresholds_long_tail_leaves_room_for_the_figures(monkeypatch):
    fitted = DecisionTreeClassifier().fit(pd.DataFrame({"a": [1, 2]}), ["p", "q"])
    async with opened(monkeypatch, pd.DataFrame({"a": [1, 2], "y": list("pq")}), tree=fitted) as s:
        s.line_with("a <= 1.500…", " p")


async def test_a_test_file_is_seen_until_the_tree_starts_again(monkeypatch):
    train, test = IRIS[::2], IRIS[1::2]
    fitted = DecisionTreeClassifier().fit(FLOWERS, IRIS.species)
    with pytest.warns(tui_tree.DataWarning):
        explorer = opened(monkeypatch, train, tree=fitted, test_file=test)
    async with explorer as screen:
        assert screen.app.opened.workspace.test.size == 75
        assert screen.app.opened.workspace.is_test_seen
        await screen.press("x")
        assert not screen.app.opened.workspace.is_test_seen


def test_our_own_estimator_gives_its_tree():
    fitted = TreeClassifier().fit(FLOWERS, IRIS.species)
    assert from_sklearn(fitted) is fitted.tree_
    assert from_sklearn(fitted, FLOWERS, IRIS.species).cross_validate()["rows"] == 150
    with pytest.raises(UserError, match="where can't change"):
        from_sklearn(fitted, FLOWERS, IRIS.species, where="petal_width > 1")


def stump():
    return DecisionTreeClassifier(max_depth=1).fit(FLOWERS, IRIS.species)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: from_sklearn(DecisionTreeRegressor()), "isn't fitted"),
        (lambda: from_sklearn(TreeClassifier()), "isn't fitted"),
        (lambda: from_sklearn(DecisionTreeRegressor().fit([[0]], [[1, 2]])), "predicts 2 targets"),
        (lambda: from_sklearn(RandomForestClassifier(2).fit(X, LABELS)), "one of its estimators_"),
        (lambda: from_sklearn(make_pipeline(stump())), "its last step"),
        (lambda: from_sklearn(GridSearchCV(stump(), {}).fit(X, LABELS)), "best_estimator_"),
        (lambda: from_sklearn("tree.pkl"), "not 'tree.pkl'"),
        (lambda: from_sklearn(stump(), names=["a"]), "4 columns, not 1"),
        (lambda: from_sklearn(stump(), test=0.3), "test needs the tree's data"),
        (lambda: from_sklearn(stump()).pruning(), "needs the tree's data"),
        (lambda: tui_tree.explore(tree=stump()), "needs the tree's data"),
        (lambda: from_sklearn(stump(), "golf"), "There is no column"),
        (lambda: from_sklearn(stump(), IRIS.assign(z=1)), "which column is the target"),
        (lambda: from_sklearn(stump(), IRIS, ignore=list(FLOWERS)[2:]), "can't be ignored"),
        (lambda: from_sklearn(fit("plain")[0], IRIS.assign(z=1)), "4 columns with no names"),
    ],
)
def test_what_cannot_be_done_is_refused(call, message):
    with pytest.raises(UserError, match=message):
        call()


class Trap:
    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("command", [["export"], ["evaluate"], ["rank"], ["prune"]])
def test_the_command_line_loads_no_pickle(command, tmp_path):
    trap = Trap()
    trap.path = tmp_path / "sprung"
    (tmp_path / "tree.pkl").write_bytes(pickle.dumps(trap))
    assert run(*command, tmp_path / "tree.pkl").status == 2
    assert not trap.path.exists()


def test_the_command_line_takes_it_once_saved(tmp_path):
    from_sklearn(stump(), target="species").save(tmp_path / "t.json")
    found = json.loads(run("evaluate", tmp_path / "t.json", "iris", "--format", "json").out)
    assert (found["accuracy"], found["is_training_data"]) == (pytest.approx(2 / 3), None)
    assert "fitted elsewhere" in found["notes"][-1]
