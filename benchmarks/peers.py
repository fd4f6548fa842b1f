"""Ranking, growing and predicting, beside scikit-learn, YDF and LightGBM."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import tui_tree
from benchmarks import tables
from benchmarks.timing import BESIDE, beside, best, heading, row
from tui_tree.engine.ranking import rank
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

MILLION = 1_000_000


def ours(frame, depth):
    """Two-way splits by entropy or variance, which is the tree that the peers grow."""
    task = "regress" if frame.y.dtype == float else "classify"
    weight = "w" if "w" in frame else None
    options = {"algorithm": "id3", "splits": "binary", "max_depth": depth}
    return partial(tui_tree.grow, frame, "y", task=task, weight=weight, **options)


def scikit(frame, depth):
    frame = tables.as_codes(frame)
    model = DecisionTreeClassifier(criterion="entropy", max_depth=depth)
    model = DecisionTreeRegressor(max_depth=depth) if frame.y.dtype == float else model
    x = frame.drop(columns=["y", "w"], errors="ignore")
    return partial(model.fit, x, frame.y, sample_weight=frame.get("w"))


def yggdrasil(frame):
    import ydf

    ydf.verbose(0)
    # YDF counts the root as depth 1, and prunes only if it has validation rows.
    learner = ydf.CartLearner(label="y", max_depth=9, min_examples=1, validation_ratio=0.0)
    return partial(learner.train, frame)


def light(frame):
    import lightgbm

    frame = tables.as_codes(frame)
    x = frame.drop(columns="y")
    options = {"objective": "binary", "max_depth": 8, "num_leaves": 256, "min_data_in_leaf": 1}
    return lambda: lightgbm.train({**options, "verbose": -1}, lightgbm.Dataset(x, frame.y), 1)


def headline():
    heading("Beside the peers", *BESIDE)
    floats = tables.floats(MILLION)
    stump = best(scikit(floats, 1))
    from_frame = best(lambda: tui_tree.rank(floats))
    beside("Rank the root, 1,000,000 × 20 floats", from_frame, "scikit-learn stump", stump, 5)
    workspace = begin(read(floats))
    again = best(lambda: rank(workspace.train, workspace.train.cases, workspace.settings.scoring))
    beside("Rank again once encoded", again, "scikit-learn stump", stump, 25)
    for name, frame, target in ("the floats", floats, 10), ("flights", tables.flights(), 5):
        job, time = f"Grow to depth 8, {name}", best(ours(frame, 8), enough=4)
        beside(job, time, "YDF CART", best(yggdrasil(frame)), 2)
        beside(job, time, "scikit-learn", best(scikit(frame, 8)), target)
        beside(job, time, "LightGBM (approximate)", best(light(frame), enough=4), 2)
    noisy = tables.floats(100_000)
    whole = best(ours(noisy, None)), best(scikit(noisy, None))
    beside("Grow in full, 100,000 noisy rows", whole[0], "scikit-learn", whole[1], 1)
    x = floats.drop(columns="y")
    for name, depth in ("depth 8", 8), ("full tree", None):
        times = [best(partial(fit(noisy, depth)().predict, x), 5) for fit in (ours, scikit)]
        beside(f"Predict 1,000,000 rows, {name}", times[0], "scikit-learn", times[1], 1)


def harder_cases():
    heading("Off the easy case: grow to depth 8, 200,000 × 20 unless stated", *BESIDE)
    floats = partial(tables.floats, 200_000)
    cases = {
        "2 classes": floats,
        "3 classes": lambda: floats(classes=3),
        "20 classes": lambda: floats(classes=20),
        "A numeric target": lambda: floats(classes=0),
        "Fractional weights": lambda: tables.with_weights(floats()),
        "A tenth of cells missing": lambda: tables.with_gaps(floats()),
        "Four columns of 10,000 categories": lambda: tables.with_categories(floats(), 4, 10_000),
        "2,000 × 2,000": lambda: tables.floats(2000, 2000),
        "14 × 4": lambda: tables.floats(14, 4),
    }
    for name, make in cases.items():
        frame = make()
        beside(name, best(ours(frame, 8)), "scikit-learn", best(scikit(frame, 8)), 1)


def large_trees():
    heading("Large trees", *BESIDE)
    many = tables.floats(100_000, classes=500)
    times = best(ours(many, None)), best(scikit(many, None))
    beside("500 classes, 100,000 rows, unpruned", times[0], "scikit-learn", times[1], 1)
    if shutil.which("Rscript"):
        frame = tables.diamonds()
        time = best(partial(tui_tree.grow, frame, "price", algorithm="cart"))
        beside("`cart` with ten folds, diamonds' price", time, "rpart", rpart(frame), 5)


def rpart(frame):
    """The same full tree and folds, timed inside R."""
    script = (
        "d <- read.csv('stdin', stringsAsFactors = TRUE); library(rpart); cat(system.time(rpart("
        "price ~ ., d, cp = 0, minsplit = 2, minbucket = 1, maxcompete = 0, maxsurrogate = 0))[3])"
    )
    rows = frame.to_csv(index=False).encode()
    return float(subprocess.check_output(["Rscript", "-e", script], input=rows))


def loading():
    heading("Loading a CSV until it is ready to rank", *BESIDE)
    cases = {
        "1,000,000 × 20 floats": lambda: tables.floats(MILLION).round(6),
        "The same, half of it words": lambda: tables.with_categories(
            tables.floats(MILLION).round(6), 10, 30
        ),
        "10,000,000 × 20 floats": lambda: tables.floats(MILLION).round(6),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, make in cases.items():
            names, _, body = make().to_csv(index=False).partition("\n")
            with path.open("w") as file:
                file.writelines([names + "\n", *[body] * (10 if name.startswith("10,") else 1)])
            time = best(lambda: begin(read(path)), enough=40)
            beside(name, time, "pandas.read_csv", best(lambda: pd.read_csv(path), enough=40), 1 / 3)


def memory():
    heading("Memory", "Job", "Peak of the process", "The table as float64", "Ratio", "Target")
    script = (
        "import tui_tree; from benchmarks.tables import floats; f = floats(10**7); "
        "tui_tree.rank(f); tui_tree.grow(f, algorithm='id3', max_depth=8); "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0], f.size // 128)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    peak, table = (int(size) * 1024 / 1e9 for size in output.split())
    job, verdict = "Rank and grow, 10,000,000 × 20", "within 2×" + ", missed" * (peak > 2 * table)
    row(job, f"{peak:.2f} GB", f"{table:.2f} GB", f"{peak / table:.2f}×", verdict)
