"""The counts that a score is worked out from, with no score."""

from __future__ import annotations

import numpy as np

from tui_tree.classroom.question_tables import Grid
from tui_tree.engine.dataset import Summary
from tui_tree.engine.ranking import Entry
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import branch_label
from tui_tree.text import cell_text, count, short_number
from tui_tree.workspace.node import NodeView


def split_counts(tree: Tree, view: NodeView, split: Split) -> Grid:
    named = zip(map(branch_label, split.branches), view.trial(split).branches, strict=True)
    return _grid(tree, view, list(named))


def attribute_counts(tree: Tree, view: NodeView, entry: Entry, most: int) -> tuple[Grid, int]:
    """By branch or, where the student must say where to split, by value; and the lines left out."""
    if entry.ways <= most and entry.split:
        return split_counts(tree, view, entry.split), 0
    column, cases = entry.column, view.cases
    values, firsts, codes = np.unique(column.values[cases.rows], True, True)
    named = [
        (
            cell_text(column, int(cases.rows[first])) or "missing",
            view.dataset.summarize(cases[np.flatnonzero(codes == code)]),
        )
        for code, first in enumerate(firsts[:most])
    ]
    return _grid(tree, view, named), len(values) - len(named)


def _grid(tree: Tree, view: NodeView, named: list[tuple[str, Summary]]) -> Grid:
    if (counts := view.ranking.summary.counts) is None:
        rows = [
            [name, count(each.size), short_number(each.mean), short_number(each.variance)]
            for name, each in named
        ]
        return [["", "rows", "mean", "variance"], *rows]
    present = counts.nonzero()[0].tolist()
    rows = [
        [name, count(each.size), *(count(each.counts[at]) for at in present)]
        for name, each in named
        if each.counts is not None
    ]
    return [["", "rows", *(tree.classes[at] for at in present)], *rows]
