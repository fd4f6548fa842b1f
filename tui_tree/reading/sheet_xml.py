"""What calamine doesn't tell of a workbook: a sheet's size before it is loaded, and the merged
cells of an OpenDocument one."""

import posixpath
import re
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from tui_tree.reading.limits import check_spread

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, as (row, column) from 0."""

FAR_CELL = "Delete any stray cells far from the table."
_FILLED = rb'"[^<>/]*+><[^/]'
_COLUMNS = re.compile(rb' r="([A-Z]{1,3})[0-9]++' + _FILLED)
_LAST_ROW = re.compile(rb'.* r="[A-Z]{1,3}([0-9]{1,9})' + _FILLED, re.DOTALL)


def check_excel_sheet(archive: ZipFile, name: str) -> None:
    """The size that a sheet declares includes cells that only have a colour, so it won't do."""
    book, links = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    if not {book, links} <= set(archive.namelist()):
        return
    sheets = ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet")
    ids = {v for s in sheets if s.get("name") == name for k, v in s.items() if k.endswith("}id")}
    rows = columns = filled = 0
    for link in ElementTree.fromstring(archive.read(links)):
        if link.get("Id") not in ids:
            continue
        with archive.open(posixpath.join("/xl", link.get("Target", ""))[1:]) as sheet:
            rest = b""
            while piece := sheet.read(2**20):
                # The last cell of a piece may be cut short, so it is looked at again.
                text, rest = rest + piece, piece[-100:]
                if last := _LAST_ROW.match(text):
                    letters = _COLUMNS.findall(text)
                    rows, filled = max(rows, int(last[1])), filled + len(letters)
                    columns = max(columns, *map(_column_number, set(letters)))
    check_spread(rows, columns, filled, FAR_CELL)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


class OpenDocument:
    """One walk through all the sheets, since calamine loads them all at once."""

    def __init__(self, archive: ZipFile) -> None:
        self.merges: dict[str, list[Merge]] = {}
        self._start_sheet("")
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        with archive.open("content.xml") as content:
            parser.ParseFile(content)

    def _start_sheet(self, name: str) -> None:
        self._merges = self.merges.setdefault(name, [])
        self._row = self._next_row = self._column = self._width = self._filled = 0

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        def number(name: str) -> int:
            return int(attributes.get(f"table:number-{name}", 1))

        if tag == "table:table":
            self._start_sheet(attributes.get("table:name", ""))
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += number("rows-repeated")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            row, column = self._row, self._column
            self._column += number("columns-repeated")
            if "office:value-type" not in attributes:
                return
            self._width, self._filled = max(self._width, self._column), self._filled + 1
            check_spread(self._next_row, self._width, self._filled, FAR_CELL)
            last = row + number("rows-spanned") - 1, column + number("columns-spanned") - 1
            if last != (row, column):
                self._merges.append(((row, column), last))
