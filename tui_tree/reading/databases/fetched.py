"""A database's rows in memory. Reading them again needs no connection and no password."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from tui_tree.engine.progress import Progress, unwatched
from tui_tree.reading.databases.address import Database, Kept, Login, require_extra


@dataclass(frozen=True, eq=False)
class Fetched:
    database: Database
    frame: pd.DataFrame = field(repr=False)
    """In the order that the rows came."""

    @classmethod
    def by(cls, login: Login, progress: Progress = unwatched) -> Fetched:
        from tui_tree.reading.databases.connection import connected

        with connected(login) as connection:
            from tui_tree.reading.databases.rows import all_rows

            database = connection.settled(login.database)
            return cls(database, all_rows(connection, database, progress))

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same rows in any order."""
        rows = np.sort(pd.util.hash_pandas_object(self.frame, index=False).to_numpy())
        return hashlib.sha256(ascii(list(self.frame)).encode() + rows.tobytes()).hexdigest()

    @cached_property
    def in_order(self) -> pd.DataFrame:
        return in_order(self.frame)


def in_order(frame: pd.DataFrame) -> pd.DataFrame:
    """Sorted by their values, as a database may send the same rows in any order."""
    columns = [column for _, column in frame.items()]
    serial = next(filter(_is_serial, columns), None)
    return frame.take(_ranks(columns if serial is None else [serial]).argsort())


def reached(login: Login, progress: Progress = unwatched) -> Fetched | Kept:
    """The rows, or else a way to count them where they are."""
    if not login.database.counts:
        return Fetched.by(login, progress)
    require_extra("duckdb")
    from tui_tree.reading.databases.counting.opening import of_login

    return of_login(login)


def _is_serial(column: pd.Series) -> bool:
    """Whether it numbers the rows, and so gives the order that they would have in a file."""
    if column.dtype.kind not in "iu" or column.empty or column.hasnans:
        return False
    return int(column.max()) - int(column.min()) + 1 == len(column) and column.is_unique


def _ranks(columns: list[pd.Series]) -> np.ndarray:
    """By the first column, then by the second, and so on until no rows are level."""
    ranks = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        if column.dtype.kind == "f":  # Most differ, so hashing them first would only add work.
            codes = np.unique(column.to_numpy(), return_inverse=True)[1]
            codes[column.isna().to_numpy()] = -1
        else:
            codes = pd.factorize(column, sort=True)[0]
        ranks = ranks * (codes.max(initial=0) + 2) + codes + 1
        if ranks.max(initial=0) >= len(ranks):  # Numbered afresh, they never overflow.
            levels, ranks = np.unique(ranks, return_inverse=True)
            if len(levels) == len(ranks):
                break
    return ranks
