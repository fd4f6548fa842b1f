import numpy as np
import pandas as pd
import pytest

import tui_tree
from tui_tree.errors import UserError

CALLS = {("yes", "yes"): 55, ("no", "yes"): -5}


def sales(**rates):
    """A hundred people in each group, of whom so many buy."""
    rows = [(name, "yes" if at < n else "no") for name, n in rates.items() for at in range(100)]
    return pd.DataFrame(rows, columns=["group", "y"])


DATA = sales(a=2, b=8, c=9, d=40, e=70)
GROUPS = pd.DataFrame({"group": list("abcde")})


def grown(data=DATA, **options):
    return tui_tree.grow(data, "y", **{"algorithm": "id3"} | options)


@pytest.mark.parametrize(
    ("options", "called"),
    [
        ({}, "e"),
        ({"focus": "no"}, "e"),
        ({"payoff": CALLS}, "cde"),  # A call pays from 5 / 60, which is 8.3%.
        ({"payoff": ["YES:yes=55", "no:yes=-5"]}, "cde"),
        ({"cutoff": 0.08}, "bcde"),
        ({"cutoff": 0.95, "focus": "no"}, "bcde"),
        ({"cutoff": 0.4, "payoff": CALLS}, "de"),
        ({"cutoff": 0.085, "laplace": True}, "bcde"),  # 9 / 102 is 8.8%.
    ],
)
def test_stakes_decide_the_prediction_and_are_saved(options, called, tmp_path):
    tree = grown(**options)
    tree.save(tmp_path / "tree.json")
    scope = {}
    exec(tree.export("python"), scope)
    expected = ["yes" if group in called else "no" for group in "abcde"]
    assert tree.predict(GROUPS).tolist() == expected
    assert tui_tree.load(tmp_path / "tree.json").predict(GROUPS).tolist() == expected
    assert [scope["predict"]({"group": group}) for group in "abcde"] == expected


def test_nodes_give_the_rate_of_a_chosen_class():
    assert "40% yes → no" in str(grown(focus="yes"))
    assert "40% yes → yes" in str(grown(payoff=CALLS))
    assert "no 60%" in str(grown())


def test_of_equal_payoffs_the_likelier_class_is_predicted():
    tree = tui_tree.grow("iris", max_depth=2, algorithm="id3", payoff={("setosa", "setosa"): 1})
    assert tree.predict("iris").value_counts().to_dict() == {
        "versicolor": 54,
        "setosa": 50,
        "virginica": 46,
    }


@pytest.mark.parametrize("prune", ["cv", "pessimistic"])
def test_pruning_keeps_a_split_that_pays_though_it_mends_no_error(prune):
    data = sales(a=1, b=30)
    assert len(grown(data, prune=prune).leaves()) == 1
    assert len(grown(data, prune=prune, payoff=CALLS).leaves()) == 2
    assert len(grown(data, prune=prune, cutoff=0.1).leaves()) == 2


def test_shrinkage_follows_the_published_formula():
    """Each step from a parent's value is divided by 1 + shrinkage / the parent's rows."""
    tree = tui_tree.grow("golf", algorithm="id3", shrinkage=7)
    day = pd.DataFrame({"Outlook": ["Sunny"], "Humidity": ["High"], "Wind": ["Weak"]})
    expected = 9 / 14 + (2 / 5 - 9 / 14) / (1 + 7 / 14) + (0 - 2 / 5) / (1 + 7 / 5)
    assert tree.probabilities(day)["Yes"].item() == pytest.approx(expected)
    steps = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0.5, 0.5, 4.5, 4.5]})
    shrunk = grown(steps, task="regress", shrinkage=4)
    assert shrunk.predict(steps).tolist() == [1.5, 1.5, 3.5, 3.5]


def test_a_preview_of_a_split_is_what_the_split_then_predicts():
    tree = tui_tree.grow("golf", algorithm="id3", shrinkage=9, cutoff=0.4).model.tree
    for number, children in enumerate(tree.children):
        below = tree.estimates_below(number, [tree.nodes[child].summary for child in children])
        for child, preview in zip(children, below, strict=True):
            assert np.allclose(preview.values, tree.estimates[child])
            assert preview.decision == tree.predictions[child]


def test_classes_may_be_numbers_or_hold_signs():
    data = DATA.assign(y=DATA.y.map({"yes": ">50:K", "no": "<=50:K"}))
    tree = grown(data, payoff=[">50:K:>50:K=55", "<=50:K:>50:K=-5"])
    assert (tree.predict(GROUPS) == ">50:K").tolist() == [False, False, True, True, True]
    coded = grown(DATA.assign(y=(DATA.y == "yes") * 1.0), payoff={(1.0, 1): 55, (0, 1): -5})
    assert coded.predict(GROUPS).tolist() == [0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("golf", {"focus": "yess"}, "Did you mean 'Yes'"),
        ("golf", {"cutoff": 20}, "from 0 to 1"),
        ("golf", {"payoff": "Yes=5"}, "ACTUAL:PREDICTED=VALUE"),
        ("golf", {"payoff": {"Yes": 5}}, "is a pair"),
        ("golf", {"payoff": ["yes:yes=5", "Yes:Yes=6"]}, "given twice"),
        ("iris", {"cutoff": 0.2}, "--focus"),
        ("cars", {"focus": "a"}, "need classes"),
    ],
)
def test_a_mistake_in_the_stakes_is_named(data, options, message):
    with pytest.raises(UserError, match=message):
        tui_tree.grow(data, **options)
