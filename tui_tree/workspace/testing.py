"""Edits that choose the rows to test on, and keep track of whether the tree has seen them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tui_tree.engine.algorithms.auto import unchosen
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.learn import grow_and_prune, learn_with_settings
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.prune import pruning_path
from tui_tree.engine.seen import Seen
from tui_tree.engine.settings import Settings
from tui_tree.engine.sizes import SizeCurve
from tui_tree.engine.tree import Tree, stump
from tui_tree.errors import UserError
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import dataset_like
from tui_tree.reading.sources import Source
from tui_tree.workspace.choices import settings_for
from tui_tree.workspace.other_data import read_for
from tui_tree.workspace.parts import Parts, holds_any, parts_for
from tui_tree.workspace.state import Workspace


def with_choices(
    workspace: Workspace, choices: Mapping[str, Any], progress: Progress = unwatched
) -> Workspace:
    settings = settings_for(choices, workspace.whole, workspace.settings)
    return with_settings(workspace, settings, progress)


def with_settings(
    workspace: Workspace, settings: Settings, progress: Progress = unwatched
) -> Workspace:
    """The tree stays as it is, unless other rows are now held out."""
    changed = replace(workspace, settings=settings)
    if settings.cutoff != workspace.settings.cutoff:
        changed = replace(changed, seen=replace(workspace.seen, chose_cutoff=False))
    if settings.holds_out != workspace.settings.holds_out:
        return regrown_if_seen(with_parts(changed, parts_for(workspace.whole, settings)), progress)
    earlier = workspace.parts.validating if settings.seed == workspace.settings.seed else None
    return _counted_on(changed, workspace.parts.validated(settings, earlier))


def with_test_file(
    workspace: Workspace, source: Source | None, progress: Progress = unwatched
) -> Workspace:
    """Test on another file and train on all of this one; None tests on nothing."""
    whole = workspace.whole
    parts = Parts(whole, whole)
    if source is not None:
        # Any attribute may be split on later, so the file needs them all.
        needed = [column.name for column in (*whole.attributes, whole.target)]
        reading = read_for(workspace.model, source, needed, ReadOptions(), progress)
        test = scored_dataset(reading, workspace.tree.target, whole.classes, workspace.roles)
        parts = Parts(whole, whole, test, test_reading=reading)
    settings = replace(workspace.settings, test=0.0, test_where=None)
    return with_parts(replace(workspace, settings=settings), parts)


def scored_dataset(
    reading: Reading, target: str, classes: tuple[str, ...], roles: Roles
) -> Dataset:
    """Another file, made ready to test a tree on."""
    dataset = dataset_like(reading, target, classes, roles)
    if reading.kept is not None and not reading.kept.any():
        raise UserError(f"No row of {reading.name} meets the filter, {' and '.join(roles.where)}.")
    if not len(dataset.rows):
        raise UserError(f"{reading.name} has no row with a value of '{target}' to test on.")
    return dataset


def with_parts(workspace: Workspace, parts: Parts) -> Workspace:
    """The same splits, with other test rows. Every change of those comes through here."""
    tree, old = workspace.tree, workspace.parts
    earlier = old.validating if parts.learning is old.learning else None
    parts = parts.validated(workspace.settings, earlier)
    seen = replace(workspace.seen, test_rows=bool(tree.root.split) and _saw(workspace, parts))
    # With no split to mark as seen, auto's choices would carry these rows into the next tree.
    settings = workspace.settings if tree.root.split else unchosen(workspace.settings)
    return _counted_on(replace(workspace, settings=settings, seen=seen), parts)


def _counted_on(workspace: Workspace, parts: Parts) -> Workspace:
    tree = workspace.tree
    counted = tree if parts.train is workspace.train else tree.refitted(parts.train)
    return replace(workspace, parts=parts, tree=counted)


def _saw(workspace: Workspace, parts: Parts) -> bool:
    """Whether the test rows of new parts had a part in the tree."""
    if not parts.test:
        return False
    if workspace.seen.unknown_rows:
        return True
    if parts.test_reading:
        return holds_any(workspace.seen.samples, parts.test_reading, parts.test)
    # Of the table's own rows, only those that were held out all along are unseen.
    # A sample can't show that of a database's.
    unseen = None if workspace.is_test_seen or parts.whole.is_in_database else workspace.parts.held
    return unseen is None or parts.held is None or bool((parts.held > unseen).any())


def regrown_if_seen(workspace: Workspace, progress: Progress = unwatched) -> Workspace:
    """A tree that is all automatic can start again unasked, as no one's work is lost."""
    is_free = workspace.seen.test_rows and not workspace.tree.has_splits_by_hand
    return started_again(workspace, progress) if is_free else workspace


def started_again(workspace: Workspace, progress: Progress = unwatched) -> Workspace:
    """A tree from the training rows alone, grown if any of the old one was automatic.

    It gets no more leaves than the old one, unless test rows picked that number. What auto chose
    is chosen again, and validation rows choose the size again.
    """
    old, train, is_by_auto = workspace.tree, workspace.train, bool(workspace.settings.chosen)
    tree, validation = stump(train), workspace.validation
    settings = unchosen(workspace.afresh(tree).settings)
    is_automatic = _has_automatic_splits(old) or not old.root.split
    if is_automatic and is_by_auto:
        tree, settings, *_ = learn_with_settings(train, settings, progress, validation=validation)
    elif (is_automatic and workspace.seen.chose_size) or (
        validation and _has_automatic_splits(old)
    ):
        tree = grow_and_prune(train, settings, progress, validation=validation)
    elif _has_automatic_splits(old):
        path = pruning_path(grow_and_prune(train, settings, progress), settings.criterion)
        tree = path.at(path.alphas_for(np.array([len(old.leaves)])).item())
    return replace(workspace, settings=settings, tree=tree, seen=Seen())


def _has_automatic_splits(tree: Tree) -> bool:
    return any(node.split and not node.by_hand for node in tree.nodes)


def pruned_to(workspace: Workspace, curve: SizeCurve, index: int) -> Workspace:
    """A size that was picked with the test curve in sight, and gains by it, has seen the test."""
    seen = workspace.seen
    if curve.is_helped_by_test(index):
        seen = replace(seen_with_test(workspace), chose_size=True)
    return replace(workspace, tree=curve.tree(index), seen=seen)


def seen_with_test(workspace: Workspace) -> Seen:
    """What the tree has seen once its test rows have had a part in it."""
    of_file = [workspace.parts.test_sample()] if workspace.parts.test_reading else []
    return replace(workspace.seen, test_rows=True, samples=(*workspace.seen.samples, *of_file))
