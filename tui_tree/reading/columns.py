"""One column's cells become numbers, dates or categories."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from tui_tree.engine.table import Column, Floats, Kind, Mask
from tui_tree.errors import UserError
from tui_tree.reading.categories import (
    BOOLEANS,
    MISSING,
    by_lower_case,
    clean_text,
    commonest_spellings,
    in_any_case,
    lookalikes,
    usual_missing,
)
from tui_tree.reading.cells import Cells, Sheet, Texts, as_texts, text_at
from tui_tree.reading.dates import ORDERS, is_date, parse_dates, seconds
from tui_tree.reading.numbers import is_number, is_sign, parse_numbers, reads_either_way
from tui_tree.reading.options import ColumnFormat, Note, ReadOptions
from tui_tree.text import and_more, counted

EXAMPLES = 3
_GLANCE = 100
_LARGEST_EXACT = 2.0**53
_MANY_VALUES = 10
_MOST_LEVELS_TO_COMPARE = 1_000
_PLURAL = {Kind.NUMERIC: "numbers", Kind.DATE: "dates"}
_BOOLEAN_WORDS = by_lower_case(BOOLEANS)
_TRUTH = {"false": "0", "true": "1"}


@dataclass(frozen=True, eq=False)
class Understood:
    column: Column
    format: ColumnFormat
    notes: tuple[Note, ...]
    guessed_order: bool
    """Its dates fit both day first and month first."""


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
    ) -> None:
        self.sheet, self.index, self.options, self.asked = sheet, index, options, asked
        self.is_declared = not like and sheet.names[index] in sheet.declared
        like = like or sheet.declared.get(sheet.names[index])
        self.name = like.name if like else sheet.names[index]
        self.like = like if like and asked in (None, like.kind) else None
        self.kind = Kind(self.like.kind) if self.like else asked
        if not self.kind and self.name in sheet.categorical:
            self.kind = Kind.CATEGORICAL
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
            return self._from_texts(Texts.of(self.sheet.written([self.index], None)[0]))
        if not self.kind and native is Kind.NUMERIC and (codes := self._long_codes(cells)):
            self.remarks.append(
                "has whole numbers too long to tell apart as numbers, so it was read as "
                "categories. Use --numeric to round them."
            )
            return self._categories(codes)
        values = seconds(cells) if native is Kind.DATE else cells
        decimal = self.sheet.decimal or self.sheet.usual_decimal
        return self._ordered(values, cells, ColumnFormat(self.name, native.value, decimal=decimal))

    def _long_codes(self, values: Floats) -> Texts | None:
        """The column as text, if float64 makes one number of different ones."""
        largest = np.fmax.reduce(values[:: len(values) // 10_000 + 1], initial=0.0)
        if not _LARGEST_EXACT <= largest < 1e40:
            return None
        texts = Texts.of(self.sheet.written([self.index], None)[0])
        codes = {text for text in texts.cleaned if text.lstrip("-").isdecimal()}
        return texts if len(set(map(float, codes))) < len(codes) else None

    def _from_texts(self, cells: Texts) -> Understood:
        if self.kind is Kind.CATEGORICAL:
            return self._categories(cells)
        missing = set(self.missing)
        texts = ["" if text in missing else text for text in cells.cleaned]
        glance = list(islice(filter(None, texts), _GLANCE))
        for kind, fits in ((Kind.DATE, is_date), (Kind.NUMERIC, is_number)):
            if kind is self.kind or (not self.kind and 2 * sum(map(fits, glance)) >= len(glance)):
                if not glance and not self.kind:
                    break
                self.remarks, self.guessed_order = [], False
                values, format_ = (self._dates if kind is Kind.DATE else self._numbers)(texts)
                if self._accepts(kind, cells, np.array(texts, object) != "", np.isnan(values)):
                    return self._ordered(values.take(cells.codes), cells, format_)
        return self._categories(cells)

    def _numbers(self, texts: list[str]) -> tuple[Floats, ColumnFormat]:
        like = self.like
        if self.kind:
            texts = [_TRUTH.get(text.lower(), text) for text in texts]
        known = self.sheet.decimal or (like.decimal if like else None)
        found = parse_numbers(texts, self.options.decimal, known, self.sheet.usual_decimal)
        if found.doubtful:
            is_decimal = found.decimal in found.doubtful
            self.remarks.append(
                f"has '{found.doubtful}', which was read with a "
                f"{'decimal mark' if is_decimal else 'thousands separator'}. "
                f"If that is wrong, use --decimal {',' if found.decimal == '.' else '.'}"
            )
        if found.other_mark:
            self.remarks.append(
                f"has '{found.other_mark}', whose decimal mark is not the '{found.decimal}' of its "
                "other numbers. Check it, or state the mark with --decimal."
            )
        if like and found.decimal != like.decimal and any(map(reads_either_way, texts)):
            self.remarks.append(
                f"was read with the decimal mark '{found.decimal}', unlike in training. "
                f"If that is wrong, use --decimal {like.decimal}"
            )
        if found.bare:
            self.remarks.append(
                f"has '{found.unit}' beside some numbers but not beside '{found.bare}'. All were "
                "read as they stand, so check that they are on one scale."
            )
        elif found.unit and (found.unit != like.unit if like else not is_sign(found.unit)):
            self.remarks.append(f"was read as numbers, without the '{found.unit}' beside them.")
        return found.values, ColumnFormat(
            self.name, Kind.NUMERIC.value, decimal=found.decimal, unit=found.unit
        )

    def _dates(self, texts: list[str]) -> tuple[Floats, ColumnFormat]:
        usual = "dmy" if self.sheet.usual_decimal == "," else "mdy"
        found = parse_dates(texts, self.options.date_order, self.date_order, usual, bool(self.kind))
        if found.doubtful and found.order:
            self.guessed_order = True
            self.remarks.append(
                f"has dates such as '{found.doubtful}' that fit both day first and month first. "
                f"They were read {ORDERS[found.order]}; if that is wrong, use --date-order "
                f"{'mdy' if found.order == 'dmy' else 'dmy'}."
            )
        trained = self.like and self.like.date_order
        if trained and found.order not in (None, trained, self.options.date_order):
            self.remarks.append(
                f"was read {ORDERS[found.order or trained]}, unlike in training. "
                f"If that is wrong, use --date-order {trained}."
            )
        order = found.order or self.options.date_order
        return found.values, ColumnFormat(self.name, Kind.DATE.value, date_order=order)

    def _accepts(self, kind: Kind, cells: Texts, filled: Mask, unread: Mask) -> bool:
        """Whether the column is of this kind, given which distinct texts couldn't be read so."""
        words = filled & unread
        if not words.any():
            return True
        good, bad = cells.counts[~unread], cells.counts[words]
        shown = self._examples(cells, words.take(cells.codes))
        if self.asked and not len(good):
            raise UserError(f"'{self.name}' can't be read as {_PLURAL[kind]}: it has {shown}.")
        if self.kind or _are_strays(good.tolist(), bad.tolist()):
            self.has_strays = True
            self.remarks.append(
                f"holds {_PLURAL[kind]}, so {counted(int(bad.sum()), 'other cell')} became "
                f"missing: {shown}."
                + ("" if self.kind else " Use --categorical to keep every value as it is.")
            )
            return True
        self.remarks, self.guessed_order = [], False
        if good.sum() >= bad.sum():
            self.remarks.append(
                f"mixes {_PLURAL[kind]} with other text, and was read as categories: {shown}. "
                f"Use --{kind.value} to count that text as missing."
            )
        return False

    def _ordered(self, values: Floats, cells: Cells, format_: ColumnFormat) -> Understood:
        if self.missing != MISSING and format_.kind == Kind.NUMERIC:
            codes = parse_numbers(self.missing, None, format_.decimal, ".").values
            if (coded := np.isin(values, codes)).any():
                values = np.where(coded, np.nan, values)
        if (infinite := np.isinf(values)).any():
            self.remarks.append(
                f"has infinity in {counted(int(infinite.sum()), 'cell')}, counted as missing: "
                f"{self._examples(cells, infinite)}."
            )
            values = np.where(infinite, np.nan, values)
        column = Column(self.name, Kind(format_.kind), values)
        return self._understood(column, replace(format_, missing=self.missing))

    def _categories(self, cells: Texts) -> Understood:
        texts = cells.cleaned
        missing = usual_missing(texts) if self.stated_missing is None else self.stated_missing
        format_ = ColumnFormat(self.name, Kind.CATEGORICAL.value, missing)
        absent = {"", *missing}
        filled = ["" if text in absent else text for text in texts]
        if self.like and self.like.boolean:
            filled = [BOOLEANS[int(text)] if text in ("0", "1") else text for text in filled]
        words = commonest_spellings(filled, lambda: cells.counts.tolist())
        if any(filled) and all(text.lower() in _BOOLEAN_WORDS for text in filled if text):
            words, format_ = _BOOLEAN_WORDS, replace(format_, boolean=True)
        if self.like and self.is_declared:
            words = words if format_.boolean else {}
        elif self.like:
            # A word that is new to this file stays as it is written, as it does in exports.
            words = by_lower_case(self.like.any_case)
        named = in_any_case(filled, words)
        levels = sorted(filter(None, dict.fromkeys(named)))
        code_of = dict(zip([*levels, ""], count()))
        codes = np.fromiter(map(code_of.get, named), np.min_scalar_type(len(levels)), len(named))
        pairs = zip(cells.distinct, named, strict=True)
        spellings = sorted({(text, level) for text, level in pairs if level and text != level})
        if not self.like:
            self._remark_on_spellings(spellings, levels, filled)
        column = Column(self.name, Kind.CATEGORICAL, codes.take(cells.codes), tuple(levels))
        return self._understood(
            column, replace(format_, any_case=tuple(words.values()), spellings=tuple(spellings))
        )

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
            self.remarks.append(f"has words that differ only in case; read {_listed(changes)}.")
        if len(levels) <= _MOST_LEVELS_TO_COMPARE and (groups := lookalikes(levels)):
            alike = [" and ".join(f"'{level}'" for level in group) for group in groups.values()]
            self.remarks.append(f"has values that look alike but stay apart: {_listed(alike)}.")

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
        return _listed(shown, int(where.sum()))

    def _understood(self, column: Column, format_: ColumnFormat) -> Understood:
        if not self.like and is_empty(column):
            self.remarks.append("has no values.")
        notes = tuple(Note(f"'{self.name}' {remark}", self.name) for remark in self.remarks)
        if stored_as := self.sheet.stored_as.get(self.sheet.names[self.index]):
            format_ = replace(format_, stored_as=stored_as)
        if heading := self.sheet.untidy_heading(self.index):
            format_ = replace(format_, heading=heading)
        return Understood(column, format_, notes, self.guessed_order)


def is_empty(column: Column) -> bool:
    return all(column.is_missing(part).all() for part in (column.values[:8], column.values))


def shortened(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _listed(items: Sequence[str], total: int | None = None) -> str:
    more = (total or len(items)) - len(items[:EXAMPLES])
    return ", ".join(items[:EXAMPLES]) + and_more(more)


def _are_strays(good: list[int], bad: list[int]) -> bool:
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
