"""One odd cell, weight or row must not quietly change the answer for the rest."""

import pickle
import subprocess
import sys

import pandas as pd
import pytest

import tui_tree
from tests.cli.running import run, run_json
from tests.cli.test_predict_forms import predictions
from tui_tree.reading.bundled import BUNDLED


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "t.csv").write_text(text.replace(" / ", "\n") + "\n")
        return tmp_path / "t.csv"

    return write


def test_one_odd_number_does_not_flip_the_decimal_mark(file):
    ranking = run_json("rank", file('x,y / 500,p / 900,p / "1,200",q / "8,500",q / "12,50",p'))
    assert ranking["attributes"][0]["threshold"] == 1050
    assert "'12,50'" in " ".join(ranking["notes"])


def test_one_odd_cell_does_not_change_how_a_tree_reads_the_rest(tmp_path):
    numbers = 'x,y\n"1,000",p\n"2,000.5",p\n"8,000",q\n"9,000",q\n'
    assert predictions(tmp_path, numbers, 'x,k\n"9,000",a\n"8,500",a\n"12,50",a\n') == list("qqp")
    dates = "d,y\n25/01/2024,p\n26/01/2024,p\n25/06/2024,q\n26/06/2024,q\n"
    assert predictions(tmp_path, dates, "d\n01/06/2024\n01/13/2024\n")[0] == "q"
    assert predictions(tmp_path, dates, "d\n01/06/2024\n01/13/2024\n06/14/2024\n") == list("ppq")
    assert "unlike in training" in run("predict", tmp_path / "t.json", tmp_path / "new.csv").err


def test_predict_neither_drops_nor_invents_a_row(tmp_path):
    training = "age,y\n20,p\n60,q\n"
    new = "name,age,inc\nAnn,unknown,\n" + "".join(f"N{n},{n + 41},\n" for n in range(27))
    assert len(predictions(tmp_path, training, new)) == 28
    assert predictions(tmp_path, training, "age\n") == []


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("x,y / 10%,p / 20%,p / 0.5,q / 0.6,q", "not beside '0.5'"),
        ("a,b,y / x,2,2.5 / y,3,3.5 / x,4,1 / y,6,2 / x,4,1 / y,1,2 / All,20,12", "totals row"),
        ("a,b,y / Total,9,7 / x,2,2.5 / y,3,3.5 / x,4,1", "'Total' in row 1"),
        ("x,y / 1,2024-01-01 / 2,2024-01-02 / 3,2024-03-01", "seconds since 1970"),
        ("a,y,Freq / u,p,10 / v,q,20 / u,q,5 / v,p,<5 / w,p,<5", "'<5' in row 4"),
        ("x,y / 1,1e200 / 2,2 / 3,5.1", "too large"),
        ("x,y / 1,1e-170 / 2,2e-170 / 3,5e-170", "too large or small"),
        ("x,y,Freq / 1,p,1e308 / 2,q,1e308", "too large"),
    ],
)
def test_the_cause_is_named(file, text, named):
    assert named in run("rank", file(text)).err


@pytest.mark.filterwarnings("ignore::tui_tree.DataWarning")
def test_one_fractional_weight_changes_little():
    frame = pd.read_csv(BUNDLED["titanic"].path).astype({"Freq": float})
    frame.loc[0, "Freq"] = 0.5
    tested = tui_tree.grow(frame, test=0.3, seed=3).evaluate()
    assert (tested["rows"], tested["accuracy"]) == pytest.approx((660, 0.79), rel=0.05)
    regions = pd.DataFrame({"region": list("abcdefghijkl"), "z": 1, "y": [0, 1] * 6, "Freq": 100.0})
    regions.loc[0, "Freq"] = 100.5
    assert tui_tree.rank(regions).set_aside.isna().all()


def test_a_row_of_no_weight_changes_no_c45_tree(file):
    rows = "c,x,y,w / c,u,q,1 / a,u,q,1 / a,u,p,2 / a,u,p,2 / a,v,p,1 / c,u,p,2 / c,u,q,2 / b,u,q,2"
    trees = [
        run("grow", file(text), "--weight", "w", "--algorithm", "c45").out
        for text in (rows, rows + " / j,u,p,0")
    ]
    assert trees[0] == trees[1] != ""


def test_pure_leaves_show_the_digits_that_tell_them_apart(file):
    out = run("grow", file("x,y / 1,1000.1 / 2,1000.1 / 3,1000.4 / 4,1000.4")).out
    assert "1,000.10" in out and "1,000.40" in out


@pytest.mark.parametrize("classes", [pd.Categorical([0, 0, 1, 1]), ["0", "0", "1", "1"]])
def test_a_frames_classes_come_back_in_kind(classes):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": classes})
    tree = pickle.loads(pickle.dumps(tui_tree.grow(frame)))
    assert list(tree.predict(frame)) == list(classes)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_a_message():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "tui_tree", "rank", "golf"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "tui-tree: No space left on device.\n")
