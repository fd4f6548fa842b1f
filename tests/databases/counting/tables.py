"""A table with every kind of column, and ways to compare what two workspaces make of it."""

import numpy as np
import pandas as pd
import pytest

from tui_tree.api.data import to_learn_from, with_database
from tui_tree.api.options import sorted_options
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

SIZES = ["small", "medium", "large", "huge"]
AWKWARD = [
    "it's",
    "back\\slash",
    '"; DROP TABLE t; --',
    "100%s",
    "İzmir",
    "a`b",
    "{x}",
    "${system:user.dir}",
]


def mixed(rows=1500, seed=0):
    random = np.random.default_rng(seed)

    def gappy(values, share=0.1):
        return pd.Series(values).mask(random.random(rows) < share)

    x, skewed = random.normal(size=rows), random.lognormal(0, 3, rows)
    colour = random.choice(
        ["red", "Red ", "blue", "green", "NA"], rows, p=[0.3, 0.1, 0.3, 0.2, 0.1]
    )
    size, flag = random.integers(0, 4, rows), random.random(rows) < 0.4
    microseconds = random.integers(-(10**15), 2 * 10**15, rows)
    signal = x + (colour == "blue") + size / 2 - flag + microseconds / 10**15 + np.log(skewed) / 4
    amount = signal + random.normal(size=rows)
    return pd.DataFrame(
        {
            "x": gappy(x),
            "skewed": skewed * (random.random(rows) < 0.7),
            "whole": random.integers(-20, 20, rows),
            "when": gappy(microseconds.astype("datetime64[us]"), 0.05),
            "colour": gappy(colour),
            "size": np.array(SIZES)[size],
            'the "flag"; --': flag,
            "word": random.choice(AWKWARD, rows),
            "shop": gappy([f"{'éaZ'[n % 3]}{n}" for n in random.integers(0, 200, rows)]),
            "times": random.integers(0, 4, rows),
            "worth": random.random(rows) * 3,
            "amount": gappy(amount + 1000, 0.02),
            "band": gappy(np.array(["low", "mid", "top"])[np.digitize(amount, [0.5, 2])], 0.02),
        }
    )


def opened(data, target=None, **options):
    reading, roles, choices = sorted_options(options, target)
    source = with_database(to_learn_from(data, options), options)
    return begin(read(source, reading), roles, choices)


def figures(summary):
    own = [summary.mean, summary.variance] if summary.counts is None else list(summary.counts)
    return [summary.size, *own]


def assert_same_ranking(found, expected):
    def facts(ranking):
        return [(e.name, e.split, e.obstacle, e.tied_cut, e.values) for e in ranking.entries]

    def scores(ranking):
        return [each for e in ranking.entries for each in (e.score, e.chance or 0)]

    assert facts(found) == facts(expected)
    assert scores(found) == pytest.approx(scores(expected), rel=1e-9, abs=1e-12)
    assert figures(found.summary) == pytest.approx(figures(expected.summary), rel=1e-9)


def assert_same_tree(found, expected):
    assert found.classes == expected.classes
    assert [node.split for node in found.nodes] == [node.split for node in expected.nodes]
    for ours, theirs in zip(found.nodes, expected.nodes, strict=True):
        assert figures(ours.summary) == pytest.approx(figures(theirs.summary), rel=1e-9)
        assert ours.summary.is_pure == theirs.summary.is_pure
