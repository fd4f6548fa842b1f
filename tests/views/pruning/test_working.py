import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import tui_tree
from tui_tree.drawing.lines import plain
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.views.pruning.arithmetic import Review, judged_for
from tui_tree.views.pruning.working import decision_record, working_lines
from tui_tree.workspace.edits import grown, with_split
from tui_tree.workspace.node import view_where
from tui_tree.workspace.state import begin

pytestmark = pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")


def review_of(data, roles=Roles(), **choices):
    workspace = grown(begin(read(data), roles, {"algorithm": "id3", **choices}))
    return Review(judged_for(workspace), workspace.tree)


def text_at(review, place):
    return plain(working_lines(review, place, 1000))


def splits(review):
    return np.flatnonzero(review.judged.whole.is_split).tolist()


def test_quinlan_s_own_example():
    """C4.5, section 4.2: leaves of 6, 9 and 1 cases are expected to make 3.273 errors."""
    frame = pd.DataFrame({"spending": list("n" * 6 + "y" * 9 + "u"), "party": ["d"] * 15 + ["r"]})
    tree = tui_tree.grow(frame, algorithm="id3", prune="pessimistic")
    found = tree.explain_pruning()
    rates = [part["cost"] / part["rows"] for part in found["as_subtree"]["parts"]]
    assert rates == pytest.approx([0.206, 0.750, 0.143], abs=5e-4)
    assert found["as_subtree"]["cost"] == pytest.approx(3.273, abs=1e-3)
    # His 16 × 0.157 comes from a table of z; this is the formula with the exact one.
    assert found["as_leaf"]["cost"] == pytest.approx(2.512, abs=0.04)
    assert (found["verdict"], found["has_split"]) == ("cut", False)


def test_each_cut_s_alpha_is_one_of_scikit_learn_s():
    random = np.random.default_rng(0)
    x = random.normal(size=(400, 3)).astype(np.float32).astype(float)
    frame = pd.DataFrame(x, columns=list("abc")).assign(y=x[:, 0] + random.normal(size=400) > 0)
    peer = DecisionTreeClassifier(max_depth=3).cost_complexity_pruning_path(x, frame.y)
    review = review_of(frame, algorithm="cart", prune="none", max_depth=3)
    alphas = [decision_record(review, review.places[n])["alpha"] for n in review.to_cut]
    assert alphas == pytest.approx(peer.ccp_alphas[1:])


def awkward_table(kind):
    random = np.random.default_rng(5)
    frame = pd.DataFrame(
        {
            "x": random.normal(size=240).round(2),
            "word": random.choice(list("abcdefg"), 240, p=[0.3, 0.3, 0.2, 0.1, 0.05, 0.03, 0.02]),
            "w": random.uniform(0.2, 3, 240) if kind == "weights" else 1,
        }
    )
    y = frame.x + (frame.word < "c") + random.normal(size=240)
    if kind == "fractions":
        frame = frame.assign(x=frame.x.mask(random.random(240) < 0.1))
    scale = {"number": 1, "tiny": 1e-6, "huge": 1e9}.get(kind)
    return frame.assign(y=y * scale if scale else np.where(y > 0.8, "yes", "no"))


CASES = [
    (kind, prune)
    for kind in ("classes", "weights", "payoffs", "fractions", "number", "tiny", "huge")
    for prune in ("cv", "pessimistic", "reduced-error")
    if prune != "pessimistic" or kind not in ("number", "tiny", "huge")
]


@pytest.mark.parametrize(("kind", "prune"), CASES)
def test_every_sum_comes_out_and_every_verdict_is_what_was_done(kind, prune):
    payoff = {("yes", "yes"): 7, ("no", "yes"): -3} if kind == "payoffs" else None
    gaps = "fractions" if kind == "fractions" else None
    review = review_of(awkward_table(kind), Roles("y", "w"), prune=prune, payoff=payoff, gaps=gaps)
    equations = 0
    for place in splits(review):
        text = text_at(review, place)
        for left, result in re.findall(r"^(?:leaf|subtree|α) += (.*) = (.*)$", text, re.M):
            python = left.replace(",", "").replace("×", "*").replace("−", "-")
            worked = eval(re.sub(r"[\d.]+(e-?\d+)?", r"Decimal('\g<0>')", python))
            printed = Decimal(result.replace(",", ""))
            assert worked.quantize(printed, ROUND_HALF_UP) == printed, text
            equations += 1
        record = decision_record(review, place)
        parts = record["as_subtree"]["parts"]
        assert sum(part["cost"] for part in parts) == pytest.approx(record["as_subtree"]["cost"])
        assert sum(part["rows"] for part in parts) == pytest.approx(record["as_leaf"]["rows"])
        if record["node"] is not None:
            assert record["has_split"] == (record["verdict"] == "keep")
            assert text.startswith("Kept." if record["has_split"] else "Cut.")
    assert equations >= len(splits(review)) > 20


def test_reduced_error_s_figures_are_counts_of_the_validation_rows():
    workspace = grown(begin(read("carseats"), Roles(), {"prune": "reduced-error"}))
    review = Review(judged_for(workspace), workspace.tree)
    high = workspace.whole.target.values[workspace.validation.rows] == 1
    leaf = decision_record(review, 0)["as_leaf"]
    assert leaf == {"predicts": "No", "rows": 133, "cost": high.sum()}
    assert "test" not in text_at(review, 0)


def test_a_split_with_many_branches_lists_some_and_adds_up_the_rest():
    words = [f"w{n % 50}" for n in range(600)]
    frame = pd.DataFrame(
        {"word": words, "y": ["pq"[n % 50 % 2 ^ (n % 7 == 0)] for n in range(600)]}
    )
    text = text_at(review_of(frame, prune="reduced-error"), 0)
    assert "20 more branches" in text and "50 leaves" in text


def test_a_split_by_hand_is_said_to_stay():
    start = begin(read("carseats"), Roles(), {"algorithm": "id3", "prune": "reduced-error"})
    split = view_where(start.train, [], start.settings.scoring).typed("Urban").split
    workspace = grown(with_split(start, 0, split))
    review = Review(judged_for(workspace), workspace.tree)
    assert text_at(review, 0).startswith("Kept. Pruning leaves the splits made by hand")
    assert decision_record(review, 0)["verdict"] == "by hand"
