import inspect
import pydoc
import subprocess
import sys
from argparse import ArgumentParser
from typing import Literal, get_args, get_origin

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tui_tree import DecisionTree, UserError
from tui_tree.cli.parser import COMMANDS

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")


def flags(command):
    """Each option by its name in Python, with its choices."""
    parser = ArgumentParser(add_help=False)
    COMMANDS[command][1](parser)
    names = ((o, a) for a in parser._actions for o in a.option_strings if o.startswith("--"))
    return {o[2:].replace("-", "_"): a.choices for o, a in names if not o.startswith("--no-")}


def choices(hint):
    parts = [part for part in (hint, *get_args(hint)) if get_origin(part) is Literal]
    return {value for part in parts for value in get_args(part)}


TEST_DATA = "test_file test_table test_query"


@pytest.mark.parametrize(
    ("function", "command", "only_here", "only_there"),
    [
        (tui_tree.grow, "grow", "", "output cross_validate empty_branches"),
        (tui_tree.explore, "grow", "tree light", "output cross_validate empty_branches"),
        (tui_tree.rank, "grow", "pairs", f"output cross_validate empty_branches {TEST_DATA}"),
        (tui_tree.explain, "grow", "split", f"output cross_validate empty_branches {TEST_DATA}"),
        (
            tui_tree.forest,
            "forest",
            "importance min_gain",
            "format show_tree show_vote show_importance",
        ),
        (DecisionTree.predict, "predict", "", "output laplace held_out"),
        (DecisionTree.evaluate, "evaluate", "target", "format nodes curves connect"),
        (DecisionTree.export, "export", "", "output"),
    ],
)
def test_the_keywords_are_the_command_lines(function, command, only_here, only_there):
    here, there = inspect.signature(function).parameters, flags(command)
    assert here.keys() - there.keys() - {"self", "data"} == set(only_here.split())
    assert there.keys() - here.keys() == set(only_there.split())
    for name in here.keys() & there.keys():
        if there[name]:
            assert choices(here[name].annotation) == set(there[name]), name


def test_help_gives_each_option_with_its_type_and_meaning():
    text = pydoc.render_doc(tui_tree.grow, renderer=pydoc.plaintext)
    assert "max_depth: int | None = None" in text
    assert "max_depth: The most splits on the way to a leaf." in text
    assert "**" not in text


def test_dir_lists_the_interface_without_loading_it():
    program = "import sys, tui_tree; print(*dir(tui_tree), 'pandas' in sys.modules)"
    *names, has_pandas = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"grow", "rank", "explore", "load", "UserError"} <= set(names)
    assert has_pandas == "False"
    public = [getattr(tui_tree, name) for name in names if not name.startswith("_")]
    public += [each for name, each in vars(DecisionTree).items() if not name.startswith("_")]
    assert all(each.__doc__ for each in public)


def test_an_unset_reason_is_none_beside_one_that_is_set():
    frame = pd.DataFrame({"id": range(20), "x": [0, 1] * 10, "y": list("ab") * 10})
    ranking = tui_tree.rank(frame)
    assert [row.name for row in ranking.itertuples() if row.set_aside] == ["id"]
    assert ranking.set_aside[0] is None


ODD = [object(), 1.5, -1, True, "?", b"x", [None], [[1]], {"a": None}, np.zeros(3), len]


@pytest.mark.parametrize("name", list(inspect.signature(tui_tree.grow).parameters))
def test_an_odd_argument_works_or_is_a_user_error(name):
    refused = 0
    for value in ODD:
        try:
            tui_tree.grow(**{"data": "golf", "algorithm": "id3", name: value})
        except UserError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: tui_tree.grow("golf", maxdepth=2), "Did you mean 'max_depth'"),
        (lambda _: tui_tree.grow("golf", header=0), "header must be True or False, not 0"),
        (lambda _: tui_tree.grow("golf", weight=np.ones(14)), "not numpy.ndarray"),
        (lambda _: tui_tree.explain("golf", split=3), "split must be text, not 3"),
        (lambda _: tui_tree.forest("golf", prune="cv"), "takes no prune"),
        (lambda _: tui_tree.explore("golf", tree="golf.json"), "not 'golf.json'"),
        (lambda _: tui_tree.load(None), "path must be text or a path, not None"),
        (lambda tree: tree.save(3), "path must be"),
        (lambda tree: tree.export(None), "format must be text"),
        (lambda tree: tree.export("sql", dialect=1), "dialect must be text"),
        (lambda tree: tree.predict(None), "The data must be a path, a frame"),
        (lambda tree: tree.predict("golf", max_depth=1), "takes no max_depth"),
        (lambda tree: tree.evaluate(target=["No"]), "needs its rows"),
        (lambda tree: tree.evaluate("golf", "Wind"), "target is 'Play'"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(UserError, match=message):
        call(tui_tree.grow("golf"))


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(tui_tree.DataWarning) as caught:
        tui_tree.grow({"x": [1, 2], "z": ["a", "b"]}).predict({"x": "many"})
    assert [each.filename for each in caught] == [__file__] * len(caught)
