"""A file or a DataFrame becomes a table, with notes on how it was read."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.table import Kind, Table
from tui_tree.errors import UserError, match_name
from tui_tree.reading.cells import Sheet, Texts
from tui_tree.reading.columns import ColumnReader
from tui_tree.reading.databases.address import Kept, Login, require_extra
from tui_tree.reading.databases.fetched import Fetched
from tui_tree.reading.files import file_bytes, read_bytes
from tui_tree.reading.frames import read_frame, stored_types
from tui_tree.reading.layout import Expected
from tui_tree.reading.options import CHOICES, GUESS_FORM, ColumnFormat, ReadOptions
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Piped, Source, located, taken_in
from tui_tree.reading.typed import Typed, is_table_text


def read(
    source: Source, options: ReadOptions = GUESS_FORM, progress: Progress = unwatched
) -> Reading:
    _check(options)
    if isinstance(source, Login) and options.in_database:
        source = replace(source, database=replace(source.database, counts=True))
    source = taken_in(source, portion(progress, 0, 0.8))
    is_in_memory = isinstance(source, pd.DataFrame | Fetched)
    if isinstance(source, Kept) or (options.in_database and not is_in_memory):
        return _sampled(source, options, progress)
    options = replace(options, in_database=False)
    reading = _open(source, options, Expected(), portion(progress, 0, 0.8), is_sorted=True)
    sheet = reading._sheet
    if not sheet.length:
        has = "a header but no rows" if sheet.names else "no rows"
        raise UserError(f"The table is empty: it has {has}.")
    indices = range(sheet.has_index, len(sheet.names))
    if not indices:
        raise UserError("The table is empty: it has no columns.")
    return reading._understood(indices, portion(progress, 0.8, 1), {})


def by_rules_of(reading: Reading, options: ReadOptions) -> Reading:
    """The same source, as it was read for some saved work, which may be in format 1."""
    if options.old_rules == reading.options.old_rules or reading.fetched or reading.in_database:
        return reading
    data = reading._data
    source = reading.typed or (Piped(data) if isinstance(data, bytes) else data)
    again = read(source, replace(reading.options, old_rules=options.old_rules))
    return replace(again, name=reading.name, location=reading.location)


def read_like(
    source: Source,
    formats: Sequence[ColumnFormat],
    needed: Iterable[str],
    options: ReadOptions = GUESS_FORM,
    progress: Progress = unwatched,
    classes: Mapping[str, Sequence[str]] | None = None,
) -> Reading:
    """Read new data as the columns in `formats` were read, and under their names.

    A frame's table holds only the needed columns. `classes` has a tree's, under its target's name.
    """
    needed = dict.fromkeys(needed)
    marks = [f.decimal for f in formats if f.kind == Kind.NUMERIC]
    categorical = {f.name.lower() for f in formats if f.kind == Kind.CATEGORICAL}
    expected = Expected({f.name.lower() for f in formats}, marks, categorical)
    options = replace(options, categorical=(), numeric=(), date=(), order=())
    _check(options)
    reading = _open(
        taken_in(source, portion(progress, 0, 0.8)), options, expected, portion(progress, 0, 0.8)
    )
    sheet = reading._sheet
    like = _matched(sheet.names, formats)
    found = {format_.name for format_ in like.values()}
    if absent := [f"'{name}'" for name in needed if name not in found]:
        raise UserError(
            f"The new data lacks {'these columns' if absent[1:] else 'this column'}, "
            f"which the tree needs: {', '.join(absent)}."
        )
    if isinstance(source, pd.DataFrame):
        indices = [index for index in sorted(like) if like[index].name in needed]
    else:
        indices = [i for i in range(len(sheet.names)) if i in like or i >= sheet.has_index]
    reading = replace(reading, _like=like, _classes=classes or {})
    return reading._understood(indices, portion(progress, 0.8, 1), {})


def read_row(texts: Mapping[str, str], formats: Sequence[ColumnFormat]) -> Table:
    """One row that a user typed. A column that isn't given is missing."""
    names = [format_.name for format_ in formats]
    typed = {match_name(name, names): text for name, text in texts.items()}
    sheet = Sheet.of(names, [Texts(np.zeros(1, np.intp), [typed.get(n, "")]) for n in names])
    columns = []
    for index, like in enumerate(formats):
        reader = ColumnReader(sheet, index, GUESS_FORM, like=like)
        columns.append(reader.read().column)
        if reader.has_strays:
            number = f"a number in {like.unit}" if like.unit else "a number"
            wanted = "a date, such as 2024-01-31" if like.kind == Kind.DATE else number
            raise UserError(f"'{like.name}' needs {wanted}, not '{typed[like.name]}'.")
    return Table(tuple(columns), 1)


def _open(
    source: Source,
    options: ReadOptions,
    expected: Expected,
    progress: Progress,
    is_sorted: bool = False,
) -> Reading:
    """A database's rows are sorted to learn from, and left as they came to predict."""
    if isinstance(source, Fetched):
        database, frame = source.database, source.in_order if is_sorted else source.frame
        sheet = read_frame(frame)
        return Reading(database.name, database.address, options, sheet, frame, fetched=source)
    if isinstance(source, pd.DataFrame):
        sheet = read_frame(source)
        sheet = replace(sheet, stored_as=stored_types(source, sheet.names))
        return Reading("data", None, options, sheet, source)
    if isinstance(source, str) and is_table_text(source):
        source = Typed.new(source)
    if isinstance(source, Typed):
        sheet = source.sheet(options, expected, progress)
        return Reading(source.name, None, options, sheet, source.as_bytes(), typed=source)
    if not isinstance(source, str | os.PathLike | Piped):
        raise UserError(
            f"The data must be a path or a pandas DataFrame, not {type(source).__name__}."
        )
    known = options
    if isinstance(source, Piped):
        name, location, data = "standard input", None, source.data
    else:
        name, location, path = located(source)
        data = file_bytes(path, os.fspath(source))
        if location != str(path):
            known = replace(options, encoding="utf-8", separator=",")
    return Reading(name, location, options, read_bytes(data, known, expected, progress), data)


def _sampled(source: Source, options: ReadOptions, progress: Progress) -> Reading:
    require_extra("duckdb")
    from tui_tree.reading.databases.counting.opening import of_files
    from tui_tree.reading.databases.counting.reading import reading_of
    from tui_tree.reading.databases.counting.store import Store

    if isinstance(source, Store):
        return reading_of(source, options)
    if not isinstance(source, str | os.PathLike) or is_table_text(os.fspath(source)):
        raise UserError("--in-database needs a Parquet or CSV file, a folder, or a database.")
    name, location, path = located(source)
    return reading_of(of_files(path, os.fspath(source), name, location, options, progress), options)


def _check(options: ReadOptions) -> None:
    for name, choices in CHOICES.items():
        if (value := getattr(options, name)) not in (None, *choices):
            raise UserError(f"{name} can't be '{value}'. Choose from: {' '.join(choices)}")
    if (options.skip or 0) < 0:
        raise UserError("--skip needs a number of lines, 0 or more.")
    try:
        b" ".decode(options.encoding or "utf-8", "ignore")
    except LookupError:
        raise UserError(
            f"There is no encoding '{options.encoding}'. Try utf-8 or cp1252."
        ) from None


def _matched(names: Sequence[str], formats: Sequence[ColumnFormat]) -> dict[int, ColumnFormat]:
    """Each column's earlier format. An exact name comes before one in another letter case."""
    exact = {format_.name: format_ for format_ in formats}
    like = {index: exact.pop(name) for index, name in enumerate(names) if name in exact}
    loose = {_loosened(name): format_ for name, format_ in exact.items()}
    for index, name in enumerate(names):
        if index not in like and _loosened(name) in loose:
            like[index] = loose.pop(_loosened(name))
    return like


def _loosened(name: str) -> str:
    return name.casefold().replace("_", " ")
