"""A typed value, as one of a column's: a category, a number or a date; and tests on it."""

from bisect import bisect
from dataclasses import replace
from weakref import WeakKeyDictionary

from tui_tree.engine.conditions import Between, OneOf
from tui_tree.engine.table import Column, Kind
from tui_tree.errors import UserError, match_name
from tui_tree.language.labels import label, quoted
from tui_tree.reading.cell_parser import date_meanings, typed_date, typed_number
from tui_tree.text import cell_text, exact_date

NEAR_VALUES = 300
_SPELLINGS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">="}
_folded_levels: WeakKeyDictionary[Column, dict[str, str]] = WeakKeyDictionary()


def levels_by_fold(column: Column) -> dict[str, str]:
    if column not in _folded_levels:
        _folded_levels[column] = {level.casefold(): level for level in column.levels}
    return _folded_levels[column]


def is_level(column: Column, typed: str) -> bool:
    """A column with no rows stands in for one in a saved tree, and may have any value."""
    return typed in column.code_of or typed in column.order or not len(column.values)


def level_of(column: Column, typed: str) -> str:
    if is_level(column, typed):
        return typed
    levels, folded = column.levels, levels_by_fold(column)
    if typed.casefold() not in folded:
        # Searching a million values for the nearest would stall the keys: look only close by.
        place = max(0, bisect(levels, typed) - NEAR_VALUES)
        levels = levels[place : place + 2 * NEAR_VALUES]
    elif len(folded) == len(levels):
        return folded[typed.casefold()]
    return match_name(typed, levels, f"{column.name} value")


def one_sided(column: Column, sign: str, text: str) -> Between:
    require_order(column)
    sign = _SPELLINGS.get(sign, sign)
    bound = quantity(column, text)
    test = Between(column.name, is_date=column.kind is Kind.DATE)
    if sign.startswith("<"):
        return replace(test, high=bound, includes_high=sign == "<=")
    return replace(test, low=bound, includes_low=sign == ">=")


def in_order(column: Column, sign: str, level: str) -> OneOf:
    sign = _SPELLINGS.get(sign, sign)
    cut = column.order.index(level) + (sign in ("<=", ">"))
    values = column.order[:cut] if sign.startswith("<") else column.order[cut:]
    return OneOf(column.name, values, order=column.order)


def require_order(column: Column) -> None:
    if column.is_categorical:
        raise UserError(
            f"{column.name} holds categories, which have no order unless you give them one. "
            f"Try: {example(column)}"
        )


def quantity(column: Column, text: str) -> float:
    if not text:
        raise incomplete(column)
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
    raise UserError(f"'{text}' is not {wanted}. Try: {example(column)}")


def incomplete(column: Column) -> UserError:
    return UserError(f"Finish the condition on {column.name}, as in: {example(column)}")


def example(column: Column) -> str:
    if column.levels:
        return label(OneOf(column.name, column.levels[:1]))
    filled = (~column.is_missing(column.values[:1000])).nonzero()[0]
    if len(filled):
        return f"{quoted(column.name)} <= {cell_text(column, int(filled[0]))}"
    return f"{quoted(column.name)} is missing"
