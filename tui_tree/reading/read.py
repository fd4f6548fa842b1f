"""A file or a DataFrame becomes a table."""

from __future__ import annotations

import hashlib
import io
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.table import Column, Kind, Rows, Table
from tui_tree.errors import UserError, match_name
from tui_tree.reading.bundled import bundled_set
from tui_tree.reading.categories import clean_text
from tui_tree.reading.options import ColumnFormat, Note, ReadOptions

MISSING = ("?", "N/A", "NaN", "null")


@dataclass(frozen=True)
class Piped:
    """Standard input that was already read."""

    data: bytes


Source = str | os.PathLike[str] | pd.DataFrame | Piped


@dataclass(frozen=True, eq=False)
class Reading:
    table: Table
    formats: tuple[ColumnFormat, ...]
    notes: tuple[Note, ...]
    name: str
    location: str | None
    options: ReadOptions
    frame: pd.DataFrame

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.frame.to_csv().encode()).hexdigest()

    def cells(self, rows: Rows | None = None) -> pd.DataFrame:
        return self.frame if rows is None else self.frame.iloc[rows]

    def row_name(self, row: int) -> str:
        return f"row {row + 1}"

    def with_kinds(self, options: ReadOptions) -> Reading:
        return replace(read(self.frame, options), name=self.name, location=self.location)


def read(
    source: Source, options: ReadOptions = ReadOptions(), progress: Progress = unwatched
) -> Reading:
    name, location = "data", None
    if isinstance(source, pd.DataFrame):
        frame = source
    else:
        if source == "-":
            source = Piped(sys.stdin.buffer.read())
        if isinstance(source, Piped):
            data = source.data
        else:
            bundled = bundled_set(os.fspath(source))
            path = bundled.path if bundled else Path(source).absolute()
            if not path.is_file():
                raise UserError(f"There is no file '{source}'.")
            name, location, data = (
                path.stem,
                bundled.name if bundled else str(path),
                path.read_bytes(),
            )
        frame = pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False)
    categorical = [match_name(name, map(str, frame)) for name in options.categorical]
    columns = tuple(_column(str(name), cells, name in categorical) for name, cells in frame.items())
    formats = tuple(ColumnFormat(c.name, c.kind.value, MISSING) for c in columns)
    return Reading(Table(columns, len(frame)), formats, (), name, location, options, frame)


def _column(name: str, cells: pd.Series, categorical: bool) -> Column:
    if cells.dtype.kind in "fiu" and not categorical:
        return Column(name, Kind.NUMERIC, cells.to_numpy(float))
    codes, distinct = pd.factorize(cells)
    texts = [clean_text(str(text)) for text in distinct] + [""]
    texts = ["" if text in MISSING else text for text in texts]
    try:
        if not categorical:
            numbers = [float("nan" if text in ("", "NA") else text) for text in texts]
            return Column(name, Kind.NUMERIC, np.array(numbers)[codes])
    except ValueError:
        pass
    levels = sorted(set(texts) - {""})
    code_of = {level: code for code, level in enumerate([*levels, ""])}
    recode = np.array([code_of[text] for text in texts], np.min_scalar_type(len(levels)))
    return Column(name, Kind.CATEGORICAL, recode[codes], tuple(levels))


def read_like(
    source: Source,
    formats: Sequence[ColumnFormat],
    needed: Iterable[str],
    options: ReadOptions = ReadOptions(),
    progress: Progress = unwatched,
) -> Reading:
    reading = read(source, options, progress)
    names = reading.table.by_name
    if absent := [name for name in needed if name not in names]:
        raise UserError(f"{reading.name} lacks these columns: {', '.join(absent)}.")
    kept = tuple(f.name for f in formats if f.kind == Kind.CATEGORICAL and f.name in names)
    return reading.with_kinds(replace(options, categorical=kept))


def read_row(texts: Mapping[str, str], formats: Sequence[ColumnFormat]) -> Table:
    return read_like(
        pd.DataFrame({f.name: [texts.get(f.name, "")] for f in formats}), formats, ()
    ).table
