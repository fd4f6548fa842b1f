"""The rows and columns of a file that aren't data: empty ones, totals, footnotes and an index."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Floats, Rows
from tui_tree.reading.categories import MISSING
from tui_tree.reading.cells import Cells, Sheet, Texts, column_names, text_at
from tui_tree.reading.identifiers import are_whole
from tui_tree.reading.layout import Expected, is_value, quoted
from tui_tree.reading.numbers import parse_numbers
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.text import counted

_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale?|totaal|sum|summe|suma|gesamt|insgesamt|итого|合计|合計)"
    r"\b.{0,12}",
    re.IGNORECASE,
)
_MOST_FOOTNOTES = 10
_MOST_LABELS = 10_000
# In a table this narrow, an empty row may well be a case of which nothing is known.
_NARROW = 3


def trimmed(sheet: Sheet, options: ReadOptions, expected: Expected) -> Sheet:
    """A sheet whose names are a file's headings, with only its data and a name for each column."""
    width = len(sheet.names)
    columns = [i for i in range(width) if sheet.names[i] or not _is_blank(sheet.column(i))]
    keep = np.ones(sheet.length, bool)
    notes = list(sheet.notes)
    if not (expected.names and len(columns) <= _NARROW):
        keep[_empty_rows(sheet, columns)] = False
    if len(repeats := _repeated_headers(sheet, columns)):
        keep[repeats] = False
        where = sheet.row_name(int(repeats[0]))
        notes.append(
            Note(f"Left out {counted(len(repeats), 'repeat')} of the header, from {where}.")
        )
    rows = np.flatnonzero(keep)
    if options.totals != "keep":
        rows = _without_ending(sheet, columns, rows, options, notes)
        notes += _inner_totals(sheet, columns, rows)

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

    place = sheet.place
    return replace(
        sheet,
        names=names,
        headings=headings,
        length=len(rows),
        column=cells.__getitem__,
        written=written,
        place=place if is_whole or place is None else lambda row: place(int(rows[row])),
        notes=(*notes, *naming_notes),
        has_index=has_index,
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


def _repeated_headers(sheet: Sheet, columns: list[int]) -> Rows:
    """Files joined end to end repeat their header. Over a few words, that could be data."""
    none = np.empty(0, np.intp)
    rows, is_telling = None, len(columns) > _NARROW
    for index in filter(sheet.names.__getitem__, columns):
        cells = sheet.column(index)
        if not isinstance(cells, Texts):
            return none
        if not len(rows := _rows_with(sheet.names[index], cells, rows)):
            return none
        is_telling = is_telling or is_value(text_at(cells, 0))
    return rows if rows is not None and is_telling else none


def _without_ending(
    sheet: Sheet, columns: list[int], rows: Rows, options: ReadOptions, notes: list[Note]
) -> Rows:
    """Leave out the footnotes at the end, and a totals row above them."""
    for _ in range(_MOST_FOOTNOTES):
        if len(rows) < 3:
            break
        cells = [sheet.column(index) for index in columns]
        last = [text_at(column, rows[-1]) for column in cells]
        is_total = options.totals == "drop" or _is_total(last, cells, rows, sheet)
        if not is_total and not _is_footnote(last, cells[0], rows[-1]):
            break
        notes.append(
            Note(
                f"Left out {sheet.row_name(int(rows[-1]))}, '{quoted(last)}', as "
                f"{'a totals row' if is_total else 'a footnote'}. Use --totals keep if it is data."
            )
        )
        rows = rows[:-1]
        if is_total:
            break
    return rows


def _inner_totals(sheet: Sheet, columns: list[int], rows: Rows) -> list[Note]:
    """A row that is labelled as a total, but isn't the last, is kept and pointed out."""
    if not columns or not isinstance(first := sheet.column(columns[0]), Texts):
        return []
    for code, text in enumerate(first.cleaned[:_MOST_LABELS]):
        if _TOTAL.fullmatch(text) and first.counts[code] == 1:
            for row in rows[first.codes[rows] == code].tolist():
                where = sheet.row_name(row)
                return [Note(f"'{text}' in {where} was kept as data. If it is a total, remove it.")]
    return []


def _occurs_once(cells: Cells, row: int) -> bool:
    return isinstance(cells, Texts) and cells.counts[cells.codes[row]] == 1


def _is_footnote(last: list[str], first: Cells, row: int) -> bool:
    if len(last) < 2 or any(last[1:]) or not _occurs_once(first, row) or is_value(last[0]):
        return False
    is_remark = last[0].startswith(("#", "*", "(", "```", "\x1a")) or ": " in last[0]
    return is_remark or (len(last) > _NARROW and " " in last[0])


def _is_total(last: list[str], columns: list[Cells], rows: Rows, sheet: Sheet) -> bool:
    pairs = list(zip(last, columns, strict=True))
    words = [(text, cells) for text, cells in pairs if text.strip("-") and not is_value(text)]
    words = [(text, cells) for text, cells in words if text not in MISSING]
    if not all(_occurs_once(cells, rows[-1]) for _, cells in words):
        return False
    is_labelled = bool(words and _TOTAL.fullmatch(next(filter(None, last))))
    has_gaps = not all(last)
    if not is_labelled and len(words) > 1:
        return False
    if is_labelled and (has_gaps or any(text.lower() in ("total", "totals") for text, _ in words)):
        return True
    numeric = [cells for text, cells in pairs if is_value(text)]
    sums = (_is_sum(_numbers(cells, sheet)[rows]) for cells in numeric)
    enough = len(numeric) > (not has_gaps and not words)
    return any(sums) if is_labelled else len(rows) > 5 and enough and all(sums)


def _numbers(cells: Cells, sheet: Sheet) -> Floats:
    if not isinstance(cells, Texts):
        return cells
    numbers = parse_numbers(cells.cleaned, None, sheet.decimal, sheet.usual_decimal)
    return numbers.values.take(cells.codes)


def _is_sum(values: Floats) -> bool:
    above = values[:-1][np.isfinite(values[:-1])]
    return bool(np.count_nonzero(above) > 1 and np.isclose(above.sum(), values[-1], 1e-6, 0))


def _is_index(headings: list[str], first: Cells) -> bool:
    if headings[0] not in ("", "Unnamed: 0") or not any(headings[1:]):
        return False
    if isinstance(first, Texts):
        return len(first.distinct) == len(first) or all(map(str.isdecimal, first.cleaned))
    return are_whole(first)
