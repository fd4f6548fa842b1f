"""A sheet whose lines each stand for a number of cases."""

from dataclasses import replace
from functools import cache

import numpy as np

from tui_tree.engine.table import Column, Floats, Kind
from tui_tree.reading.cells import Cells, Sheet, Texts
from tui_tree.reading.numbers import shown_decimal


def changes_counts(column: Column) -> bool:
    """Whether a column can count the lines, and gives any but one to each."""
    if column.kind is not Kind.NUMERIC:
        return False
    return bool((column.values >= 0).all() and column.values.any() and (column.values != 1).any())


def counted_sheet(sheet: Sheet, counts: Floats, others: list[int]) -> Sheet:
    """The sheet as its repeated rows would show it. Those have only the `others` of its columns."""
    counted = replace(sheet, counts=counts)
    if not sheet.head_rows:
        return counted
    lines = np.flatnonzero(counts)[: sheet.head_rows]
    repeats = counts[lines].clip(1, sheet.head_rows)
    head = sheet.written(others, lines[repeats.cumsum() - repeats < sheet.head_rows])
    decimal = shown_decimal({cell.strip() for cells in head for cell in cells})
    counted = replace(counted, decimal=decimal)
    if counted.likeliest_decimal == sheet.likeliest_decimal:
        return counted

    @cache
    def as_text(index: int) -> Cells:
        """Numbers that were parsed with the other mark have to be read again."""
        cells = sheet.column(index)
        return cells if isinstance(cells, Texts) else sheet.texts(index)

    return replace(counted, column=as_text)
