"""The printed arithmetic is done again, as a student with a calculator would."""

import math
import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest

from tests.engine.tables import dataset
from tests.export.models import unsplit
from tui_tree.drawing.lines import plain
from tui_tree.engine.settings import Criterion, Scoring
from tui_tree.engine.splits import by_groups
from tui_tree.engine.tree import stump
from tui_tree.views.working.text import working_lines
from tui_tree.workspace.node import node_view

NUMBER = r"\d[\d,]*(?:\.\d+)?(?:e-?\d+)?"


def value_of(stage):
    source = re.sub(NUMBER, lambda found: f"F('{found[0].replace(',', '')}')", stage)
    for printed, python in [
        ("−", "-"),
        ("×", "*"),
        ("²", "**2"),
        (" log₂", "*log"),
        (" from the rest", ""),
    ]:
        source = source.replace(printed, python)
    return eval(source, {"F": Fraction, "log": lambda x: Fraction(math.log2(x))})


def rounds_to(value, printed):
    figure = Decimal(printed.replace(",", ""))
    half = Fraction(10) ** figure.as_tuple().exponent / 2
    return abs(value - Fraction(figure)) <= half


def working(data, criterion, split=None):
    view = node_view(data, (), Scoring(criterion))
    trial = view.trial(
        split
        or by_groups(
            data.attributes[0], [[code] for code in set(data.attributes[0].values.tolist())]
        )
    )
    return plain(working_lines(stump(data), trial, criterion, 100_000))


def checked(text):
    """How many pieces of arithmetic there are, all of which come out."""
    pieces = re.findall(rf"({NUMBER}/{NUMBER}) = ({NUMBER})", text.split("\n\n")[0])
    for line in text.split("\n\n", 1)[1].splitlines():
        *stages, result = re.sub(r"^a = \w+", "", line).split(" = ")
        if len(stages) < 2 or "rows ×" in line:
            continue
        stages = [stage for stage in stages[1:] if stage != "before − after"]
        if len(stages) == 2:
            terms = re.split(r" \+ | (?=− [\d.,/]+ log)", stages[0])
            figures = stages.pop().split(" + ")
            assert len(terms) == len(figures), line
            pieces += [pair for pair in zip(terms, figures, strict=True) if "more" not in pair[0]]
            stages = [" + ".join(figures)]
        pieces += [(stage, result) for stage in stages]
    assert [piece for piece in pieces if not rounds_to(value_of(piece[0]), piece[1])] == []
    return len(pieces)


@pytest.mark.parametrize("seed", range(80))
def test_every_line_comes_out(seed):
    chance, criterion = random.Random(seed), list(Criterion)[seed % len(Criterion)]
    rows = chance.choice([6, 16, 30, 400])
    branches, classes = chance.choice([(2, 2), (2, 2), (3, 3), (6, 5), (70, 2), (3, 40)])
    values = ["v0", "v1", *(f"v{chance.randrange(branches)}" for _ in range(rows - 2))]
    if criterion is Criterion.VARIANCE:
        offset, unit = chance.choice([(0, 1), (-5, 1), (1e6, 1), (0, 1e-9), (0, 1e4), (0, 1e12)])
        outcomes = [offset + unit * chance.gauss(0, 3) for _ in values]
    else:
        outcomes = [f"c{chance.randrange(classes)}" for _ in values]
    unit = chance.choice([None, None, 0.01, 1, 5000])
    weights = unit and [unit * chance.uniform(0.1, 2) for _ in values]
    assert checked(working(dataset({"a": values}, outcomes, weights), criterion)) >= 6


def test_three_digits_are_kept_where_they_do_and_more_are_taken_where_they_do_not():
    assert "= 1.000 − 0.689 = 0.311" in working(
        dataset({"a": list("pppq")}, list("nnyy")), Criterion.ENTROPY
    )
    golf = unsplit("golf")[1]
    outlook = by_groups(golf.table["Outlook"], [[0], [1], [2]])
    # 0.940 − 0.694 isn't 0.247, and 0.9403 − 0.6935 isn't 0.2467.
    assert "= 0.94029 − 0.69354 = 0.24675" in working(golf, Criterion.ENTROPY, outlook)


def test_ninths_never_add_up_so_their_terms_are_longer_than_their_total():
    text = working(dataset({"a": list("ppq")}, list("abc")), Criterion.GINI)
    assert "= 0.2222 + 0.2222 + 0.2222 = 0.667" in text


def test_the_divergence_is_left_out_where_it_would_not_be_the_gain():
    data = dataset({"a": list("ppqr")}, list("nyyy"))
    text = working(data, Criterion.ENTROPY, by_groups(data.attributes[0], [[0], [1]]))
    assert "divergence" not in text
