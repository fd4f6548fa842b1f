"""The engine's id3 makes the trees of the learner that students read."""

import math

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.tables import dataset
from tui_tree.engine import textbook
from tui_tree.engine.learn import learn
from tui_tree.engine.settings import Settings
from tui_tree.reading.bundled import BUNDLED


def engines_tree(rows, target):
    """In the textbook learner's form."""
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    outcomes = columns.pop(target)
    tree = learn(dataset(columns, outcomes), Settings())

    def written(number):
        split, children = tree.nodes[number].split, tree.children[number]
        if not split:
            return tree.classes[tree.predictions[number]]
        cut = split.threshold
        answers = [True, False] if cut is not None else [b.values[0] for b in split.branches]
        return split.columns[0], cut, dict(zip(answers, map(written, children), strict=True))

    return written(0)


def are_same(first, second):
    """The engine rounds a cut to print well."""
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    return (
        (first[0], first[2].keys()) == (second[0], second[2].keys())
        and math.isclose(first[1] or 0, second[1] or 0)
        and all(are_same(first[2][answer], second[2][answer]) for answer in first[2])
    )


ROW = st.fixed_dictionaries(
    {
        "word": st.sampled_from("abcd"),
        "few": st.integers(0, 3),
        "flag": st.sampled_from("tf"),
        "many": st.integers(-50, 50),
        "y": st.sampled_from("pqr"),
    }
)


@settings(max_examples=200)
@given(st.lists(ROW, min_size=1, max_size=40))
def test_on_any_small_table(rows):
    rows = [dict(sorted(row.items())) for row in rows]  # Ties go by the order of the columns.
    assert are_same(engines_tree(rows, "y"), textbook.learn(rows, "y"))


def test_on_the_bundled_sets():
    for name in ("golf", "golf_numeric", "writeoff", "iris"):
        frame = pd.read_csv(BUNDLED[name].path)
        words = frame.select_dtypes(exclude="number").astype(str)
        rows, target = frame.assign(**words).to_dict("records"), frame.columns[-1]
        assert are_same(engines_tree(rows, target), textbook.learn(rows, target)), name


def test_the_learner_gives_quinlans_tree():
    rows = pd.read_csv(BUNDLED["golf"].path).drop(columns="Day").to_dict("records")
    assert textbook.learn(rows, "Play") == (
        "Outlook",
        None,
        {
            "Overcast": "Yes",
            "Rain": ("Wind", None, {"Strong": "No", "Weak": "Yes"}),
            "Sunny": ("Humidity", None, {"High": "No", "Normal": "Yes"}),
        },
    )
