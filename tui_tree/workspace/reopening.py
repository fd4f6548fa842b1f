"""A saved tree, back on its own data or on other data."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.grow import choose
from tui_tree.engine.holdout import apart, held_share
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.seen import HeldRows, Seen
from tui_tree.engine.settings import Pruning, Settings
from tui_tree.engine.table import Floats, Kind
from tui_tree.engine.tree import Tree, stump
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.databases.address import Database, unagreed
from tui_tree.reading.read import by_rules_of, read
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Source
from tui_tree.workspace.edits import with_splits_of
from tui_tree.workspace.parts import Parts, columns_named, holds_any, parts_for
from tui_tree.workspace.shaping import shaped_and_prepared
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import with_test_file

Agree = Callable[[Database], Source]
"""Gives a way to the rows that a saved tree names if the user agrees, and otherwise raises."""


def never(database: Database) -> Source:
    raise unagreed(database, "open the tree in the explorer, which asks")


def only_those_of(workspace: Workspace) -> Agree:
    """Rows that are in memory need no connection."""
    readings = filter(None, [workspace.reading, workspace.test_reading])
    fetched = {each.database: each.source for each in readings}
    return lambda database: fetched[database] if database in fetched else never(database)


def agreed(data: Source | Database, agree: Agree) -> Source:
    return agree(data) if isinstance(data, Database) else data


def reopened(
    model: Model,
    data: Source | Reading | None = None,
    progress: Progress = unwatched,
    agree: Agree = never,
) -> Workspace:
    """A saved tree on its own data, or on `data`."""
    if data is None and model.source.data:
        data = agreed(model.source.data, agree)
    prepared = shaped_and_prepared(_reading_for(model, data, progress), model.roles)
    reading, settings = prepared.reading, model.settings
    parts, is_unknown = parts_again(model, reading, prepared.dataset)
    if not parts.test:
        settings = replace(settings, test=0.0, test_where=None)
    workspace = Workspace(
        prepared, settings, parts, stump(parts.train), _seen_before(model, reading)
    )
    workspace = with_splits_of(workspace, model.tree, model.formats)
    if model.test_data:
        workspace = with_test_file(workspace, agreed(model.test_data, agree))
    if not (workspace.test and workspace.tree.root.split):
        return workspace
    was_seen = model.seen.test_rows if model.seen else not _is_by_algorithm(workspace)
    is_seen = was_seen or is_unknown or workspace.seen.test_rows
    return replace(workspace, seen=replace(workspace.seen, test_rows=is_seen))


def held_again(model: Model, reading: Reading, whole: Dataset) -> Floats | None:
    """The weight that was held out of each row, if those rows can be found in this data."""
    if model.held_rows:
        return _found(model.held_rows, model, reading, whole)
    if model.seen or not model.settings.test or not model.is_from(reading.fingerprint):
        return None
    # Format 1 names no rows, but they can be dealt again. It took a count of 3.5 for three cases.
    if whole.weights is not None:
        whole = replace(whole, counts=np.floor(whole.weights).clip(1).astype(np.intp))
    return held_share(whole, model.settings.test, model.settings.seed)


def validating_again(model: Model, reading: Reading, whole: Dataset) -> Floats | None:
    """The same, for the validation rows."""
    return _found(model.validation_rows, model, reading, whole) if model.validation_rows else None


def _found(rows: HeldRows, model: Model, reading: Reading, whole: Dataset) -> Floats | None:
    columns = columns_named(reading, ((each.name, Kind(each.kind)) for each in model.formats))
    return rows.among(whole, columns) if columns else None


def parts_again(model: Model, reading: Reading, whole: Dataset) -> tuple[Parts, bool]:
    """The parts, and whether they test on rows that the tree isn't known to have been kept from.

    Rows that are new since are training rows, unless they meet the condition for holding out.
    """
    parts, is_unknown = _tested_again(model, reading, whole)
    validating = None if whole.is_in_database else validating_again(model, reading, whole)
    return parts.validated(model.settings, validating), is_unknown


def _tested_again(model: Model, reading: Reading, whole: Dataset) -> tuple[Parts, bool]:
    if whole.is_in_database:  # The same table deals the same rows, and of another nothing is known.
        with suppress(UserError):
            parts = parts_for(whole, model.settings)
            return parts, bool(parts.test) and not model.is_from(reading.fingerprint)
        return Parts(whole, whole), False
    found = Parts.holding(whole, held_again(model, reading, whole))
    if found.test and (model.is_from(reading.fingerprint) or not model.settings.test_where):
        return found, False
    with suppress(UserError):  # Data with no rows to hold out still opens.
        parts = parts_for(whole, model.settings)
        if parts.held is None or not (
            model.settings.test_where and model.seen and model.seen.samples
        ):
            return parts, parts.held is not None
        new = apart(whole, parts.held if found.held is None else parts.held * (found.held == 0))[1]
        return parts, not _are_new(new, whole, model.seen, reading)
    return Parts(whole, whole), False


def _are_new(rows: Dataset, whole: Dataset, seen: Seen, reading: Reading) -> bool:
    """Unless the training rows are all still there, these could be some of them, edited."""
    if not len(rows.rows):
        return True
    trained = seen.samples[0]
    if not (columns := columns_named(reading, trained.columns)):
        return False
    has_only_grown = bool(trained.tally_in(whole, columns).counts_of(trained.used.keys).all())
    return has_only_grown and not holds_any(seen.samples, reading, rows)


def _reading_for(model: Model, data: Source | Reading | None, progress: Progress) -> Reading:
    if data is None:
        raise UserError(
            "This tree came from a pipe or a DataFrame. Name a file to open it on, with --data."
        )
    is_read = isinstance(data, Reading) and data.options == model.options
    if isinstance(data, Reading) and not is_read and (data.location or data.typed):
        data = data.source
    if not isinstance(data, Reading):
        data = read(data, model.options, progress)
    data = by_rules_of(data, model.options)
    return data if data.options == model.options else data.with_kinds(model.options)


def _seen_before(model: Model, reading: Reading) -> Seen:
    """On its own data, the first sample is of the rows that the tree is counted on again."""
    if not model.seen:
        was_tested = bool(model.settings.test or model.test_file)
        return Seen(chose_size=was_tested and _is_cut(model.tree, model.settings))
    samples = model.seen.samples[1:] if model.is_from(reading.fingerprint) else model.seen.samples
    return replace(model.seen, test_rows=False, samples=samples)


def _is_cut(tree: Tree, settings: Settings) -> bool:
    """Whether a person picked the size. In format 1, they did so by any test rows."""
    return settings.prune is Pruning.NONE and any(node.pruned for node in tree.nodes)


def _is_by_algorithm(workspace: Workspace) -> bool:
    """Whether the training rows alone lead to a tree. Format 1 gives no other way to tell."""
    tree, train, settings = workspace.tree, workspace.train, workspace.settings
    if _is_cut(tree, settings) or train.is_in_database:
        return False
    reached = [(tree.nodes[number], cases) for number, cases in tree.flow(train.table, train.cases)]
    inner = [(node, cases) for node, cases in reached if node.split]
    best = choose(train, [(cases, node.summary) for node, cases in inner], settings, unwatched)
    return [each and each.split for each in best] == [node.split for node, _ in inner]
