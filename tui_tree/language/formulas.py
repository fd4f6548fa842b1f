"""Formulas to and from text: the language of conditions, with arithmetic added."""

import re
from collections.abc import Callable
from typing import TypeVar

from tui_tree.engine.conditions import OneOf
from tui_tree.engine.formulas import (
    COMPARISONS,
    DATE_PARTS,
    FUNCTIONS,
    TRUTH,
    Formula,
    Met,
    Name,
    Number,
    Operation,
    columns_in,
    is_truth,
    parts_of,
)
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError, match_name
from tui_tree.language import words
from tui_tree.language.labels import label
from tui_tree.language.parse import Parser
from tui_tree.text import exact_number

LONGEST, MOST_PARTS, HIGHEST_POWER = 2000, 200, 9
_SIGNS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "==": "=", "<>": "!=", "≠": "!="}
_SIGNS |= {"×": "*", "÷": "/", "−": "-", "**": "^"}
_COMPARISON = r"<=|>=|=<|=>|==|!=|<>|[<>=≤≥≠]"
_END = r"(?=$|\)|(?:and|or)[\s(])(?!or\s+(?:is\s+)?missing\b)"
_LIKE_A_FORMULA = re.compile(r"\s(?:[-+*/^<>=!]|(?:and|or|in|is|not)\b)|^not\s", re.I)
"""Such a name needs its quotes, or `formula_text` could spell it by chance."""
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\w)"
_LEVELS = [
    ("or",),
    ("and",),
    ("not",),
    COMPARISONS,
    ("+", "-", "days"),
    ("*", "/"),
    ("negative",),
    ("^",),
]
_BINDING = {name: level for level, names in enumerate(_LEVELS) for name in names}
T = TypeVar("T")


def parse_formula(text: str, table: Table) -> Formula:
    if len(text) > LONGEST:
        raise UserError(f"A formula can have at most {LONGEST:,} characters.")
    parser = _FormulaParser(text, table)
    formula = parser.either()
    if parser.rest:
        raise UserError(f"'{parser.rest}' is left over after the formula.")
    if _is_date(formula):
        raise _date_misused()
    if not columns_in(formula):
        raise UserError("The formula uses no column, so it would be the same in every row.")
    return formula


def formula_text(formula: Formula, binding: int = 0) -> str:
    """It reads back as the same formula. `binding` is that of the operation around it."""
    match formula:
        case Name(name):
            is_word = re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _BINDING
            return name if is_word else words.in_quotes(name)
        case Number(value):
            return exact_number(value)
        case Met(condition):
            return f"({label(condition)})" if binding else label(condition)
        case Operation(name, (only,)) if name in FUNCTIONS:
            return f"{name}({formula_text(only)})"
        case Operation(name, arguments):
            own = _BINDING[name]
            last = formula_text(arguments[-1], own + 1)
            if len(arguments) == 1:
                text = f"not {last}" if name == "not" else f"-{last}"
            else:
                first = formula_text(arguments[0], own + (name in (*COMPARISONS, "^")))
                text = f"{first} {'-' if name == 'days' else name} {last}"
            return f"({text})" if own < binding else text


class _FormulaParser(Parser):
    def either(self) -> Formula:
        return self._chain(r"or(?=[\s(])", self._both)

    def _both(self) -> Formula:
        return self._chain(r"and(?=[\s(])", self._negation)

    def _negation(self) -> Formula:
        if not self._column_here() and self.take(r"not(?=[\s(])"):
            return _operation("not", self._nested(self._negation))
        return self._comparison()

    def _comparison(self) -> Formula:
        """Arithmetic, or else a condition, which knows values, dates and units."""
        start, depth = self.at, self.depth
        try:
            formula = self._sum()
            if sign := self.take(_COMPARISON):
                formula = _operation(sign[0], formula, self._sum())
            if not self.take(_END):
                raise UserError(f"'{self.rest}' is left over after the formula.")
            return formula
        except UserError as problem:
            reached, self.at, self.depth = self.at, start, depth
            try:
                return Met(self.test())
            except UserError as other:
                column, self.at = self._column_here(), reached
                is_condition = column and (column.is_categorical or column.kind is Kind.DATE)
                raise (
                    other if is_condition and "-" not in self.text[start:reached] else problem
                ) from None

    def _sum(self) -> Formula:
        return self._chain(r"[-+−]", self._product)

    def _product(self) -> Formula:
        return self._chain(r"[*/×÷]", self._signed)

    def _signed(self) -> Formula:
        if self.take(r"[-−]"):
            return _operation("negative", self._nested(self._signed))
        base = self._value()
        if not self.take(r"\^|\*\*"):
            return base
        if not (power := self.take(rf"[2-{HIGHEST_POWER}](?![\w.])")):
            raise UserError(
                f"A power must be a whole number from 2 to {HIGHEST_POWER}. There is also sqrt()."
            )
        return _operation("^", base, Number(float(power[0])))

    def _value(self) -> Formula:
        if call := self.take(rf"({'|'.join(FUNCTIONS)})\s*\("):
            return _operation(call[1], self._bracketed())
        if self.take(r"\("):
            return self._bracketed()
        if number := self.take(_NUMBER):
            if float(number[0]) == float("inf"):
                raise UserError(f"{number[0].strip()} is too large.")
            return Number(float(number[0]))
        column = self._column()
        if not column.is_categorical:
            return Name(column.name, column.kind is Kind.DATE)
        if column.levels and set(column.levels) <= set(TRUTH) and not self._is_before(_COMPARISON):
            return Met(OneOf(column.name, TRUTH[1:]))
        raise UserError(f"'{column.name}' holds categories, so it can only be compared with them.")

    def _bracketed(self) -> Formula:
        inner = self._nested(self.either)
        if not self.take(r"\)"):
            raise UserError("A '(' is never closed. Add ')'.")
        return inner

    def _column(self) -> Column:
        if (name := self.in_quotes()) is not None:
            return self.table[match_name(name, self.table.by_name)]
        if column := self._column_here():
            self.at = len(self.text) - len(self.rest) + len(column.name)
            return column
        if not (word := self.take(r"(\w+)(\s*\()?")):
            where = f"at '{self.rest}'" if self.rest else "at the end"
            raise UserError(f"A column or a number is needed {where}.")
        if word[2]:
            raise UserError(
                f"There is no function '{word[1]}'. Choose from: {', '.join(FUNCTIONS)}"
            )
        return self.table[match_name(word[1], self.table.by_name)]

    def _column_here(self) -> Column | None:
        """That with the longest name that the text goes on with; of equals, in the same case."""
        rest = self.rest
        names = [
            name
            for name in self.table.by_name
            if rest[: len(name)].casefold() == name.casefold()
            and not _LIKE_A_FORMULA.search(name)
            and words.is_balanced(name)
            and not re.match(r"\w", rest[len(name) : len(name) + 1])
        ]
        best = max(names, key=lambda name: (len(name), rest.startswith(name)), default=None)
        return self.table[best] if best else None

    def _is_before(self, pattern: str) -> bool:
        return bool(re.match(pattern, self.rest))

    def _chain(self, signs: str, operand: Callable[[], Formula]) -> Formula:
        formula = operand()
        while sign := self.take(signs):
            formula = _operation(sign[0], formula, operand())
        return formula

    def _nested(self, inner: Callable[[], T]) -> T:
        if self.depth >= words.MAX_NESTING:
            raise UserError(f"A formula can be nested at most {words.MAX_NESTING} deep.")
        self.depth += 1
        found = inner()
        self.depth -= 1
        return found


def _operation(typed: str, *arguments: Formula) -> Operation:
    name = _SIGNS.get(typed.strip(), typed.strip().lower())
    dates = list(map(_is_date, arguments))
    if name in DATE_PARTS and not dates[0]:
        raise UserError(f"{name}() needs a column of dates.")
    if any(dates) and not (name in DATE_PARTS or (all(dates) and name in ("-", *COMPARISONS))):
        raise _date_misused()
    if name in ("and", "or", "not") and not all(map(is_truth, arguments)):
        raise UserError(f"'{name}' is for conditions, such as: x > 0")
    operation = Operation("days" if name == "-" and all(dates) else name, arguments)
    if sum(1 for _ in parts_of(operation)) > MOST_PARTS:
        raise UserError(f"A formula can have at most {MOST_PARTS} parts.")
    return operation


def _is_date(formula: Formula) -> bool:
    return isinstance(formula, Name) and formula.is_date


def _date_misused() -> UserError:
    return UserError(
        "A date can be compared, be taken from another to give days, or go in "
        f"{', '.join(f'{part}()' for part in DATE_PARTS)}."
    )
