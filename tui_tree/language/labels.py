"""Conditions as text. A label is safe to show, and pastes back as the same condition."""

import math
from collections.abc import Iterable

from tui_tree.engine.conditions import AllOf, Between, Condition, Not, OneOf, merged
from tui_tree.engine.splits import Split
from tui_tree.language.words import in_quotes, name_needs_quotes, value_needs_quotes
from tui_tree.text import exact_date, exact_number

ALL_ROWS = "all rows"
SUMMARY_WIDTH = 24


def quoted(name: str) -> str:
    """A column's name, in quotes only if it would be misread without them."""
    return in_quotes(name) if name_needs_quotes(name) else name


def label(condition: Condition) -> str:
    match condition:
        case Not(part):
            return f"not ({label(part)})"
        case AllOf((only,)):
            return label(only)
        case AllOf(parts):
            return " and ".join(map(_among_others, parts)) or ALL_ROWS
        case OneOf():
            return f"{quoted(condition.column)} {_membership(condition)}"
        case Between():
            return _range(condition, quoted(condition.column)) + _or_missing(condition)


def rule(path: Iterable[Condition]) -> str:
    """All the conditions on the way to a node, with each column's merged into one."""
    return label(AllOf(merged(path)))


def branch_label(condition: Condition) -> str:
    """A label without the column's name, to stand under a heading that gives it."""
    if isinstance(condition, Between):
        return _range(condition, "") + _or_missing(condition)
    if not isinstance(condition, OneOf):
        return label(condition)
    if not condition.values:
        return _membership(condition).removeprefix("is ")
    if condition.cut:
        return _membership(condition)
    return ("not " if condition.negated else "") + _values(condition) + _or_missing(condition)


def split_summary(split: Split) -> str:
    """A split in a few characters."""
    if len(split.branches) != 2:
        return f"{len(split.branches)} branches"
    first, second = split.branches
    if isinstance(first, Between) or (isinstance(first, OneOf) and first.cut):
        return branch_label(first)
    if not (isinstance(first, OneOf) and isinstance(second, OneOf)):
        return "2 branches"
    if not first.values and not second.values:
        return "missing or not"
    both = f"{branch_label(first)} | {'others' if second.negated else branch_label(second)}"
    if len(both) <= SUMMARY_WIDTH:
        return both
    smaller = min(first, second, key=lambda test: (test.negated, len(test.values)))
    if len(smaller.values) == len(first.values) == len(second.values) == 1:
        return "2 branches"
    against_rest = f"{branch_label(smaller)} | others"
    return against_rest if len(against_rest) <= SUMMARY_WIDTH else "2 groups"


def _among_others(part: Condition) -> str:
    text = label(part)
    is_compound = isinstance(part, AllOf) or text.endswith(" or missing")
    return f"({text})" if is_compound else text


def _or_missing(test: OneOf | Between) -> str:
    return " or missing" if test.or_missing else ""


def _membership(test: OneOf) -> str:
    if cut := test.cut:
        return f"{cut[0]} {quoted_value(cut[1])}{_or_missing(test)}"
    if test.values:
        signs = ("=", "!=") if len(test.values) == 1 else ("in", "not in")
        return f"{signs[test.negated]} {_values(test)}{_or_missing(test)}"
    if test.negated:
        return "is not missing" + _or_missing(test)
    return "is missing" if test.or_missing else "in ()"


def _values(test: OneOf) -> str:
    return ", ".join(quoted_value(value, len(test.values) > 1) for value in test.values)


def quoted_value(value: str | float, in_list: bool = False) -> str:
    if not isinstance(value, str):
        return exact_number(value)
    return in_quotes(value) if value_needs_quotes(value, in_list) else value


def _range(test: Between, name: str) -> str:
    show = exact_date if test.is_date else exact_number
    below = "<=" if test.includes_high else "<"
    if test.low == -math.inf:
        words = [name, "is not missing" if test.high == math.inf else f"{below} {show(test.high)}"]
    elif test.high == math.inf:
        words = [name, ">=" if test.includes_low else ">", show(test.low)]
    elif test.is_date and test.low == test.high and test.includes_low and test.includes_high:
        words = [name, "=", show(test.low)]
    elif name:
        words = [show(test.low), "<=" if test.includes_low else "<", name, below, show(test.high)]
    else:
        words = [">=" if test.includes_low else ">", show(test.low), "and", below, show(test.high)]
    return " ".join(filter(None, words))
