import math
import re

import pytest

from tests.cli.running import run, run_json


def explained(data, split, *options):
    return run_json("explain", data, "--split", split, *options)


@pytest.mark.parametrize(
    ("data", "split", "score"),
    [
        ("titanic", "Class = 3rd", "0.008030400990"),
        ("titanic", "Sex", "0.142391194549"),
        ("titanic", "Age", "0.006410718333"),
        ("titanic", "Class = 3rd and Sex = Female", "0.005682220382"),
        ("writeoff", "Balance", "0.381214"),
        ("writeoff", "Residence", "0.136243"),
        ("mushroom", "odor", "0.906075"),
        ("mushroom", "spore-print-color", "0.480705"),
        ("mushroom", "gill-color", "0.416978"),
    ],
)
def test_published_gains_which_are_also_mean_divergences(data, split, score):
    result = explained(data, split)
    assert f"{result['score']:.{len(score) - 2}f}" == score
    divergence = sum(branch["share"] * branch["divergence"] for branch in result["branches"])
    assert divergence == pytest.approx(result["score"], abs=1e-12)


def test_the_write_off_example():
    def children(result):
        return sorted(round(branch["impurity"], 6) for branch in result["branches"])

    balance = explained("writeoff", "Balance")
    assert (balance["threshold"], round(balance["impurity"], 6)) == (50000, 0.996792)
    assert children(balance) == [0.391244, 0.787127]
    assert children(explained("writeoff", "Residence")) == [0.543564, 0.970951, 0.979869]
    text = run("explain", "writeoff", "--split", "Balance").out
    assert "13/30 × 0.39124 + 17/30 × 0.78713 = 0.61558" in text
    assert "−1/13 log₂(1/13) − 12/13 log₂(12/13) = 0.2846 + 0.1066 = 0.3912" in " ".join(
        text.split()
    )


def test_other_tools_figures_for_golf():
    bits, gini = 0.246750, 1 - (25 + 81) / 196 - 10 / 14 * 0.48
    assert explained("golf", "Outlook")["other_tools"] == pytest.approx(
        {
            "bits": bits,
            "nats": bits * math.log(2),
            "gain_ratio": 0.156428,
            "gini": gini,
            "rpart_improve": 14 * bits * math.log(2),
            "rpart_improve_gini": 14 * gini,
        },
        abs=1e-5,
    )


@pytest.mark.parametrize(
    ("data", "options"),
    [("penguins", ("--criterion", each)) for each in ("entropy", "gain-ratio", "gini")]
    + [("cars", ()), ("titanic", ("--where", "Sex = Female", "--splits", "binary"))],
)
def test_the_score_is_the_rankings(data, options):
    for attribute in run_json("rank", data, *options)["attributes"][:2]:
        score = explained(data, attribute["name"], *options)["score"]
        assert score == pytest.approx(attribute["score"], rel=1e-10)


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("gini", "2/5 × (1 − 2/5) + 3/5 × (1 − 3/5) = 0.240 + 0.240 = 0.480"),
        ("gain-ratio", "= 0.24675/1.57741 = 0.156"),
    ],
)
def test_each_criterion_has_its_own_working(criterion, expected):
    assert expected in run("explain", "golf", "--split", "Outlook", "--criterion", criterion).out


def test_a_numeric_target_with_a_large_offset(tmp_path):
    data = tmp_path / "offset.csv"
    rows = zip("aabb", (0.5, 2.5, 4.5, 10.5), strict=True)
    data.write_text("g,y\n" + "".join(f"{group},{1e9 + y}\n" for group, y in rows))
    result = explained(data, "g")
    assert (result["impurity"], result["score"]) == (14, 9)
    assert [(b["impurity"], b["divergence"]) for b in result["branches"]] == [(1, 9), (9, 9)]
    assert result["other_tools"]["rpart_improve"] == pytest.approx(9 / 14)
    assert "2/4 × 1.000 + 2/4 × 9.000 = 5.000" in run("explain", data, "--split", "g").out


def test_markdown_has_formulas():
    text = run("explain", "writeoff", "--split", "Balance", "--format", "markdown").out
    assert "$$\n" + r"\frac{13}{30} \times 0.39124 + \frac{17}{30} \times 0.78713 = 0.61558" in text
    assert r"| Balance <= 50000 | 13 | $\frac{1}{13}$ | $\frac{12}{13}$ | 0.39124 |" in text


def test_the_data_never_becomes_markdown(tmp_path):
    data = tmp_path / "marks.csv"
    data.write_text("a|b,y\n<b>$x$,*p*\n[l](u)\x1b,q\n")
    text = run("explain", data, "--split", "a|b", "--format", "markdown").out
    assert "\x1b" not in text
    assert not re.search(r"(?<!\\)(<b>|\$x|\*p|\[l|\|b)", text)


def test_a_split_that_parts_nothing_is_refused():
    result = run("explain", "titanic", "--split", "Sex", "--where", "Sex = Male")
    assert (result.status, result.out) == (2, "")
    assert "one value here" in result.err
