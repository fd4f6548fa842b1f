"""The lines under a header, parsed by pandas in blocks and on threads."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tui_tree.engine.parallel import for_each
from tui_tree.engine.progress import Progress, portion
from tui_tree.engine.table import Rows
from tui_tree.errors import UserError
from tui_tree.reading.cells import Cells, Sheet, Texts, Verbatim
from tui_tree.reading.codes import are_padded, count_padded
from tui_tree.reading.identifiers import are_whole
from tui_tree.reading.limits import check_spread
from tui_tree.reading.options import Note
from tui_tree.reading.top import is_comment

BLOCK_BYTES = 8_000_000
# Each column of each block has a fixed cost, so wide tables get larger blocks.
_BLOCK_BYTES_A_COLUMN = 8_000
_WIDE = 100
# Finding a block's lines costs about as much as parsing this share of them as text.
_WORTH_SKIPPING = 0.1

csv.field_size_limit(2**31 - 1)


class Hint(Enum):
    """What a column seems to hold. It changes the speed of reading, never the result."""

    NUMBERS = None
    WORDS = "category"
    ANYTHING = "object"


class RaggedError(Exception):
    """A line has too many cells, or a quote is never closed."""


class OddLine(NamedTuple):
    first: int
    last: int
    cells: int
    filled: int
    """The position of its last cell that holds anything."""
    is_comment: bool


class _Block(NamedTuple):
    start: int
    end: int
    rows: int = 0


def records(
    lines: Iterable[str], separator: str, quote: str = '"', escape: str | None = None
) -> Iterator[tuple[list[str], int]]:
    """Each record, with the number of lines read so far."""
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, escapechar=escape, skipinitialspace=True
    )
    try:
        for record in reader:
            yield record, reader.line_num
    except csv.Error as error:
        raise UserError(f"Line {reader.line_num} can't be read as a row of a table.") from error


@dataclass(frozen=True, eq=False)
class Body:
    data: bytes = field(repr=False)
    start: int
    lines_above: int
    separator: str
    width: int
    decimal: str
    missing: Sequence[str]
    quote: str = '"'
    escape: str | None = None

    def sheet(self, headings: list[str], hints: list[Hint], progress: Progress) -> Sheet:
        written_at_most = len(self.data) - self.start
        check_spread(self.line_count, self.width, written_at_most, "Check its header.")
        wanted = dict(enumerate(hints))
        blocks = self._blocks()
        try:
            parts = for_each(
                partial(self._parse_keeping_codes, wanted), blocks, portion(progress, 0, 0.9)
            )
        except RaggedError:
            if len(blocks) == 1 or self.quote.encode() not in self.data:
                raise
            # A stray quote, as in 5'10", can put a block's end inside a quoted cell.
            blocks = [_Block(self.start, len(self.data))]
            parts = [self._parse_keeping_codes(wanted, blocks[0])]
        blocks = [b._replace(rows=len(part[0])) for b, part in zip(blocks, parts, strict=True)]
        spoilt = {
            index: Hint.ANYTHING
            for index, hint in wanted.items()
            if hint is Hint.NUMBERS and any(isinstance(part[index], Texts) for part in parts)
        }
        if spoilt:
            again = for_each(partial(self._parse, spoilt), blocks, portion(progress, 0.9, 0.95))
            for part, texts in zip(parts, again, strict=True):
                part.update(texts)
        columns = for_each(
            lambda index: _joined([part.pop(index) for part in parts]),
            range(self.width),
            portion(progress, 0.95, 1),
            threaded=len(blocks) > 1,
        )
        length = len(columns[0])
        written = partial(self._written, blocks, columns)
        sheet = Sheet(headings, length, columns.__getitem__, written, _Lines(self, length))
        notes = tuple(islice(self._swallowed_lines(sheet), 1))
        lines = [(memoryview(self.data)[start:end], rows) for start, end, rows in blocks]
        verbatim = Verbatim(lines, self.separator, self.decimal, self.missing, columns)
        return replace(sheet, notes=notes, verbatim=verbatim if self.quote == '"' else None)

    def may_have_short_lines(self, sheet: Sheet) -> bool:
        """pandas fills short lines without a word, but their separators are then too few."""
        last = sheet.column(self.width - 1)
        if not ("" in last.distinct if isinstance(last, Texts) else np.isnan(last).any()):
            return False
        quoted = sum(
            int(cells.counts @ [text.count(self.separator) for text in cells.distinct])
            for cells in map(sheet.column, range(self.width))
            if isinstance(cells, Texts) and self.separator in "".join(cells.distinct)
        )
        found = self._count(self.separator, self.start, len(self.data))
        return found - quoted != sheet.length * (self.width - 1)

    def odd_lines(self, progress: Progress) -> Iterator[OddLine]:
        for number, (first, last, record) in enumerate(self.numbered_records()):
            if number % 20_000 == 0:
                progress((last - self.lines_above) / (self.line_count + 1))
            if len(record) != self.width:
                filled = [place for place, cell in enumerate(record, 1) if cell.strip()]
                yield OddLine(
                    first,
                    last,
                    len(record) if filled else max(len(record), self.width),
                    max(filled, default=0),
                    is_comment(record),
                )

    def numbered_records(self) -> Iterator[tuple[int, int, list[str]]]:
        """The records that pandas sees, each with its first and last line."""
        source = io.BytesIO(self.data)
        source.seek(self.start)
        line, has_ended = "", False

        def lines() -> Iterator[str]:
            nonlocal line, has_ended
            for line in io.TextIOWrapper(source, "utf-8", newline=""):  # noqa: UP028
                yield line
            has_ended = True

        before = self.lines_above
        for record, read in records(lines(), self.separator, self.quote, self.escape):
            if has_ended:
                raise UserError(
                    f"A quote ({self.quote}) opens in line {before + 1} and never closes. "
                    "Remove or close it."
                )
            if len(record) > 1 or line.strip(" \t\r\n"):
                yield before + 1, self.lines_above + read, record
            before = self.lines_above + read

    def without(self, odd: list[OddLine]) -> Body:
        """These lines become blank, so the others keep their numbers."""
        lines = self.data.splitlines(keepends=True)
        for line in odd:
            lines[line.first - 1 : line.last] = [b"\n"] * (line.last - line.first + 1)
        return replace(self, data=b"".join(lines))

    @cached_property
    def line_count(self) -> int:
        return self._count("\n", self.start, len(self.data)) + (not self.data.endswith(b"\n"))

    def _count(self, character: str, start: int, end: int) -> int:
        data = np.frombuffer(self.data, np.uint8)[start:end]
        pieces = (data[at : at + 2**18] for at in range(0, len(data), 2**18))
        return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)

    def _blocks(self) -> list[_Block]:
        """Blocks that end at the end of a line, after an even number of quotes."""
        size = max(BLOCK_BYTES, self.width * _BLOCK_BYTES_A_COLUMN)
        cuts, quote = [self.start], self.quote.encode()
        while end := self.data.find(b"\n", cuts[-1] + size) + 1:
            has_quotes = self.data.find(quote, cuts[-1], end) >= 0
            quotes = self._count(self.quote, cuts[-1], end) if has_quotes else 0
            for _ in range(1_000):
                if quotes % 2 == 0 or not (further := self.data.find(b"\n", end) + 1):
                    break
                quotes, end = quotes + self.data.count(quote, end, further), further
            cuts.append(end)
        return [_Block(start, end) for start, end in pairwise([*cuts, len(self.data)])]

    def _parse_keeping_codes(self, hints: dict[int, Hint], block: _Block) -> dict[int, Cells]:
        """pandas makes 7 of 007 without a word. A column that has such a code stays text."""
        part = self._parse(hints, block)
        whole = [
            i for i, cells in part.items() if not isinstance(cells, Texts) and are_whole(cells)
        ]
        if not whole or not (
            padded := count_padded(self.data, block.start, block.end, self.separator)
        ):
            return part
        for cells in part.values():
            if isinstance(cells, Texts):
                padded -= int(cells.counts @ are_padded(cells))
        if padded:
            texts = self._parse(dict.fromkeys(whole, Hint.WORDS), block)
            part |= {i: c for i, c in texts.items() if isinstance(c, Texts) and any(are_padded(c))}
        return part

    def _parse(
        self, hints: dict[int, Hint], block: _Block, most_rows: int | None = None
    ) -> dict[int, Cells]:
        # pandas takes its width from the first line, so each block is given one to go by.
        # The x in it keeps pandas from making 7 of a category 007.
        ruler = ("x" if hints.get(index) is Hint.WORDS else "0" for index in range(self.width))
        top = self.separator.join(ruler).encode() + b"\n"
        text = b"".join([top, memoryview(self.data)[block.start : block.end]])
        markers = ["", *self.missing]
        if len(hints) > _WIDE:  # pandas spends time on each marker in each column.
            markers = [marker for marker in markers if marker.encode()[:1] in text]
        gaps: dict[Any, list[str]] = {i: markers for i in hints if hints[i] is Hint.NUMBERS}
        try:
            frame = pd.read_csv(
                io.BytesIO(text),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                nrows=most_rows and most_rows + 1,
                usecols=list(hints) if len(hints) < self.width else None,
                dtype={index: hint.value for index, hint in hints.items() if hint.value},
                na_values=gaps,
                keep_default_na=False,
                skipinitialspace=b" " in text,  # It slows the parser even where there are none.
                decimal=self.decimal,
                quotechar=self.quote,
                escapechar=self.escape,
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if "out of memory" in str(error):
                raise MemoryError from error
            raise RaggedError(str(error).strip()) from error
        return {
            index: _below_ruler(cells)
            for index, (_, cells) in zip(sorted(hints), frame.items(), strict=True)
        }

    def _written(
        self, blocks: list[_Block], columns: list[Cells], indices: Sequence[int], rows: Rows | None
    ) -> list[NDArray[Any]]:
        """Numbers are parsed again as text, from just the blocks that hold the rows."""
        rows = np.arange(len(columns[0])) if rows is None else rows
        found = {
            index: cells.at(rows) for index in indices if isinstance(cells := columns[index], Texts)
        }
        wanted = {index: Hint.ANYTHING for index in indices if index not in found}
        found |= {index: np.empty(len(rows), object) for index in wanted}
        first = 0
        for block in blocks if wanted else ():
            inside = np.flatnonzero((rows >= first) & (rows < first + block.rows))
            if len(inside):
                parsed, places = self._parse_rows(wanted, block, rows[inside] - first)
                for index, texts in parsed.items():
                    assert isinstance(texts, Texts)
                    found[index][inside] = texts.at(places)
            first += block.rows
        return [found[index] for index in indices]

    def _parse_rows(
        self, hints: dict[int, Hint], block: _Block, rows: Rows
    ) -> tuple[dict[int, Cells], Rows]:
        """Cells that include these rows of a block, and where the rows are among them."""
        most = int(rows.max()) + 1
        if most - len(rows) > block.rows * _WORTH_SKIPPING and not self.escape:
            text = self.data[block.start : block.end]
            lines = list(filter(None, text.splitlines()))
            if len(lines) == block.rows and text.count(b"\r") == text.count(b"\r\n"):
                few = b"\n".join([lines[row] for row in rows.tolist()])
                return replace(self, data=few)._parse(hints, _Block(0, len(few))), np.arange(
                    len(rows)
                )
        return self._parse(hints, block, most), rows

    def _swallowed_lines(self, sheet: Sheet) -> Iterator[Note]:
        """A stray quote makes one cell of all the lines up to the next."""
        for cells in map(sheet.column, range(self.width)):
            if not isinstance(cells, Texts) or "\n" not in "".join(cells.distinct):
                continue
            for code, text in enumerate(cells.distinct):
                if "\n" in text and text.count(self.separator) >= max(self.width - 1, 1):
                    where = sheet.row_name(int((cells.codes == code).argmax()))
                    yield Note(f"A cell in {where} seems to hold whole lines. Check its quotes.")


class _Lines:
    """Finds the line that a row starts on, when a message first needs it."""

    def __init__(self, body: Body, length: int) -> None:
        self.body, self.length = body, length
        self.starts: Sequence[int] | NDArray[Any] | None = None

    def __call__(self, row: int) -> int:
        body = self.body
        if self.starts is None and body.line_count == self.length:
            self.starts = range(body.lines_above + 1, body.lines_above + 1 + self.length)
        elif self.starts is None:
            self.starts = np.fromiter((first for first, _, _ in body.numbered_records()), np.intp)
        return int(self.starts[min(row, len(self.starts) - 1)])


def _below_ruler(cells: pd.Series[Any]) -> Cells:
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(np.float64)[1:]
    if isinstance(values := cells.array, pd.Categorical):
        return Texts(values.codes[1:], values.categories.tolist()).compacted()
    return Texts(np.arange(len(cells) - 1), cells.tolist()[1:])


def _joined(parts: list[Cells]) -> Cells:
    texts = [part for part in parts if isinstance(part, Texts)]
    if not texts:
        return np.concatenate([part for part in parts if not isinstance(part, Texts)])
    merged = Texts.of(np.concatenate([np.array(part.distinct, object) for part in texts]))
    small = merged.codes.astype(np.min_scalar_type(len(merged.distinct)))
    recodings = np.split(small, np.cumsum([len(part.distinct) for part in texts[:-1]], dtype=int))
    codes = [recode.take(part.codes) for recode, part in zip(recodings, texts, strict=True)]
    return Texts(np.concatenate(codes), merged.distinct)
