"""A table that stays in its database: its columns' types, their lists of values, and a sample."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_tree.engine.table import Ints
from tui_tree.errors import UserError
from tui_tree.reading.cells import Sheet, column_names
from tui_tree.reading.codes import has_long_numbers
from tui_tree.reading.databases.address import Database, Kept
from tui_tree.reading.databases.counting.draws import SAMPLE, is_drawn, key_of, keyed_by_values
from tui_tree.reading.databases.counting.engines import Engine
from tui_tree.reading.databases.counting.fields import cast, finite
from tui_tree.reading.databases.counting.grouping import MOST_KEYS, floats, grouped, ints
from tui_tree.reading.databases.fetched import in_order

SAMPLE_ROWS, SAMPLE_CELLS = 100_000, 2_000_000
MOST_LISTED = 100_000
POSITION = "tui_tree_position"
"""A file's table has this last column: where each row is."""
_EXACT_DIGITS = 15


class Held(Enum):
    """What the database's column is. All but text are worked with as floats."""

    NUMBER = auto()
    TIME = auto()
    DATE = auto()
    TRUTH = auto()
    TEXT = auto()


@dataclass(frozen=True, eq=False)
class Drawn:
    """A sample, in an order that depends only on its rows."""

    columns: Sequence[pa.ChunkedArray]
    keys: Ints
    out_of: int

    def __len__(self) -> int:
        return len(self.keys)

    def values_expected(self, index: int) -> float:
        return values_expected(
            pc.value_counts(self.columns[index]).field(1).to_numpy(), self.out_of
        )


def values_expected(counts: Ints, rows: float) -> float:
    """Among so many rows, at most, given how often a sample has each: Good and Turing's rule."""
    sampled = max(int(counts.sum()), 1)
    return len(counts) + np.count_nonzero(counts == 1) / sampled * max(rows - sampled, 0)


@dataclass(eq=False, repr=False)
class Store(Kept):
    engine: Engine
    table: ibis.Table
    name: str
    location: str | None = None
    database: Database | None = None
    described: Sheet | None = None
    """What a file says of its columns, or its first rows show."""
    stamps: Sequence[object] = ()
    """The size and time of each file. They stand in for a pass over its rows, to see a change."""
    _listings: dict[int, pa.Table | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._is_placed = bool(self.stamps) and self.table.columns[-1] == POSITION
        self._headings = self.table.columns[: -1 if self._is_placed else None]
        self.names, self.notes = column_names(self._headings)
        self.held = [_held_as(self.table[name].type()) for name in self._headings]
        self._begin()
        kinds = enumerate(self.table[name].type() for name in self._headings)
        whole = (at for at, kind in kinds if kind.is_integer() or kind.is_decimal())
        if long := [
            index for index in whole if has_long_numbers(floats(self.sample.columns[index]))
        ]:
            self.held = [Held.TEXT if at in long else each for at, each in enumerate(self.held)]
            self._begin()

    def _begin(self) -> None:
        table = self.table
        values = {f"c{i}": self._value(table[name], i) for i, name in enumerate(self._headings)}
        if self._is_placed:
            rows = table.select(**values, row_key=key_of(table[POSITION]), place=table[POSITION])
            self.rows, self.length, self._total = rows, self.engine.count(rows), 0.0
        else:
            self.rows, self.length, self._total = keyed_by_values(self.engine, table.select(values))
        if not self.length:
            raise UserError("The table is empty: it has a header but no rows.")
        self.sample = self.drawn()

    def _value(self, value: ibis.Value, index: int) -> ibis.Value:
        kind, held = value.type(), self.held[index]
        text = cast(value, "string")
        if held is Held.TEXT:
            return text if self.stamps else self.engine.as_spelled(text)  # Files have no collation.
        if held is Held.TRUTH or kind.is_integer():
            return (value.cast("int32") if held is Held.TRUTH else value).cast("float64")
        if not kind.is_numeric():
            return finite(self.engine.seconds(value))
        # In memory, a database's numbers arrive by way of their digits.
        is_long = kind.is_decimal() and (kind.precision or 99) > _EXACT_DIGITS
        by_digits = is_long or (kind.is_float32() and self.database is not None)
        return finite((text if by_digits else value).cast("float64"))

    @property
    def headings(self) -> Sequence[object]:
        return self.described.headings if self.described else self._headings

    def column(self, index: int) -> ibis.Value:
        return self.rows[f"c{index}"]

    @cached_property
    def fingerprint(self) -> str:
        cells = pd.util.hash_pandas_object(_frame(self.sample.columns), index=False).to_numpy()
        about = ascii([self.names, self.length, self._total, *self.stamps]).encode()
        return hashlib.sha256(about + cells.tobytes() + self.sample.keys.tobytes()).hexdigest()

    def drawn(self, where: ibis.Value | None = None) -> Drawn:
        """A sample of the rows that meet a condition, or all of them if they are few."""
        rows = self.rows if where is None else self.rows.filter(where)
        length = self.length if where is None else self.engine.count(rows)
        if length > (wanted := min(SAMPLE_ROWS, max(SAMPLE_CELLS // len(self.names), 1000))):
            rows = rows.filter(is_drawn(rows.row_key, wanted / length, SAMPLE))
        found = self.engine.rows(rows)
        if "place" in found.column_names:
            found = found.sort_by("place")
        elif len(found):
            frame = _frame(found.columns).convert_dtypes()
            found = found.take(in_order(frame).index.to_numpy())
        columns = [
            column.cast(pa.string() if held is Held.TEXT else pa.float64())
            for column, held in zip(found.columns, self.held, strict=False)
        ]
        return Drawn(columns, ints(found["row_key"]), length)

    def listings(self, indices: Sequence[int]) -> dict[int, pa.Table]:
        """Each `key` of these columns with its `lines`, but for those that have too many."""
        new = [index for index in indices if index not in self._listings]
        few = [index for index in new if self.sample.values_expected(index) <= MOST_LISTED]
        for start in range(0, len(few), MOST_KEYS):
            block = few[start : start + MOST_KEYS]
            keys = {f"c{index}": self.held[index] is Held.TEXT for index in block}
            found = grouped(self.engine, self.engine.sql(self.rows.select(*keys)), keys)
            self._listings |= zip(block, found, strict=True)
        for index in set(new) - set(few):
            self._listings[index] = self._long_listing(index)
        return {i: listing for i in indices if (listing := self._listings[i]) is not None}

    def _long_listing(self, index: int) -> pa.Table | None:
        rows = len(self.sample)
        if len(self.sample.columns[index].unique()) > 0.9 * rows >= MOST_LISTED / 2:
            return None  # Listing an identifier would take the database long, and be of no use.
        counts = self.rows.group_by(key=self.column(index)).aggregate(lines=self.rows.count())
        found = self.engine.rows(counts.limit(MOST_LISTED + 1))
        return found if len(found) <= MOST_LISTED else None

    def __reduce__(self) -> Any:
        raise UserError("An Ibis table can't be passed to a browser. Explore it in a terminal.")


def _held_as(kind: ibis.DataType) -> Held:
    if kind.is_boolean():
        return Held.TRUTH
    if kind.is_date() or kind.is_timestamp():
        return Held.DATE
    if kind.is_time():
        return Held.TIME
    return Held.NUMBER if kind.is_numeric() or kind.is_interval() else Held.TEXT


def _frame(columns: Sequence[pa.ChunkedArray]) -> pd.DataFrame:
    return pd.DataFrame({at: column.to_pandas() for at, column in enumerate(columns)})
