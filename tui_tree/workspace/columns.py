"""Changing a column's role, kind or order, deriving one, and filtering the rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

import numpy as np

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.algorithms.auto import unchosen
from tui_tree.engine.settings import Algorithm, Pruning, Settings
from tui_tree.engine.table import Floats, Kind, Mask
from tui_tree.engine.tree import stump
from tui_tree.errors import UserError, match_name
from tui_tree.language.labels import label
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.roles import Prepared
from tui_tree.workspace.choices import settings_from
from tui_tree.workspace.edits import with_splits_of
from tui_tree.workspace.parts import Parts, parts_for
from tui_tree.workspace.shaping import shaped_and_prepared
from tui_tree.workspace.stakes import without_stakes
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import regrown_if_seen, with_test_file


class Role(StrEnum):
    TARGET = "target"
    WEIGHT = "weight"
    COUNT = "count"
    IGNORED = "ignored"
    SET_ASIDE = "set aside"
    USED = "used"


_UNUSED = (Role.SET_ASIDE, Role.IGNORED)


def role_of(workspace: Workspace, name: str) -> Role:
    roles = workspace.roles
    single = {roles.target: Role.TARGET, roles.weight: Role.WEIGHT, roles.count: Role.COUNT}
    if name in single:
        return single[name]
    if all(column.name != name for column in workspace.whole.attributes):
        return Role.IGNORED
    return Role.SET_ASIDE if name in workspace.train.set_aside else Role.USED


def with_role(workspace: Workspace, name: str, role: Role) -> Workspace:
    """To use an identifier that was ignored sets it aside again; to use it once more doesn't."""
    old, was = workspace.roles, role_of(workspace, name)
    if was is Role.TARGET:
        raise UserError(f"'{name}' is the target. Make another column the target first.")
    roles = replace(
        old,
        weight=name if role is Role.WEIGHT else "" if was is Role.WEIGHT else old.weight,
        count=name if role is Role.COUNT else "" if was is Role.COUNT else old.count,
        ignore=_listed(old.ignore, name, role is Role.IGNORED),
        use=_listed(old.use, name, role is Role.USED and name not in old.ignore and was in _UNUSED),
    )
    if role is Role.TARGET:
        roles = replace(roles, target=name, task=None)
    return with_columns(workspace, roles)


def with_kind(
    workspace: Workspace, name: str, kind: Kind, order: tuple[str, ...] = ()
) -> Workspace:
    """Categories may be given an `order`."""
    if cuts := [
        each for each in workspace.reading.shape.memberships() if each.column == name and each.cut
    ]:
        raise UserError(
            f"A formula or the filter asks whether {label(cuts[0])}. Change that first."
        )
    old, roles, names = workspace.reading.options, workspace.roles, workspace.table.by_name
    categorical, numeric, date = (
        _listed((match_name(typed, names) for typed in getattr(old, each)), name, each is kind)
        for each in (Kind.CATEGORICAL, Kind.NUMERIC, Kind.DATE)
    )
    orders = [each for each in old.order if match_name(each[0], names) != name]
    # An empty order overrules one that came with the data.
    orders += [(name, order)] if order or (kind is Kind.CATEGORICAL and names[name].order) else []
    options = replace(old, categorical=categorical, numeric=numeric, date=date, order=tuple(orders))
    return with_columns(
        workspace, replace(roles, task=None) if name == roles.target else roles, options
    )


def with_derived(workspace: Workspace, name: str, formula: str) -> Workspace:
    """A new column, or another formula for one."""
    roles = workspace.roles
    derive = tuple((dict(roles.derive) | {name: formula}).items())
    task = None if name == roles.target else roles.task
    return with_columns(workspace, replace(roles, derive=derive, task=task))


def without_derived(workspace: Workspace, name: str) -> Workspace:
    shape, roles = workspace.reading.shape, workspace.roles
    users = [f"'{each}'" for each in shape.made_from([name])]
    if users := users + ["the filter"] * (name in shape.filter_columns):
        raise UserError(f"'{name}' is needed by {users[0]}. Change that first.")
    if name in (roles.target, roles.weight, roles.count):
        raise UserError(f"'{name}' is the {role_of(workspace, name)}. Choose another first.")
    derive = tuple(each for each in roles.derive if each[0] != name)
    ignore, use = (_listed(names, name, False) for names in (roles.ignore, roles.use))
    return with_columns(workspace, replace(roles, derive=derive, ignore=ignore, use=use))


def with_filter(workspace: Workspace, condition: str) -> Workspace:
    """An empty condition brings back every row."""
    return with_columns(
        workspace, replace(workspace.roles, where=(condition,) if condition else ())
    )


def with_task(workspace: Workspace, task: str) -> Workspace:
    return with_columns(workspace, replace(workspace.roles, task=task))


def with_columns(
    workspace: Workspace, roles: Roles, options: ReadOptions | None = None
) -> Workspace:
    """Other roles or kinds. A new target starts a new tree; else the splits that can stay do."""
    reading = workspace.reading.with_kinds(options) if options else workspace.reading
    prepared = shaped_and_prepared(reading, roles)
    whole, is_same_target = prepared.dataset, prepared.roles.target == workspace.roles.target
    has_same_rows = is_same_target and _are_equal(workspace.reading.kept, prepared.reading.kept)
    if whole.is_in_database:  # Its sample is drawn again, under the filter.
        was = (workspace.roles.where, workspace.roles.derive, workspace.reading.options)
        is_as_before = was == (
            prepared.roles.where,
            prepared.roles.derive,
            prepared.reading.options,
        )
        has_same_rows = is_same_target and (is_as_before or not _picks_rows(workspace, prepared))
    settings = _suited(workspace.settings, whole.is_regression)
    if not is_same_target or whole.classes != workspace.whole.classes:
        settings = without_stakes(unchosen(settings))
    held, validating = (
        _held_still(workspace, prepared, each)
        if has_same_rows and not whole.is_in_database
        else None
        for each in (workspace.parts.held, workspace.parts.validating)
    )
    if whole.is_in_database:
        parts = parts_for(whole, settings) if has_same_rows else Parts(whole, whole)
    else:
        parts = Parts.holding(whole, held)
    is_dealt_afresh = not parts.test and bool(settings.holds_out)
    parts = parts_for(whole, settings) if is_dealt_afresh else parts
    parts = parts.validated(settings, None if is_dealt_afresh else validating)
    changed = Workspace(prepared, settings, parts, stump(parts.train))
    if is_same_target:
        seen = replace(workspace.seen, test_rows=workspace.seen.test_rows or is_dealt_afresh)
        if not has_same_rows:  # The tree has seen rows that it is no longer counted on.
            seen = replace(seen, samples=(*seen.samples, workspace.parts.train_sample))
        formats = workspace.reading.formats
        changed = with_splits_of(replace(changed, seen=seen), workspace.tree, formats)
    if workspace.test_reading:
        tested = with_test_file(changed, workspace.test_reading.source)
        return replace(tested, seen=changed.seen) if changed.seen.test_rows else tested
    if not parts.test:
        return replace(changed, seen=replace(changed.seen, test_rows=False))
    return regrown_if_seen(changed) if is_dealt_afresh else changed


def _picks_rows(workspace: Workspace, prepared: Prepared) -> bool:
    return bool(workspace.roles.where or prepared.roles.where or workspace.settings.test_where)


def _are_equal(first: Mask | None, second: Mask | None) -> bool:
    return first is second or (
        first is not None and second is not None and np.array_equal(first, second)
    )


def _held_still(workspace: Workspace, prepared: Prepared, held: Floats | None) -> Floats | None:
    """The same rows under their new weights; None if some were parted by a count that has gone."""
    before, after = workspace.whole.weights, prepared.dataset.weights
    if held is None:
        return None
    shares = held if before is None else held / np.where(before, before, 1)
    if prepared.roles.count != workspace.roles.count and (shares % 1).any():
        return None
    is_as_before = before is not None and after is not None and np.array_equal(before, after)
    return held if is_as_before else shares * (1.0 if after is None else after)


def _suited(settings: Settings, is_regression: bool) -> Settings:
    """The nearest settings that suit the target."""
    if is_regression and ALGORITHMS[settings.algorithm].needs_classes:
        settings = settings_from({"algorithm": Algorithm.ID3}, False, settings)
    if is_regression and settings.prune is Pruning.PESSIMISTIC:
        settings = replace(settings, prune=Pruning.CV)
    return settings_from({}, is_regression, settings)


def _listed(names: Iterable[str], name: str, is_in: bool) -> tuple[str, ...]:
    return tuple(other for other in names if other != name) + ((name,) if is_in else ())
