import difflib
import json
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.export.models import CASES, balanced, chain, grown, split_by_hand, unsplit
from tui_tree.errors import UserError
from tui_tree.export.formats import FORMATS
from tui_tree.exporting import export
from tui_tree.language.labels import label
from tui_tree.model import Source
from tui_tree.reading.options import Roles
from tui_tree.storage.saved import load_model, looks_like_tree, model_text, save_model

FIXTURE = Path(__file__).with_name("format-1") / "penguins.json"


def outline(tree):
    return [
        (n.split, n.by_hand, n.pruned, s.size, s.mean, s.variance, tree.classes and list(s.counts))
        for n in tree.nodes
        for s in [n.summary]
    ]


def assert_round_trip(model, path):
    save_model(model, path)
    loaded = load_model(path)
    assert looks_like_tree(path)
    assert replace(loaded, tree=model.tree) == replace(model, formats=model.lean_formats())
    assert (loaded.tree.target, loaded.tree.classes) == (model.tree.target, model.tree.classes)
    assert outline(loaded.tree) == outline(model.tree)


@pytest.mark.parametrize("source", ["titanic", "penguins", "cars", *sorted(CASES.glob("*.csv"))])
def test_a_grown_tree_comes_back_the_same(source, tmp_path):
    assert_round_trip(grown(source, max_depth=4), tmp_path / "tree.json")


@pytest.mark.parametrize("make", [lambda: chain(2000), lambda: balanced(2501), lambda: chain(0)])
def test_size_and_depth_are_no_limit(make, tmp_path):
    assert_round_trip(make(), tmp_path / "tree.json")


def test_any_text_comes_back(tmp_path):
    text = '}, {"depth": 1\n\x1b\udc80é'
    model = replace(chain(1), source=Source(text, text, text), test_file=text)
    assert_round_trip(model, tmp_path / "tree.json")


def test_a_split_changes_only_its_own_lines():
    model, dataset = unsplit("titanic")
    before = split_by_hand(model, dataset, 0, "Class = 3rd")
    after = split_by_hand(before, dataset, 1, "Freq > 50")
    lines = (model_text(state).splitlines() for state in (before, after))
    changes = [line[0] for line in difflib.unified_diff(*lines, n=0)][3:]
    assert changes == ["-", "+", "+", "+"]


def test_values_that_the_tree_never_names_stay_out_of_the_file():
    frame = pd.DataFrame({"name": ["Alice ", "Brian", "Carol", "David"], "y": list("abaa")})
    model = split_by_hand(*unsplit(frame), 0, "name = Brian")
    for text in (model_text(model), *(export(model, name) for name in FORMATS)):
        assert set(re.findall("alice|brian|carol|david", text.lower())) == {"brian"}


def test_format_1_opens():
    model = load_model(FIXTURE)
    tree = model.tree
    assert (model.source.location, tree.target) == ("penguins", "species")
    assert tree.classes == ("Adelie", "Chinstrap", "Gentoo")
    assert tree.root.summary.counts.tolist() == [152, 68, 124]
    labels = [label(tree.condition(number)) for number in range(1, len(tree.nodes))]
    assert labels == FIXTURE.with_suffix(".txt").read_text().splitlines()
    assert [node.pruned for node in tree.nodes].count(True) == 1
    assert tree.root.by_hand


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_opens(encoding, tmp_path):
    path = tmp_path / "tree.json"
    text = json.dumps(json.loads(FIXTURE.read_text()), indent=4, sort_keys=True)
    path.write_text(text, encoding, newline="\r\n")
    assert looks_like_tree(path)
    assert outline(load_model(path).tree) == outline(load_model(FIXTURE).tree)


@pytest.mark.parametrize("text", ["", "a,b\n1,2\n", '[{"format": "tui-tree"}]', '{"format": "A4"}'])
def test_data_is_not_taken_for_a_tree(text, tmp_path):
    (path := tmp_path / "data.json").write_text(text)
    assert not looks_like_tree(path)
    with pytest.raises(UserError, match=r"not a saved tree|empty"):
        load_model(path)


def test_a_path_that_is_no_file(tmp_path):
    assert not looks_like_tree(tmp_path)
    assert not looks_like_tree("titanic")
    with pytest.raises(UserError, match="no file"):
        load_model(tmp_path / "absent.json")
    with pytest.raises(UserError, match="Can't read"):
        load_model(tmp_path)


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ('"version": 2', '"version": 3, "new": 0', "newer tui-tree, in format 3"),
        ('"version": 2', '"version": "1"', "version should be a whole number"),
        ('(?s)"depth": 1.*', "", "breaks off"),
        ('"seed": 0', '"seed": ' + "[" * 100_000, "not valid JSON"),
        ('"entropy"', '"magic"', 'can\'t be "magic"'),
        ('"test": 0.0', '"test": 1.5', "out of range"),
        ('"rows": 150', '"rows": NaN', "'rows' in node 0 should be a number"),
        (r"\[50, 0, 0\]", "[50, 0]", "one count for each"),
        (r"\[50, 0, 0\]", "[5, 0, 0]", "node 1 don't add up"),
        (r".*\[50, 0, 0\].*\n", "", "node 0 has 1 of its 2 branches"),
        ('"depth": 1', '"depth": 3', "node 1 has no parent"),
        ('"column": "petal_length"', '"column": "petal"', "not among the columns"),
        ('"<=": 2.45', '"<=": 3', "branches of node 0 overlap"),
        ('"<=": 2.45', '"<=": "__import__(1)"', "should be a number"),
        ('"<=": 2.45', '"=<": 2.45', "unknown key"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_named(pattern, replacement, message, tmp_path):
    text = model_text(grown("iris", Roles("species"), max_depth=2))
    (path := tmp_path / "tree.json").write_text(re.sub(pattern, replacement, text, count=1))
    with pytest.raises(UserError, match=message):
        load_model(path)


@settings(max_examples=200)
@given(st.data())
def test_any_one_change_is_refused_or_gives_a_tree_that_works(tmp_path, data):
    record = json.loads(FIXTURE.read_text())
    holder, key = record, data.draw(st.sampled_from([*record, *["nodes"] * 12]))
    while isinstance(inner := holder[key], dict | list) and inner and data.draw(st.integers(0, 5)):
        keys = list(inner) if isinstance(inner, dict) else range(len(inner))
        holder, key = inner, data.draw(st.sampled_from(keys))
    holder[key] = data.draw(
        st.sampled_from([None, True, -1, 0, 10**400, 1.5, "", "x", [], [[]], {}])
    )
    if data.draw(st.booleans()):
        del holder[key]
    (path := tmp_path / "tree.json").write_text(json.dumps(record))
    try:
        model = load_model(path)
    except UserError as error:
        assert "tree.json" in str(error)
    else:
        assert all(export(model, name) for name in FORMATS)
