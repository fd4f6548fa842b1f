"""Changing a column's role or its kind."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from tui_tree.engine.table import Kind
from tui_tree.errors import UserError, match_name
from tui_tree.workspace.edits import with_columns
from tui_tree.workspace.state import Workspace


class Role(StrEnum):
    TARGET = "target"
    WEIGHT = "weight"
    IGNORED = "ignored"
    SET_ASIDE = "set aside"
    USED = "used"


def role_of(workspace: Workspace, name: str) -> Role:
    roles = workspace.roles
    if name in (roles.target, roles.weight):
        return Role.TARGET if name == roles.target else Role.WEIGHT
    if name in roles.ignore:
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
        ignore=_listed(old.ignore, name, role is Role.IGNORED),
        use=_listed(old.use, name, role is Role.USED and was is Role.SET_ASIDE),
    )
    if role is Role.TARGET:
        roles = replace(roles, target=name, task=None)
    return with_columns(workspace, roles)


def with_kind(workspace: Workspace, name: str, kind: Kind) -> Workspace:
    old, roles, names = workspace.reading.options, workspace.roles, workspace.table.by_name
    categorical, numeric, date = (
        _listed((match_name(typed, names) for typed in getattr(old, each)), name, each is kind)
        for each in (Kind.CATEGORICAL, Kind.NUMERIC, Kind.DATE)
    )
    options = replace(old, categorical=categorical, numeric=numeric, date=date)
    return with_columns(
        workspace, replace(roles, task=None) if name == roles.target else roles, options
    )


def with_task(workspace: Workspace, task: str) -> Workspace:
    return with_columns(workspace, replace(workspace.roles, task=task))


def _listed(names: Iterable[str], name: str, is_in: bool) -> tuple[str, ...]:
    return tuple(other for other in names if other != name) + (name,) * is_in
