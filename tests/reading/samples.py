"""One small table, and ways to look at what was read."""

import io

import openpyxl

from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read
from tui_tree.reading.sources import Piped
from tui_tree.text import cell_text

HEADER = ["town", "price", "sold", "y"]
ROWS = [
    ["Málaga", "1234.5", "2024-01-31", "yes"],
    ["Zürich", "80", "2024-02-01", "no"],
    ["Málaga", "-7.25", "2023-12-25", "no"],
    ["Zürich", "", "2024-03-04", "yes"],
    ["Málaga", "950", "2022-07-14", "yes"],
]
CLEAN = {name: [row[index] for row in ROWS] for index, name in enumerate(HEADER)}
KINDS = ["categorical", "numeric", "date", "categorical"]


def text(separator=",", rows=(HEADER, *ROWS), end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def opened(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read(Piped(data), ReadOptions(**options))


def workbook(rows, merged=(), far=None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    if far:
        book.active[far] = "stray"
    book.save(out)
    return out.getvalue()


def one_column(cells, separator="\t", **options):
    rows = [["x", "y"], *([cell, "ab"[row % 2]] for row, cell in enumerate(cells))]
    return opened(text(separator, rows), **options)


def contents(table):
    return {c.name: [cell_text(c, row) for row in range(table.length)] for c in table.columns}


def kinds(reading):
    return [column.kind for column in reading.table.columns]


def notes(reading):
    return " ".join(note.text for note in reading.notes)


def assert_clean(reading):
    assert contents(reading.table) == CLEAN
    assert kinds(reading) == KINDS
