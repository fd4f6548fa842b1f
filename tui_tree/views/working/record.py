"""The working as plain data, in full precision and with every branch."""

from __future__ import annotations

from typing import Any

from tui_tree.describing.ranking import threshold_of
from tui_tree.engine.dataset import Summary
from tui_tree.engine.settings import Criterion
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import plain_count
from tui_tree.views.impurity_curves.arithmetic import Points
from tui_tree.views.working.arithmetic import Working
from tui_tree.workspace.node import Trial


def working_record(tree: Tree, trial: Trial, criterion: Criterion) -> dict[str, Any]:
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
            "rows_with_gaps": plain_count(trial.children[index].size),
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
        "gaps": plain_count(trial.gaps),
        "known_share": working.known_share,
        "gain": working.gain,
        "split_information": working.split_information,
        "threshold": threshold_of(trial.split),
        "branches": branches,
        "curves": Points.of(tree, trial.parent, trial).record() if tree.classes else None,
        "other_tools": {
            # rpart leaves gaps out of a score in a way of its own.
            name: None if working.has_gaps and name.startswith("rpart") else value
            for name, value in working.equivalents.items()
        },
    }
