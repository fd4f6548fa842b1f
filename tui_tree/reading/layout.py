"""Where the table starts: titles above it, its header, and a row of units below that."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from tui_tree.errors import UserError
from tui_tree.reading.categories import MISSING
from tui_tree.reading.cell_parser import is_date
from tui_tree.reading.cells import check_width
from tui_tree.reading.columns import shortened
from tui_tree.reading.numbers import is_number
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.text import counted

Record = Sequence[str]
"""One row's cells, stripped."""

_MOST_TITLE_ROWS = 30
_COLUMNS_JUDGED = 60
_ROWS_JUDGED = 40
_RULE = re.compile(r":?[-=+]{3,}:?")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")


@dataclass(frozen=True)
class Expected:
    """What is known of a file that should resemble an earlier one."""

    names: Collection[str] = ()
    """In lower case."""
    marks: Sequence[str] = ()
    """The decimal mark of each column of numbers."""
    categorical: Collection[str] = ()
    """In lower case."""


@dataclass(frozen=True)
class Layout:
    headings: list[str]
    """One for each column; empty where the file gives no name."""
    start: int
    """The first record of data."""
    notes: list[Note]


def find_layout(head: Sequence[Record], options: ReadOptions, expected: Expected) -> Layout:
    """Judge a file by its first records, which start after any lines that the user skips."""
    numbers = [number for number, record in enumerate(head) if any(record)]
    if not numbers:
        raise UserError("The file is empty." if not options.skip else "--skip leaves no lines.")
    check_width(max(map(len, head)))
    top = _Top([head[number] for number in numbers], numbers, options)
    named = top.row_naming(expected.names)
    first = 0 if options.skip is not None else top.first_row() if named is None else named
    notes = []
    if first:
        notes.append(
            f"Skipped {counted(numbers[first], 'line')} above the table, starting with "
            f"'{quoted(top.rows[0])}'. Use --skip to say how many."
        )
    header = options.header
    if header is None:
        was_bare = "column 1" in expected.names and "column 2" in expected.names
        header = named is not None or not (was_bare or top.is_data(first))
        if not header:
            notes.append(
                "The first row looks like data, not a header, so the columns are named "
                "'column 1', 'column 2' and so on. Use --header if it holds their names."
            )
    headings = list(top.rows[first]) if header else [""] * top.width
    start = numbers[first] + header
    has_second = header and first + 1 < len(numbers) and options.units != "keep"
    if has_second and (options.units == "drop" or top.is_second_header(first + 1)):
        start = numbers[first + 1] + 1
        notes.append(
            f"Left out the row under the header, '{quoted(top.rows[first + 1])}', as units or "
            "a second header. Use --units keep if it is data."
        )
    if header and _has_row_names(headings, top.rows[first + 1 :]):
        headings.insert(0, "")
    return Layout(headings, start, [Note(text) for text in notes])


def quoted(record: Record) -> str:
    return shortened(", ".join(filter(None, record)))


def is_value(text: str) -> bool:
    return is_number(text) or is_date(text)


def _has_row_names(headings: Record, body: Sequence[Record]) -> bool:
    """R names every column but the first, which holds the rows' names."""
    if len(body) < 2 or any(len(record) != len(headings) + 1 for record in body):
        return False
    labels = {record[0] for record in body}
    return len(labels) == len(body) and any(record[-1] for record in body)


class _Top:
    """The first records that hold anything."""

    def __init__(self, rows: list[Record], numbers: list[int], options: ReadOptions) -> None:
        self.rows, self.numbers = rows, numbers
        self.blanks = {"", *MISSING, *(options.missing or ())}
        widths = Counter(map(len, rows[len(rows) // 3 :]))
        self.width = max(widths, key=lambda width: (widths[width], width))

    @cached_property
    def used(self) -> list[int]:
        """The columns that hold something, or the first of very many."""
        rows = [record for record in self.rows if len(record) >= self.width - 1]
        filled = (c for c in range(self.width) if any(_cell(record, c) for record in rows))
        return list(islice(filled, _COLUMNS_JUDGED))

    def row_naming(self, names: Collection[str]) -> int | None:
        """The row with the most of these names, if any has one."""
        rows = self.rows[:_MOST_TITLE_ROWS] if names else []
        matches = [sum(cell.lower() in names for cell in set(record)) for record in rows]
        return matches.index(max(matches)) if any(matches) else None

    def first_row(self) -> int:
        """The header, or the first row of data if there is none."""
        candidates = range(min(_MOST_TITLE_ROWS, len(self.rows) - 1))
        first = next((row for row in candidates if not self._is_title(row)), 0)
        for row in candidates[first + 1 :]:
            above, names = self.rows[row - 1], [_cell(self.rows[row], c) for c in self.used]
            is_full = all(names[1:]) and len(set(names)) == len(names)
            is_apart = self.numbers[row] > self.numbers[row - 1] + 1
            # Details and group names leave gaps or repeat themselves, where a header doesn't.
            are_loose = all(
                len({_cell(record, c) for c in self.used[1:]} - {""}) < len(self.used) - 1
                for record in self.rows[first:row]
            )
            follows_details = is_apart and len(set(above) - {""}) <= 2
            if not (is_full and (are_loose or follows_details)):
                continue
            if self._names_numbers(row) or self._names_words(row):
                return row
        return first

    def is_data(self, row: int) -> bool:
        cells = [_cell(self.rows[row], column) for column in self.used]
        if len(self.rows) == row + 1:
            return all(map(is_value, cells))
        numeric = self._numeric(row)
        values = [_cell(self.rows[row], column) for column in numeric]
        if not all(cell in self.blanks or is_value(cell) for cell in values):
            return False
        recurring = strangers = 0
        for column, cell in zip(self.used, cells, strict=True):
            if column not in numeric and cell not in self.blanks:
                below = self._below(row, column)
                recurring += cell in below
                strangers += cell not in below and 2 * len(set(below)) <= len(below)
        next_values = [_cell(self.rows[row + 1], column) for column in numeric]
        if not recurring and _is_series(values) and not _is_series(next_values):
            return False
        if numbers := sum(map(is_value, values)):
            return numbers + recurring > strangers
        return 2 * recurring > len(self.used)

    def is_second_header(self, row: int) -> bool:
        filled = [cell for cell in self.rows[row] if cell not in self.blanks]
        if filled and all(map(_RULE.fullmatch, filled)) and len(filled) >= len(self.used):
            return True
        numeric = [_cell(self.rows[row], column) for column in self._numeric(row)]
        words = [cell for cell in numeric if cell not in self.blanks]
        if not words or any(map(is_value, filled)):
            return False
        if all(map(_BRACKETED.fullmatch, words)) or len(filled) == len(words):
            return True
        # One word among a row of new values may be no more than a slip.
        is_telling = len(set(words) - {"-"}) > 1 or "-" in filled
        return is_telling and not self._recurring(row)

    def _is_title(self, row: int) -> bool:
        record = self.rows[row]
        filled = [cell for cell in record if cell]
        if len(filled) < min(len(self.used), 2) or len(record) < self.width - 1:
            return not self._holds_only_data(row) and not self._names_numbers(row)
        return filled[0].startswith("# ") and len(record) != self.width

    def _holds_only_data(self, row: int) -> bool:
        return len(self.rows[row]) == self.width and bool(self._recurring(row))

    def _below(self, row: int, column: int) -> list[str]:
        return [_cell(record, column) for record in self.rows[row + 1 :]]

    def _numeric(self, row: int) -> list[int]:
        """The columns that mostly hold numbers or dates below a row."""
        columns = []
        for column in self.used:
            filled = [cell for cell in self._below(row, column) if cell not in self.blanks]
            judged = filled[:_ROWS_JUDGED]
            if 2 * sum(map(is_value, judged)) > len(judged):
                columns.append(column)
        return columns

    def _names_numbers(self, row: int) -> bool:
        """Whether a row has a word over every column of numbers, as a header would."""
        cells = [_cell(self.rows[row], column) for column in self.used]
        if sum(map(bool, cells)) < 2 or any(map(is_value, cells)):
            return False
        numeric = [_cell(self.rows[row], c) for c in self._numeric(row) if c or cells[0]]
        return bool(numeric) and self.blanks.isdisjoint(numeric) and not self._recurring(row)

    def _names_words(self, row: int) -> bool:
        """Whether a row is the last with nothing in common with a table of words below it."""
        if len(self.used) <= 2 or len(self.rows) < row + 4 or self._numeric(row):
            return False
        is_sparse = 2 * len(set(self.rows[row - 1]) - {""}) <= len(self.used) + (len(self.used) > 3)
        is_plain = is_sparse and not any(map(is_value, self.rows[row]))
        return (
            is_plain
            and not any(map(self._recurring, range(row + 1)))
            and self._recurring(row + 1) > 0
        )

    def _recurring(self, row: int) -> int:
        """How many of a row's cells come again lower in their column."""
        return sum(
            cell in self._below(row, column)
            for column in self.used
            if (cell := _cell(self.rows[row], column)) not in self.blanks
        )


def _cell(record: Record, column: int) -> str:
    return record[column] if column < len(record) else ""


def _is_series(cells: Sequence[str]) -> bool:
    """Whether these run 0, 1, 2 or 2019, 2020 or 400, 410, 420, as the names of columns can."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    if steps == {1} and (len(cells[0]) == 4 or (cells[0] == "0" and len(cells) > 2)):
        return True
    return len(cells) > 3 and len(steps) == 1 and min(steps) > 0
