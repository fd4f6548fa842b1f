"""Every other feature, at two sizes, through the explorer and the command line."""

import asyncio
import csv
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks import tables
from benchmarks.timing import BESIDE, beside, best, heading, row, written
from tests.ui.screen import exploring, key_event
from tui_tree.engine.memory import own_the_process
from tui_tree.export.formats import FORMATS
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

SIZES = (100_000, 1_000_000)
ESC = "escape"
# Each job's keys, and then the keys that tidy up after it.
KEYS = {
    "Split, and save the work": (["s"], []),
    "Go to a new node": (["down"], []),
    "Go to a visited node": (["up"], []),
    "Sort the rows": (["3", "enter"], ["enter", "enter", "1"]),
    "Search the rows": (["/", *"v12", "enter"], [ESC, "1"]),
    "Type a split": (["S", *"x5 > 1"], [ESC]),
    "The working": (["w"], ["w"]),
    "The entropy chart": (["e"], ["e"]),
    "The partition map": (["m"], ["m"]),
    "The threshold curve": (["]", "v"], ["v"]),
    "Pairs": (["P"], ["P"]),
    "Is it real?": (["i"], ["i"]),
    "The columns": (["C"], ["C"]),
    "Hold out 30%": (["H", "enter", "down", "enter"], ["home", "x", "s"]),
    "The next step": (["n"], ["home"]),
    "Grow to depth 8": (["a"], []),
    "Misclassified rows": (["M"], ["M"]),
    "The leaf table": (["L"], ["L", "home"]),
    "Importance": (["I"], ["I"]),
    "The curves": (["O", "f", "down", "enter"], ["O", "u"]),
    "Look two levels ahead": (["F"], ["F"]),
    "Results and ten folds": (["r", "enter"], ["r"]),
    "The diagram": (["d"], [ESC]),
    "The fit against size, and prune": (["X", "enter"], [ESC]),
    "Undo": (["u"], []),
}
COMMANDS = {
    "rank": "rank t.csv",
    "explain": "explain t.csv --split x4",
    "rank with C4.5's guards": "rank t.csv --algorithm c45",
    "grow to depth 8, and save": (
        "grow t.csv --algorithm id3 --max-depth 8 --splits binary -o t.json"
    ),
    "grow by auto": "grow t.csv",
    "grow by lookahead": "grow t.csv --algorithm lookahead",
    "evaluate": "evaluate t.json t.csv",
    "predict": "predict t.json t.csv",
    **{f"export {name}": f"export t.json --format {name}" for name in FORMATS},
}


def mixed(rows):
    return tables.with_gaps(tables.with_categories(tables.floats(rows, classes=3), 1, 40).round(4))


async def timed(screen, keys):
    """The seconds until all the work is done, and the longest that the screen was held up."""
    start, pauses = time.perf_counter(), [0]

    async def watch():
        while True:
            before = time.perf_counter()
            await asyncio.sleep(0.001)
            pauses.append(time.perf_counter() - before)

    watching = asyncio.create_task(watch())
    for key in keys:
        screen.app.post_message(key_event(key))
        await screen.settle(paint=False)
    seconds = time.perf_counter() - start
    await asyncio.sleep(0.05)  # The last frame.
    watching.cancel()
    return seconds, max(pauses)


async def explorer_times(rows, folder):
    start = {
        "roles": Roles("y"),
        "choices": {"algorithm": "id3", "max_depth": 8, "splits": "binary"},
    }
    found = []
    async with exploring(mixed(rows), (120, 40), {"work_folder": folder}, **start) as screen:
        for keys, tidy in KEYS.values():
            found.append(await timed(screen, keys))
            await screen.press(*tidy)
    return found


def explorer():
    heading("In the explorer, at 120x40", "Job", "100,000 × 20", "1,000,000 × 20", "Longest pause")
    own_the_process()  # As the command does.
    with tempfile.TemporaryDirectory() as folder:
        sizes = [asyncio.run(explorer_times(rows, Path(folder))) for rows in SIZES]
    for job, *results in zip(KEYS, *sizes, strict=True):
        times, pauses = zip(*results, strict=True)
        row(job, *map(written, times), written(max(pauses)))


def commands():
    heading("On the command line, start-up included", "Command", "100,000 × 20", "1,000,000 × 20")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for rows, folder in zip(SIZES, (small, large), strict=True):
            mixed(rows).to_csv(Path(folder, "t.csv"), index=False)
        for name, arguments in COMMANDS.items():
            command = [sys.executable, "-m", "tui_tree", *arguments.split()]
            run = partial(subprocess.run, command, capture_output=True, check=True)
            row(name, *(written(best(partial(run, cwd=each))) for each in (small, large)))
    predicting()


def worded(rows):
    """Half of the columns are words, and some words in two of them have a comma or a quote."""
    frame = tables.with_categories(tables.floats(rows, classes=3), 10, 40).round(4)
    for name in ("x5", "x6"):
        frame[name] = frame[name].str.replace("v1", "Smith, v1").str.replace("v2", '5" v2')
    return frame


def predicting():
    heading("CSV to CSV, 1,000,000 × 20, start-up included", *BESIDE)
    files = {
        "numbers": (mixed, csv.QUOTE_MINIMAL),
        "words, some in quotes": (worded, csv.QUOTE_MINIMAL),
        "words, all in quotes": (worded, csv.QUOTE_NONNUMERIC),
    }
    grow, predict = COMMANDS["grow to depth 8, and save"], COMMANDS["predict"] + " -o ours.csv"
    copy = "import duckdb; duckdb.sql(\"COPY (FROM 't.csv') TO 'theirs.csv'\")"
    with tempfile.TemporaryDirectory() as folder:

        def python(*arguments):
            subprocess.run(
                [sys.executable, *arguments], cwd=folder, capture_output=True, check=True
            )

        for name, (make, quoting) in files.items():
            make(SIZES[-1]).to_csv(Path(folder, "t.csv"), index=False, quoting=quoting)
            python("-m", "tui_tree", *grow.split())
            both = partial(python, "-m", "tui_tree", *predict.split()), partial(python, "-c", copy)
            # By turns, so that a busy spell slows both.
            turns = [[best(each, runs=1) for each in both] for _ in range(5)]
            ours, theirs = map(min, zip(*turns, strict=True))
            beside(f"predict, {name}", ours, "DuckDB's copy", theirs, 0.5)


def formats():
    heading("Reading each format", "Format", "10,000 × 20", "100,000 × 20")
    writers = {
        "CSV": lambda frame, path: frame.to_csv(path, index=False),
        "CSV, gzip": lambda frame, path: frame.to_csv(path, index=False, compression="gzip"),
        "CSV, UTF-16, decimal commas": lambda frame, path: frame.to_csv(
            path, index=False, sep=";", decimal=",", encoding="utf-16"
        ),
        "JSON Lines": lambda frame, path: frame.to_json(path, orient="records", lines=True),
        "Parquet": lambda frame, path: frame.to_parquet(path),
        "Excel": lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
        "ARFF": _write_arff,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.xlsx")  # The content decides the format, not the name.
        for name, write in writers.items():
            times = []
            for rows in (10_000, 100_000):
                write(mixed(rows), path)
                times.append(best(lambda: begin(read(path))))
            row(name, *map(written, times))


def _write_arff(frame, path):
    kinds = ["string"] + ["numeric"] * (frame.shape[1] - 1)
    declared = "".join(f"@attribute {n} {kind}\n" for n, kind in zip(frame, kinds, strict=True))
    rows = frame.to_csv(index=False, header=False, na_rep="?")
    path.write_text(f"@relation table\n{declared}@data\n{rows}")
