"""Where gaps go down every branch, each export that runs gives what `predict` does."""

import pickle

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tui_tree.errors import UserError

WAYS = {
    "two classes": {"target": "two", "ignore": ["three", "amount"]},
    "three classes": {"target": "three", "ignore": ["two", "amount"]},
    "two groups": {"target": "three", "ignore": ["two", "amount"], "splits": "binary"},
    "a number": {"target": "amount", "ignore": ["two", "three"]},
    "a cutoff": {"target": "three", "ignore": ["two", "amount"], "focus": "q", "cutoff": 0.3},
    "payoffs": {
        "target": "three",
        "ignore": ["two", "amount"],
        "payoff": {("p", "p"): 3, ("q", "p"): -2, ("r", "r"): 1},
        "shrinkage": 5,
    },
}


def holed(seed, words):
    random = np.random.default_rng(seed)
    x, word = random.normal(size=120).round(1), random.choice(list(words), 120)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 50, 120), "D")
    hidden = x + (word == "a") + (day.day > 15) + random.normal(size=120) / 2
    frame = pd.DataFrame({"x": x, "word": word, "day": day.strftime("%Y-%m-%d")})
    frame = frame.mask(random.random(frame.shape) < 0.25)
    three = np.array([*"pqr"])[np.digitize(hidden, [0.3, 1.3])]
    return frame.assign(two=(hidden > 1) * 1, three=three, amount=hidden.round(2))


def grown(way):
    options = {"algorithm": "id3", "gaps": "fractions", "max_depth": 4, "min_leaf": 2}
    return tui_tree.grow(holed(1, "abc"), **options, **WAYS[way])


@pytest.fixture
def new(tmp_path):
    """It has a word that the tree never saw."""
    holed(2, "abcd").to_csv(tmp_path / "new.csv", index=False)
    return str(tmp_path / "new.csv")


pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")


@pytest.mark.parametrize("way", WAYS)
def test_python(way, new):
    tree, module = grown(way), {}
    exec(tree.export("python"), module)
    found = list(map(module["predict"], pd.read_csv(new).to_dict("records")))
    assert found == pytest.approx(tree.predict(new).tolist())


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("loader", ["sqlite-text", "duckdb-guessed", "postgres-typed"])
def test_sql(way, loader, new, query_in):
    tree, (dialect, how) = grown(way), loader.split("-")

    def answers(gives):
        return query_in(dialect)(tree.export("sql", dialect=dialect, gives=gives), new, ",", how)

    assert answers("prediction") == pytest.approx(tree.predict(new).tolist())
    assert answers("leaf") == tree.leaf(new).tolist()
    if way != "a number":
        shares, focus = tree.probabilities(new), tree.model.tree.focus
        predicted = [shares.at[row, name] for row, name in tree.predict(new).items()]
        expected = predicted if focus is None else shares.iloc[:, focus].tolist()
        assert answers("probability") == pytest.approx(expected)


def test_what_cannot_blend_says_so():
    tree = grown("two classes")
    with pytest.raises(UserError, match="--gaps branch"):
        tree.export("sql", dialect="mysql")
    assert tree.export("rules").startswith("# A row with no value")
    large = pd.DataFrame({"x": np.arange(3000.0), "y": np.arange(3000.0) ** 2})
    with pytest.raises(UserError, match="too large"):
        tui_tree.grow(large, algorithm="id3", gaps="fractions", use="x").export("sql")


@pytest.mark.parametrize("way", ["two classes", "a number"])
def test_a_saved_or_pickled_tree_keeps_its_blends_and_its_figures(way, new, tmp_path):
    holed(1, "abc").to_csv(data := tmp_path / "data.csv", index=False)
    tree = tui_tree.grow(str(data), algorithm="id3", gaps="fractions", test=0.3, **WAYS[way])
    tree.save(tmp_path / "tree.json")
    for again in (tui_tree.load(tmp_path / "tree.json"), pickle.loads(pickle.dumps(tree))):
        assert again.predict(new).tolist() == tree.predict(new).tolist()
        assert again.export("report") == tree.export("report")
    figures = tree.evaluate()
    shown = f"{figures['accuracy']:.1%}" if "accuracy" in figures else f"{figures['rmse']:.3f}"
    assert shown in tree.export("report")
