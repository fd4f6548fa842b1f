"""From a database's name to its rows, by way of any question that they need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.binding import Binding

from tui_tree.drawing.lines import Line, wrapped
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import (
    POSTGRES,
    Database,
    Login,
    NeedsPassword,
    NeedsTable,
    named,
)
from tui_tree.reading.databases.fetched import reached
from tui_tree.reading.sources import Source
from tui_tree.text import visible
from tui_tree.ui.jobs import guarded
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.ui.modals.text import TextDialog
from tui_tree.workspace.reopening import Agree

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

GiveUp = Callable[[UserError | None], None]
"""What follows an error, which it should raise, or else Esc."""


def report(error: UserError | None) -> None:
    if error:
        raise error


def with_rows(
    app: ExplorerApp, source: Source, then: Callable[[Source], object], give_up: GiveUp = report
) -> None:
    """Data that the user named goes to `then`: a database as its rows, and the rest as it is."""
    try:
        source = named(source)
        login = app.access.to_connect(source) if isinstance(source, Login) else None
    except UserError as error:
        give_up(error)
        return
    if login:
        _Fetching(app, then, give_up).start(login)
    else:
        then(source)


def with_agreement(
    app: ExplorerApp,
    databases: Sequence[Database],
    then: Callable[[Agree], object],
    give_up: GiveUp = report,
    is_agreed: bool = False,
) -> None:
    """Fetch the rows that a saved tree names, once the user has seen them all and agreed."""
    fetched: dict[Database, Source] = {}
    try:
        logins = [app.access.to_connect(Login(each)) for each in databases]
    except UserError as error:
        give_up(error)
        return

    def fetch_next() -> None:
        if login := next((each for each in logins if each.database not in fetched), None):
            with_rows(app, login, partial(arrived, login.database), give_up)
        else:
            then(fetched.__getitem__)

    def arrived(database: Database, rows: Source) -> None:
        fetched[database] = rows
        fetch_next()

    if is_agreed or not databases:
        fetch_next()
    else:
        dialog = _Agreement(databases, fetch_next)
        dialog.cancelled = partial(give_up, None)
        app.show(dialog)


def ask_address(app: ExplorerApp, chosen: Callable[[str], None], back: Callable[[], None]) -> None:
    def accept(text: str) -> None:
        if not isinstance(named(text), Login):
            raise UserError(f"That is no database. {hint}")
        chosen(text)

    hint = f"Type {POSTGRES}USER@HOST/DATABASE, or the path of a SQLite or DuckDB file."
    prompt = Prompt("Open a database", accept, f"{hint} A password is asked for if it is needed.")
    prompt.field.hide_passwords()
    prompt.cancelled = back
    app.show(prompt)


class _Agreement(TextDialog):
    """Only y agrees, so a stray Enter doesn't, and only once the last line is in sight."""

    BINDINGS = [Binding("y", "agree", priority=True), Binding("n", "close", priority=True)]

    def __init__(self, databases: Sequence[Database], agreed: Callable[[], None]) -> None:
        def lines(width: int) -> list[Line]:
            found = wrapped("The tree needs these rows. They would only be read.", width, "dim")
            for database in databases:
                texts = map(visible, database.description)
                found += [[], *(line for text in texts for line in wrapped(text, width))]
            return found

        super().__init__("Connect to the database?", lines)
        self.agreed = agreed

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("y", "connect") if self._is_at_end else ("Space", "read on"), ("Esc", "don't")]

    @property
    def _is_at_end(self) -> bool:
        size = self.text.size
        return size.height > 0 and self.text.top + size.height >= len(
            self.text.lines(size.width - 2)
        )

    def action_agree(self) -> None:
        if self._is_at_end:
            self.dismiss()
            self.agreed()


class _Fetching:
    def __init__(self, app: ExplorerApp, then: Callable[[Source], object], give_up: GiveUp) -> None:
        self.app, self.then, self.give_up = app, then, give_up

    def start(self, login: Login, failed: Callable[[UserError], None] | None = None) -> None:
        def finish(result: Source | UserError) -> None:
            if isinstance(result, NeedsPassword):
                self._ask_password(login)
            elif isinstance(result, NeedsTable):
                self._offer(login, result.tables)
            elif isinstance(result, UserError):
                (failed or self.give_up)(result)
            else:
                self.app.access.remember(login)
                self.then(result)

        work = guarded(partial(reached, login))
        self.app.jobs.start("edit", f"Reading {login.database.name}", work, finish)

    def _ask_password(self, login: Login) -> None:
        refused = "That password was refused. " if "password" in login.secrets else ""
        hint = f"{refused}For {login.database.address}. It is never saved."
        prompt = Prompt("Password", lambda _: self.start(login.with_password(field.value)), hint)
        field = prompt.field  # The prompt would strip a password's spaces.
        field.password = True
        prompt.cancelled = partial(self.give_up, None)
        self.app.show(prompt)

    def _offer(self, login: Login, tables: list[str]) -> None:
        def offer_again(error: UserError) -> None:
            self._offer(login, tables)
            raise error

        def ask_query(text: str = "", error: UserError | None = None) -> None:
            def accept(query: str) -> None:
                self.start(login.with_rows(query=query), partial(ask_query, query))

            hint = str(error) if error else "One SELECT, whose rows are the data."
            prompt = Prompt("Query", accept, hint, text, lines=4, verb="run")
            prompt.cancelled = partial(self._offer, login, tables)
            self.app.show(prompt)

        options = [
            Option(name, "", partial(self.start, login.with_rows(name), offer_again))
            for name in tables
        ]
        options.append(Option("A query…", "Type a SELECT", ask_query))
        picker = Picker(f"Which table? · {login.database.name}", options)
        picker.cancelled = partial(self.give_up, None)
        self.app.show(picker)
