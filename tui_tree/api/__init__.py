"""The Python interface. Options have the command line's names, with `_` for `-`."""

from tui_tree.api.functions import explain, explore, forest, grow, load, rank
from tui_tree.api.importing import from_sklearn
from tui_tree.api.notes import DataWarning
from tui_tree.api.tree import DecisionTree

__all__ = [
    "DataWarning",
    "DecisionTree",
    "explain",
    "explore",
    "forest",
    "from_sklearn",
    "grow",
    "load",
    "rank",
]
