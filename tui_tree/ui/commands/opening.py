"""From a name, or no name, to an open workspace."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.read import Reading, Source
from tui_tree.reading.roles import guess_target
from tui_tree.render.text import counted
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.ui.access import Access
from tui_tree.ui.commands.settings import ask_target
from tui_tree.ui.desk import Desk
from tui_tree.ui.dialogs.files import FilePicker
from tui_tree.ui.dialogs.picker import Option, Picker
from tui_tree.ui.explorer import Moment
from tui_tree.ui.jobs import SLOW
from tui_tree.workspace.edits import reopened, with_choices, with_test_file
from tui_tree.workspace.state import Workspace, begin, source_of

T = TypeVar("T")
WELCOME = "See how a decision tree thinks. Choose some data; golf is the place to start."


@dataclass(frozen=True)
class Start:
    """What to open. With no source and no model, the bundled sets are offered."""

    source: Source | None = None
    options: ReadOptions = ReadOptions()
    roles: Roles = Roles()
    choices: Mapping[str, Any] = field(default_factory=dict)
    test_file: Source | None = None
    model: Model | None = None
    """A saved tree, opened on `source` if there is one and else on its own data."""
    then: str | None = None
    """An action to run once the data is open, or at once if there is none to open."""


def choose_data(desk: Desk, start: Start | None = None) -> None:
    host = desk.host
    start = start or Start()

    def chosen(name: str) -> None:
        open_data(desk, replace(start, source=name), lambda: choose_data(desk, start))

    options = [Option(path.name, "", partial(chosen, str(path))) for path in host.access.offered()]
    options += [Option(s.name, s.teaches, partial(chosen, s.name)) for s in BUNDLED.values()]

    def found(name: str) -> None:
        host.close(picker)
        chosen(name)

    def browse() -> None:
        host.show(picker)  # Esc in the file picker comes back here.
        host.show(FilePicker(host, "Open", found))

    options.append(
        Option("Open a file…", "CSV, Excel, JSON, ARFF, Parquet or a saved tree", browse)
    )
    options += [
        Option(action.name, action.help, partial(action.run, desk))
        for action in desk.actions
        if action.name == "tour"
    ]
    picker = Picker(host, "tui-tree", options, intro="" if desk.opened else WELCOME)
    host.show(picker)


def open_data(desk: Desk, start: Start, otherwise: Callable[[], None] | None = None) -> None:
    """If that fails with nothing open, `otherwise` is called, or else the explorer ends."""
    host, source = desk.host, start.source
    is_path = isinstance(source, str | os.PathLike)
    name = Path(str(source)).name if is_path else "the data"

    def in_background(
        work: Callable[[Progress], T], then: Callable[[T], None], cost: float
    ) -> None:
        def guarded(progress: Progress) -> T | UserError:
            try:
                return work(progress)
            except UserError as error:
                return error

        def finish(result: T | UserError) -> None:
            if not isinstance(result, UserError):
                return then(result)
            if otherwise:
                otherwise()
            elif not desk.opened:
                desk.failure = result
            raise result

        host.jobs.start("edit", f"Reading {name}", guarded, finish, cost)

    def load(progress: Progress) -> Reading | tuple[Workspace, Model]:
        model, data = start.model, source
        if not model and is_path and looks_like_tree(str(source)):
            model, data = load_model(str(source)), None
        if model:
            return with_choices(
                reopened(_vetted(model, host.access), data, progress), start.choices
            ), model
        assert data is not None
        return host.access.read(data, start.options, progress)

    def loaded(result: Reading | tuple[Workspace, Model]) -> None:
        if isinstance(result, tuple):
            desk.open(result[0])
            host.say(_reopening_text(*result))
        elif start.roles.target or result.location in BUNDLED or host.access.resumes:
            begin_with(result, start.roles.target)
        else:
            ask_target(host, result, guess_target(result, start.roles), partial(begin_with, result))

    def begin_with(reading: Reading, target: str | None) -> None:
        def work(progress: Progress) -> Workspace:
            if earlier := _resumable(desk, reading):
                # Work whose target or test file has gone stays on disk, and must not bar the way.
                with suppress(UserError):
                    workspace = reopened(_vetted(earlier, host.access), reading, progress)
                    desk.keeper.autosave.adopt()
                    return workspace
            workspace = begin(reading, replace(start.roles, target=target), start.choices)
            if start.test_file is None:
                return workspace
            return with_test_file(workspace, start.test_file, progress)

        in_background(work, begun, reading.table.length * len(reading.table.columns))

    def begun(workspace: Workspace) -> None:
        desk.open(workspace)
        if text := _opening_text(workspace):
            host.say(text)
        if start.then:
            desk.run(start.then)
        elif not host.access.resumes:
            _offer_earlier_work(desk, workspace)

    desk.keeper.earlier = None
    # A bundled set is read in less time than it takes to show a progress bar.
    in_background(load, loaded, 0 if is_path and str(source) in BUNDLED else SLOW)


def _resumable(desk: Desk, reading: Reading) -> Model | None:
    resumes = desk.host.access.resumes
    return desk.keeper.autosave.recoverable(source_of(reading)) if resumes else None


def _vetted(model: Model, access: Access) -> Model:
    """A saved tree names files, and they are reached only as any other file is."""
    location, test_file = model.source.location, model.test_file
    source = replace(model.source, location=location and access.to_read(location))
    return replace(model, source=source, test_file=test_file and access.to_read(test_file))


def _opening_text(workspace: Workspace) -> str:
    if bundled := BUNDLED.get(workspace.reading.location or ""):
        return bundled.note or ""
    notes = workspace.notes
    more = f" Press C for {counted(len(notes) - 1, 'more note')}." * (len(notes) > 1)
    return notes[0].text + more if notes else ""


def _reopening_text(workspace: Workspace, model: Model) -> str:
    text = f"Reopened a tree with {counted(len(workspace.tree.leaves), 'leaf', 'leaves')}."
    if workspace.reading.fingerprint != model.source.fingerprint:
        text += " The data has changed since, so its nodes were counted again."
    if len(workspace.tree.nodes) < len(model.tree.nodes):
        text += " Splits on columns that are gone, or of another kind, were left out."
    return text


def _offer_earlier_work(desk: Desk, workspace: Workspace) -> None:
    def found(model: Model | None) -> None:
        if model and desk.explorer.workspace.reading is workspace.reading:
            desk.keeper.earlier = model
            leaves = counted(len(model.tree.leaves), "leaf", "leaves")
            desk.host.message = [
                *((text + " ", style) for text, style in desk.host.message),
                ("R", "key"),
                (f" resumes your earlier work here: {leaves}, for {model.tree.target}.", ""),
            ]

    def search(_: Progress) -> Model | None:
        return desk.keeper.autosave.recoverable(source_of(workspace.reading))

    desk.host.jobs.start("earlier", "Looking for earlier work", search, found)


def resume(desk: Desk) -> None:
    explorer, keeper = desk.explorer, desk.keeper
    model, reading = keeper.earlier, explorer.workspace.reading
    if not model:
        raise UserError("There is no earlier work on this data.")
    is_fresh = not explorer.past

    def work(progress: Progress) -> Moment:
        workspace = reopened(_vetted(model, desk.host.access), reading, progress)
        if is_fresh:
            keeper.autosave.adopt()
        return Moment(workspace, (), _reopening_text(workspace, model))

    cost = reading.table.length * len(reading.table.columns) + 2000 * len(model.tree.nodes)
    explorer.edit("Resuming", work, cost)
