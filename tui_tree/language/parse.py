"""Typed text as a condition or a split.

Labels are quoted so that their plainest reading is the right one. Only when that reading names
nothing in the table are longer unquoted names and values tried.
"""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from tui_tree.engine.conditions import AllOf, Between, Condition, Not, OneOf, merged, opposite
from tui_tree.engine.splits import Split, by_condition, by_cuts
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError, match_name
from tui_tree.language import words
from tui_tree.language.labels import ALL_ROWS, quoted
from tui_tree.language.values import (
    example,
    in_order,
    incomplete,
    is_level,
    level_of,
    levels_by_fold,
    one_sided,
    quantity,
    require_order,
)
from tui_tree.reading.cell_parser import date_meanings, typed_number

LONGER_READINGS = 8

_ORDER = r"<=|>=|=<|=>|[≤≥]|<(?!>)|>"
_WORD_END = r"(?=[\s(\[{]|$)"
_NAME_END = re.compile(rf"{words.SIGNS}|(?<=\s)(?:is|in|not|at){_WORD_END}|$", re.I)
_VALUE_END = re.compile(r"(?<=\s)(?:and|or)(?=[\s(]|$)|[,)]|$", re.I)
_LOWER_BOUND = re.compile(rf"\s*([-+−.\d][-+.,:/\deT ]*)({_ORDER})", re.I)
_ANY_BOUND = re.compile(rf"\s*([^<>=≤≥]+)({_ORDER})")
_MISSING = r"(?:missing|null|empty|blank|nan|na)\b"
_TEST_END = r"(?=\s*(?:$|\))|\s+(?:and|or)\b)"


def parse_condition(text: str, table: Table) -> Condition:
    if text.strip().casefold() == ALL_ROWS:
        return AllOf(())
    parser = Parser(text, table)
    condition = parser.any_of()
    parser.finish()
    return condition


def parse_split(text: str, table: Table, has_gaps: Callable[[Column], bool]) -> Split | str:
    """A split of a node, or the exact name of an attribute whose best split is wanted."""
    if text in table.by_name:
        return text
    parser = Parser(text, table)
    for column in parser.columns():
        if parser.take("$"):
            return column.name
        if parser.take(r"at\b"):
            return _ranges(column, parser.rest, has_gaps)
    return by_condition(parse_condition(text, table), table, has_gaps)


def _ranges(column: Column, text: str, has_gaps: Callable[[Column], bool]) -> Split:
    if column.order:
        parser = Parser(text, Table((), 0))
        cuts = {float(column.order.index(level)) for level in parser.level_list(column)}
        parser.finish()
    else:
        require_order(column)
        listed = words.listed_dates if column.kind is Kind.DATE else words.listed_numbers
        cuts = {quantity(column, item.strip()) for item in listed(text)}
    branches = by_cuts(column, sorted(cuts)).branches
    if has_gaps(column):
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
            raise UserError(f"Type a condition, such as: {example(self.table.columns[0])}")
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
            return UserError(f"Start with a column's name: {example(self.table.columns[0])}")
        for name in self.table.by_name:
            if typed.casefold().startswith(name.casefold() + " "):
                return incomplete(self.table[name])
        try:
            return incomplete(self.table[match_name(typed, self.table.by_name)])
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
            first = one_sided(column, mirrored, bound[1].strip())
            if not sign:
                return first
            second = one_sided(column, sign[1], self.quantity_text())
            if math.isinf(first.low) != math.isinf(second.low):
                return merged((first, second))[0]
            raise UserError(f"Write a range as: low < {quoted(column.name)} <= high")
        return None

    def comparison(self, column: Column) -> Condition:
        if found := self.take(rf"is\s+(not\s+)?{_MISSING}{_TEST_END}"):
            if not found[0].casefold().endswith("missing") and column.is_categorical:
                with suppress(UserError):
                    level = level_of(column, found[0].split()[-1])
                    return OneOf(column.name, (level,), negated=bool(found[1]))
            return OneOf(column.name, (), negated=bool(found[1]), or_missing=not found[1])
        if found := self.take(f"({_ORDER})"):
            if column.order:
                return in_order(column, found[1], self.level(column, to_comma=False))
            return one_sided(column, found[1], self.quantity_text())
        if found := self.take(rf"(?:is\s+)?(not\s+)?in{_WORD_END}"):
            return self.membership(column, bool(found[1]), is_list=True)
        if found := self.take(r"(!==?|<>|≠|(?:is\s+)?not\b)|==?|is\b"):
            return self.membership(column, bool(found[1]), is_list=False)
        if self.take(r"at\b"):
            raise UserError("'at' cuts a column into ranges, so it works only as a whole split.")
        raise incomplete(column)

    def membership(self, column: Column, negated: bool, is_list: bool) -> Condition:
        if is_list and self.take(rf"\(\){_TEST_END}"):
            return OneOf(column.name, (), negated)
        start = self.at
        if not is_list and self.take(rf"missing{_TEST_END}"):
            if "missing" not in levels_by_fold(column):
                return OneOf(column.name, (), negated, or_missing=not negated)
            self.at = start
        if column.is_categorical:
            return OneOf(column.name, self.levels(column, is_list), negated)
        text = self.quantity_text()
        if column.kind is Kind.NUMERIC:
            items = (
                words.listed_numbers(text.strip("()[]{}")) if is_list or ", " in text else [text]
            )
            numbers = dict.fromkeys(quantity(column, item) for item in items)
            return OneOf(column.name, tuple(numbers), negated)
        moment = quantity(column, text)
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
        raise incomplete(column)

    def level(self, column: Column, to_comma: bool) -> str:
        if (in_quotes := self.in_quotes()) is not None:
            return level_of(column, in_quotes)
        tried = []
        for typed in islice(self.bare_values(to_comma), LONGER_READINGS):
            if is_level(column, typed) or typed.casefold() in levels_by_fold(column):
                return level_of(column, typed)
            tried.append(typed)
        if not tried[0]:
            raise incomplete(column)
        if tried[0][0] in words.QUOTES:
            raise UserError(f"The quote in {tried[0]} is never closed.")
        return level_of(column, tried[0])
