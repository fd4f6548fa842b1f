"""Edits. Each takes a workspace and returns a new one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.learn import learn
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.prune import protected, pruning_path
from tui_tree.engine.settings import Algorithm, Pruning, Settings
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Node, Tree, split_node, stump
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.options import ColumnFormat, ReadOptions, Roles
from tui_tree.reading.read import Reading, Source, read
from tui_tree.reading.roles import dataset_like, prepare
from tui_tree.workspace.choices import settings_from
from tui_tree.workspace.other_data import read_for
from tui_tree.workspace.state import Workspace, begin, parts


def with_split(workspace: Workspace, number: int, split: Split, by_hand: bool = True) -> Workspace:
    tree, train = workspace.tree, workspace.train
    node = split_node(train, tree.rows_at(number, train), split, by_hand)
    return replace(workspace, tree=tree.with_nodes({number: node}))


def without_split(workspace: Workspace, number: int) -> Workspace:
    return replace(workspace, tree=_unsplit(workspace.tree, [number]))


def grown(workspace: Workspace, below: int = 0, progress: Progress = unwatched) -> Workspace:
    """Automatic splits under the node are made afresh, by the settings as they now are."""
    start = _unsplit(workspace.tree, _automatic(workspace.tree, below))
    tree = learn(workspace.train, workspace.settings, progress, start, below)
    return replace(workspace, tree=tree)


def _automatic(tree: Tree, below: int = 0) -> list[int]:
    """The splits under a node that nobody chose, and that no chosen split hangs from."""
    kept = protected(tree, below)
    return [number for number, node in enumerate(tree.nodes) if node.split and not kept[number]]


def _unspoilt(workspace: Workspace, progress: Progress) -> Workspace:
    """Automatic splits have seen the rows that are now held out, and would flatter the test. So
    they are grown again without those rows, to no more leaves than before."""
    if not (workspace.settings.test and _automatic(workspace.tree)):
        return workspace
    tree = grown(workspace, progress=progress).tree
    path = pruning_path(tree, workspace.settings.criterion, protected(tree))
    return replace(workspace, tree=path.at(path.alpha_for(len(workspace.tree.leaves))))


def with_choices(
    workspace: Workspace, choices: Mapping[str, Any], progress: Progress = unwatched
) -> Workspace:
    settings = settings_from(choices, workspace.train.is_regression, workspace.settings)
    return with_settings(workspace, settings, progress)


def with_settings(
    workspace: Workspace, settings: Settings, progress: Progress = unwatched
) -> Workspace:
    """The tree stays as it is, unless other rows are now held out."""
    old = workspace.settings
    if settings.test == old.test and (not settings.test or settings.seed == old.seed):
        return replace(workspace, settings=settings)
    train, test = parts(workspace.prepared.dataset, settings)
    tree = workspace.tree.recounted(train)
    dealt = Workspace(workspace.reading, workspace.prepared, settings, train, test, tree)
    return _unspoilt(dealt, progress)


def with_test_file(
    workspace: Workspace, source: Source | None, progress: Progress = unwatched
) -> Workspace:
    """Test on another file and train on all of this one; None tests on nothing."""
    workspace = with_settings(workspace, replace(workspace.settings, test=0.0))
    if source is None:
        return replace(workspace, test=None, test_reading=None)
    train = workspace.train
    # Any attribute may be split on later, so the file needs them all.
    needed = [column.name for column in (*train.attributes, train.target)]
    reading = read_for(workspace.model, source, needed, ReadOptions(), progress)
    test = scored_dataset(reading, workspace.tree, workspace.roles)
    return replace(workspace, test=test, test_reading=reading)


def scored_dataset(reading: Reading, tree: Tree, roles: Roles) -> Dataset:
    """Another file, made ready to test a tree on."""
    dataset = dataset_like(reading, tree.target, tree.classes, roles.weight)
    if not len(dataset.rows):
        raise UserError(f"{reading.name} has no row with a value of '{tree.target}' to test on.")
    return dataset


def with_columns(
    workspace: Workspace, roles: Roles, options: ReadOptions | None = None
) -> Workspace:
    """Other roles or kinds. A new target starts a new tree; else the splits that can stay do."""
    reading = workspace.reading.with_kinds(options) if options else workspace.reading
    prepared = prepare(reading, roles)
    settings = workspace.settings
    if prepared.dataset.is_regression:
        if settings.algorithm is Algorithm.C45:
            settings = settings_from({"algorithm": Algorithm.ID3}, False, settings)
        if settings.prune is Pruning.PESSIMISTIC:
            settings = replace(settings, prune=Pruning.CV)
    settings = settings_from({}, prepared.dataset.is_regression, settings)
    train, test = parts(prepared.dataset, settings)
    changed = Workspace(reading, prepared, settings, train, test, stump(train))
    if prepared.roles.target == workspace.roles.target:
        changed = _with_splits_of(changed, workspace.tree, workspace.reading.formats)
        if test and workspace.test and not np.array_equal(test.rows, workspace.test.rows):
            changed = _unspoilt(changed, unwatched)
    if workspace.test_reading and workspace.test_reading.location:
        return with_test_file(changed, workspace.test_reading.location)
    return changed


def reopened(
    model: Model, data: Source | Reading | None = None, progress: Progress = unwatched
) -> Workspace:
    """A saved tree on its own data, or on `data`."""
    data = model.source.location if data is None else data
    if data is None:
        raise UserError(
            "This tree came from a pipe or a DataFrame. Name a file to open it on, with --data."
        )
    is_read = isinstance(data, Reading) and data.options == model.options
    if isinstance(data, Reading) and not is_read and data.location:
        data = data.location
    if not isinstance(data, Reading):
        data = read(data, model.options, progress)
    reading = data if data.options == model.options else data.with_kinds(model.options)
    workspace = with_settings(begin(reading, model.roles), model.settings)
    workspace = _with_splits_of(workspace, model.tree, model.formats)
    return with_test_file(workspace, model.test_file) if model.test_file else workspace


def _with_splits_of(workspace: Workspace, tree: Tree, formats: Iterable[ColumnFormat]) -> Workspace:
    """The tree counted on this data, less its splits on what is no longer such an attribute."""
    kinds = {column.name: column.kind.value for column in workspace.train.attributes}
    usable = {format.name for format in formats if kinds.get(format.name) == format.kind}
    stale = [
        number
        for number, node in enumerate(tree.nodes)
        if node.split and not usable.issuperset(node.split.columns)
    ]
    return replace(workspace, tree=_unsplit(tree, stale).recounted(workspace.train))


def _unsplit(tree: Tree, numbers: Iterable[int]) -> Tree:
    return tree.with_nodes({number: Node(tree.nodes[number].summary) for number in numbers})
