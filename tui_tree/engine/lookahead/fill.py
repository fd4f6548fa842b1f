"""Fill in a tree's leaves with the subtrees that lose least."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.grow import grow_below
from tui_tree.engine.lookahead.plans import Loss
from tui_tree.engine.lookahead.scan import Scanner
from tui_tree.engine.lookahead.search import REFIT_WORK, Search
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.settings import Settings
from tui_tree.engine.table import Floats
from tui_tree.engine.tree import Node, Tree

LEAST_WORK, MOST_WORK = 2e7, 4e8
"""In the units that a `Scanner` counts."""
GREEDY_SHARE = 0.1
"""Of the progress."""


@dataclass(frozen=True)
class Found:
    tree: Tree
    is_proven: bool
    """No other way to fill in the leaves loses less."""


@dataclass(frozen=True)
class Comparison:
    """Two subtrees for one node, and what each loses on the node's cases."""

    best: Node
    best_loss: float
    greedy: Node
    greedy_loss: float
    is_proven: bool


def look_ahead(
    dataset: Dataset,
    tree: Tree,
    below: int,
    settings: Settings,
    losses: Floats | None,
    progress: Progress = unwatched,
) -> Found:
    """Fill in every leaf under a node, down to `settings.max_depth`. Splits already made stay.

    `losses` is [actual class, predicted class], or None for a numeric target's squared error.
    """
    grown = grow_below(dataset, tree, below, settings, portion(progress, 0, GREEDY_SHARE))
    return _improved(Loss(dataset, losses), tree, grown, below, settings, progress)


def compare(
    dataset: Dataset,
    tree: Tree,
    number: int,
    depth: int,
    settings: Settings,
    losses: Floats | None,
    progress: Progress = unwatched,
) -> Comparison:
    """The best and the greedy `depth` levels under a node, whatever is under it now."""
    bare = tree.with_nodes({number: Node(tree.nodes[number].summary)})
    settings, loss = replace(settings, max_depth=tree.depths[number] + depth), Loss(dataset, losses)
    grown = grow_below(dataset, bare, number, settings, portion(progress, 0, GREEDY_SHARE))
    found = _improved(loss, bare, grown, number, settings, progress)
    counts = tree.nodes[number].summary.counts
    least = 0.0 if losses is None or counts is None else float(counts @ losses.min(axis=1))
    best, greedy = (least + loss.planned(each, number).loss for each in (found.tree, grown))
    return Comparison(found.tree.nodes[number], best, grown.nodes[number], greedy, found.is_proven)


def _improved(
    loss: Loss, tree: Tree, grown: Tree, below: int, settings: Settings, progress: Progress
) -> Found:
    """`grown` is `tree` with its leaves grown greedily."""
    assert settings.max_depth is not None
    dataset = loss.dataset
    leaves = [
        (number, cases, settings.max_depth - tree.depths[number])
        for number, cases in tree.flow(dataset.table, tree.cases_at(below, dataset), below)
        if len(cases) and not tree.nodes[number].split and tree.depths[number] < settings.max_depth
    ]
    rows, columns = sum(len(cases) for _, cases, _ in leaves), len(dataset.attributes)
    total = min(max(4e5 * math.sqrt(rows * columns), LEAST_WORK), MOST_WORK)
    # A deeper tree gets more work, though far less than it could use.
    works = [
        min(total * 2 ** min(max(depth - 3, 0), 3), 2 * MOST_WORK) * len(cases) / rows
        for _, cases, depth in leaves
    ]
    expected = sum(works) + REFIT_WORK * columns * sum(len(c) * depth for _, c, depth in leaves)
    watch = portion(progress, GREEDY_SHARE, 1)
    scanner = Scanner(dataset, settings, lambda spent: watch(1 - math.exp(-2 * spent / expected)))
    search, changes, is_proven = Search(loss, scanner), {}, True
    for (number, cases, depth), work in zip(leaves, works, strict=True):
        greedy = loss.planned(grown, grown.number(tree.address(number)))
        best, is_best = search.improve(greedy, cases, depth, work)
        is_proven &= is_best
        if best.node.split:
            changes[number] = best.node
    progress(1.0)
    return Found(tree.with_nodes(changes), is_proven)
