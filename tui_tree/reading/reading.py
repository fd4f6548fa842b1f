"""A table as it was read, with its notes, and the same cells understood in other ways."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.shape import Shape
from tui_tree.engine.table import Column, Ints, Kind, Mask, Rows, Table
from tui_tree.errors import UserError, match_name
from tui_tree.reading.cells import Sheet, Texts, Verbatim
from tui_tree.reading.columns import ColumnReader, Understood, is_empty
from tui_tree.reading.counts import changes_counts, counted_sheet
from tui_tree.reading.databases.address import Database
from tui_tree.reading.databases.fetched import Fetched
from tui_tree.reading.options import ColumnFormat, Note, ReadOptions
from tui_tree.reading.ordering import ordered
from tui_tree.reading.sources import Piped, Source
from tui_tree.reading.typed import Typed

if TYPE_CHECKING:
    from tui_tree.reading.databases.counting.reading import InDatabase


@dataclass(frozen=True, eq=False)
class Reading:
    name: str
    """Short, for headers."""
    location: str | None
    """An absolute path, a bundled set's name or a database's address; None for frames and pipes."""
    options: ReadOptions
    _sheet: Sheet = field(repr=False)
    _data: bytes | pd.DataFrame = field(repr=False)
    _columns: Mapping[int, Understood] = field(default_factory=dict, repr=False)
    """By their position in the sheet."""
    _like: Mapping[int, ColumnFormat] = field(default_factory=dict, repr=False)
    _classes: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    """A tree's classes, under its target's name."""
    _count: str | None = None
    """The column that says how many cases each line stands for."""
    _by_lines: Reading | None = field(default=None, repr=False)
    """The reading without those counts."""
    typed: Typed | None = None
    shape: Shape = field(default_factory=Shape, repr=False)
    fetched: Fetched | None = None
    in_database: InDatabase | None = field(default=None, repr=False)
    """The whole table, if these rows are a sample of one that stays in its database."""

    @classmethod
    def of(cls, name: str, location: str | None, options: ReadOptions, sheet: Sheet) -> Reading:
        indices = range(sheet.has_index, len(sheet.names))
        return cls(name, location, options, sheet, b"")._understood(indices, unwatched, {})

    def sampled(self, sheet: Sheet, places: Mapping[int, Ints], whole: InDatabase) -> Reading:
        """From columns that list their values: `places` has each sampled row's in those lists."""
        columns = dict(self._columns)
        for index, own in places.items():
            column = replace(columns[index].column, values=columns[index].column.values.take(own))
            columns[index] = replace(columns[index], column=column)
        for index, read in columns.items() if len(whole.sample) < whole.store.length else ():
            if index not in places and read.notes and is_empty(read.column):
                text = f"'{read.column.name}' has no values in the sample."
                columns[index] = replace(read, notes=(Note(text, read.column.name),))
        return replace(self, _sheet=sheet, _columns=columns, in_database=whole)

    @property
    def database(self) -> Database | None:
        if self.in_database:
            return self.in_database.store.database
        return self.fetched.database if self.fetched else None

    @cached_property
    def as_sent(self) -> Rows | None:
        """A database's rows in the order that it sent them, before any sorting here."""
        if self.fetched and isinstance(self._data, pd.DataFrame):
            return self._data.index.argsort()
        return None

    @property
    def source(self) -> Source:
        """What to read to get these cells again."""
        if kept := self.typed or self.fetched or (self.in_database and self.in_database.store):
            return kept
        return self.location or (Piped(self._data) if isinstance(self._data, bytes) else self._data)

    @property
    def marked(self) -> Mapping[str, str]:
        """The columns that the file marks as 'class', 'weight', 'meta' or 'ignore'."""
        return {n: role for n, role in self._sheet.roles.items() if n in self.table.by_name}

    @cached_property
    def table(self) -> Table:
        """With the derived columns last. In new data, one hides any column of its name."""
        own = (read.column for read in self._columns.values())
        columns = (*(c for c in own if c.name not in self._derived), *self._derived.values())
        if self._by_lines and self._by_lines.table.columns == columns:
            return self._by_lines.table
        return Table(columns, self._sheet.length)

    @cached_property
    def _derived(self) -> dict[str, Column]:
        return self.shape.columns(self._find_own, self._sheet.length)

    @cached_property
    def kept(self) -> Mask | None:
        """Which rows meet the filter; None with no filter, or if its columns aren't here."""
        return self.shape.kept(self.find, self._sheet.length)

    @cached_property
    def formats(self) -> tuple[ColumnFormat, ...]:
        own = (read.format for read in self._columns.values())
        derived = (
            ColumnFormat(c.name, c.kind.value, boolean=c.is_categorical, any_case=c.levels)
            for c in self._derived.values()
        )
        return (*(each for each in own if each.name not in self._derived), *derived)

    def shaped(self, shape: Shape) -> Reading:
        return self if shape == self.shape else replace(self, shape=shape)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        shown = (read for i, read in self._columns.items() if i in self._like or not self._like)
        return (*self._sheet.notes, *(note for read in shown for note in read.notes))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the source's content, whatever kinds its columns were given."""
        if rows := self.fetched or (self.in_database and self.in_database.store):
            return rows.fingerprint
        if isinstance(self._data, bytes):
            return hashlib.sha256(self._data).hexdigest()
        digest = hashlib.sha256(ascii(list(self._sheet.names)).encode())
        for cells in map(self._sheet.column, range(len(self._sheet.names))):
            if isinstance(cells, Texts):
                digest.update(ascii(cells.distinct).encode())
            values = cells.codes if isinstance(cells, Texts) else cells
            digest.update(np.ascontiguousarray(values).view(np.uint8).data)
        return digest.hexdigest()

    @property
    def names(self) -> Sequence[str]:
        """Of all the source's columns."""
        return self._sheet.names

    def cells(self, rows: Rows | None = None) -> pd.DataFrame:
        """All of the source's columns as text, as they were written: 007 stays 007."""
        names = self._sheet.names
        written = self._sheet.written(range(len(names)), rows)
        return pd.DataFrame(dict(zip(names, written, strict=True)), dtype=object, copy=False)

    @property
    def verbatim(self) -> Verbatim | None:
        return self._sheet.verbatim

    def row_name(self, row: int) -> str:
        """A row as a user would find it, such as 'row 3 (line 4)'."""
        return self._sheet.row_name(row)

    def find(self, name: str) -> Column | None:
        """A column by name, even one that `read_like` had no need to put in the table."""
        return self._derived.get(name) if name in self.shape.formulas else self._find_own(name)

    def _find_own(self, name: str) -> Column | None:
        for index, like in self._like.items():
            if like.name == name and index not in self._columns:
                return self._understand(index).column
        return next((r.column for r in self._columns.values() if r.column.name == name), None)

    def find_as(self, name: str, kind: Kind) -> Column | None:
        """A column as if it had been given a kind; None if it isn't there, or can't be read so."""
        column = self.find(name)
        if column is None or column.kind is kind:
            return column
        with suppress(UserError, KeyError):
            index = self._indices()[name]
            return self._understand(index, kind).column
        return None

    def with_kinds(self, options: ReadOptions) -> Reading:
        """The same cells with other lists of categorical, numeric, date and ordered columns."""
        if self._by_lines:
            return self._by_lines.with_kinds(options).with_counts(self._count)._sharing(self)
        kinds = {name: getattr(options, name) for name in (*(kind.value for kind in Kind), "order")}
        if self.in_database:
            return self.in_database.read_again(replace(self.options, **kinds))
        changed = replace(self, options=replace(self.options, **kinds), shape=Shape())
        before, after = ((each._asked(), each._orders()) for each in (self, changed))
        kept = {
            index: read
            for index, read in self._columns.items()
            if [each.get(index) for each in before] == [each.get(index) for each in after]
        }
        return changed._understood(list(self._columns), unwatched, kept)

    def with_counts(self, name: str | None) -> Reading:
        """The same cells, understood as if each line were repeated as often as a column says.

        With no column, or one that can't be counts, each line counts once.
        """
        if name == self._count or self.in_database:
            return self
        lines = (self._by_lines or self).shaped(self.shape)
        counts = None if name is None else lines.find(name)
        if counts is None or not changes_counts(counts):
            return lines
        others = [i for i, read in lines._columns.items() if read.column is not counts]
        sheet = counted_sheet(lines._sheet, counts.values, others)
        kept = {
            index: read
            for index, read in lines._columns.items()
            if read.column is counts
            or (read.column.kind is Kind.NUMERIC and not isinstance(sheet.column(index), Texts))
        }
        counted = replace(lines, _sheet=sheet, _count=name, _by_lines=lines)
        return counted._understood(list(lines._columns), unwatched, kept)._sharing(lines)

    def _sharing(self, earlier: Reading) -> Reading:
        if not self._by_lines:
            return self
        shared = {i: read.sharing(earlier._columns[i]) for i, read in self._columns.items()}
        return replace(self, _columns=shared)

    def _indices(self) -> dict[str, int]:
        names = enumerate(self._sheet.names)
        return {self._like[i].name if i in self._like else name: i for i, name in names}

    def _asked(self) -> dict[int, Kind]:
        asked: dict[int, Kind] = {}
        listed = [(name, kind) for kind in Kind for name in getattr(self.options, kind.value)]
        listed += [(name, Kind.CATEGORICAL) for name, _ in self.options.order]
        indices = self._indices() if listed else {}
        for typed, kind in listed:
            name = match_name(typed, indices)
            if asked.setdefault(indices[name], kind) is not kind:
                raise UserError(f"'{name}' can't be both {asked[indices[name]]} and {kind}.")
        return asked

    def _orders(self) -> dict[int, tuple[str, ...]]:
        """New data needs none, as a tree's conditions name the values on each side of a cut."""
        stated = () if self._like or self.options.old_rules else self._sheet.orders.items()
        named = [*stated, *self.options.order]
        indices = self._indices() if named else {}
        return {indices[match_name(name, indices)]: values for name, values in named}

    def _understand(
        self, index: int, kind: Kind | None = None, order: str | None = None
    ) -> Understood:
        earlier = None if self._like else self._sheet.earlier.get(self._sheet.names[index])
        like = self._like.get(index, earlier)
        classes = self._classes.get(like.name, ()) if like else ()
        read = ColumnReader(self._sheet, index, self.options, kind, like, order, classes).read()
        return (
            replace(read, format=earlier) if earlier and earlier.kind == read.format.kind else read
        )

    def _understood(
        self, indices: Sequence[int], progress: Progress, kept: Mapping[int, Understood]
    ) -> Reading:
        asked, stated, columns = self._asked(), self._orders(), {}
        for done, index in enumerate(indices):
            progress(done / len(indices))
            columns[index] = kept.get(index) or self._understand(index, asked.get(index))
            if stated.get(index) and index not in kept and columns[index].column.is_categorical:
                columns[index] = ordered(columns[index], stated[index])
        # One column's 25/12 shows how to read another's 01/02.
        orders = {read.format.date_order for read in columns.values() if not read.guessed_order}
        if len(orders := orders - {None}) == 1:
            for index in [index for index, read in columns.items() if read.guessed_order]:
                columns[index] = self._understand(index, asked.get(index), *orders)
        progress(1)
        return replace(self, _columns=columns)
