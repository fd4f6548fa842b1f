"""The working as plain data, in full precision and with every branch."""

from __future__ import annotations

from typing import Any

from tui_tree.describing.ranking import threshold_of
from tui_tree.engine.dataset import Summary
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import plain_count
from tui_tree.views.working.arithmetic import Counted, Working


def working_record(tree: Tree, trial: Counted, criterion: Criterion) -> dict[str, Any]:
    working = Working(trial, criterion)

    def target_in(node: Summary) -> dict[str, Any]:
        if node.counts is None:
            return {"rows": plain_count(node.size), "mean": node.mean}
        counts = zip(tree.classes, node.counts.tolist(), strict=True)
        return {
            "rows": plain_count(node.size),
            "counts": {name: plain_count(n) for name, n in counts},
        }

    branches = [
        {
            "label": label(condition),
            **target_in(trial.branches[index]),
            "share": working.shares.item(index),
            "impurity": working.impurities.item(index),
            "divergence": working.divergences.item(index),
        }
        for index, condition in enumerate(trial.split.branches)
    ]
    return {
        "target": tree.target,
        **target_in(trial.parent),
        "criterion": criterion.value,
        "score": working.score,
        "impurity": working.impurity,
        "impurity_after": working.remaining,
        "gain": working.gain,
        "split_information": working.split_information,
        "threshold": threshold_of(trial.split),
        "branches": branches,
        "other_tools": working.equivalents,
    }
