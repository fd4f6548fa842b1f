"""Totals and footnotes at the end of a table. A row goes only on evidence."""

import re

import numpy as np

from tui_tree.engine.table import Floats, Rows
from tui_tree.reading.categories import MISSING
from tui_tree.reading.cells import Cells, Sheet, Texts, text_at
from tui_tree.reading.layout import excerpt
from tui_tree.reading.numbers import parse_numbers
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.reading.top import is_value

_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale?|totaal|sum|summe|suma|gesamt|insgesamt|итого|合计|合計)"
    r"\b.{0,12}",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"#\s|\*+ ?\w+ |```|\x1a|©|\([0-9,]+ rows?\b|(?:data )?(?:sources?|notes?|quelle|fuente) ?:",
    re.IGNORECASE,
)
_MOST_FOOTNOTES = 10
_MOST_LABELS = 10_000


class Ending:
    """The last of some rows. `rows` shrinks as they are left out, and `notes` says why."""

    def __init__(self, sheet: Sheet, columns: list[int], rows: Rows, options: ReadOptions) -> None:
        self.sheet, self.columns = sheet, [sheet.column(index) for index in columns]
        self.rows, self.old_rules = rows, options.old_rules
        self.notes: list[Note] = []
        if options.totals == "keep" or not columns:
            return
        for _ in range(0 if options.totals == "drop" else self._count_footnotes()):
            self._leave_out("a footnote")
        if len(self.rows) > 2 and (options.totals == "drop" or self._is_total()):
            self._leave_out("a totals row")
        self._remark_on_labels()

    def _texts(self, row: int) -> list[str]:
        return [text_at(cells, row) for cells in self.columns]

    def _leave_out(self, what: str) -> None:
        row, self.rows = int(self.rows[-1]), self.rows[:-1]
        shown = f"{self.sheet.row_name(row)}, '{excerpt(self._texts(row))}'"
        self.notes.append(Note(f"Left out {shown}, as {what}. Use --totals keep if it is data."))

    def _count_footnotes(self) -> int:
        """Rows with text in their first cell alone, from the first that shows itself a remark."""
        first, rows = self.columns[0], self.rows
        lone: list[str] = []
        for row in rows[:1:-1][:_MOST_FOOTNOTES]:
            text, *rest = self._texts(row)
            if not rest or any(rest) or not _occurs_once(first, row) or is_value(text):
                break
            lone.append(text)
        if self.old_rules:
            is_wide = len(self.columns) > 3
            return next((n for n, t in enumerate(lone) if not _was_remark(t, is_wide)), len(lone))
        above = rows[: len(rows) - len(lone)]
        for number, text in reversed(list(enumerate(lone, 1))):
            if _REMARK.match(text) or self._is_apart(-number) or _is_stranger(text, first, above):
                return number
        return 0

    def _is_apart(self, at: int) -> bool:
        """Whether a blank line stands above a row, and not above the row before."""
        if not self.sheet.line or "\n" in "".join(self._texts(self.rows[at - 1])):
            return False
        higher, before, own = (self.sheet.line(int(self.rows[at + n])) for n in (-2, -1, 0))
        return own - before > before - higher

    def _is_total(self) -> bool:
        last = self._texts(self.rows[-1])
        pairs = list(zip(last, self.columns, strict=True))
        words = [(t, c) for t, c in pairs if t.strip("-") and not is_value(t) and t not in MISSING]
        if not all(_occurs_once(cells, self.rows[-1]) for _, cells in words):
            return False
        is_labelled = bool(words and _TOTAL.fullmatch(next(filter(None, last))))
        is_called_so = any(says_total(text) for text, _ in words)
        if not is_labelled and (len(words) > 1 or len(self.rows) <= 5):
            return False
        numeric = [cells for text, cells in pairs if is_value(text)]
        columns = (self._numbers(cells) for cells in numeric)
        if self.old_rules and is_labelled:
            return is_called_so or not all(last) or any(_is_sum(each, 1e-6) for each in columns)
        if is_labelled:
            if not numeric:
                return is_called_so and len(words) == 1
            return any(_sums_up(each) if is_called_so else _is_sum(each, 1e-6) for each in columns)
        # One sum may be chance, unless nothing else is in the row.
        is_alone = not all(last) and not words
        needed = 1 if is_alone or (self.old_rules and (words or not all(last))) else 2
        return len(numeric) >= needed and all(_is_sum(each, 1e-6) for each in columns)

    def _numbers(self, cells: Cells) -> Floats:
        if isinstance(cells, Texts):
            found = parse_numbers(cells.cleaned, None, self.sheet.decimal, self.sheet.usual_decimal)
            cells = found.values.take(cells.codes)
        return cells[self.rows]

    def _remark_on_labels(self) -> None:
        """A row that is only labelled as a total is kept and pointed out."""
        if not isinstance(first := self.columns[0], Texts):
            return
        for code, text in enumerate(first.cleaned[:_MOST_LABELS]):
            if _TOTAL.fullmatch(text) and first.counts[code] == 1:
                for row in self.rows[first.codes[self.rows] == code].tolist():
                    advice = "use --totals drop" if row == self.rows[-1] else "remove it"
                    kept = f"'{text}' in {self.sheet.row_name(row)} was kept as data."
                    self.notes.append(Note(f"{kept} If it is a total, {advice}."))
                    return


def says_total(text: str) -> bool:
    return text.lower().rstrip(":") in ("total", "totals", "grand total")


def _occurs_once(cells: Cells, row: int) -> bool:
    return isinstance(cells, Texts) and cells.counts[cells.codes[row]] == 1


def _is_stranger(text: str, first: Cells, above: Rows) -> bool:
    """Whether a text is a phrase under numbers, dates or a few short categories."""
    if " " not in text:
        return False
    others = [text_at(first, row) for row in above[-100:]]
    is_long = len(text) > 2 * max(map(len, others))
    return all(map(is_value, filter(None, others))) or (
        is_long and 2 * len(set(others)) <= len(others)
    )


def _was_remark(text: str, is_wide: bool) -> bool:
    """The rule for work saved in format 1."""
    return (
        text.startswith(("#", "*", "(", "```", "\x1a")) or ": " in text or (is_wide and " " in text)
    )


def _is_sum(values: Floats, tolerance: float) -> bool:
    above = values[:-1][np.isfinite(values[:-1])]
    return bool(np.count_nonzero(above) > 1 and np.isclose(above.sum(), values[-1], tolerance, 0))


def _sums_up(values: Floats) -> bool:
    """Whether the last is about the others' sum, with or without subtotals, or their number."""
    above = values[:-1][np.isfinite(values[:-1])]
    total, count = above.sum(), len(above)
    figures = [total, total / 2, count]
    return count > 1 and bool(np.isclose(figures, values[-1], 1e-3, 0).any())
