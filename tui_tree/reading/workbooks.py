"""Excel and OpenDocument workbooks."""

import io
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError, match_name
from tui_tree.reading.cells import Cells, Sheet, Texts, text_of
from tui_tree.reading.layout import Expected, find_layout
from tui_tree.reading.numbers import shown_decimal
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.reading.trimming import trimmed

_HEAD_ROWS = 100


def read_workbook(
    data: bytes, options: ReadOptions, expected: Expected, progress: Progress
) -> Sheet:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        worksheet, notes = _choose_sheet(workbook, options.sheet)
        progress(0.3)
        rows: list[list[Any]] = worksheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise UserError(
            f"The workbook can't be opened ({error}). Save it again, without a password."
        ) from error
    skip = options.skip or 0
    if not rows:
        raise UserError(f"The sheet '{worksheet.name}' is empty.")
    head = [[text_of(cell).strip() for cell in row] for row in rows[skip : skip + _HEAD_ROWS]]
    layout = find_layout(head, options, expected)
    start = skip + layout.start
    grid = np.array(rows[start:], object).reshape(-1, len(layout.headings))
    columns = []
    for index in range(len(layout.headings)):
        progress(0.6 + 0.4 * index / len(layout.headings))
        columns.append(_cells(grid[:, index]))
    typed = (cell for row in rows[start : start + _HEAD_ROWS] for cell in row if type(cell) is str)
    sheet = replace(
        Sheet.of(layout.headings, columns),
        place=lambda row: f"row {start + row + 1} of the sheet",
        notes=(*notes, *layout.notes),
        decimal=shown_decimal(typed),
    )
    return trimmed(sheet, options, expected)


def _cells(values: Any) -> Cells:
    filled = values != ""
    if set(map(type, values[filled])) <= {int, float}:
        return np.where(filled, values, np.nan).astype(np.float64)
    return Texts.of(values)


def _choose_sheet(
    workbook: CalamineWorkbook, wanted: str | None
) -> tuple[CalamineSheet, list[Note]]:
    names = workbook.sheet_names
    load = partial(workbook.get_sheet_by_name, load_merged_cells=False)
    if wanted is not None:
        wanted = str(wanted)
        if wanted not in names and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return load(names[int(wanted) - 1]), []
        return load(match_name(wanted, names, "sheet")), []
    shown = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ] or names
    if len(shown) == 1:
        return load(shown[0]), []
    # A cover sheet holds a line or two, where a table has rows and columns.
    tables = (sheet for sheet in map(load, shown) if sheet.width > 1 and sheet.height > 2)
    chosen = next(tables, None) or load(shown[0])
    others = ", ".join(islice((f"'{name}'" for name in shown if name != chosen.name), 8))
    return chosen, [Note(f"Read the sheet '{chosen.name}'. Use --sheet for another: {others}.")]
