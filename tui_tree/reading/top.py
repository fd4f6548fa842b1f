"""What each of a file's first rows looks like: a comment, a title, names, units or data."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice, pairwise

from tui_tree.reading.categories import MISSING
from tui_tree.reading.cell_parser import CURRENCY, UNITS, is_date
from tui_tree.reading.numbers import is_number
from tui_tree.reading.options import ReadOptions

Record = Sequence[str]
"""One row's cells, stripped."""

_MOST_TITLE_ROWS = 30
_COLUMNS_JUDGED = 60
_ROWS_JUDGED = 40
_RULE = re.compile(r":?[-=+]{3,}:?")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
_COMMENT = re.compile(r"#(?:[#\s]|$)|\|(?!.*\|$)")
_MEASURE = (
    rf"(?:{UNITS}|{CURRENCY}|USD|EUR|GBP|CHF|[nµμumcdhkMG]?(?:[gmslLhdNJWVAK]|Pa|Hz|Wh|mol|bar|cal)"
    r"|ppm|ppb|[br]pm|mph|mmHg|ha|(?i:deg ?[CF]?|sec|hr|yr|pc|(?:year|month|week|day|hour|minute"
    r"|second|dollar|euro|unit|degree|point)s?|count|percent))(?:\^?-?[123²³])?"
)
# Units, and the types and date patterns that some exports put in their place.
_UNIT = re.compile(
    rf"{_BRACKETED.pattern}|{_MEASURE}(?: ?[/·] ?{_MEASURE}){{0,3}}"
    r"|(?i:[ymd]{2,4}[-/.][-/.ymdhs: ]+"
    r"|int(?:eger|32|64)?|float(?:32|64)?|double|real|numeric|number|continuous|date(?:time)?)"
)


def is_comment(record: Record) -> bool:
    """A line that starts with # and a space, or with C4.5's bar. #12 and #N/A are values."""
    if len(record) == 1 and record[0].startswith("#"):
        return record[0] not in MISSING and not record[0][1:2].isdecimal()
    return bool(record and record[0] and _COMMENT.match(",".join(record)))


def is_value(text: str) -> bool:
    return is_number(text) or is_date(text)


class Top:
    """The first records that hold anything."""

    def __init__(self, rows: list[Record], numbers: list[int], options: ReadOptions) -> None:
        self.rows, self.numbers, self.old_rules = rows, numbers, options.old_rules
        plain = (row for row, record in enumerate(rows) if not is_comment(record))
        self.comments = 0 if self.old_rules else next(plain, 0)
        """How many rows at the top look like comments."""
        self.blanks = {"", *MISSING, *(options.missing or ())}
        widths = Counter(map(len, rows[self.comments :][(len(rows) - self.comments) // 3 :]))
        self.width = max(widths, key=lambda width: (widths[width], width))

    @cached_property
    def used(self) -> list[int]:
        """The columns that hold something, or the first of very many."""
        rows = [record for record in self.rows if len(record) >= self.width - 1]
        filled = (c for c in range(self.width) if any(_cell(record, c) for record in rows))
        return list(islice(filled, _COLUMNS_JUDGED))

    def row_naming(self, names: Collection[str]) -> int | None:
        """The row with the most of these names, if any has one."""
        rows = self.rows[: self.comments + _MOST_TITLE_ROWS] if names else []
        matches = [sum(cell.lower() in names for cell in set(record)) for record in rows]
        return matches.index(max(matches)) if any(matches) else None

    def first_row(self) -> int:
        """The header, or the first row of data if there is none."""
        start = self.comments
        # numpy writes its header as a comment, and a first column may be called "# of rooms".
        if start and len(self.rows[start - 1]) == self.width and self.is_data(start):
            start -= 1
        end = min(start + _MOST_TITLE_ROWS, len(self.rows) - 1)
        first = next((row for row in range(start, end) if not self._is_title(row)), start)
        for row in range(first + 1, end):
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
        is_plainly_data = recurring > 3 * strangers and not self._is_repeated_header(row)
        return 2 * recurring > len(self.used) and (self.old_rules or is_plainly_data)

    def names_recur(self, row: int) -> bool:
        return (
            2 * self.recurring(row) > len(self.used) and self.rows[row] not in self.rows[row + 1 :]
        )

    def _is_repeated_header(self, row: int) -> bool:
        """Whether a row's cells come again only all together, and seldom."""
        record = self.rows[row]
        others = [other for other in self.rows[row + 1 :] if other != record]
        if len(set(record)) < len(record) or len(others) < 3 * (
            len(self.rows) - row - 1 - len(others)
        ):
            return False
        columns = [{_cell(other, column) for other in others} for column in self.used]
        pairs = zip(self.used, columns, strict=True)
        return all(len(values) > 1 and _cell(record, c) not in values for c, values in pairs)

    def is_no_data(self, row: int) -> bool:
        """Whether a row with words over the numbers shows itself to be units, a rule or names."""
        record, numeric = self.rows[row], self._numeric(row)
        words = [cell for c in numeric if (cell := _cell(record, c)) not in {*self.blanks, "-"}]
        if not words or all(map(_RULE.fullmatch, filter(None, record))):
            return all(cell in ("", "-") or _RULE.fullmatch(cell) for cell in record)
        if 2 * sum(map(bool, map(_UNIT.fullmatch, words))) >= len(words):
            return True
        # Longer names for the same columns, or names over a good many.
        names = zip(map(_letters, self.rows[row - 1]), map(_letters, record), strict=False)
        if any(len(name) > 2 and name in second for name, second in names):
            return True
        cells = {_cell(record, column) for column in self.used} - self.blanks
        is_full = len(cells) == len(self.used) > 3 and len(words) > 1
        return is_full and not any(cell[0] in "<>" for cell in cells)

    def has_words_over_numbers(self, row: int) -> bool:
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
        return is_telling and not self.recurring(row)

    def _is_title(self, row: int) -> bool:
        record = self.rows[row]
        filled = [cell for cell in record if cell]
        if len(filled) < min(len(self.used), 2) or len(record) < self.width - 1:
            return not self._holds_only_data(row) and not self._names_numbers(row)
        return filled[0].startswith("# ") and len(record) != self.width

    def _holds_only_data(self, row: int) -> bool:
        return len(self.rows[row]) == self.width and bool(self.recurring(row))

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
        return bool(numeric) and self.blanks.isdisjoint(numeric) and not self.recurring(row)

    def _names_words(self, row: int) -> bool:
        """Whether a row is the last with nothing in common with a table of words below it."""
        if len(self.used) <= 2 or len(self.rows) < row + 4 or self._numeric(row):
            return False
        is_sparse = 2 * len(set(self.rows[row - 1]) - {""}) <= len(self.used) + (len(self.used) > 3)
        is_plain = is_sparse and not any(map(is_value, self.rows[row]))
        return (
            is_plain
            and not any(map(self.recurring, range(row + 1)))
            and self.recurring(row + 1) > 0
        )

    def recurring(self, row: int) -> int:
        """How many of a row's cells come again lower in their column."""
        return sum(
            cell in self._below(row, column)
            for column in self.used
            if (cell := _cell(self.rows[row], column)) not in self.blanks
        )


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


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
