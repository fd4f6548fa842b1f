import inspect
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import tui_tree
from tui_tree.reading.bundled import BUNDLED
from tui_tree.sklearn import TreeClassifier, TreeRegressor

pytestmark = pytest.mark.filterwarnings("error::tui_tree.DataWarning")
PENGUINS = pd.read_csv(BUNDLED["penguins"].path)
X, Y = PENGUINS.drop(columns="species"), PENGUINS.species


@pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
@parametrize_with_checks([TreeClassifier(), TreeRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [TreeClassifier, TreeRegressor])
def test_column_names_are_checked_and_parameters_are_grows(kind):
    check_dataframe_column_names_consistency(kind.__name__, kind())
    assert kind().get_params().keys() <= inspect.signature(tui_tree.grow).parameters.keys()


@pytest.mark.parametrize("algorithm", ["auto", "c45"])
@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas])
def test_it_is_the_tree_that_grow_makes_of_text_and_gaps(algorithm, form):
    fitted = TreeClassifier(algorithm=algorithm).fit(form(X), Y)
    grown = tui_tree.grow(PENGUINS, "species", algorithm=algorithm)
    assert str(fitted.tree_) == str(grown)
    with warnings.catch_warnings(action="ignore"):
        expected = grown.probabilities(X).to_numpy()
    copy = pickle.loads(pickle.dumps(fitted))
    assert np.array_equal(copy.predict_proba(form(X)), expected)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(TreeClassifier, DecisionTreeClassifier), (TreeRegressor, DecisionTreeRegressor)],
)
def test_weighted_cart_is_scikit_learns(ours, theirs):
    random = np.random.default_rng(0)
    x, weights = random.normal(size=(4000, 4)).astype("f4"), random.random(4000) + 0.1
    y = x[:, 0] + x[:, 2] ** 2 + random.normal(size=4000)
    y = y > 1 if ours is TreeClassifier else y
    fitted = ours(algorithm="cart", prune="none", max_depth=3).fit(x, y, weights)
    peer = theirs(max_depth=3, random_state=0).fit(x, y, weights)
    assert fitted.predict(x) == pytest.approx(peer.predict(x))
    assert fitted.feature_importances_ == pytest.approx(peer.feature_importances_)
    assert np.array_equal(fitted.apply(x), peer.apply(x))


def test_a_pipeline_is_searched_and_scored():
    # The transformer gives one array of objects, with numbers, text and gaps in it.
    scale = make_column_transformer((StandardScaler(), [1, 2]), remainder="passthrough")
    pipeline = make_pipeline(scale, TreeClassifier(algorithm="id3"))
    search = GridSearchCV(pipeline, {"treeclassifier__max_depth": [1, 3]}, cv=3).fit(X, Y)
    assert search.best_params_ == {"treeclassifier__max_depth": 3}
    assert cross_val_score(search.best_estimator_, X, Y, cv=3).mean() > 0.9


def test_boosting_improves_on_a_stump():
    x = np.random.default_rng(0).normal(size=(300, 2))
    y, stump = x.sum(axis=1) > 0, TreeClassifier(algorithm="id3", max_depth=1)
    boosted = AdaBoostClassifier(stump, n_estimators=20).fit(x, y)
    assert boosted.score(x, y) > stump.fit(x, y).score(x, y) + 0.1


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", range(12)),
        ("Freq", [0] * 6 + [5] * 6),
        ("y", [0.0] * 6 + [1.0] * 6),
        ("weight", [-1] * 6 + [2**60] * 6),
        (" two  words", ["NA"] * 6 + [None] * 6),
        ("code", ["1"] * 6 + ["1.0"] * 6),
        ("when", pd.date_range("2024-01-01", periods=12)),
    ],
)
def test_no_column_is_guessed_at(name, values):
    frame, y = pd.DataFrame({"noise": [1, 2] * 6, name: values}), np.repeat([0.0, 1.0], 6)
    for kind in (TreeClassifier, TreeRegressor):
        fitted = kind().fit(frame, y, np.ones(12))
        assert list(fitted.predict(frame)) == list(y)
        assert list(fitted.feature_importances_) == [0, 1]


def test_zeros_and_ones_are_numbers_to_a_regressor():
    assert TreeRegressor().fit([[0]] * 4, [0, 1, 1, 1]).predict([[0]]) == [0.75]


@pytest.mark.parametrize(
    "classes",
    [["Yes", "yes"], ["", "NA"], ["10", "9"], ["false", "true"], [False, True], [2**60, 2**60 + 1]],
)
def test_classes_come_back_as_they_were(classes):
    fitted = TreeClassifier().fit([[0], [1]], classes)
    assert fitted.predict([[0], [1]]).tolist() == fitted.classes_.tolist() == classes
    assert fitted.predict_proba([[0], [1]]).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("rare", ["Yes", "yes ", ""])
def test_stakes_name_a_class_that_is_spelled_almost_as_another(rare):
    rows, classes = [[0]] * 4, ["yes", "yes", "yes", rare]
    for stakes in (
        {"focus": rare, "cutoff": 0.2},
        {"payoff": {(rare, rare): 5, ("yes", "yes"): 1}},
        {"payoff": f"{rare}:{rare}=5"},
    ):
        assert TreeClassifier(**stakes).fit(rows, classes).predict([[0]]).tolist() == [rare]
    assert TreeClassifier(focus="yes", cutoff=0.2).fit(rows, classes).predict([[0]])[0] == "yes"


def test_a_focus_that_could_be_either_class_is_refused():
    with pytest.raises(ValueError, match="'YES' could be Yes or yes"):
        TreeClassifier(focus="YES").fit([[0], [1]], ["Yes", "yes"])


def test_a_class_of_no_weight_keeps_its_column():
    fitted = TreeClassifier().fit([[0], [1], [2]], list("abc"), [1, 0, 1])
    assert fitted.predict_proba([[2]]).tolist() == [[0, 0, 1]]


def test_codes_by_their_place_and_an_unseen_one():
    fitted = TreeClassifier(categorical=[1]).fit([["a", 1], ["a", 2], ["a", 3]], list("pqp"))
    assert fitted.predict_proba([["a", 2], ["a", 9]]) == pytest.approx(
        np.array([[0, 1], [2 / 3, 1 / 3]])
    )


def test_records_and_a_weighted_trees_array():
    fitted = TreeClassifier().fit([{"a": 1, "b": "u"}, {"a": 2, "b": "u"}], list("pq"), [1, 2])
    assert list(fitted.predict({"b": "u", "a": 2})) == ["q"]
    assert list(fitted.tree_.predict([[1, "u"]])) == ["p"]


def test_names_are_used_with_a_warning():
    with pytest.warns(tui_tree.DataWarning, match="'x0' looks like an identifier"):
        fitted = TreeClassifier().fit([[name] for name in "abcdefghijkl"], [0, 1] * 6)
    assert list(fitted.feature_importances_) == [1]


def test_a_missing_extra_is_named():
    program = "import sys; sys.modules['sklearn'] = None; import tui_tree.sklearn"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert 'pip install ".[sklearn]"' in result.stderr


def test_a_lazy_frame_is_collected():
    lazy, y = pl.LazyFrame({"a": [1, 2] * 5}), ["p", "q"] * 5
    assert TreeClassifier().fit(lazy, y).predict(lazy).tolist() == y
