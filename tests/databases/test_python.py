import pickle
import traceback
from pathlib import Path

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import tui_tree
from tests.databases.making import ENCODED, GOLF, file_database, golf_and_later
from tui_tree import UserError

QUERY = "SELECT * FROM golf WHERE 1 = 1"
PLAYED = [line.split(",")[-1] for line in GOLF[1:]]


def test_each_function_takes_a_table_or_a_query(shop):
    assert tui_tree.rank(Path(shop), "Play", table="golf").score[0] == pytest.approx(
        0.246750, abs=1e-6
    )
    tree = tui_tree.grow(shop, "Play", query=QUERY, test_table="later", algorithm="id3")
    assert list(tree.predict(shop, table="golf")) == PLAYED
    assert tree.evaluate()["rows"] == tree.evaluate(shop, table="later")["rows"] == 5
    assert tui_tree.forest(shop, "Play", table="golf", trees=3).roots.sum() == 3
    with pytest.raises(UserError, match="golf, later"):
        tree.predict(shop)
    with pytest.raises(UserError, match="needs a database"):
        tui_tree.rank(pd.DataFrame({"a": [1], "b": [2]}), table="golf")


def test_a_fitted_tree_is_counted_on_a_table(tmp_path):
    sql = "CREATE TABLE t (a, y); INSERT INTO t VALUES (1, 'low'), (2, 'low'), (9, 'high')"
    fitted = DecisionTreeClassifier().fit(pd.DataFrame({"a": [1, 9]}), ["low", "high"])
    tree = tui_tree.from_sklearn(fitted, file_database(tmp_path / "t.db", sql), "y", table="t")
    assert sorted(tree.leaves()["size"]) == [1, 2]


def test_held_out_rows_are_marked_in_the_order_that_they_came(shop):
    tree = tui_tree.grow(shop, "Play", table="golf", test_where="Outlook = Rain")
    rainy = [line.startswith("Rain") for line in GOLF[1:]]
    assert list(tree.held_out()) == list(tree.held_out(shop, table="golf")) == rainy


def test_a_loaded_tree_connects_only_if_told_to(shop, connections):
    tree = tui_tree.grow(shop, "Play", query=QUERY, test=0.3, algorithm="id3")
    tree.save("tree.json")
    expected = tree.cross_validate()
    connections.clear()
    agreed = tui_tree.load("tree.json", connect=True)
    for loaded in (tui_tree.load("tree.json"), pickle.loads(pickle.dumps(agreed))):
        for method in (loaded.cross_validate, loaded.evaluate, loaded.held_out, loaded.pruning):
            with pytest.raises(UserError, match="connect=True") as refusal:
                method()
            assert shop in str(refusal.value)
            assert QUERY in str(refusal.value)
    assert not connections
    assert agreed.cross_validate() == expected
    assert list(agreed.held_out()) == list(tree.held_out())


def test_no_pickle_or_traceback_has_the_password(server):
    server.holding(golf_and_later())
    address = server.address(f"ann:{ENCODED}")
    assert b"sesame" not in pickle.dumps(tui_tree.grow(address, "Play", table="golf"))
    for call in (
        lambda: tui_tree.rank(address, query="SELECT nope"),
        lambda: tui_tree.rank(address.replace("%2F", "")),
        lambda: tui_tree.load(address),
        lambda: tui_tree.rank("golf", skip=address.replace("@", "x" * 40 + "@")),
    ):
        with pytest.raises(UserError) as error:
            call()
        assert "sesame" not in "".join(traceback.format_exception(error.value))
