"""How a tree's rows were predicted, as a saved tree holds it when some of them were blended."""

from dataclasses import dataclass, replace

import numpy as np

from tui_tree.engine.blending import Outcomes
from tui_tree.engine.tree import Tree
from tui_tree.storage.records import require
from tui_tree.storage.seen import packed, unpacked


@dataclass(frozen=True)
class SavedOutcomes:
    early: float
    squared_error: float
    figures: str
    """For each outcome in turn, its probability of each class and then its count of each."""


def outcomes_record(counted: Tree) -> SavedOutcomes | None:
    if not (found := counted.outcomes):
        return None
    figures = np.hstack([found.estimates, found.counts]).astype("<f8")
    return SavedOutcomes(found.early, found.squared_error, packed(figures))


def with_saved_outcomes(counted: Tree, saved: SavedOutcomes | None, predictable: int) -> Tree:
    """`predictable` is how many of the counted classes the tree knows."""
    if saved is None:
        return counted
    found = Outcomes(saved.early, squared_error=saved.squared_error)
    require(min(saved.early, saved.squared_error) >= 0, "'outcomes' has a negative figure")
    if predictable:
        figures = unpacked(saved.figures, "<f8", "'outcomes'")
        width = predictable + len(counted.classes)
        is_sound = len(figures) % width == 0 and np.isfinite(figures).all() and figures.min() >= 0
        require(is_sound, "the table in 'outcomes' doesn't fit the classes")
        estimates, counts = np.hsplit(figures.reshape(-1, width), [predictable])
        found = replace(found, estimates=estimates, counts=counts)
    return replace(counted, outcomes=found)
