"""Edits to the tree. Each takes a workspace and returns a new one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tui_tree.engine.algorithms.auto import unchosen
from tui_tree.engine.learn import learn_with_settings
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.prune import protected
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Node, Tree, split_node
from tui_tree.reading.options import ColumnFormat
from tui_tree.workspace.spellings import respelled
from tui_tree.workspace.state import Workspace


def with_split(workspace: Workspace, number: int, split: Split, by_hand: bool = True) -> Workspace:
    cases = workspace.tree.cases_at(number, workspace.train)
    return with_node(workspace, number, split_node(workspace.train, cases, split, by_hand))


def with_node(workspace: Workspace, number: int, node: Node) -> Workspace:
    """A node that was made from the training rows, in place of another and all below it."""
    tree = workspace.tree.with_nodes({number: node})
    return replace(workspace, tree=tree) if number else workspace.afresh(tree)


def with_sampled_node(workspace: Workspace, number: int, node: Node) -> Workspace:
    """The same, for one that was made from their sample."""
    after, train = with_node(workspace, number, node), workspace.train
    return replace(after, tree=after.tree.refitted(train)) if train.is_in_database else after


def without_split(workspace: Workspace, number: int) -> Workspace:
    return _without_splits(workspace, [number])


def grown(workspace: Workspace, below: int = 0, progress: Progress = unwatched) -> Workspace:
    """Automatic splits under the node are made afresh, by the settings as they now are."""
    start = _without_splits(workspace, _automatic(workspace.tree, below))
    learned = learn_with_settings(
        start.train, start.settings, progress, start.tree, below, start.validation
    )
    return replace(start, tree=learned.tree, settings=learned.settings, learned=learned)


def with_splits_of(workspace: Workspace, tree: Tree, formats: Sequence[ColumnFormat]) -> Workspace:
    """A tree counted on this data, less its splits on what is no longer such an attribute."""
    kinds = {column.name: column.kind.value for column in workspace.train.attributes}
    usable = {format.name for format in formats if kinds.get(format.name) == format.kind}
    stale = [
        number
        for number, node in enumerate(tree.nodes)
        if node.split and not usable.issuperset(node.split.columns)
    ]
    kept = _without_splits(replace(workspace, tree=tree), stale)
    tree = respelled(kept.tree, formats, workspace.table)
    settings = kept.settings if tree.root.split else unchosen(kept.settings)
    return replace(kept, tree=tree.refitted(workspace.train), settings=settings)


def _automatic(tree: Tree, below: int) -> list[int]:
    """The splits under a node that nobody chose, and that no chosen split hangs from."""
    kept = protected(tree, below)
    return [number for number, node in enumerate(tree.nodes) if node.split and not kept[number]]


def _without_splits(workspace: Workspace, numbers: Iterable[int]) -> Workspace:
    """With its last split, a tree loses all that it had seen."""
    nodes = workspace.tree.nodes
    tree = workspace.tree.with_nodes({number: Node(nodes[number].summary) for number in numbers})
    return replace(workspace, tree=tree) if tree.root.split else workspace.afresh(tree)
