"""From a name, or no name, to an open workspace."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.bundled import BUNDLED, bundled_set
from tui_tree.reading.databases.address import Database, Login
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import guess_target
from tui_tree.reading.sources import Source
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.text import counted, leaves_text
from tui_tree.ui import loaders
from tui_tree.ui.access import Access
from tui_tree.ui.commands.databases import ask_address, with_agreement, with_rows
from tui_tree.ui.commands.settings import ask_target
from tui_tree.ui.explorer import NODE_COST, UndoState
from tui_tree.ui.guide import is_new
from tui_tree.ui.jobs import SLOW, guarded
from tui_tree.ui.modals.files import FilePicker
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.views.results.text import SEEN_TEXT
from tui_tree.workspace.reopening import Agree, agreed, never, reopened
from tui_tree.workspace.shaping import shaped
from tui_tree.workspace.state import Workspace, begin, source_of
from tui_tree.workspace.testing import with_choices, with_test_file

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

T = TypeVar("T")
WELCOME = "See how a decision tree thinks. Take a tour, or choose some data."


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
    connect: bool = False
    """The user has agreed already to read the databases that a saved tree names."""


def choose_data(app: ExplorerApp, start: Start | None = None) -> None:
    start = start or Start()

    def chosen(name: str) -> None:
        open_data(app, replace(start, source=name), lambda: choose_data(app, start))

    def type_table() -> None:
        loaders.type_table(app, start, lambda: choose_data(app, start))

    def browse() -> None:
        app.show(FilePicker(app, "Open", chosen, cancelled=lambda: choose_data(app, start)))

    options = [
        Option(action.name, action.help, partial(action.run, app))
        for action in app.actions.values()
        if action.name.endswith("tour")
    ]
    options.append(
        Option("Open a file…", "CSV, Excel, JSON, ARFF, Parquet or a saved tree", browse)
    )
    if app.access.has_databases:
        connect = partial(ask_address, app, chosen, lambda: choose_data(app, start))
        options.append(Option("Open a database…", "SQLite, DuckDB or PostgreSQL", connect))
    options.append(
        Option("Type a table…", "Or paste one, from an exam paper or a spreadsheet", type_table)
    )
    # The tables come last, since a small screen can't show them all.
    first = 0 if not app.opened and is_new(app.autosaver.autosave.folder) else len(options)
    options += [Option(path.name, "", partial(chosen, str(path))) for path in app.access.offered()]
    options += [Option(s.name, s.teaches, partial(chosen, s.name)) for s in BUNDLED.values()]
    picker = Picker("tui-tree", options, first, intro="" if app.opened else WELCOME)
    if not app.opened:
        picker.add_class("start")
        picker.leaving = ("Esc", "quit")
    app.show(picker)


def open_data(app: ExplorerApp, start: Start, otherwise: Callable[[], None] | None = None) -> None:
    """If that fails, `otherwise` is called, or else an explorer with nothing open ends."""
    _Opening(app, start, otherwise).run()


class _Opening:
    """Read the source, settle the target, then begin. The slow steps are jobs."""

    def __init__(
        self, app: ExplorerApp, start: Start, otherwise: Callable[[], None] | None
    ) -> None:
        self.app, self.start, self.otherwise = app, start, otherwise

    @property
    def path(self) -> str | None:
        source = self.start.source
        return os.fspath(source) if isinstance(source, str | os.PathLike) else None

    def run(self) -> None:
        start = self.start
        if start.model:
            self._ask_for(start.model, start.source)
        elif (path := self.path) and looks_like_tree(path):
            self._job(lambda _: load_model(path), self._ask_for)
        else:
            assert start.source is not None
            with_rows(self.app, start.source, self._take_source, self._give_up)

    def _take_source(self, source: Source) -> None:
        self.start = replace(self.start, source=source)
        if self.start.test_file is None:
            self._take_test(None)
        else:
            with_rows(self.app, self.start.test_file, self._take_test, self._give_up)

    def _take_test(self, test_file: Source | None) -> None:
        self.start = replace(self.start, test_file=test_file)
        # A bundled set is read in less time than it takes to show a progress bar.
        is_bundled = self.path and bundled_set(self.path) and not self.start.options.in_database
        self._job(self._read, self._settle_target, 0 if is_bundled else SLOW)

    def _give_up(self, error: UserError | None) -> None:
        if self.otherwise:
            self.otherwise()
        elif not self.app.opened:
            self.app.failure = error
        if error:
            raise error

    def _job(
        self, work: Callable[[Progress], T], then: Callable[[T], None], cost: float = SLOW
    ) -> None:
        def finish(result: T | UserError) -> None:
            if isinstance(result, UserError):
                self._give_up(result)
            else:
                then(result)

        name = Path(self.path).name if self.path else "the data"
        self.app.jobs.start("edit", f"Reading {name}", guarded(work), finish, cost)

    def _ask_for(self, model: Model, source: Source | None = None) -> None:
        """Whatever a saved tree needs from databases, and then the tree."""
        model = model.counted_in_database() if self.start.options.in_database else model

        def ask(data: Source | Database | None) -> None:
            def reopen(agree: Agree) -> None:
                self._job(partial(self._reopen, model, data, agree), self._reopened)

            needed = _databases(model.source.data if data is None else data, model.test_data)
            with_agreement(self.app, needed, reopen, self._give_up, self.start.connect)

        saved = model.source.database
        if saved and isinstance(source, Login) and not source.database.names_rows:
            # The address was given again, perhaps for its password. The query is still the tree's.
            self.app.access.remember(source)
            ask(replace(saved, address=source.database.address))
        elif source is None:
            ask(None)
        else:
            with_rows(self.app, source, ask, self._give_up)

    def _reopen(
        self, model: Model, data: Source | Database | None, agree: Agree, progress: Progress
    ) -> tuple[Workspace, Model]:
        source = None if data is None else agreed(data, agree)
        workspace = reopened(_vetted(model, self.app.access), source, progress, agree)
        if self.start.test_file is not None:
            workspace = with_test_file(workspace, self.start.test_file, progress)
        return with_choices(workspace, self.start.choices).work_out(), model

    def _reopened(self, result: tuple[Workspace, Model]) -> None:
        self.app.autosaver.earlier = None
        self.app.open_workspace(result[0])
        self.app.say(_reopening_text(*result))

    def _read(self, progress: Progress) -> tuple[Reading, Model | None]:
        assert self.start.source is not None
        reading = self.app.access.read(self.start.source, self.start.options, progress)
        return shaped(reading, self.start.roles), self.app.autosaver.autosave.recoverable(
            source_of(reading)
        )

    def _settle_target(self, result: tuple[Reading, Model | None]) -> None:
        reading, earlier = result
        roles = self.start.roles

        def begin_with(target: str | None) -> None:
            work = partial(self._begin, reading, replace(roles, target=target), earlier)
            self._job(work, self._begun, SLOW if reading.in_database else reading.table.cell_count)

        if roles.target or reading.location in BUNDLED or self.app.access.resumes:
            begin_with(roles.target)
        elif earlier and earlier.tree.target in reading.table.by_name:
            begin_with(earlier.tree.target)
        else:
            ask_target(self.app, reading, guess_target(reading, roles), begin_with)

    def _begin(
        self, reading: Reading, roles: Roles, earlier: Model | None, progress: Progress
    ) -> tuple[Workspace, Model | None]:
        """The workspace, and any earlier work that is left to offer."""
        access, start = self.app.access, self.start
        if earlier and access.resumes:
            # Work whose target or test file has gone stays on disk, and must not bar the way.
            with suppress(UserError):
                workspace = _resumed(earlier, access, reading, progress)
                self.app.autosaver.autosave.adopt(earlier)
                return workspace, None
        workspace = begin(reading, roles, start.choices)
        if start.test_file is not None:
            workspace = with_test_file(workspace, start.test_file, progress)
        return workspace.work_out(), earlier

    def _begun(self, result: tuple[Workspace, Model | None]) -> None:
        workspace, earlier = result
        self.app.open_workspace(workspace)
        if workspace.reading.typed and not earlier:  # It is nowhere else.
            self.app.autosaver.keep(workspace)
        self.app.autosaver.earlier = earlier
        if text := _opening_text(workspace):
            self.app.say(text + " ")
            self.app.message += self.app.autosaver.offer()
        if self.start.then:
            self.app.action_perform(self.start.then)


def _resumed(
    model: Model, access: Access, reading: Reading, progress: Progress, agree: Agree = never
) -> Workspace:
    data = None if _is_on_own(model, reading) else reading
    return reopened(_vetted(model, access), data, progress, agree)


def _is_on_own(model: Model, reading: Reading) -> bool:
    """Work on an edited table comes with that table, and other work with its file."""
    return bool(model.source.typed or (reading.typed and model.source.location))


def _databases(*data: object) -> list[Database]:
    return [each for each in data if isinstance(each, Database)]


def _vetted(model: Model, access: Access) -> Model:
    """A saved tree names files, and they are reached only as any other file is."""
    location, test_file = model.source.location, model.test_file
    source = replace(model.source, location=location and access.to_read(location))
    return replace(model, source=source, test_file=test_file and access.to_read(test_file))


def _opening_text(workspace: Workspace) -> str:
    if bundled := BUNDLED.get(workspace.reading.location or ""):
        return bundled.note or ""
    notes = workspace.notes
    more = f", and {counted(len(notes) - 1, 'more note')}" if len(notes) > 1 else ""
    return f"{notes[0].text} C shows the columns{more}." if notes else ""


def _reopening_text(workspace: Workspace, model: Model, verb: str = "Opened") -> str:
    text = f"{verb} a tree with {leaves_text(len(workspace.tree.leaves))}."
    if not model.source.fingerprint:
        text += " Its nodes were counted on this data."
    elif not model.is_from(workspace.reading.fingerprint):
        text += " The data has changed since, so its nodes were counted again."
    if len(workspace.tree.nodes) < len(model.tree.nodes):
        text += " Splits on columns that are gone, or of another kind, were left out."
    if workspace.is_test_seen:
        text += f" {SEEN_TEXT} H starts again."
    elif workspace.parts.held is not None and not model.is_from(workspace.reading.fingerprint):
        text += " Its test rows are still unseen."
    if workspace.roles.kinds_by_line:
        text += " Its weight is a count; if it holds survey weights, change that with C."
    return text


def resume(app: ExplorerApp) -> None:
    explorer, autosave = app.explorer, app.autosaver.autosave
    reading = explorer.workspace.reading

    def take_up(model: Model) -> None:
        own = model.source.data if _is_on_own(model, reading) else None
        with_agreement(app, _databases(own, model.test_data), partial(go_on, model))

    def go_on(model: Model, agree: Agree) -> None:
        is_fresh = not explorer.past

        def work(progress: Progress) -> UndoState:
            workspace = _resumed(model, app.access, reading, progress, agree)
            if is_fresh:
                autosave.adopt(model)
            return UndoState(workspace, (), _reopening_text(workspace, model, "Resumed"))

        explorer.edit(
            "Resuming", work, reading.table.cell_count + NODE_COST * len(model.tree.nodes)
        )

    def offer(models: list[Model]) -> None:
        if app.opened is not explorer:
            return
        if not models:
            raise UserError("There is no earlier work on this data.")
        options = [
            Option(leaves_text(len(each.tree.leaves)), _about(each), partial(take_up, each))
            for each in models
        ]
        if len(options) > 1:
            app.show(Picker("Resume which? The newest is first", options))
        else:
            take_up(models[0])

    def find(_: Progress) -> list[Model]:
        return list(autosave.all_recoverable(source_of(reading)))

    app.jobs.start("earlier", "Looking for earlier work", find, offer, reading.table.cell_count)


def _about(model: Model) -> str:
    edited = " in an edited table" if model.source.typed else ""
    splits = (
        f"by {', '.join(model.tree.columns[:6])}" if model.tree.columns else "with no split yet"
    )
    return f"for {model.tree.target}{edited}, {splits}"
