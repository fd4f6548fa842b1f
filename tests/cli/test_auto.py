"""What `grow` says of auto's choices and of why it stopped, and what the exercises make of auto."""

import json

import pytest

from tests.cli.running import run
from tui_tree.engine import stopping

XOR = "a,b,y\nf,f,no\nf,t,yes\nt,f,yes\nt,t,no\n"


def said(*arguments):
    result = run(*arguments)
    assert result.status == 0, result.err
    return " ".join(result.out.split())


def test_it_says_what_it_saved(tmp_path):
    text = said("grow", "penguins", "--splits", "binary", "-o", tmp_path / "tree.json")
    saved = json.loads((tmp_path / "tree.json").read_text())["settings"]
    assert f"auto chose {saved['max_leaves']} leaves and" in text
    assert "auto (entropy, binary splits)" in text
    assert (saved["given"], saved["chosen"]) == (
        ["splits"],
        ["chance", "min_leaf", "max_leaves", "shrinkage"],
    )


def test_a_small_table_says_so_and_pure_leaves_need_no_reason():
    text = said("grow", "golf")
    assert "5 leaves" in text and "too few to validate" in text
    assert "not pure" not in text


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("golf --max-depth 1", "2 leaves are not pure: growth stopped at the depth limit of 1."),
        ("golf --max-leaves 4", "1 leaf is not pure: growth stopped at the limit of 4 leaves."),
        ("golf --min-gain 0.5", "where no split scores 0.5."),
        ("golf --min-leaf 3", "where a branch would have under 3 rows."),
        ("titanic --algorithm id3", "where the rows agree on every attribute."),
        ("titanic --algorithm c45", "where pruning cut back"),
    ],
)
def test_why_it_stopped(options, reason):
    assert reason in said("grow", *options.split())


def test_leaves_that_were_not_ranked_are_owned_up_to(monkeypatch):
    monkeypatch.setattr(stopping, "MOST_RANKED", 3)
    text = said("grow", "titanic", "--algorithm", "id3")
    assert "3 where the rows agree on every attribute; 7 not looked into." in text


def test_xor_stops_id3_but_not_unpruned_cart(tmp_path):
    (data := tmp_path / "xor.csv").write_text(XOR)
    assert "where no split gains" in said("grow", data)
    (folder := tmp_path / "in").mkdir()
    cart = ["--algorithm", "cart", "--prune", "none"]
    assert "4 leaves" in said("grow", data, *cart, "-o", folder / "a.json")
    assert ",3,3,100," in said("mark", folder, "--data", data)


def test_auto_claims_no_more_leaves_than_it_grew(tmp_path):
    # A fold upsets the balance, so it finds a gain that the whole table lacks.
    (data := tmp_path / "xor.csv").write_text(XOR + XOR.partition("\n")[2] * 30)
    text = said("grow", data)
    assert "auto chose 1 leaf" in text and "where no split gains" in text


@pytest.mark.parametrize("value", ["0", "-1"])
def test_a_tree_needs_a_leaf(value):
    result = run("grow", "golf", "--max-leaves", value)
    assert (result.status, "max-leaves must be" in result.err) == (2, True)


def test_marking_uses_id3_unless_auto_grew_the_tree_or_is_named(tmp_path):
    said("grow", "titanic", "-o", tmp_path / "a.json")
    said("grow", "golf", "-o", tmp_path / "b.json")

    def marks(*options):
        rows = [line.split(",") for line in run("mark", tmp_path, *options).out.splitlines()[1:]]
        return [(row[4], row[7] == "100") for row in rows]

    assert marks() == [("auto", True), ("id3", True)]
    assert marks("--criterion", "entropy") == [("id3", False), ("id3", True)]
    assert marks("--algorithm", "auto") == [("auto", True), ("auto", True)]


def test_a_quiz_is_set_with_id3(tmp_path):
    said("quiz", "titanic", "--set", tmp_path)
    setup = json.loads((tmp_path / "class.quiz").read_text())["setup"]
    assert setup["settings"]["algorithm"] == "id3"
