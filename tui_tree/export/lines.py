"""A source's rows as lines of CSV. Where a text file's own line will do, no cell is made again.

The reader has parsed every cell already, so a text that needs care is known by its row. What is
left to find in the bytes is how the cells were wrapped: in quotes, spaces and line endings.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.parallel import for_each
from tui_tree.engine.table import Mask, Rows
from tui_tree.export.spreadsheet import csv_cell, csv_rows, needing_care
from tui_tree.reading.cells import Texts, Verbatim
from tui_tree.reading.reading import Reading

PIECE_BYTES = 500_000
_LINE_END = re.compile(b"\n")
Bytes = NDArray[np.uint8]
_COMMA, _QUOTE, _SPACE, _END = b'," \n'


def csv_lines(reading: Reading, most: int) -> Iterator[tuple[Rows, list[str]]]:
    """All the rows in order, up to `most` at a time, each as `csv_rows` would write its cells."""
    own = reading.verbatim
    unknown = [np.full(reading.table.length, "", object)]
    first = 0
    for known in _own_lines(own) if own and _may_pass(own) else unknown:
        for start in range(0, len(known), most):
            lines = known[start : start + most]
            rows = first + start + np.arange(len(lines))
            if (are_lacking := lines == "").any():
                lines = lines.copy()
                lines[are_lacking] = csv_rows(reading.cells(rows[are_lacking]))
            yield rows, lines.tolist()
        first += len(known)


def _may_pass(own: Verbatim) -> bool:
    return own.separator in ",;|\t" and len(own.columns) > 1


def _own_lines(own: Verbatim) -> Iterator[NDArray[Any]]:
    """Each block's lines, with '' for any that has to be made from its cells."""
    are_unfit, first = _unfit_rows(own), 0
    for text, length in own.blocks:
        pieces = for_each(partial(_lines_in, own), list(_pieces(text)))
        found = chain.from_iterable(pieces) if all(pieces) else ()
        lines = np.fromiter(filter(None, found), object)
        if len(lines) != length:  # A cell may hold several lines.
            lines = np.full(length, "", object)
        lines[are_unfit[first : first + length]] = ""
        yield lines if own.kept is None else lines[own.kept[first : first + length]]
        first += length


def _pieces(block: memoryview) -> Iterator[memoryview]:
    """Runs of whole lines, small enough to stay in the processor's cache."""
    while found := _LINE_END.search(block, PIECE_BYTES):
        yield block[: found.end()]
        block = block[found.end() :]
    yield block


def _lines_in(own: Verbatim, piece: memoryview) -> list[str]:
    """At least a blank one, unless they are in doubt."""
    text = _respelled(piece, own)
    return text.decode().split("\n") if text else []


def _unfit_rows(own: Verbatim) -> Mask:
    """Those with a cell that is guarded, or that may lack the quotes that it needs."""
    has_unfit_gaps = bool(_unfit(list(own.missing), own.separator))
    found = np.zeros(len(own.columns[0]), bool)
    for cells in own.columns:
        if not isinstance(cells, Texts):
            # -inf looks like a formula.
            found |= ~np.isfinite(cells) if has_unfit_gaps else np.isinf(cells)
        elif codes := _unfit(cells.distinct, own.separator):
            found |= np.isin(cells.codes, codes)
    return found


def _unfit(texts: list[str], separator: str) -> list[int]:
    def is_fit(text: str) -> bool:
        written = csv_cell(text)
        if separator == "," and ("," in text or '"' in text):
            return not written.startswith("\"'")  # The file must have had it in quotes too.
        return written == text and separator not in text

    suspects = range(len(texts)) if separator == "|" else needing_care(texts)
    return [code for code in suspects if not is_fit(texts[code])]


def _respelled(piece: memoryview, own: Verbatim) -> bytes:
    """Some lines with commas between their cells and no needless quotes. Nothing, if in doubt."""
    text = b"".join([b"\n", piece, b"\n"])
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
    if own.decimal != "." and b"," in text:
        return b""
    # pandas allows white space around a number, even inside its quotes.
    if own.separator == "\t" and b'"' in text and _has_tab_in_quotes(text):
        return b""
    if own.separator != ",":
        text = text.replace(own.separator.encode(), b",")
    if any(mark in text for mark in b"\0\t\v\f\r"):
        return b""
    if _QUOTE not in text and _SPACE not in text:
        return text
    data = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    spaces, needless = _leading_spaces(data, quotes), _needless_quotes(data, quotes)
    if spaces is None or needless is None:
        return b""
    if not len(spaces) and not len(needless):
        return text
    marked = data.copy()
    marked[spaces] = marked[needless] = 0
    return marked.tobytes().translate(None, b"\0")


def _has_tab_in_quotes(text: bytes) -> bool:
    data = np.frombuffer(text, np.uint8)
    return bool(_hold(data == ord("\t"), np.flatnonzero(data == _QUOTE)).any())


def _hold(marks: Mask, quotes: Rows) -> Mask:
    """Whether each pair of quotes has a marked byte between them."""
    return np.asarray(np.logical_or.reduceat(marks, quotes)[::2])


def _leading_spaces(data: Bytes, quotes: Rows) -> Rows | None:
    """The space that a cell starts with, which isn't read. None for several, or for 1e 5."""
    spaces = np.flatnonzero(data == _SPACE)
    exponents = spaces[data[spaces - 1] | 32 == ord("e")]
    if np.isin(data[exponents - 2], list(b".0123456789")).any():
        return None
    spaces = spaces[np.isin(data[spaces - 1], (_COMMA, _END))]
    spaces = spaces[quotes.searchsorted(spaces) % 2 == 0]
    return None if (data[spaces + 1] == _SPACE).any() else spaces


def _needless_quotes(data: Bytes, quotes: Rows) -> Rows | None:
    """Those around no comma, quote or line break. None if there is a stray one, as in 5'10"."""
    if len(quotes) % 2:
        return None
    before, after = data[quotes[::2] - 1], data[quotes[1::2] + 1]
    for beside in (before, after):
        if not ((beside == _COMMA) | (beside == _END) | (beside == _QUOTE)).all():
            return None
    are_needed = _hold((data == _COMMA) | (data == _END), quotes)
    are_needed |= (before == _QUOTE) | (after == _QUOTE)
    return quotes[~are_needed.repeat(2)]
