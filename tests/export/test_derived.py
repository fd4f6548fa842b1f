"""Exports work out derived columns, and cut ordered ones, as `predict` does."""

import pandas as pd
import pytest

import tui_tree
from tests.language.formulas import FORMULAS, FRAME
from tui_tree.export.formats import FORMATS

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
DATA = FRAME.assign(y=[(n * 7 % 11) / 3 for n in range(len(FRAME))])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    DATA.to_csv(path := tmp_path_factory.mktemp("derived") / "data.csv", index=False)
    return str(path)


def on_only(path, **options):
    """A leaf for nearly every value of the derived columns, so that any slip shows."""
    return tui_tree.grow(
        path, "y", algorithm="id3", ignore=list(FRAME), use=list(options["derive"]), **options
    )


def assert_exports_agree(tree, path, query_in):
    assert len(tree.leaves()) > 1
    expected, module = tree.predict(path).tolist(), {}
    exec(tree.export("python"), module)
    rows = pd.read_csv(path, dtype=str).to_dict("records")
    assert list(map(module["predict"], rows)) == pytest.approx(expected)
    for dialect, how in [("sqlite", "text"), ("duckdb", "guessed"), ("postgres", "typed")]:
        sql = tree.export("sql", dialect=dialect)
        assert query_in(dialect)(sql, path, ",", how) == pytest.approx(expected), dialect


@pytest.mark.parametrize("text", FORMULAS)
def test_each_formula(text, path, query_in):
    assert_exports_agree(on_only(path, derive={"new": text}), path, query_in)


def test_a_column_made_from_derived_ones_with_gaps_spread(path, query_in):
    derive = {"big": "a > 1", "it's": "log(a) * b", "both": 'big and "it\'s" >= 0'}
    tree = on_only(path, derive=derive, gaps="fractions", max_depth=4)
    assert_exports_agree(tree, path, query_in)


def test_an_ordered_column(path, query_in):
    order = {"city": ["Oslo", "Rome", "Bern", "O'Neil, Town"]}
    tree = tui_tree.grow(
        path, "y", algorithm="cart", prune="none", order=order, ignore=["day", "due"]
    )
    assert "city <= " in str(tree)
    assert_exports_agree(tree, path, query_in)


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"leaves"}))
def test_an_export_says_how_its_rows_and_columns_were_made(format, path):
    text = on_only(path, derive={"cost": "a + b"}, where="city = Oslo").export(format)
    assert "cost = a + b" in text
    assert "city = Oslo" in text


def test_a_translated_dialect_refuses(path):
    with pytest.raises(tui_tree.UserError, match="derived column"):
        on_only(path, derive={"cost": "a + b"}).export("sql", dialect="mysql")


def test_an_overflow_and_a_value_with_no_place_are_missing(tmp_path, query_in):
    train = pd.DataFrame({"x": [1, 2, 3, 4], "dose": ["low", "high"] * 2, "y": [1.0, 2, 5, 9]})
    derive, order = {"big": "dose >= high", "square": "x * x"}, {"dose": ["low", "high", "top"]}
    tree = tui_tree.grow(
        train,
        "y",
        task="regress",
        derive=derive,
        order=order,
        ignore=["x", "dose"],
        splits="binary",
    )
    (new := tmp_path / "new.csv").write_text("x,dose\n1e200,low\n1,zzz\n1,TOP\n")
    assert tree.predict(new).tolist() == [4.25, 1.5, 2.0]
    module = {}
    exec(tree.export("python"), module)
    assert list(map(module["predict"], pd.read_csv(new).to_dict("records"))) == [4.25, 1.5, 2.0]
    for dialect in ("sqlite", "duckdb"):
        assert query_in(dialect)(tree.export("sql", dialect=dialect), new, ",", "text") == [
            4.25,
            1.5,
            2.0,
        ]
