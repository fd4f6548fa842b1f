"""One column's cells become numbers, dates or categories."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count, islice

import numpy as np

from tui_tree.engine.table import Column, Floats, Kind, Mask
from tui_tree.errors import UserError
from tui_tree.reading.categories import (
    MISSING,
    commonest_spellings,
    in_any_case,
    in_order,
    lookalikes,
    numerals_among,
    usual_missing,
    with_full_stops,
    words_of,
)
from tui_tree.reading.cell_parser import (
    BOOLEANS,
    TRUTH,
    clean_text,
    clock_seconds,
    is_date,
    known_words,
    read_category,
    read_date,
    read_number,
    without_bound,
)
from tui_tree.reading.cells import Cells, Sheet, Stored, Texts, as_texts, text_at
from tui_tree.reading.codes import has_long_numbers, padded_code, would_merge
from tui_tree.reading.dates import parse_dates, seconds
from tui_tree.reading.numbers import (
    bounds_among,
    is_number,
    missing_codes,
    parse_numbers,
)
from tui_tree.reading.options import ColumnFormat, Note, ReadOptions
from tui_tree.reading.remarks import on_dates, on_numbers
from tui_tree.text import and_more, counted

EXAMPLES = 3
_GLANCE = 100
_MANY_VALUES = 10
_MOST_LEVELS_TO_COMPARE = 1_000
_PLURAL = {Kind.NUMERIC: "numbers", Kind.DATE: "dates"}
_BOOLEAN_WORDS = known_words(BOOLEANS)


@dataclass(frozen=True, eq=False)
class Understood:
    column: Column
    format: ColumnFormat
    notes: tuple[Note, ...]
    guessed_order: bool
    """Its dates fit both day first and month first."""

    def sharing(self, earlier: Understood) -> Understood:
        """With the earlier column, if it holds the same, so that work done on it still serves."""
        new, old = self.column, earlier.column
        is_same = new is old or (
            (new.kind, new.levels, new.order) == (old.kind, old.levels, old.order)
            and np.array_equal(new.values, old.values, equal_nan=True)
        )
        return replace(self, column=old) if is_same else self


class ColumnReader:
    """Reads one column: as the kind asked for, else like an earlier column, else by its cells."""

    def __init__(
        self,
        sheet: Sheet,
        index: int,
        options: ReadOptions,
        asked: Kind | None = None,
        like: ColumnFormat | None = None,
        date_order: str | None = None,
        classes: Sequence[str] = (),
    ) -> None:
        self.classes = classes
        self.sheet, self.index, self.options, self.asked = sheet, index, options, asked
        self.is_declared = not like and sheet.names[index] in sheet.declared
        like = like or sheet.declared.get(sheet.names[index])
        self.name = like.name if like else sheet.names[index]
        self.like = like if like and asked in (None, like.kind) else None
        self.trained = None if self.is_declared else self.like
        self.kind = Kind(self.like.kind) if self.like else asked or sheet.kinds.get(self.name)
        self.bounds_missing = self.trained.bounds_missing if self.trained else options.old_rules
        self.date_order = (like and like.date_order) or date_order
        self.stated_missing = self.like.missing if self.like else None
        if options.missing is not None:
            self.stated_missing = tuple(map(clean_text, options.missing))
        self.missing = MISSING if self.stated_missing is None else self.stated_missing
        self.remarks: list[str] = []
        self.guessed_order = self.has_strays = False

    def read(self) -> Understood:
        cells = self.sheet.column(self.index)
        if isinstance(cells, Texts):
            return self._from_texts(cells)
        native = Kind.DATE if cells.dtype.kind == "M" else Kind.NUMERIC
        if self.kind not in (None, native):
            return self._from_texts(self.sheet.texts(self.index))
        if not self.kind and native is Kind.NUMERIC and has_long_numbers(cells):
            texts = self.sheet.texts(self.index)
            if self._are_codes(texts, self._heard(texts, texts.cleaned)):
                return self._categories(texts)
        values = seconds(cells) if native is Kind.DATE else cells
        decimal = self.sheet.likeliest_decimal
        return self._numbers_or_dates(
            values, cells, ColumnFormat(self.name, native.value, decimal=decimal)
        )

    def _are_codes(self, cells: Texts, texts: list[str]) -> bool:
        if self.kind:
            return False
        code = None if self.options.old_rules else padded_code(texts, self.sheet.uses(cells))
        if code:
            why = f"leading zeros, as in '{shortened(code)}'"
        elif would_merge(texts):
            why = "whole numbers too long to tell apart as numbers"
        else:
            return False
        self.remarks = [f"has {why}, so it was read as categories. Use --numeric for amounts."]
        return True

    def _heard(self, cells: Texts, texts: list[str]) -> list[str]:
        """A column's distinct texts, but blank where only lines with a count of 0 have them."""
        if self.sheet.counts is None:
            return texts
        uses = self.sheet.uses(cells).tolist()
        return [text if used else "" for text, used in zip(texts, uses, strict=True)]

    def _from_texts(self, cells: Texts) -> Understood:
        if self.kind is Kind.CATEGORICAL:
            return self._categories(cells)
        missing = set(self.missing)
        filled = ["" if text in missing else text for text in cells.cleaned]
        texts = self._heard(cells, filled)
        if self.sheet.counts is not None and self.sheet.head_rows and not any(texts):
            self.kind = self.kind or Kind.NUMERIC  # As a text file's empty columns are.
        for kind in self._likely_kinds(cells, texts):
            if kind is Kind.NUMERIC and self._are_codes(cells, texts):
                break
            self.remarks, self.guessed_order = [], False
            if kind is Kind.DATE:
                values, format_ = self._dates(texts)
            else:
                values, format_ = self._amounts(cells, texts)
            if self._accepts(kind, cells, np.array(texts, object) != "", np.isnan(values)):
                if self.sheet.counts is not None:
                    for code in np.flatnonzero(self.sheet.uses(cells) == 0):
                        values[code] = _value_under(format_, cells.distinct[code], filled[code])
                return self._numbers_or_dates(values.take(cells.codes), cells, format_)
        return self._categories(cells)

    def _likely_kinds(self, cells: Texts, texts: list[str]) -> Iterator[Kind]:
        """Those that at least half of the first texts fit, unless the kind is known."""
        if self.kind:
            yield self.kind
            return
        glance = [texts[code] for code in islice(compress(count(), texts), _GLANCE)]
        if not glance:
            return
        if 2 * sum(map(is_date, glance)) >= len(glance):
            yield Kind.DATE
        numbers = sum(map(is_number, glance))
        if not self.options.old_rules:
            written = islice(compress(cells.distinct, texts), _GLANCE)
            numbers += sum(isinstance(text, Stored) and text.is_time for text in written)
            # With no range of plain numbers beside them, <=50 and >50 are the names of groups.
            if bounds := len(bounds_among(glance)):
                numbers = numbers + bounds if numbers > 1 else 0
        if 2 * numbers >= len(glance):
            yield Kind.NUMERIC

    def _amounts(self, cells: Texts, texts: list[str]) -> tuple[Floats, ColumnFormat]:
        """Stored numbers and times are taken as they are, and only the rest are parsed."""
        stored = {
            code: text
            for code, text in enumerate(() if self.options.old_rules else cells.distinct)
            if isinstance(text, Stored) and texts[code]
        }
        exact = {code: text.number for code, text in stored.items()}
        has_times = any(text.is_time for text in stored.values())
        if has_times and not self.trained:
            self.remarks.append("holds times, which were read as seconds.")
        if has_times or (self.trained and self.trained.has_times):
            times = enumerate(map(clock_seconds, texts))
            exact = {code: time for code, time in times if time is not None} | exact
        bounds = {} if self.bounds_missing else bounds_among(texts)
        rest = ["" if code in exact else bounds.get(code, text) for code, text in enumerate(texts)]
        values, format_ = self._numbers(rest)
        values[list(exact)] = list(exact.values())
        if bounds:
            where = np.isin(np.arange(len(texts)), list(bounds)).take(cells.codes)
            self.remarks.append(
                f"has bounds, which were read as the number at the bound: "
                f"{self._examples(cells, where)}. Use --categorical to keep them as they are."
            )
        return values, replace(format_, has_bounds=bool(bounds), has_times=has_times)

    def _numbers(self, texts: list[str]) -> tuple[Floats, ColumnFormat]:
        like = self.like
        if self.kind:
            texts = [TRUTH.get(text.lower(), text) for text in texts]
        known = self.sheet.decimal or (like.decimal if like else None)
        usual, unit = self.sheet.usual_decimal, self.trained.unit if self.trained else None
        if self.trained and not self.sheet.decimal and known != usual:
            # The mark from training holds, but in this sort of file it is worth a remark.
            known, usual = None, self.trained.decimal
        found = parse_numbers(texts, self.options.decimal, known, usual, unit)
        self.remarks += on_numbers(found, texts, like)
        return found.values, ColumnFormat(
            self.name, Kind.NUMERIC.value, decimal=found.decimal, unit=found.unit
        )

    def _dates(self, texts: list[str]) -> tuple[Floats, ColumnFormat]:
        usual = "dmy" if self.sheet.usual_decimal == "," else "mdy"
        stated, is_new = self.options.date_order, bool(self.trained)
        found = parse_dates(texts, stated, self.date_order, usual, bool(self.kind), is_new)
        trained = self.like and self.like.date_order
        self.guessed_order = found.is_doubtful
        self.remarks += on_dates(found, trained or None, stated, is_new)
        order = found.order or self.options.date_order
        if self.is_declared:  # Its dates may have been read by their pattern already.
            order = order or self.date_order
        return found.values, ColumnFormat(self.name, Kind.DATE.value, date_order=order)

    def _accepts(self, kind: Kind, cells: Texts, filled: Mask, unread: Mask) -> bool:
        """Whether the column is of this kind, given which distinct texts couldn't be read so."""
        words = filled & unread
        if not words.any():
            return True
        uses = self.sheet.uses(cells)
        good, bad = uses[~unread].tolist(), uses[words].tolist()
        lines = int(cells.counts[words].sum())
        shown = self._examples(cells, words.take(cells.codes))
        if self.asked and not good:
            raise UserError(f"'{self.name}' can't be read as {_PLURAL[kind]}: it has {shown}.")
        if self.kind or _are_strays(good, bad):
            self.has_strays = True
            self.remarks.append(
                f"holds {_PLURAL[kind]}, so {counted(lines, 'other cell')} became "
                f"missing: {shown}."
                + ("" if self.kind else " Use --categorical to keep every value as it is.")
            )
            return True
        self.remarks, self.guessed_order = [], False
        if sum(good) >= sum(bad):
            self.remarks.append(
                f"mixes {_PLURAL[kind]} with other text, and was read as categories: {shown}. "
                f"Use --{kind.value} to count that text as missing."
            )
        return False

    def _numbers_or_dates(self, values: Floats, cells: Cells, format_: ColumnFormat) -> Understood:
        if self.missing != MISSING and format_.kind == Kind.NUMERIC:
            codes = missing_codes(self.missing, (self.trained or format_).decimal)
            if (coded := np.isin(values, codes)).any():
                values = np.where(coded, np.nan, values)
        if (infinite := np.isinf(values)).any():
            self.remarks.append(
                f"has infinity in {counted(int(infinite.sum()), 'cell')}, counted as missing: "
                f"{self._examples(cells, infinite)}."
            )
            values = np.where(infinite, np.nan, values)
        column = Column(self.name, Kind(format_.kind), values)
        as_words = self.bounds_missing and column.kind is Kind.NUMERIC
        format_ = replace(format_, missing=self.missing, bounds_missing=as_words)
        return self._understood(column, format_)

    def _categories(self, cells: Texts) -> Understood:
        texts, missing = cells.cleaned, self.stated_missing
        if missing is None:
            missing = usual_missing(self._heard(cells, texts))
        absent = {"", *missing}
        filled = ["" if text in absent else text for text in texts]
        heard = self._heard(cells, filled)
        is_boolean = any(heard) and all(text.lower() in _BOOLEAN_WORDS for text in heard if text)
        if self.trained:
            is_boolean, any_case = self.trained.boolean, self.trained.any_case
            named = self._as_trained(filled, self.trained)
        else:
            words = _BOOLEAN_WORDS if is_boolean else {}
            if not is_boolean and not self.like:
                words = commonest_spellings(heard, lambda: self.sheet.uses(cells).tolist())
            # Sorted, so that the order of the rows leaves no trace.
            named, any_case = in_any_case(filled, words), tuple(sorted(words.values()))
        present = filter(None, dict.fromkeys(named))
        levels = sorted(present) if self.options.old_rules else in_order(present)
        code_of = dict(zip([*levels, ""], count()))
        codes = np.fromiter(map(code_of.get, named), np.min_scalar_type(len(levels)), len(named))
        pairs = compress(zip(cells.distinct, named, strict=True), heard)
        spellings = sorted({(str(text), level) for text, level in pairs if text != level})
        if not self.like:
            self._remark_on_spellings(spellings, levels, heard)
        column = Column(self.name, Kind.CATEGORICAL, codes.take(cells.codes), tuple(levels))
        format_ = ColumnFormat(
            self.name,
            Kind.CATEGORICAL.value,
            missing,
            boolean=is_boolean,
            any_case=any_case,
            spellings=tuple(spellings),
            numerals=numerals_among(
                levels if self.sheet.counts is None else set(compress(named, heard))
            ),
        )
        return self._understood(column, format_, len(filled) - filled.count("") == len(levels))

    def _as_trained(self, texts: list[str], trained: ColumnFormat) -> list[str]:
        """A word that is new to this file stays as it is written, as it does in exports."""
        words = words_of(trained)
        named = [read_category(text, words) for text in texts]
        if stopped := with_full_stops(named, self.classes):
            changes = [f"'{text}' as '{name}'" for text, name in stopped.items()]
            self.remarks.append(
                f"differs from the tree's classes by a full stop; read {listed(changes)}."
            )
        return list(map(stopped.get, named, named))

    def _remark_on_spellings(
        self, spellings: list[tuple[str, str]], levels: list[str], seen: list[str]
    ) -> None:
        merged = {clean_text(text): level for text, level in spellings}
        present = set(seen) if merged else set()
        changes = [
            f"'{text}' as '{level}'"
            for text, level in merged.items()
            if text != level and level in present
        ]
        if changes:
            self.remarks.append(f"has words that differ only in case; read {listed(changes)}.")
        if len(levels) <= _MOST_LEVELS_TO_COMPARE and (groups := lookalikes(levels)):
            alike = [" and ".join(f"'{level}'" for level in group) for group in groups.values()]
            self.remarks.append(f"has values that look alike but stay apart: {listed(alike)}.")

    def _examples(self, cells: Cells, where: Mask) -> str:
        """The first few different texts among some cells, each with its row."""
        rows = np.flatnonzero(where)
        if len(rows) > EXAMPLES:
            firsts = np.unique(as_texts(cells.take(rows)).codes, return_index=True)[1]
            rows = rows[np.sort(firsts)]
        shown = [
            f"'{shortened(text_at(cells, row))}' in {self.sheet.row_name(row)}"
            for row in rows[:EXAMPLES].tolist()
        ]
        return listed(shown, int(where.sum()))

    def _understood(
        self, column: Column, format_: ColumnFormat, is_one_to_one: bool = False
    ) -> Understood:
        if not self.like and is_empty(column):
            self.remarks.append("has no values.")
        notes = tuple(Note(f"'{self.name}' {remark}", self.name) for remark in self.remarks)
        if stored_as := self.sheet.stored_as.get(self.sheet.names[self.index]):
            is_spelled = stored_as == "text" and format_.spellings and is_one_to_one
            format_ = replace(format_, stored_as="spelled" if is_spelled else stored_as)
        if heading := self.sheet.untidy_heading(self.index):
            format_ = replace(format_, heading=heading)
        return Understood(column, format_, notes, self.guessed_order)


def is_empty(column: Column) -> bool:
    return all(column.is_missing(part).all() for part in (column.values[:8], column.values))


def shortened(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _value_under(format_: ColumnFormat, written: str, text: str) -> float:
    """A text that had no say in its column's format, read as new data would be."""
    if format_.kind == Kind.DATE:
        value = read_date(text, format_.date_order)
    elif text and isinstance(written, Stored):
        value = written.number
    else:
        value = read_number(without_bound(text), format_.decimal, format_.unit)
    return np.nan if value is None else value


def listed(items: Sequence[str], total: int | None = None) -> str:
    more = (total or len(items)) - len(items[:EXAMPLES])
    return ", ".join(items[:EXAMPLES]) + and_more(more)


def _are_strays(good: list[float], bad: list[float]) -> bool:
    """Whether words among numbers are slips, unlike '5more' among 2, 3 and 4.

    Each list has the count of every distinct value.
    """
    numbers, words = sum(good), sum(bad)
    if len(good) > _MANY_VALUES:
        return 9 * words <= numbers or (len(bad) <= 5 and len(good) > 2 * len(bad))
    if len(good) < 2:
        return False
    are_varied = 2 * len(good) > numbers
    return 99 * words <= numbers or (words <= 1 + are_varied and 3 * words <= numbers)
