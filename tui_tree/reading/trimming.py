"""The rows and columns of a file that aren't data: empty ones, repeated headers and an index."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Rows
from tui_tree.reading.cells import Cells, Sheet, Texts, column_names, text_at
from tui_tree.reading.endings import Ending
from tui_tree.reading.identifiers import are_whole
from tui_tree.reading.layout import Expected, Layout
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.reading.top import is_value
from tui_tree.text import counted

# In a table this narrow, an empty row may well be a case of which nothing is known.
_NARROW = 3


def trimmed(sheet: Sheet, layout: Layout, options: ReadOptions, expected: Expected) -> Sheet:
    """A sheet whose names are a file's headings, with only its data and a name for each column."""
    width = len(sheet.names)
    columns = [i for i in range(width) if sheet.names[i] or not _is_blank(sheet.column(i))]
    keep = np.ones(sheet.length, bool)
    notes = list(sheet.notes)
    if not (expected.names and len(columns) <= _NARROW):
        keep[_empty_rows(sheet, columns)] = False
    if len(repeats := _repeated_headers(sheet, columns, options.old_rules)):
        keep[repeats] = False
        where = sheet.row_name(int(repeats[0]))
        notes.append(
            Note(f"Left out {counted(len(repeats), 'repeat')} of the header, from {where}.")
        )
    ending = Ending(sheet, columns, np.flatnonzero(keep), options)
    rows = ending.rows
    notes += ending.notes

    headings = [sheet.names[index] for index in columns]
    names, naming_notes = column_names(headings)
    is_whole = len(rows) == sheet.length
    cells = [sheet.column(i) if is_whole else sheet.column(i).take(rows) for i in columns]
    has_index = options.index != "keep" and len(columns) > 1 and _is_index(headings, cells[0])
    if has_index:
        text = (
            "Left out the unnamed first column, which labels the rows. Use --index keep to use it."
        )
        notes.append(Note(text))

    def written(indices: Sequence[int], some: Rows | None) -> list[NDArray[Any]]:
        source_rows = some if is_whole else rows if some is None else rows[some]
        return sheet.written([columns[index] for index in indices], source_rows)

    verbatim = sheet.verbatim if len(columns) == width else None
    if verbatim and not is_whole:
        verbatim = replace(verbatim, kept=np.bincount(rows, minlength=sheet.length) > 0)
    line, pairs = sheet.line, list(zip(names, headings, strict=True))
    return replace(
        sheet,
        names=names,
        headings=headings,
        length=len(rows),
        column=cells.__getitem__,
        written=written,
        line=line if is_whole or line is None else lambda row: line(int(rows[row])),
        kinds={name: layout.kinds[h] for name, h in pairs if h in layout.kinds},
        roles={name: layout.roles[h] for name, h in pairs if h in layout.roles},
        notes=(*notes, *naming_notes),
        has_index=has_index,
        form=sheet.form and replace(sheet.form, columns=columns),
        verbatim=verbatim,
    )


def _is_blank(cells: Cells) -> bool:
    return not any(cells.cleaned) if isinstance(cells, Texts) else bool(np.isnan(cells).all())


def _rows_with(text: str, cells: Texts, rows: Rows | None) -> Rows:
    matches = np.array([cleaned == text for cleaned in cells.cleaned], bool)
    if not matches.any():
        return np.empty(0, np.intp)
    return (
        np.flatnonzero(matches[cells.codes]) if rows is None else rows[matches[cells.codes[rows]]]
    )


def _empty_rows(sheet: Sheet, columns: list[int]) -> Rows:
    rows = np.arange(sheet.length)
    numeric = []
    for index in columns:
        if isinstance(cells := sheet.column(index), Texts):
            rows = _rows_with("", cells, rows)
        else:
            rows = rows[np.isnan(cells[rows])]
            numeric.append(index)
        if not len(rows):
            return rows
    # Numbers no longer show whether their cell was empty or said NA.
    written = [_rows_with("", Texts.of(texts), None) for texts in sheet.written(numeric, rows)]
    blanks = np.bincount(np.concatenate([rows[:0], *written]), minlength=len(rows))
    return rows.compress(blanks == len(numeric))


def _repeated_headers(sheet: Sheet, columns: list[int], old_rules: bool) -> Rows:
    """Files joined end to end repeat their header. If every name is also a value, it is data."""
    none = np.empty(0, np.intp)
    rows, named = None, []
    for index in filter(sheet.names.__getitem__, columns):
        cells = sheet.column(index)
        if not isinstance(cells, Texts):
            return none
        if not len(rows := _rows_with(sheet.names[index], cells, rows)):
            return none
        named.append((sheet.names[index], cells))
    if rows is None:
        return none
    if old_rules:
        is_telling = len(columns) > _NARROW or any(is_value(text_at(c, 0)) for _, c in named)
    else:
        is_telling = any(
            len(cells.distinct) > 2 and len(_rows_with(name, cells, None)) == len(rows)
            for name, cells in named
        )
    return rows if is_telling else none


def _is_index(headings: list[str], first: Cells) -> bool:
    if headings[0] not in ("", "Unnamed: 0") or not any(headings[1:]):
        return False
    if isinstance(first, Texts):
        return len(first.distinct) == len(first) or all(map(str.isdecimal, first.cleaned))
    return are_whole(first)
