"""Which rows of which database. Nothing here connects.

A `Database` only describes some rows, so it can be saved and shown. Connecting takes a `Login`,
which comes from a name that the user gave, or from their agreeing to a saved `Database`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from tui_tree.errors import ADDRESS_START, SECRET_NAME, UserError, without_passwords
from tui_tree.reading.formats import database_format

T = TypeVar("T")
POSTGRES = "postgresql://"
_ADDRESS = re.compile(r"\s*([a-z][a-z0-9]+)(?:\+\w+)?://(.*?)\s*", re.IGNORECASE)
_DOWNLOADS = ("http", "https", "ftp", "file", "s3", "gs")
_HEAD_BYTES = 100
BAD_ADDRESS = (
    f"The address should be like {POSTGRES}USER@HOST:5432/DATABASE. "
    "In a name or a password, write @ as %40, / as %2F, ? as %3F and & as %26."
)


@dataclass(frozen=True)
class Database:
    address: str
    """A file's absolute path, or a server's address without any password."""
    table: str | None = None
    query: str | None = None
    counts: bool = False
    """Its rows stay there, and it counts them."""

    def __post_init__(self) -> None:
        # A saved tree may have been edited.
        address = os.path.abspath(self.address) if self.is_file else _apart(self.address)[0]
        object.__setattr__(self, "address", address)

    @property
    def is_file(self) -> bool:
        return not self.address.startswith(POSTGRES)

    @property
    def names_rows(self) -> bool:
        return self.table is not None or self.query is not None

    @property
    def name(self) -> str:
        """Short, for headers."""
        own = Path(self.address).stem if self.is_file else self.address.partition("?")[0]
        own = own.rpartition("/")[2] or "database"
        return self.table or (f"{own} query" if self.query else own)

    @property
    def place(self) -> str:
        """Tells these rows from the database's others, as a path does a file's."""
        return repr((self.address, self.table, self.query))

    @property
    def description(self) -> list[str]:
        """All that a user must see before agreeing. Blank lines could push some out of sight."""
        rows = f"Query: {self.query}" if self.query else f"Table: {self.table or '(not named)'}"
        lines = [f"Database: {self.address}", *rows.split("\n")]
        return [" ".join(line.split()) for line in lines if line.strip()]


@dataclass(frozen=True)
class Login:
    database: Database
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """By the driver's names for them, such as 'password'."""

    def __reduce__(self) -> tuple[type[Login], tuple[Database]]:
        return Login, (self.database,)

    def with_password(self, password: str) -> Login:
        return replace(self, secrets={**self.secrets, "password": password})

    def with_rows(self, table: str | None = None, query: str | None = None) -> Login:
        if table is not None and query is not None:
            raise UserError("Give either a table or a query, but not both.")
        if query is not None and not (query := query.strip().rstrip("; \t\r\n")):
            raise UserError("The query is empty.")
        return replace(self, database=replace(self.database, table=table, query=query))


class Kept:
    """A table that stays in its database. Its class loads only with Ibis: counting/store.py."""


def unagreed(database: Database, remedy: str) -> UserError:
    address, *rows = database.description
    error = UserError(f"The tree needs a database, and connects only if you agree: {remedy}.")
    # Nothing that they would agree to may be masked, as if it were a password.
    error.args = (f"{error} {address}; {' '.join(rows)}",)
    return error


class NeedsPassword(UserError):
    """The server wants a password, or another one."""


class NeedsTable(UserError):
    """The database has several tables, and none was named."""

    tables: list[str]


def named(
    source: T, table: str | None = None, query: str | None = None, in_database: bool = False
) -> T | Login:
    """Data that the user named: a login if it is a database, and otherwise as it was."""
    name = _name_of(source)
    if login := _login_for(name):
        return replace(login, database=replace(login.database, counts=in_database)).with_rows(
            table, query
        )
    if table is None and query is None:
        return source
    if name not in ("", "-") and "\n" not in name and not os.path.exists(os.path.expanduser(name)):
        raise UserError(f"There is no database file '{name}'.")
    raise UserError(
        "A table or a query needs a database as its data: a SQLite or DuckDB file, "
        f"or an address such as {POSTGRES}USER@HOST/DATABASE."
    )


def named_test(
    test_file: T | None, data: object, table: str | None, query: str | None
) -> T | str | Login | None:
    """With no file, a table or a query to test on is in the data's own database."""
    is_beside_data = test_file is None and (table is not None or query is not None)
    return named(_name_of(data) if is_beside_data else test_file, table, query)


def require_extra(driver: str) -> None:
    if not all(map(find_spec, ("ibis", "pyarrow", driver))):
        raise UserError(
            'Databases need the extra "database". In a checkout of tui-tree: '
            'pip install ".[database]"'
        )


def is_address(name: str) -> bool:
    return bool(_ADDRESS.fullmatch(name))


def may_show_password(typing: str) -> bool:
    """Whether an address has one, even if it is typed only part of the way."""
    begun = re.search(rf"{ADDRESS_START}[^/:@\[]*:(?!\d+/)", typing)
    return bool(begun) or without_passwords(typing) != typing


def format_of(path: str) -> str | None:
    """'SQLite' or 'DuckDB'. A pipe is never read, so it keeps its data."""
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return database_format(file.read(_HEAD_BYTES))
    except OSError:
        pass
    return None


def _name_of(source: object) -> str:
    return os.fsdecode(source) if isinstance(source, str | os.PathLike) else ""


def _login_for(name: str) -> Login | None:
    if not (address := _ADDRESS.fullmatch(name)):
        return _file_login(name)
    scheme, rest = address[1].lower(), address[2]
    if scheme in ("postgres", "postgresql"):
        server, secrets = _apart(POSTGRES + rest)
        return Login(Database(server), secrets)
    if scheme in ("sqlite", "duckdb"):
        # After three slashes, Ibis means an absolute path and SQLAlchemy a relative one.
        if login := _file_login(rest) or _file_login(rest.removeprefix("/")):
            return login
        raise UserError(f"There is no database file at '{name}'.")
    if scheme in _DOWNLOADS:
        return None
    raise UserError(
        f"{scheme}:// addresses aren't opened: only SQLite, DuckDB and PostgreSQL can be kept "
        "read-only here. Save the table as Parquet or CSV, and open that."
    )


def _file_login(name: str) -> Login | None:
    path = os.path.expanduser(name)
    return Login(Database(path)) if format_of(path) else None


def _apart(address: str) -> tuple[str, dict[str, str]]:
    """A server's address without its secrets, as the driver's messages quote it, and those."""
    place, _, settings = address.removeprefix(POSTGRES).partition("?")
    server, slash, database = place.partition("/")
    user, at, host = server.rpartition("@")
    user, _, password = user.partition(":")
    secrets, kept = {"password": unquote(password)} if password else {}, []
    for setting in filter(None, settings.split("&")):
        key, _, value = setting.partition("=")
        if re.fullmatch(SECRET_NAME, unquote(key), re.IGNORECASE):
            secrets[unquote(key).lower()] = unquote(value)
        else:
            kept.append(setting)
    tail = slash + database + ("?" if kept else "") + "&".join(kept)
    # A bare / or ? in a password would leave parts of it as the port and the database.
    is_cut = ":" in server and "@" in tail
    if is_cut or not re.fullmatch(r"(?:(?:\[[^\]]*\]|[^:,]*)(?::\d*)?(?:,|$))*+", host):
        raise UserError(BAD_ADDRESS)
    return POSTGRES + user.replace("@", "%40") + at + host + tail, secrets
