"""Print the tables of docs/performance.md: python -m benchmarks [PART ...]"""

import sys
import tempfile
import warnings
from pathlib import Path

from benchmarks import classroom, features, peers, screen, tables
from benchmarks.timing import BESIDE, beside, heading
from tui_tree import DataWarning


def terminal():
    heading("In a real pseudo-terminal, at 80x24", *BESIDE)
    ours, theirs = screen.launch_times()
    beside("Launch to a ranking, mushroom", ours, "VisiData", theirs, 1 / 1.5)
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "large.csv")
        tables.floats(1_000_000).round(4).to_csv(large, index=False)
        for name, path in ("mushroom", screen.MUSHROOM), ("1,000,000 rows", large):
            ours, theirs = screen.key_times(path)
            beside(f"Key to repaint, {name}", ours, "VisiData", theirs, 2)


PARTS = {
    "peers": peers.headline,
    "harder": peers.harder_cases,
    "terminal": terminal,
    "loading": peers.loading,
    "memory": peers.memory,
    "explorer": features.explorer,
    "commands": features.commands,
    "formats": features.formats,
    "classroom": lambda: print("\n" + classroom.report(classroom.measure())),
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()}. Choose from: {' '.join(PARTS)}")
    warnings.simplefilter("ignore", DataWarning)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
