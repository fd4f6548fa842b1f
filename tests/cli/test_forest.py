import re
from collections import Counter
from statistics import fmean

import pandas as pd
import pytest

from tests.cli.running import CASES, run, run_json
from tui_tree.reading.bundled import BUNDLED


def bundled(name):
    return pd.read_csv(BUNDLED[name].path)


def written(frame, folder):
    frame.to_csv(folder / "data.csv", index=False)
    return folder / "data.csv"


def test_the_single_tree_is_the_one_that_grow_cross_validates():
    options = "carseats", "--algorithm", "id3", "--test", 0.3
    found = run_json("forest", *options, "--trees", 30)
    printed = run("grow", *options, "--cross-validate").out
    assert re.search(rf"cross-validation +280 +{found['single_tree_accuracy']:.1%}", printed)
    assert (found["trees"], found["rows"], sum(found["roots"].values())) == (30, 280, 30)
    assert found["curve"][0] < found["curve"][-1] == found["oob_accuracy"]
    assert set(list(found["importance"])[:2]) == {"Price", "ShelveLoc"}


def test_held_out_rows_have_no_part(tmp_path):
    frame = bundled("carseats").assign(part=["train"] * 300 + ["test"] * 100)
    options = "--target", "High", "--test-where", "part = test", "--ignore", "part", "--trees", 10
    before = run_json("forest", written(frame, tmp_path), *options)
    frame.loc[300:, ["High", "Price"]] = ["Yes", 1]
    assert run_json("forest", written(frame, tmp_path), *options) == before
    alone = run_json("forest", written(frame[:300].iloc[:, :-1], tmp_path), "--trees", 10)
    assert (alone["curve"], alone["importance"]) == (before["curve"], before["importance"])
    refused = run("forest", written(frame, tmp_path), *options, "--show-vote", 301)
    assert (refused.status, "isn't a training row" in refused.err) == (2, True)


def test_the_working_adds_up():
    options = "forest", "iris", "--trees", 20, "--show-vote", 71, "--show-tree", 2
    options += "--show-importance", "PETAL_WIDTH"
    found, text = run_json(*options), run(*options).out
    vote, shuffles = found["vote"], found["shuffles"]
    ((winner, votes),) = Counter(vote["votes"].values()).most_common(1)
    assert (vote["actual"], vote["prediction"]) == ("versicolor", winner)
    assert f"{len(vote['votes'])} of 20 trees never saw it" in text
    assert re.search(rf"{winner} +{votes} ", text)
    rise = fmean(each["shuffled"] - each["error"] for each in shuffles)
    assert rise == pytest.approx(found["importance"]["petal_width"])
    assert f"/ 20 = +{rise:.1%}" in text
    assert f"= {round(150 * (1 - found['oob_accuracy']))} / 150 =" in text
    assert found["tree"] in text
    assert found["tree"].split()[:4] == ["all", "rows", "150", "rows"]


def test_an_identifier_is_never_drawn():
    assert "Day" not in run_json("forest", "golf")["roots"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--trees", 0], "from 1 to 2,000, not 0"),
        (["--trees", 10**9], "from 1 to 2,000"),
        (["--attributes", 5], "from 1 to 4, or all, not 5"),
        (["--attributes", "some"], "or all, not some"),
        (["--show-tree", 101], "from 1 to 100"),
        (["--show-vote", 0], "from 1 to 14"),
        (["--show-importance", "Wnd"], "Did you mean 'Wind'"),
    ],
)
def test_a_slip_gets_one_message(options, said):
    result = run("forest", "golf", *options)
    assert (result.status, result.out, result.err.count("tui-tree:")) == (2, "", 1)
    assert said in result.err


def test_too_many_cases_are_refused_at_once(tmp_path):
    path = tmp_path / "vast.csv"
    path.write_text("x,y,Freq\na,p,4000000000\nb,q,5\n")
    assert "at most 10,000,000 rows" in run("forest", path).err


@pytest.mark.parametrize("path", sorted(CASES.glob("*.csv")), ids=lambda path: path.name)
@pytest.mark.parametrize("trees", [1, 7])
def test_awkward_tables_give_a_forest_or_a_reason(path, trees):
    for format in ("table", "json"):
        working = "--show-tree", 1, "--show-vote", 1, "--format", format
        result = run("forest", path, "--trees", trees, *working)
        assert result.status == 0 or "tui-tree: " in result.err
        assert not re.search(r"\bnan\b", result.out)
