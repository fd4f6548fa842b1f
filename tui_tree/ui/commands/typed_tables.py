"""Typing or pasting a table, and editing the one that is open."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading
from tui_tree.reading.typed import Typed, is_table_text
from tui_tree.text import counted, leaves_text
from tui_tree.ui.commands.opening import Start, open_data
from tui_tree.ui.commands.shaping import reshape
from tui_tree.ui.modals.editor import Editor
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.workspace.retyping import retyped, still_there, text_to_edit, with_text
from tui_tree.workspace.shaping import shaped_and_prepared

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

HOW = (
    "Type or paste the names, then a line for each row, with commas, tabs or spaces between cells."
)
MOST_OFFERED = 20


def type_table(app: ExplorerApp, start: Start, back: Callable[[], None]) -> None:
    """Tables that were typed before are offered too, as nothing else leads back to them."""

    def about(text: str) -> str:
        if not is_table_text(text):
            raise UserError(HOW)
        reading = read(Typed.new(text), start.options)
        if len(reading.table.columns) < 2:
            raise UserError(f"That reads as one column. {HOW}")
        return _about(reading)

    def edit(text: str = "") -> None:
        def accept(text: str) -> None:
            open_data(app, replace(start, source=Typed.new(text)), partial(edit, text))

        app.show(Editor("Type or paste a table", text, about, accept, back))

    earlier = list(islice(app.autosaver.autosave.typed_tables(), MOST_OFFERED))
    if not earlier:
        edit()
        return
    options = [Option("A new table…", "", edit)]
    options += [_earlier(app, model, back) for model in earlier]
    picker = Picker("Type a table, or go back to one", options)
    picker.cancelled = back
    app.show(picker)


def _earlier(app: ExplorerApp, model: Model, back: Callable[[], None]) -> Option:
    def resume() -> None:
        app.autosaver.autosave.adopt(model)
        open_data(app, Start(model=model), back)

    names = ", ".join(each.name for each in model.formats[:6])
    return Option(model.tree.target, f"{leaves_text(len(model.tree.leaves))}; {names}", resume)


def edit_table(app: ExplorerApp) -> None:
    explorer = app.explorer
    workspace = explorer.workspace

    def about(text: str) -> str:
        reading = retyped(workspace.reading, text)
        shaped_and_prepared(reading, still_there(workspace.roles, reading))
        return _about(reading)

    def accept(text: str) -> None:
        kept = "" if workspace.reading.typed else " The original is as it was."
        reshape(
            explorer,
            lambda before: with_text(before, text),
            lambda after: (
                f"The table now has {counted(after.whole.size, 'row')}.{kept} u undoes that."
            ),
        )

    app.show(Editor("Edit the table", text_to_edit(workspace.reading), about, accept))


def _about(reading: Reading) -> str:
    table, notes = reading.table, reading.notes
    size = f"{counted(table.length, 'row')} of {counted(len(table.columns), 'column')}"
    return f"{size}. {notes[0].text}" if notes else f"{size}: {', '.join(table.by_name)}"
