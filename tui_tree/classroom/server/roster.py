"""What the server keeps across restarts: the seats' passwords and its own key."""

from __future__ import annotations

import re
import secrets
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

import asyncssh
import pandas as pd

from tui_tree.classroom.folders import SEATS
from tui_tree.classroom.seats_file import seats_table
from tui_tree.errors import UserError
from tui_tree.storage.atomic import write_atomically

HOST_KEY = "host_key"
MOST_SEATS = 500
SHORTEST_PASSWORD = 8
_USER = re.compile(r"[a-z0-9][a-z0-9_.-]{0,31}")
_NAME = re.compile(r"(full|first|last|given|family|student|fore|sur)?[ _]?name|student")
_LETTERS = "abcdefghjkmnpqrstuvwxyz"
"""Without those that look like digits on a slip of paper."""


def passwords(folder: Path, seats: int) -> dict[str, str]:
    """Everyone in seats.csv, once it has at least `seats` seats and a password for each."""
    if not 1 <= seats <= MOST_SEATS:
        raise UserError(f"--seats must be from 1 to {MOST_SEATS}.")
    path = folder / SEATS
    empty = pd.DataFrame(columns=["user", "password"])
    written, headings = _read_seats(path) if path.exists() else (empty, list(empty.columns))
    taken = set(written["user"].str.lower())
    unused = (name for number in count(1) if (name := f"seat{number:02}") not in taken)
    added = pd.DataFrame({"user": list(islice(unused, max(seats - len(written), 0)))}, dtype=object)
    table = pd.concat([written, added], ignore_index=True).fillna("")
    if "" in set(table["password"]):
        table["password"] = [password or _new_password() for password in table["password"]]
        _write_seats(path, table, headings)
    keep_private(path)
    return dict(zip(table["user"].str.lower(), table["password"], strict=True))


def reset_password(folder: Path, user: str) -> str:
    table, headings = _read_seats(path := folder / SEATS)
    is_theirs, password = table["user"].str.lower() == user, _new_password()
    if not is_theirs.any():
        raise UserError(f"'{user}' is no longer in {path}.")
    table.loc[is_theirs, "password"] = password
    _write_seats(path, table, headings)
    return password


def names(folder: Path) -> dict[str, str]:
    """By user, from whichever columns the lecturer has added for them."""
    try:
        table, _ = _read_seats(folder / SEATS)
    except UserError:
        return {}
    parts = table[[heading for heading in table.columns if _NAME.fullmatch(heading)]]
    whole = (" ".join(row).strip() for row in parts.to_numpy())
    return {user: name for user, name in zip(table["user"].str.lower(), whole, strict=True) if name}


def _write_seats(path: Path, table: pd.DataFrame, headings: list[str]) -> None:
    write_atomically(path, table.to_csv(index=False, header=headings), private=True)


def _read_seats(path: Path) -> tuple[pd.DataFrame, list[str]]:
    """The lecturer may have renamed seats or added columns, in any editor or spreadsheet.

    The headings are also given as they were written, which a learning system may insist on.
    """
    mend = "Mend it, or delete it to get new seats."
    table = seats_table(path, mend)
    headings = list(table.columns)
    table = table.rename(columns=lambda name: name.strip().lower())
    if not {"user", "password"} <= set(table.columns):
        raise UserError(f"{path} needs the columns user and password. {mend}")
    seen = set()
    for user, password in zip(table["user"].str.lower(), table["password"], strict=True):
        if not _USER.fullmatch(user):
            raise UserError(f"In {path}, '{user}' can't be a user. Use up to 32 of a-z 0-9 _ . -")
        if user in seen:
            raise UserError(f"In {path}, '{user}' is there twice. Rename or remove one.")
        if 0 < len(password) < SHORTEST_PASSWORD:
            raise UserError(
                f"In {path}, the password of '{user}' has under {SHORTEST_PASSWORD} characters. "
                "Leave it empty to get a random one."
            )
        seen.add(user)
    return table, headings


def _new_password() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


def host_key(folder: Path) -> asyncssh.SSHKey:
    path = folder / HOST_KEY
    if not path.exists():
        new = asyncssh.generate_private_key("ssh-ed25519")
        write_atomically(path, new.export_private_key().decode(), private=True)
    keep_private(path)
    try:
        return asyncssh.read_private_key(path)
    except (OSError, asyncssh.KeyImportError) as error:
        raise UserError(
            f"{path} can't be read as a key. Restore it, or delete it to get a new one."
        ) from error


def keep_private(path: Path) -> None:
    """Editors and copies widen a file's permissions. Some disks have none to narrow."""
    with suppress(OSError):
        path.chmod(0o600)
