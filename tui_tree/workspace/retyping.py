"""Editing a small table's cells as text. The file that it came from is never written to."""

from dataclasses import replace

from tui_tree.engine.in_database import NEEDS_ROWS
from tui_tree.engine.shape import Shape
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading
from tui_tree.reading.typed import Typed, mark_of, table_text
from tui_tree.workspace.reopening import only_those_of, reopened
from tui_tree.workspace.state import Workspace


def text_to_edit(reading: Reading) -> str:
    if reading.in_database:
        raise UserError(NEEDS_ROWS)
    own = reading.shaped(Shape())
    return reading.typed.text if reading.typed else table_text(own.table, own.formats)


def retyped(before: Reading, text: str) -> Reading:
    """Each column that is still there is read as it was, and keeps its order."""
    own, options = before.shaped(Shape()), before.options
    if before.typed:
        typed = replace(before.typed, text=text)
    else:
        formats = tuple(replace(each, order=()) for each in own.formats)
        place = before.database.place if before.database else before.location
        original = place or mark_of(before.fingerprint)
        typed = Typed(text, before.name, original, formats, tuple(own.marked.items()))
    reading = read(typed, replace(options, categorical=(), numeric=(), date=(), order=()))
    now = reading.table.by_name
    old = [column for column in own.table.columns if column.name in now]
    categorical, numeric, date = (
        tuple(each.name for each in old if each.kind is kind and now[each.name].kind is not kind)
        for kind in (Kind.CATEGORICAL, Kind.NUMERIC, Kind.DATE)
    )
    order = tuple((each.name, each.order) for each in old if each.order)
    return reading.with_kinds(
        replace(options, categorical=categorical, numeric=numeric, date=date, order=order)
    )


def still_there(roles: Roles, reading: Reading) -> Roles:
    """Without the ignored and used columns that the edit took away."""
    names = {*reading.table.by_name, *dict(roles.derive)}
    ignore, use = (tuple(n for n in each if n in names) for each in (roles.ignore, roles.use))
    return replace(roles, ignore=ignore, use=use)


def with_text(workspace: Workspace, text: str) -> Workspace:
    """The tree keeps its splits, and is counted on the table as it now is."""
    reading = retyped(workspace.reading, text)
    roles = still_there(workspace.roles, reading)
    model = replace(workspace.model, options=reading.options, roles=roles)
    return reopened(model, reading, agree=only_those_of(workspace))
