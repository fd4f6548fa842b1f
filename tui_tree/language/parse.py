"""Typed text as a condition or a split.

Labels are quoted so that their plainest reading is the right one. Only when that reading names
nothing in the table are longer unquoted names and values tried.
"""

import math
import re
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from weakref import WeakKeyDictionary

from tui_tree.engine.conditions import AllOf, Between, Condition, Not, OneOf, merged, opposite
from tui_tree.engine.splits import Split, by_condition, by_cuts
from tui_tree.engine.table import Column, Kind, Rows, Table
from tui_tree.errors import UserError, match_name
from tui_tree.language import words
from tui_tree.language.labels import ALL_ROWS, label, quoted
from tui_tree.reading.cell_parser import date_meanings, typed_date, typed_number
from tui_tree.text import cell_text, exact_date

LONGER_READINGS = 8
NEAR_VALUES = 300

_ORDER = r"<=|>=|=<|=>|[≤≥]|<(?!>)|>"
_SPELLINGS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">="}
_WORD_END = r"(?=[\s(\[{]|$)"
_NAME_END = re.compile(rf"{words.SIGNS}|(?<=\s)(?:is|in|not|at){_WORD_END}|$", re.I)
_VALUE_END = re.compile(r"(?<=\s)(?:and|or)(?=[\s(]|$)|[,)]|$", re.I)
_LOWER_BOUND = re.compile(rf"\s*([-+−.\d][-+.,:/\deT ]*)({_ORDER})", re.I)
_ANY_BOUND = re.compile(rf"\s*([^<>=≤≥]+)({_ORDER})")
_MISSING = r"(?:missing|null|empty|blank|nan|na)\b"
_TEST_END = r"(?=\s*(?:$|\))|\s+(?:and|or)\b)"
_folded_levels: WeakKeyDictionary[Column, dict[str, str]] = WeakKeyDictionary()


def parse_condition(text: str, table: Table) -> Condition:
    if text.strip().casefold() == ALL_ROWS:
        return AllOf(())
    parser = Parser(text, table)
    condition = parser.any_of()
    parser.finish()
    return condition


def parse_split(text: str, table: Table, rows: Rows) -> Split | str:
    """A split of `rows`, or the exact name of an attribute whose best split is wanted."""
    if text in table.by_name:
        return text
    parser = Parser(text, table)
    for column in parser.columns():
        if parser.take("$"):
            return column.name
        if parser.take(r"at\b"):
            return _ranges(column, parser.rest, rows)
    return by_condition(parse_condition(text, table), table, rows)


def _ranges(column: Column, text: str, rows: Rows) -> Split:
    if column.order:
        parser = Parser(text, Table((), 0))
        cuts = {float(column.order.index(level)) for level in parser.level_list(column)}
        parser.finish()
    else:
        _require_order(column)
        listed = words.listed_dates if column.kind is Kind.DATE else words.listed_numbers
        cuts = {_quantity(column, item.strip()) for item in listed(text)}
    branches = by_cuts(column, sorted(cuts)).branches
    if column.is_missing(column.values[rows]).any():
        branches += (OneOf(column.name, (), or_missing=True),)
    return Split(branches)


class Parser:
    def __init__(self, text: str, table: Table) -> None:
        self.text = text.strip()
        self.table = table
        self.at = 0
        self.depth = 0

    @property
    def rest(self) -> str:
        return self.text[self.at :].strip()

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*(?:{pattern})", re.I | re.S).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def finish(self) -> None:
        if self.rest.startswith(")"):
            raise UserError("There is a ')' with no '(' before it.")
        if self.rest:
            raise UserError(f"'{self.rest}' is left over. Join conditions with 'and'.")

    def any_of(self) -> Condition:
        choices = [self.all_of()]
        while self.take(rf"or{_WORD_END}"):
            choices.append(self.all_of())
        if len(choices) == 1:
            return choices[0]
        neither = merged(map(opposite, choices))
        return opposite(neither[0] if len(neither) == 1 else AllOf(neither))

    def all_of(self) -> Condition:
        parts = [self.term()]
        while self.take(rf"and{_WORD_END}"):
            parts.append(self.term())
        return parts[0] if len(parts) == 1 else AllOf(tuple(parts))

    def term(self) -> Condition:
        if not self.rest:
            raise UserError(f"Type a condition, such as: {_example(self.table.columns[0])}")
        if self.depth > words.MAX_NESTING:
            raise UserError(f"Conditions can be nested at most {words.MAX_NESTING} deep.")
        start = self.at
        if self.take(r"not\s*\("):
            return Not(self.bracketed())
        if self.take(r"\("):
            return self.bracketed()
        if self.take(r"not\s"):
            negated = self.at
            self.at = start
            if next(self.columns(), None) is None:
                self.at = negated
                return Not(self.test())
            self.at = start
        return self.test()

    def bracketed(self) -> Condition:
        self.depth += 1
        inner = self.any_of()
        if not self.take(r"\)"):
            self.finish()
            raise UserError("A '(' is never closed. Add ')'.")
        self.depth -= 1
        return inner

    def test(self) -> Condition:
        start = self.at
        if (test := self.two_sided()) is not None:
            return self.with_missing(test)
        self.at = start
        problem = None
        for column in self.columns():
            try:
                return self.with_missing(self.comparison(column))
            except UserError as error:
                problem = error
        self.at = start
        raise problem or self.unknown_column()

    def with_missing(self, test: Condition) -> Condition:
        if not self.take(rf"or\s+(?:is\s+)?missing{_TEST_END}"):
            return test
        if isinstance(test, Not) and isinstance(test.part, Between):
            return Not(replace(test.part, or_missing=False))
        assert isinstance(test, OneOf | Between)
        return replace(test, or_missing=True)

    def in_quotes(self) -> str | None:
        for opening, closing in words.QUOTES.items():
            if found := self.take(rf"{opening}((?:[^\\{closing}]|\\.)*){closing}"):
                return words.unescaped(found[1])
        return None

    def columns(self) -> Iterator[Column]:
        """Each column that the text here could name, shortest first, moving past its name."""
        start = self.at
        if (name := self.in_quotes()) is not None:
            yield self.table[match_name(name, self.table.by_name)]
            return
        for end in islice(_NAME_END.finditer(self.text, start), LONGER_READINGS):
            typed = self.text[start : end.start()].strip()
            folded = typed.casefold()
            if any(name.casefold() == folded for name in self.table.by_name):
                self.at = end.start()
                yield self.table[match_name(typed, self.table.by_name)]

    def unknown_column(self) -> UserError:
        if bound := self.lower_bound():
            self.at = bound.end()
        rest = self.rest
        if rest[:1] in words.QUOTES:
            return UserError(f"The quote in {rest} is never closed.")
        typed = _NAME_END.split(rest, maxsplit=1)[0].strip()
        if not typed:
            return UserError(f"Start with a column's name: {_example(self.table.columns[0])}")
        for name in self.table.by_name:
            if typed.casefold().startswith(name.casefold() + " "):
                return _incomplete(self.table[name])
        try:
            return _incomplete(self.table[match_name(typed, self.table.by_name)])
        except UserError as error:
            return error

    def lower_bound(self) -> re.Match[str] | None:
        """The value and the sign that start a range. A column named like `$5` comes first."""
        start = self.at
        if bound := _LOWER_BOUND.match(self.text, start):
            return bound
        bound = _ANY_BOUND.match(self.text, start)
        if not bound or (typed_number(bound[1]) is None and not date_meanings(bound[1])):
            return None
        is_name = next(self.columns(), None) is not None
        self.at = start
        return None if is_name else bound

    def two_sided(self) -> Condition | None:
        """`18 < Age <= 65`, or only its first half."""
        bound = self.lower_bound()
        if not bound:
            return None
        starts_with_name = bound[1].strip() in self.table.by_name
        self.at = bound.end()
        for column in self.columns():
            sign = self.take(f"({_ORDER})")
            if starts_with_name and not sign:
                return None
            mirrored = bound[2].translate(str.maketrans("<>≤≥", "><≥≤"))
            first = _one_sided(column, mirrored, bound[1].strip())
            if not sign:
                return first
            second = _one_sided(column, sign[1], self.quantity_text())
            if math.isinf(first.low) != math.isinf(second.low):
                return merged((first, second))[0]
            raise UserError(f"Write a range as: low < {quoted(column.name)} <= high")
        return None

    def comparison(self, column: Column) -> Condition:
        if found := self.take(rf"is\s+(not\s+)?{_MISSING}{_TEST_END}"):
            if not found[0].casefold().endswith("missing") and column.is_categorical:
                with suppress(UserError):
                    level = _level(column, found[0].split()[-1])
                    return OneOf(column.name, (level,), negated=bool(found[1]))
            return OneOf(column.name, (), negated=bool(found[1]), or_missing=not found[1])
        if found := self.take(f"({_ORDER})"):
            if column.order:
                return _in_order(column, found[1], self.level(column, to_comma=False))
            return _one_sided(column, found[1], self.quantity_text())
        if found := self.take(rf"(?:is\s+)?(not\s+)?in{_WORD_END}"):
            return self.membership(column, bool(found[1]), is_list=True)
        if found := self.take(r"(!==?|<>|≠|(?:is\s+)?not\b)|==?|is\b"):
            return self.membership(column, bool(found[1]), is_list=False)
        if self.take(r"at\b"):
            raise UserError("'at' cuts a column into ranges, so it works only as a whole split.")
        raise _incomplete(column)

    def membership(self, column: Column, negated: bool, is_list: bool) -> Condition:
        if is_list and self.take(rf"\(\){_TEST_END}"):
            return OneOf(column.name, (), negated)
        start = self.at
        if not is_list and self.take(rf"missing{_TEST_END}"):
            if "missing" not in _levels_by_fold(column):
                return OneOf(column.name, (), negated, or_missing=not negated)
            self.at = start
        if column.is_categorical:
            return OneOf(column.name, self.levels(column, is_list), negated)
        text = self.quantity_text()
        if column.kind is Kind.NUMERIC:
            items = (
                words.listed_numbers(text.strip("()[]{}")) if is_list or ", " in text else [text]
            )
            numbers = dict.fromkeys(_quantity(column, item) for item in items)
            return OneOf(column.name, tuple(numbers), negated)
        moment = _quantity(column, text)
        same = Between(column.name, moment, moment, negated, is_date=True, includes_low=True)
        return Not(same) if negated else same

    def quantity_text(self) -> str:
        in_quotes = self.in_quotes()
        return in_quotes if in_quotes is not None else next(self.bare_values(to_comma=False))

    def bare_values(self, to_comma: bool) -> Iterator[str]:
        """Each stretch of text that could be the value here, shortest first, moving past it."""
        start = self.at
        for end in _VALUE_END.finditer(self.text, start):
            value = self.text[start : end.start()].strip()
            closes_its_own = end[0] == ")" and value.count("(") > value.count(")")
            if not closes_its_own and (to_comma or end[0] != ","):
                self.at = end.start()
                yield value

    def levels(self, column: Column, is_list: bool) -> tuple[str, ...]:
        readings: list[Callable[[], list[str]]] = [
            lambda: self.level_list(column),
            lambda: self.bracketed_levels(column),
        ]
        if not is_list:
            readings.insert(0, lambda: [self.level(column, to_comma=False)])
        start = self.at
        problems = []
        for reading in readings:
            try:
                return tuple(dict.fromkeys(reading()))
            except UserError as error:
                problems.append(error)
                self.at = start
        raise problems[0]

    def level_list(self, column: Column) -> list[str]:
        levels = [self.level(column, to_comma=True)]
        while self.take(","):
            levels.append(self.level(column, to_comma=True))
        return levels

    def bracketed_levels(self, column: Column) -> list[str]:
        if found := self.take(rf"[(\[{{](.*?)[)\]}}]{_TEST_END}"):
            inner = Parser(found[1], self.table)
            levels = inner.level_list(column)
            inner.finish()
            return levels
        raise _incomplete(column)

    def level(self, column: Column, to_comma: bool) -> str:
        if (in_quotes := self.in_quotes()) is not None:
            return _level(column, in_quotes)
        tried = []
        for typed in islice(self.bare_values(to_comma), LONGER_READINGS):
            if _is_level(column, typed) or typed.casefold() in _levels_by_fold(column):
                return _level(column, typed)
            tried.append(typed)
        if not tried[0]:
            raise _incomplete(column)
        if tried[0][0] in words.QUOTES:
            raise UserError(f"The quote in {tried[0]} is never closed.")
        return _level(column, tried[0])


def _levels_by_fold(column: Column) -> dict[str, str]:
    if column not in _folded_levels:
        _folded_levels[column] = {level.casefold(): level for level in column.levels}
    return _folded_levels[column]


def _is_level(column: Column, typed: str) -> bool:
    """A column with no rows stands in for one in a saved tree, and may have any value."""
    return typed in column.code_of or typed in column.order or not len(column.values)


def _level(column: Column, typed: str) -> str:
    if _is_level(column, typed):
        return typed
    levels, folded = column.levels, _levels_by_fold(column)
    if typed.casefold() not in folded:
        # Searching a million values for the nearest would stall the keys: look only close by.
        place = max(0, bisect(levels, typed) - NEAR_VALUES)
        levels = levels[place : place + 2 * NEAR_VALUES]
    elif len(folded) == len(levels):
        return folded[typed.casefold()]
    return match_name(typed, levels, f"{column.name} value")


def _one_sided(column: Column, sign: str, text: str) -> Between:
    _require_order(column)
    sign = _SPELLINGS.get(sign, sign)
    bound = _quantity(column, text)
    test = Between(column.name, is_date=column.kind is Kind.DATE)
    if sign.startswith("<"):
        return replace(test, high=bound, includes_high=sign == "<=")
    return replace(test, low=bound, includes_low=sign == ">=")


def _in_order(column: Column, sign: str, level: str) -> OneOf:
    sign = _SPELLINGS.get(sign, sign)
    cut = column.order.index(level) + (sign in ("<=", ">"))
    values = column.order[:cut] if sign.startswith("<") else column.order[cut:]
    return OneOf(column.name, values, order=column.order)


def _require_order(column: Column) -> None:
    if column.is_categorical:
        raise UserError(
            f"{column.name} holds categories, which have no order unless you give them one. "
            f"Try: {_example(column)}"
        )


def _quantity(column: Column, text: str) -> float:
    if not text:
        raise _incomplete(column)
    is_date = column.kind is Kind.DATE
    value = typed_date(text) if is_date else typed_number(text)
    if value is not None:
        return value
    if is_date and (meanings := date_meanings(text)):
        raise UserError(
            f"'{text}' could be {' or '.join(map(exact_date, meanings))}, since day and month "
            "come in more than one order. Write it as year-month-day."
        )
    wanted = "a date" if is_date else "a number"
    raise UserError(f"'{text}' is not {wanted}. Try: {_example(column)}")


def _incomplete(column: Column) -> UserError:
    return UserError(f"Finish the condition on {column.name}, as in: {_example(column)}")


def _example(column: Column) -> str:
    if column.levels:
        return label(OneOf(column.name, column.levels[:1]))
    filled = (~column.is_missing(column.values[:1000])).nonzero()[0]
    if len(filled):
        return f"{quoted(column.name)} <= {cell_text(column, int(filled[0]))}"
    return f"{quoted(column.name)} is missing"
