"""A source's cells, before anyone decides what they mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tui_tree.engine.table import Floats, Ints, Kind, Mask, Rows
from tui_tree.reading.cell_parser import FIRST_SECOND, LAST_SECOND, clean_text
from tui_tree.reading.limits import check_width
from tui_tree.reading.options import ColumnFormat, Note
from tui_tree.text import exact_number

LARGEST_EXACT = 2.0**53
"""Above this, float64 makes one number of different whole ones."""


class Stored(str):
    """The text of a cell that its source holds as a number or a time. It is never parsed."""

    number: float
    is_time: bool


@dataclass(frozen=True, eq=False)
class Texts:
    """A column of text as codes into its distinct values, so that each is worked on only once."""

    codes: NDArray[Any]
    distinct: list[str]

    @classmethod
    def of(cls, values: pd.Series[Any] | NDArray[Any]) -> Texts:
        try:
            codes, found = pd.factorize(values)
        except (TypeError, NotImplementedError):  # Lists and dicts have no hash.
            codes, found = pd.factorize(np.array([text_of(value) for value in values], object))
        listed = list(pd.Index(found)) if found.dtype.kind == "M" else found.tolist()
        # Only a column of mixed types is ever parsed.
        write = _kept if found.dtype.kind == "O" else text_of
        distinct = [value if type(value) is str else write(value) for value in listed]
        if len(codes) and codes.min() < 0:
            codes = np.where(codes < 0, len(distinct), codes)
            distinct.append("")
        return cls(codes, distinct)

    @cached_property
    def cleaned(self) -> list[str]:
        is_ascii = all(map(str.isascii, self.distinct))
        return list(map(str.strip if is_ascii else clean_text, self.distinct))

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.distinct))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Rows) -> Texts:
        return Texts(self.codes.take(rows), self.distinct).compacted()

    def at(self, rows: Rows) -> NDArray[np.object_]:
        """Some cells' texts, in a time that doesn't depend on how many others there are."""
        codes = self.codes.take(rows)
        if len(codes) < len(self.distinct):
            return np.array([self.distinct[code] for code in codes.tolist()], object)
        return Texts(codes, self.distinct).spread()

    def compacted(self) -> Texts:
        """Without the texts that no cell has, and with codes as small as they can be."""
        used = self.counts > 0
        codes = (used.cumsum() - used).astype(np.min_scalar_type(len(used))).take(self.codes)
        return Texts(codes, list(compress(self.distinct, used.tolist())))

    def spread(self) -> NDArray[np.object_]:
        """Every cell's text."""
        return np.array(self.distinct, object).take(self.codes)


Cells = Texts | NDArray[Any]
"""Text, or else an array of float64 or datetime64 where the source has real numbers or dates."""


@dataclass(frozen=True)
class Form:
    """How a text file was cut into cells, for a database to do the same."""

    lines_above: int
    separator: str
    quote: str
    escape: str | None
    headings: Sequence[str]
    columns: Sequence[int] = field(default=(), compare=False)
    """Those that aren't blank."""


@dataclass(frozen=True, eq=False)
class Verbatim:
    """The lines of a text file in which each row has every cell, to be written again."""

    blocks: Sequence[tuple[memoryview, int]]
    """Whole lines in UTF-8, with the number of rows in them."""
    separator: str
    decimal: str
    missing: Sequence[str]
    """What a gap among numbers may have said."""
    columns: Sequence[Cells]
    kept: Mask | None = None
    """Which of these rows are the sheet's, if not all."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """Named columns of cells, from any source."""

    names: Sequence[str]
    length: int
    column: Callable[[int], Cells]
    written: Callable[[Sequence[int], Rows | None], list[NDArray[Any]]]
    """Some columns as the source wrote them, in some rows or in all."""
    line: Callable[[int], int] | None = None
    """Where a row is in the source, if its number alone wouldn't find it."""
    line_name: str = "line {}"
    notes: tuple[Note, ...] = ()
    has_index: bool = False
    """The first column only labels the rows."""
    declared: Mapping[str, ColumnFormat] = field(default_factory=dict)
    """The columns whose type and values the file states, to be taken at its word."""
    earlier: Mapping[str, ColumnFormat] = field(default_factory=dict)
    """In an edited table, how each column was read before. That still holds."""
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """The columns of which it states only the kind."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """The columns that it marks as 'class', 'weight', 'meta' or 'ignore'."""
    decimal: str | None = None
    """The decimal mark, if the file's numbers show it."""
    usual_decimal: str = "."
    """The likelier mark in files of this sort."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values of each category that the source says is ordered."""
    stored_as: Mapping[str, str] = field(default_factory=dict)
    """See ColumnFormat."""
    headings: Sequence[object] = ()
    """What the names were made from."""
    head_rows: int = 0
    """How many rows at the top of a text file have a say in `decimal`."""
    counts: Floats | None = None
    """How many cases each row stands for, if not one."""
    form: Form | None = None
    verbatim: Verbatim | None = None

    @property
    def likeliest_decimal(self) -> str:
        return self.decimal or self.usual_decimal

    def uses(self, cells: Texts) -> NDArray[Any]:
        """How many cases have each of a column's distinct texts."""
        if self.counts is None:
            return cells.counts
        return np.bincount(cells.codes, self.counts, len(cells.distinct))

    def texts(self, index: int) -> Texts:
        """A column as it was written, even if it has been parsed."""
        return Texts.of(self.written([index], None)[0])

    @classmethod
    def of(cls, names: Sequence[str], columns: Sequence[Cells]) -> Sheet:
        def written(indices: Sequence[int], rows: Rows | None) -> list[NDArray[Any]]:
            some = (columns[i] if rows is None else columns[i].take(rows) for i in indices)
            return [as_texts(cells).spread() for cells in some]

        return cls(names, len(columns[0]) if columns else 0, columns.__getitem__, written)

    def untidy_heading(self, index: int) -> str | None:
        heading, name = self.headings[index] if self.headings else None, self.names[index]
        return heading if isinstance(heading, str) and heading != name == _tidy(heading) else None

    def row_name(self, row: int) -> str:
        place = f" ({self.line_name.format(self.line(row))})" if self.line else ""
        return f"row {row + 1}{place}"


def as_texts(cells: Cells) -> Texts:
    return cells if isinstance(cells, Texts) else Texts.of(cells)


def cells_of(series: pd.Series[Any]) -> Cells:
    """A frame's column. Float64 is shared, not copied, if it lies in one piece."""
    kind = series.dtype.kind
    if kind in "fiu":
        if isinstance(series.dtype, np.dtype):
            # numpy would copy a scattered column again at every node.
            return np.ascontiguousarray(series.to_numpy(np.float64))
        return series.to_numpy(np.float64, na_value=np.nan)
    if kind == "m":
        return cells_of(series.dt.total_seconds())
    if kind == "M" and not isinstance(series.dtype, pd.ArrowDtype):
        moments = series.to_numpy(f"datetime64[{series.dt.unit}]")
        if series.dt.unit in ("s", "ms"):  # These can hold a year that would wrap round.
            moments = moments.clip(*np.array([FIRST_SECOND, LAST_SECOND], "i8").view("M8[s]"))
        return moments.astype("datetime64[us]", copy=False)
    return Texts.of(series)


def cells_from(values: NDArray[Any]) -> Cells:
    """A column of Python's values, with '' for a gap."""
    filled = values != ""
    present = values[filled].tolist()
    types = set(map(type, present))
    if types <= {int, float} and (int not in types or max(map(abs, present)) < LARGEST_EXACT):
        return np.where(filled, values, np.nan).astype(np.float64)
    if bool in types and types & {int, float}:  # As keys, True and 1 are the same.
        values = np.array([str(v) if type(v) is bool else v for v in values.tolist()], object)
    return Texts.of(values)


def stored_number(value: object) -> float | None:
    """A value that is a number, or the seconds of a duration or a time of day."""
    if isinstance(value, time):
        value = datetime.combine(date.min, value, None) - datetime.min
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        return None
    # By way of Decimal, a whole number that is too large becomes infinity and not an error.
    return float(Decimal(value) if isinstance(value, int) else value)


def _kept(value: object) -> str:
    if (number := stored_number(value)) is None:
        return text_of(value)
    text = Stored(text_of(value))
    text.number, text.is_time = number, isinstance(value, time | timedelta)
    return text


def text_of(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float):
        return exact_number(value) if value == value else ""
    # pandas' gaps go by their names, since the Python export runs this without pandas.
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return value.isoformat() if isinstance(value, date) else str(value)


def text_at(cells: Cells, row: int) -> str:
    if isinstance(cells, Texts):
        return clean_text(cells.distinct[cells.codes[row]])
    return text_of(cells[row].item())


def column_names(headings: Iterable[object]) -> tuple[list[str], list[Note]]:
    """A name for every column, each different from the others."""
    tidy = list(map(_tidy, headings))
    check_width(len(tidy))
    taken, notes = set(tidy), []
    uses: dict[str, int] = {}
    names = []
    for position, heading in enumerate(tidy, 1):
        name = stem = heading or f"column {position}"
        uses[stem] = uses.get(stem, 0) + 1
        if uses[stem] > 1 or not heading:
            while name in taken:
                name = f"{stem} {max(uses[stem], 2)}"
                uses[stem] += name in taken
            taken.add(name)
            if heading:
                notes.append(Note(f"The name '{stem}' is repeated, so one is now '{name}'.", name))
        names.append(name)
    return names, notes


def _tidy(heading: object) -> str:
    return " ".join(clean_text(text_of(heading)).split())
