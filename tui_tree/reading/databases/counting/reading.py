"""A store's sample as a reading, whose categories are those of the whole table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_tree.engine.conditions import AllOf, Condition
from tui_tree.engine.table import Column, Ints, Kind
from tui_tree.errors import UserError, match_name
from tui_tree.reading.categories import MISSING
from tui_tree.reading.cell_parser import FIRST_SECOND, LAST_SECOND
from tui_tree.reading.cells import Cells, Sheet, Texts
from tui_tree.reading.columns import is_empty
from tui_tree.reading.databases.counting.fields import (
    Field,
    Listed,
    Numbers,
    exactly,
    has_value,
    places_among,
)
from tui_tree.reading.databases.counting.grouping import floats, ints
from tui_tree.reading.databases.counting.store import MOST_LISTED, Drawn, Held, Store
from tui_tree.reading.databases.counting.terms import Terms
from tui_tree.reading.numbers import missing_codes
from tui_tree.reading.options import ColumnFormat, Note, ReadOptions
from tui_tree.reading.reading import Reading


@dataclass(frozen=True, eq=False)
class InDatabase:
    """What a reading of a sample stands for."""

    store: Store
    terms: Terms
    sample: Drawn
    where: tuple[Condition, object] | None = None
    """The condition that the sample was drawn under and, if it is the filter, its formulas."""

    def read_again(self, options: ReadOptions) -> Reading:
        return reading_of(self.store, options)


@dataclass(frozen=True, eq=False)
class Listing(Texts):
    """A column's distinct texts, each counted as often as the table has it."""

    lines: Ints

    @property
    def counts(self) -> Ints:
        return self.lines


class Unnumbered(Sheet):
    def row_name(self, row: int) -> str:
        return "some rows"


def reading_of(store: Store, options: ReadOptions, sample: Drawn | None = None) -> Reading:
    sample = store.sample if sample is None else sample
    listings = store.listings(_to_list(store, options))
    keys = {index: _keys(found, store.held[index]) for index, found in listings.items()}
    cells = [
        _listing(*keys[at], held) if at in keys else _cells(sample.columns[at], held)
        for at, held in enumerate(store.held)
    ]
    places = {index: places_among(keys[index][0], sample.columns[index]) for index in keys}
    shown = [
        Texts(places[at], each.distinct) if isinstance(each, Listing) else each
        for at, each in enumerate(cells)
    ]
    options = replace(options, in_database=True)
    listed = Reading.of(store.name, store.location, options, _sheet(store, cells))
    fields: dict[str, Field] = {}
    left_out = {}
    for at, (column, format_) in enumerate(zip(listed.table.columns, listed.formats, strict=True)):
        if at in keys:
            fields[column.name] = Listed(store.column(at), keys[at][0], column)
        elif store.held[at] is Held.TEXT or column.is_categorical:
            left_out[column.name] = _why_left_out(column)
        else:
            fields[column.name] = Numbers(_without_codes(store.column(at), format_))
    terms = Terms(store.engine, store.rows, fields, left_out)
    sheet = _sheet(store, shown)
    notes = (*sheet.notes, *(Note(text, name) for name, text in left_out.items()))
    sheet = replace(sheet, length=len(sample), notes=notes)
    return listed.sampled(sheet, places, InDatabase(store, terms, sample))


def _to_list(store: Store, options: ReadOptions) -> list[int]:
    """The columns that are text, or are to be read as another kind than they are held as."""
    stated = store.described.kinds if store.described else {}
    asked = dict(stated) | {
        match_name(name, store.names): kind for kind in Kind for name in getattr(options, kind)
    }
    asked |= {match_name(name, store.names): Kind.CATEGORICAL for name, _ in options.order}
    own = {Held.NUMBER: Kind.NUMERIC, Held.TIME: Kind.NUMERIC, Held.DATE: Kind.DATE}
    return [
        index
        for index, (name, held) in enumerate(zip(store.names, store.held, strict=True))
        if held not in own or asked.get(name, own[held]) is not own[held]
    ]


def _keys(listing: pa.Table, held: Held) -> tuple[pa.Array, Ints]:
    """In order and then NULL, with the lines that have each."""
    kind = pa.string() if held is Held.TEXT else pa.float64()
    listing = pa.table({"key": listing["key"].cast(kind), "lines": listing["lines"]})
    known = listing.filter(pc.is_valid(listing["key"])).sort_by("key")
    keys = known["key"] if held is Held.TEXT else pc.add(known["key"], 0.0)
    lines = ints(known["lines"])
    gaps = ints(listing["lines"]).sum() - lines.sum()
    return pa.concat_arrays([*keys.chunks, pa.nulls(1, kind)]), np.append(lines, gaps)


def _listing(keys: pa.Array, lines: Ints, held: Held) -> Listing:
    cells = _cells(pa.chunked_array([keys]), held)
    texts = cells if isinstance(cells, Texts) else Texts.of(cells)
    return Listing(np.arange(len(keys)), texts.spread().tolist(), lines)


def _cells(values: pa.ChunkedArray, held: Held) -> Cells:
    if held is Held.TEXT:
        return Texts.of(values.to_pandas())
    if held is Held.TRUTH:
        return Texts.of(pd.Series(values.cast(pa.bool_()).to_pylist(), dtype=object))
    numbers = floats(values)
    if held is not Held.DATE:
        return numbers
    microseconds = np.rint(numbers.clip(FIRST_SECOND, LAST_SECOND) * 1e6)
    moments: NDArray[Any] = microseconds.astype("datetime64[us]")
    return moments


def _sheet(store: Store, cells: Sequence[Cells]) -> Sheet:
    sheet = Unnumbered.of(store.names, cells)
    times = {
        name: ColumnFormat(name, Kind.NUMERIC.value, MISSING, has_times=True)
        for name, held in zip(store.names, store.held, strict=True)
        if held is Held.TIME
    }
    said = store.described or sheet
    return replace(
        sheet,
        headings=store.headings,
        notes=(*said.notes, *store.notes),
        earlier={**times, **said.earlier},
        kinds=said.kinds,
        roles=said.roles,
        orders=said.orders,
        decimal=said.decimal,
        usual_decimal=said.usual_decimal,
    )


def _without_codes(value: ibis.Value, format_: ColumnFormat) -> ibis.Value:
    """Less the numbers that --missing names."""
    if format_.missing == MISSING or format_.kind != Kind.NUMERIC:
        return value
    for code in missing_codes(format_.missing, format_.decimal):
        value = value.nullif(exactly(code)) if np.isfinite(code) else value
    return value


def _why_left_out(column: Column) -> str:
    many = f"'{column.name}' has over {MOST_LISTED:,} values"
    if column.is_categorical:
        return f"{many}, too many categories to count in the database, so it is left out."
    return f"{many}, which the database holds as text, so it is left out. Cast it in a query."


def under_filter(reading: Reading, where: Sequence[str]) -> Reading:
    """With a sample of just the rows that meet the filter, which may keep very few."""
    assert reading.in_database
    own, shape = reading.in_database, reading.shape
    wanted = (shape.where, shape.formulas_for(shape.filter_columns)) if shape.where else None
    if wanted == own.where:
        return reading
    sample = own.store.drawn(own.terms.shaped(shape).meets(shape.where)) if shape.where else None
    if sample is not None and not len(sample):
        raise UserError(f"No row has {' and '.join(where)}.")
    return _with_sample(reading, sample, wanted)


def with_values_of(reading: Reading, target: str) -> Reading:
    """If the sample has missed the target's few values, with one of the rows that have them."""
    assert reading.in_database
    own, shape = reading.in_database, reading.shape
    column = reading.table[match_name(target, reading.table.by_name)]
    if len(own.sample) == own.sample.out_of or not is_empty(column):
        return reading
    known = has_value(column.name)
    wanted = AllOf((shape.where, known)) if shape.where else known
    if not len(sample := own.store.drawn(own.terms.shaped(shape).meets(wanted))):
        return reading
    # It still stands for the rows with no value too, so it must go on being called a sample.
    return _with_sample(reading, replace(sample, out_of=own.sample.out_of), (wanted, None))


def _with_sample(
    reading: Reading, sample: Drawn | None, where: tuple[Condition, object] | None
) -> Reading:
    assert reading.in_database
    again = reading_of(reading.in_database.store, reading.options, sample)
    assert again.in_database
    return replace(again, in_database=replace(again.in_database, where=where)).shaped(reading.shape)
