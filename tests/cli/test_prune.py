import io

import pandas as pd
import pytest

import tui_tree
from tests.cli.running import run, run_json

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
CART = ["carseats", "--algorithm", "cart", "--test", "0.3"]


def grown(prune, data="carseats"):
    return tui_tree.grow(data, algorithm="cart", test=0.3, prune=prune)


@pytest.mark.parametrize(
    ("prune", "mark"), [("cv", "best"), ("cv-1se", "one_se"), ("reduced-error", "best")]
)
def test_the_table_is_python_s_and_marks_the_tree_that_was_grown(prune, mark):
    tree = grown(prune)
    table = pd.read_csv(io.StringIO(run("prune", *CART, "--prune", prune, "--format", "csv").out))
    pd.testing.assert_frame_equal(table, tree.pruning())
    assert list(table[mark]) == list(table.in_use)
    (kept,), tested = table[table.in_use].itertuples(), tree.evaluate()
    assert kept.leaves == tested["leaves"] < table.leaves[0]
    assert kept.test_error == pytest.approx(1 - tested["accuracy"])


def test_a_number_is_measured_by_rmse():
    found = run_json("prune", "cars", "--algorithm", "cart", "--test", "0.3", "--max-depth", "3")
    tree = tui_tree.grow("cars", algorithm="cart", test=0.3, max_depth=3)
    (kept,) = [size for size in found["sizes"] if size["in_use"]]
    assert (found["measure"], kept["test_error"]) == (
        "RMSE",
        pytest.approx(tree.evaluate()["rmse"]),
    )


def test_the_text_names_its_sequence_and_calls_no_validation_a_test():
    assert "as in scikit-learn; rpart goes by errors" in run("prune", *CART).out
    text = run("prune", "carseats", "--prune", "reduced-error").out
    assert "validation" in text and "test" not in text.replace("is no test", "")


def test_a_node_is_known_by_its_number_or_its_conditions_even_once_it_is_cut_off():
    tree = grown("reduced-error")
    cuts = tree.pruning().cut[1:]
    found = [tree.explain_pruning(where) for where in cuts]
    assert [(each["where"], each["verdict"]) for each in found] == [
        (where, "cut") for where in cuts
    ]
    assert any(each["node"] is None for each in found)
    assert found[-1]["node"] in list(tree.leaves().leaf)
    by_number = run_json("prune", *CART, "--prune", "reduced-error", "--node", found[-1]["node"])
    assert by_number == found[-1]


@pytest.mark.parametrize("prune", ["cv-1se", "pessimistic", "reduced-error"])
def test_a_saved_tree_gives_what_its_data_and_options_do(prune, tmp_path):
    options, path = [*CART, "--prune", prune], tmp_path / "tree.json"
    run("grow", *options, "-o", path)
    assert run("prune", path).out == run("prune", *options).out
    assert tui_tree.load(path).explain_pruning() == run_json("prune", *options, "--node", "root")
    assert "has its own settings" in run("prune", path, "--prune", "cv").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--node", "99"], "numbered from 0 to 7"),
        (["--node", "-1"], "numbered from 0 to 7"),
        (["--node", "Wind = Weak"], "The nearest has all rows, which splits on Outlook"),
        (["--node", "Wnd = Weak"], "Wind"),
        (["--node", "0", "--format", "csv"], "isn't one table"),
    ],
)
def test_a_mistake_gets_one_message(arguments, message):
    result = run("prune", "golf", *arguments)
    assert (result.status, result.out) == (2, "") and message in result.err


@pytest.mark.parametrize("prune", ["none", "cv-1se", "pessimistic", "reduced-error"])
def test_a_tree_with_no_split_has_one_size(prune):
    options = ["golf", "--max-depth", "0", "--prune", prune]
    assert [size["leaves"] for size in run_json("prune", *options)["sizes"]] == [1]
    assert "nothing to decide" in run("prune", *options, "--node", "0").out
