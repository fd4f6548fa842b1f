"""Whole trees beside Weka's: the stored references, and J48 itself where it is installed."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.cli.running import REFERENCE
from tui_tree.engine.blending import ends_of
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


EXAMPLES = Path("/usr/share/doc/weka/examples")
needs_examples = pytest.mark.skipif(
    not (WEKA.exists() and EXAMPLES.exists() and shutil.which("java")), reason="needs Debian's weka"
)


def j48(path, *options):
    command = ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-S", "-t", path, *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def j48_leaves(path):
    """Each leaf's rows and errors, as J48 prints them."""
    printed = j48(path, "-no-cv").split("Number of Leaves")[0]
    found = re.findall(r": .+ \(([\d.]+)(?:/([\d.]+))?\)$", printed, re.MULTILINE)
    return sorted((float(rows), float(errors or 0)) for rows, errors in found if float(rows))


def c45(path):
    workspace = begin(read(str(path)), Roles(task="classify"), {"algorithm": "c45"})
    return learn(workspace.train, workspace.settings), workspace


def c45_leaves(path):
    tree, _ = c45(path)
    leaves = (tree.nodes[leaf].summary for leaf in tree.leaves)
    found = ((round(s.size + 1e-9, 2), round(s.size - s.counts.max() + 1e-9, 2)) for s in leaves)
    return sorted(leaf for leaf in found if leaf[0])


@needs_examples
@pytest.mark.parametrize("name", ["vote", "labor", "soybean", "breast-cancer"])
def test_c45_spreads_gaps_and_blends_leaves_as_j48_does(name):
    path = EXAMPLES / f"{name}.arff"
    assert c45_leaves(path) == j48_leaves(path)
    tree, workspace = c45(path)
    ends = ends_of(tree, workspace.table)
    lines = j48(path, "-T", path, "-p", "0").split("prediction")[-1].strip().splitlines()
    theirs = [float(line.split()[-1]) for line in lines if re.match(r"\s*\d+\s", line)]
    assert ends.estimates[ends.outcomes].max(axis=1) == pytest.approx(theirs, abs=6e-4)


@needs_examples
@pytest.mark.parametrize("seed", range(4))
def test_c45_makes_the_leaves_of_j48_with_many_gaps(seed, tmp_path):
    frame = made_up(seed)
    holes = np.random.default_rng(seed).random(frame.shape) < 0.15
    holes[:, -1] = False
    frame.mask(holes).to_csv(path := tmp_path / "gaps.csv", index=False, na_rep="?")
    assert c45_leaves(path) == j48_leaves(path)


@needs_examples
def test_on_glass_j48_differs_only_by_passing_over_close_values(tmp_path):
    frame = read(str(EXAMPLES / "glass.arff")).table
    cells = {c.name: [c.cell(row) for row in range(frame.length)] for c in frame.columns}
    glass = pd.DataFrame(cells).assign(Type=lambda f: f.Type.str.replace(" ", "_"))
    glass.assign(RI=(glass.RI * 1e5).round()).to_csv(apart := tmp_path / "apart.csv", index=False)
    assert c45_leaves(EXAMPLES / "glass.arff") == j48_leaves(apart)
