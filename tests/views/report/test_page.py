from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tui_tree
from tests.engine.test_decisions import CALLS, DATA, sales
from tui_tree.engine.evaluate import evaluate, evaluate_counts
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.saved import looks_like_tree
from tui_tree.workspace.edits import grown
from tui_tree.workspace.state import begin

LATER = sales(a=1, b=20, c=10, d=5, e=60)


class Page(HTMLParser):
    def __init__(self, tree):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(tree.export("report"))
        self.text = " ".join(" ".join(self.texts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.texts.append(data)


def test_a_saved_tree_tells_the_whole_story_without_its_data(tmp_path):
    tree = tui_tree.grow(DATA, "y", algorithm="id3", payoff=CALLS, test_file=LATER)
    tree.save(tmp_path / "tree.json")
    page = Page(tui_tree.load(tmp_path / "tree.json"))
    # Groups c, d and e are called: 75 sales in 300 calls. All 500 calls make 96.
    earned, by_all = 75 * 60 - 300 * 5, 96 * 60 - 500 * 5
    for part in (
        "What predicts y = yes?",
        "tested on 500 rows that had no part in it",
        f"{earned:,} is earned, against {by_all:,} for predicting yes for all",
        "78% of the rows that are yes are found, by picking 60%",
        "group = e yes 70.0% 100 70% 60% to 78% 60% 50% to 69%",
        "group = d It did not hold up",
        "Profit curve",
        "Method id3",
    ):
        assert part in page.text
    assert page.tags.count("svg") == 4


@pytest.mark.parametrize("data", ["golf", "iris", "cars"])
def test_an_untested_tree_says_so(data):
    page = Page(tui_tree.grow(data, algorithm="id3"))
    assert "No rows were held out" in page.text and "held-out" not in page.text
    assert ("drawn only to depth" in page.text) == (data == "cars")


def test_seen_rows_are_not_called_a_test():
    data = pd.DataFrame({"x": np.arange(200) / 7, "y": ["a", "b"] * 100})
    page = Page(tui_tree.grow(data, "y", algorithm="id3", max_depth=2, test_file=data))
    assert "their figure flatters" in page.text
    assert "held-out" not in page.text and "test" not in page.text


def test_it_loads_nothing_holds_no_path_and_keeps_text_as_text(tmp_path):
    odd = '</td><script src="//x">&amp;'
    data = DATA.replace({"e": odd, "yes": "<b>yes"}).rename(columns={"group": odd, "y": "<i>"})
    data.to_csv(path := tmp_path / "<u>.csv", index=False)
    tree = tui_tree.grow(str(path), "<i>", algorithm="id3", test=0.3)
    page = Page(tree)
    assert not {"script", "b", "i", "u", "link", "img"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert odd in page.text and str(tmp_path) not in tree.export("report")


def test_a_released_tree_has_a_report():
    paths = Path(__file__).parents[2].glob("storage/format-1/*.json")
    for path in filter(looks_like_tree, paths):
        tree = tui_tree.load(path)
        was_tested = bool(tree.model.settings.test or tree.model.test_file)
        assert ("has no test figures" in Page(tree).text) == was_tested


@pytest.mark.parametrize(("data", "target"), [("penguins", "sex"), ("cars", "mpg")])
def test_counts_give_the_figures_that_rows_do(data, target):
    choices = {"algorithm": "id3", "test": 0.4, "shrinkage": 5}
    workspace = grown(begin(read(data), Roles(target), choices))
    from_rows = evaluate(workspace.tree, workspace.test)
    from_counts = evaluate_counts(workspace.tree, workspace.test_fit.counted)
    for name, value in vars(from_rows).items():
        assert getattr(from_counts, name) == pytest.approx(value), name


def test_rows_of_one_class_leave_out_only_the_curve():
    frame = pd.DataFrame({"x": range(1, 9), "y": [*"PPPPPPPQ"]})
    report = tui_tree.grow(frame, "y", algorithm="id3", test_where="x > 7", use="x").export(
        "report"
    )
    assert "How well it does" in report and "ROC curve" not in report
