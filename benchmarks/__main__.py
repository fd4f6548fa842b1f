"""Print the tables of docs/performance.md: python -m benchmarks [PART ...]"""

import sys
import warnings

from benchmarks import (
    classroom,
    databases,
    features,
    forest,
    in_database,
    lookahead,
    peers,
    python,
    quality,
    scaling,
    screen,
)
from tui_tree import DataWarning

PARTS = {
    "peers": peers.headline,
    "harder": peers.harder_cases,
    "large": peers.large_trees,
    "quality": quality.report,
    "lookahead": lookahead.report,
    "forest": forest.report,
    "python": python.report,
    "terminal": screen.report,
    "loading": peers.loading,
    "databases": databases.report,
    "in-database": in_database.report,
    "memory": peers.memory,
    "explorer": features.explorer,
    "commands": features.commands,
    "scaling": scaling.report,
    "formats": features.formats,
    "classroom": lambda: print("\n" + classroom.report(classroom.measure())),
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"There is no part {unknown.pop()}. Choose from: {' '.join(PARTS)}")
    warnings.simplefilter("ignore", DataWarning)
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
