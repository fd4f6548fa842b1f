"""Databases at the command line: a password is asked for, and so is a saved tree's connection."""

import sys
from argparse import Namespace
from functools import cache
from getpass import getpass

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.reading.databases.address import (
    Database,
    Login,
    NeedsPassword,
    named,
    named_test,
    unagreed,
)
from tui_tree.reading.databases.fetched import reached
from tui_tree.reading.sources import Source
from tui_tree.text import visible
from tui_tree.workspace.reopening import Agree


def data_from(options: Namespace, progress: Progress) -> Source:
    in_database = bool(getattr(options, "in_database", False))
    return _fetched(named(options.data, options.table, options.query, in_database), progress)


def test_from(options: Namespace, progress: Progress) -> Source:
    test = named_test(options.test_file, options.data, options.test_table, options.test_query)
    assert test is not None
    return _fetched(test, progress)


def agreeing(options: Namespace, progress: Progress) -> Agree:
    def agree(database: Database) -> Source:
        if not options.connect:
            _ask(database)
        return _fetched(Login(database), progress)

    return agree


def _ask(database: Database) -> None:
    if not _can_ask():
        raise unagreed(database, "add --connect")
    lines = ["\rThe tree needs rows from a database.", *map(visible, database.description)]
    print(*lines, "Connect, and read them? [y/N] ", sep="\n", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise UserError("Nothing was connected to, as you didn't agree.")


def _fetched(source: Source, progress: Progress) -> Source:
    if not isinstance(source, Login):
        return source
    try:
        return reached(source, progress)
    except NeedsPassword:
        if not _can_ask() or "password" in source.secrets:
            raise
    return reached(source.with_password(_password_for(source.database.address)), progress)


@cache  # The test rows are often on the same server.
def _password_for(address: str) -> str:
    try:
        return getpass(f"\rPassword for {visible(address)}: ")
    except EOFError:
        raise UserError("No password was given.") from None


def _can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
