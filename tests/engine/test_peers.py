"""Whole trees beside Weka's: the stored references, and J48 itself where it is installed."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.cli.running import REFERENCE
from tui_tree.engine.learn import learn
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

WEKA = Path("/usr/share/java/weka.jar")
BRANCH = re.compile(r"((?:\|\s+)*)(\S+) (=|<=|>) ([^:]+)(: .*)?")


def weka_leaves(printed, frame):
    """The rows in each leaf of a tree as Weka prints it."""
    leaves, reaching = set(), [np.ones(len(frame), dtype=bool)]
    for branch in filter(None, map(BRANCH.fullmatch, printed.splitlines())):
        bars, name, sign, value, is_leaf = branch.groups()
        if sign == "=":
            meets = frame[name].astype(str) == value
        else:
            meets = (frame[name] <= float(value)) == (sign == "<=")
        depth = bars.count("|")
        reaching[depth + 1 :] = [reaching[depth] & meets.to_numpy()]
        if is_leaf and reaching[-1].any():
            leaves.add(frozenset(np.flatnonzero(reaching[-1]).tolist()))
    return leaves or {frozenset(range(len(frame)))}


def our_leaves(frame, algorithm, ignore=()):
    workspace = begin(read(frame), Roles(ignore=ignore), {"algorithm": algorithm})
    stops = learn(workspace.train, workspace.settings).stops(workspace.table)
    return {frozenset(np.flatnonzero(stops == leaf).tolist()) for leaf in set(stops)}


def bundled(name):
    frame = pd.read_csv(BUNDLED[name].path)
    return frame[frame.Freq > 0].reset_index(drop=True) if "Freq" in frame else frame


@pytest.mark.parametrize("path", sorted(REFERENCE.glob("*.txt")), ids=lambda path: path.stem)
def test_reference_tree(path):
    tool, name = path.stem.split("_", 1)
    frame, ignore = bundled(name), ("stalk-root",) * (name == "mushroom")
    ours = our_leaves(frame, "c45" if tool == "j48" else "id3", ignore)
    assert ours == weka_leaves(path.read_text(), frame)


def made_up(seed):
    generator = np.random.default_rng(seed)
    rows = int(generator.integers(60, 1500))
    numbers, codes = generator.normal(size=(3, rows)).round(2), generator.integers(0, 5, (2, rows))
    hidden = (
        numbers[0] + numbers[1] * (codes[0] > 2) + codes[1] % 2 + generator.normal(size=rows) / 2
    )
    frame = pd.DataFrame({f"x{n}": column for n, column in enumerate(numbers)})
    frame[["u", "v"]] = np.array(list("abcde"))[codes].T
    return frame.assign(y=np.array(list("pqrs"))[np.digitize(hidden, [0, 1, 2][: 1 + seed % 3])])


SETS = {
    "penguins": lambda: bundled("penguins").dropna().reset_index(drop=True),
    "mushroom": lambda: bundled("mushroom").drop(columns="stalk-root"),
    "cars": lambda: (
        bundled("cars").drop(columns="name").pipe(lambda f: f.assign(y=f.pop("origin")))
    ),
    **{f"made_up_{seed}": lambda seed=seed: made_up(seed) for seed in range(6)},
}


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="needs Debian's weka")
@pytest.mark.parametrize("name", SETS)
def test_c45_makes_the_leaves_of_j48(name, tmp_path):
    frame = SETS[name]()
    frame = frame.drop(columns="origin", errors="ignore")
    frame.to_csv(tmp_path / "data.csv", index=False)
    command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-S", "-no-cv", "-t", "data.csv"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "Number of Leaves" in printed
    assert our_leaves(frame, "c45") == weka_leaves(printed.split("Number of Leaves")[0], frame)
