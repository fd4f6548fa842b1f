"""Excel and OpenDocument workbooks."""

import io
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError, match_name
from tui_tree.reading.cells import Sheet, cells_from, text_of
from tui_tree.reading.formats import ZIP
from tui_tree.reading.layout import Expected, find_layout
from tui_tree.reading.numbers import shown_decimal
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.reading.sheet_xml import Merge, OpenDocument, check_excel_sheet
from tui_tree.reading.trimming import trimmed

_HEAD_ROWS = 100
_DAMAGE = (CalamineError, BadZipFile, zlib.error, ParseError, ExpatError, KeyError, ValueError)


def read_workbook(
    data: bytes, options: ReadOptions, expected: Expected, progress: Progress
) -> Sheet:
    try:
        grid, merges, notes = _load(data, options.sheet)
    except UserError:
        raise
    except _DAMAGE as error:
        raise UserError(
            f"The workbook can't be opened ({error}). Save it again, without a password."
        ) from error
    progress(0.6)
    skip, merges = options.skip or 0, [] if options.old_rules else merges
    # A title or a footnote that is merged across the table is known by being one cell.
    _fill(grid, ((first, (last[0], first[1])) for first, last in merges))
    head = [[text_of(cell).strip() for cell in row] for row in grid[skip : skip + _HEAD_ROWS]]
    layout = find_layout(head, options, expected)
    left = next(index for index in range(grid.shape[1]) if any(row[index] for row in head))
    _fill(grid, ((a, z) for a, z in merges if a[1] > left or z[0] > a[0]))
    start = skip + layout.start
    columns = []
    for index in range(len(layout.headings)):
        progress(0.6 + 0.4 * index / len(layout.headings))
        columns.append(cells_from(grid[start:, index]))
    typed = (cell for cell in grid[start : start + _HEAD_ROWS].flat if type(cell) is str)
    sheet = replace(
        Sheet.of(layout.headings, columns),
        line=lambda row: start + row + 1,
        line_name="row {} of the sheet",
        notes=(*notes, *layout.notes),
        decimal=shown_decimal(typed),
    )
    return trimmed(sheet, layout, options, expected)


def _load(data: bytes, wanted: str | None) -> tuple[NDArray[Any], list[Merge], list[Note]]:
    archive = ZipFile(io.BytesIO(data)) if data.startswith(ZIP) else None
    document = OpenDocument(archive) if archive and "content.xml" in archive.namelist() else None
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def load(name: str) -> CalamineSheet:
        if archive:
            check_excel_sheet(archive, name)
        return workbook.get_sheet_by_name(name, load_merged_cells=not document)

    sheet, notes = _choose_sheet(workbook, load, wanted)
    merges = document.merges.get(sheet.name, []) if document else sheet.merged_cell_ranges
    if not (rows := sheet.to_python(skip_empty_area=False)):
        raise UserError(f"The sheet '{sheet.name}' is empty.")
    return np.array(rows, object), merges, notes


def _fill(grid: NDArray[Any], merges: Iterable[Merge]) -> None:
    for (top, left), (bottom, right) in merges:
        if (cells := grid[top : bottom + 1, left : right + 1]).size:
            cells[:] = cells[0, 0]


def _choose_sheet(
    workbook: CalamineWorkbook, load: Callable[[str], CalamineSheet], wanted: str | None
) -> tuple[CalamineSheet, list[Note]]:
    names = workbook.sheet_names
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
