"""Each node's figures on the test rows, as a saved tree holds them.

They are packed and not written out, as they are saved after every edit.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tui_tree.engine.dataset import Summary
from tui_tree.model import Model
from tui_tree.storage.outcomes import SavedOutcomes, outcomes_record, with_saved_outcomes
from tui_tree.storage.records import from_record, require
from tui_tree.storage.seen import packed, unpacked


@dataclass(frozen=True)
class _Tested:
    case_weight: float
    figures: str
    """For each node in turn, its count of each class; or its size, mean and variance."""
    more_classes: tuple[str, ...] = ()
    outcomes: SavedOutcomes | None = None


def tested_record(model: Model) -> object:
    if not (tested := model.tested):
        return None
    summaries = [node.summary for node in tested.nodes]
    figures = [s.counts if tested.classes else (s.size, s.mean, s.variance) for s in summaries]
    more_classes = tested.classes[len(model.tree.classes) :]
    return _Tested(
        model.test_case_weight,
        packed(np.array(figures, "<f8")),
        more_classes,
        outcomes_record(tested),
    )


def with_tested(model: Model, record: Any) -> Model:
    if record is None:
        return model
    saved, tree = from_record(_Tested, record, "'tested'"), model.tree
    require(saved.case_weight > 0, "'case_weight' in 'tested' must be above 0")
    classes = tree.classes + saved.more_classes
    are_sound = len(set(classes)) == len(classes) and bool(classes) == bool(tree.classes)
    require(are_sound, "the classes in 'tested' don't fit the tree's")
    figures = unpacked(saved.figures, "<f8", "the table in 'tested'")
    fits = len(figures) == len(tree.nodes) * (len(classes) or 3) and np.isfinite(figures).all()
    require(fits, "the table in 'tested' doesn't fit the nodes")
    figures = figures.reshape(len(tree.nodes), -1)
    require((figures if classes else figures[:, ::2]).min() >= 0, "'tested' has a negative count")
    if classes:
        summaries = list(map(Summary, figures.sum(axis=1).tolist(), figures))
    else:
        summaries = [Summary(size, None, *rest) for size, *rest in figures.tolist()]
    tested = tree.with_summaries(summaries, tree.target, classes)
    tested = with_saved_outcomes(tested, saved.outcomes, len(tree.classes))
    return replace(model, tested=tested, test_case_weight=saved.case_weight)
