"""The conditions on branches, as a saved tree holds them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from tui_tree.engine.conditions import AllOf, Between, Condition, Not, OneOf, Test, opposite
from tui_tree.engine.table import Kind
from tui_tree.language.words import MAX_NESTING
from tui_tree.reading.cell_parser import iso_date
from tui_tree.reading.options import ColumnFormat
from tui_tree.storage.records import Damaged, checked, require, with_keys
from tui_tree.text import exact_date

_LISTS = ("in", "not_in")
_BOUNDS = (">", ">=", "<", "<=")


def condition_record(condition: Condition) -> dict[str, Any]:
    if isinstance(condition, Not):
        return {"not": condition_record(condition.part)}
    if isinstance(condition, AllOf):
        return {"all": [condition_record(part) for part in condition.parts]}
    record: dict[str, Any] = {"column": condition.column}
    if isinstance(condition, OneOf):
        record[_LISTS[condition.negated]] = condition.values
        if condition.cut:
            record["cut"] = True
    else:
        write = exact_date if condition.is_date else float
        if condition.low > -math.inf:
            record[">=" if condition.includes_low else ">"] = write(condition.low)
        if condition.high < math.inf:
            record["<=" if condition.includes_high else "<"] = write(condition.high)
    if condition.or_missing:
        record["or_missing"] = True
    return record


def read_condition(
    record: Any, formats: Mapping[str, ColumnFormat], where: str, depth: int = 0
) -> Condition:
    # One pair of typed brackets can add up to four levels: not, or (which is two) and and.
    require(depth <= 4 * (MAX_NESTING + 2), f"{where} is nested too deeply")
    if isinstance(record, dict) and record.keys() == {"not"}:
        return Not(read_condition(record["not"], formats, where, depth + 1))
    if isinstance(record, dict) and record.keys() == {"all"}:
        parts = record["all"]
        require(isinstance(parts, list), f"'all' in {where} should be a list")
        return AllOf(tuple(read_condition(part, formats, where, depth + 1) for part in parts))
    with_keys(record, ["column"], [*_LISTS, *_BOUNDS, "or_missing", "cut"], where)
    column = checked(str, record["column"], f"the column of {where}")
    require(column in formats, f"{where} tests {column!r}, which is not among the columns")
    kind = formats[column].kind
    or_missing = checked(bool, record.get("or_missing", False), f"'or_missing' in {where}")
    signs = sorted(record.keys() - {"column", "or_missing", "cut"})
    if signs in (["in"], ["not_in"]):
        listed = tuple[str, ...] if kind == Kind.CATEGORICAL else tuple[float, ...]
        values = checked(listed, record[signs[0]], f"a value in {where}")
        is_cut = checked(bool, record.get("cut", False), f"'cut' in {where}")
        order = formats[column].order if is_cut else ()
        return OneOf(column, values, signs == ["not_in"], or_missing, order)
    is_range = [sign[0] for sign in signs] in (["<"], [">"], ["<", ">"])
    require(is_range and kind != Kind.CATEGORICAL, f"{where} is no test for a {kind} column")
    bounds = {sign[0]: _bound(record[sign], kind, f"the cut in {where}") for sign in signs}
    low, high = bounds.get(">", -math.inf), bounds.get("<", math.inf)
    return Between(
        column, low, high, or_missing, kind == Kind.DATE, ">=" in record, "<" not in record
    )


def _bound(value: Any, kind: str, where: str) -> float:
    if kind != Kind.DATE:
        return float(checked(float, value, where))
    if (moment := iso_date(checked(str, value, where))) is None:
        raise Damaged(f"{where} should be a date")
    return moment


def are_apart(branches: Sequence[Condition]) -> bool:
    """Whether it is certain that no row meets two of the branches."""
    rest = opposite(branches[0])
    filled_rest = replace(rest, or_missing=False) if isinstance(rest, Test) else rest
    if len(branches) == 2 and branches[1] in (rest, filled_rest):
        return True
    tests = [branch for branch in branches if isinstance(branch, Test)]
    if len(tests) < len(branches) or len({test.column for test in tests}) > 1:
        return False
    if sum(test.or_missing for test in tests) > 1:
        return False
    groups = [test for test in tests if isinstance(test, OneOf) and (test.values or test.negated)]
    ranges = sorted((t for t in tests if isinstance(t, Between)), key=lambda t: (t.low, t.high))
    if ranges:
        return not groups and all(_ends_before(a, b) for a, b in pairwise(ranges))
    listed = [value for group in groups if not group.negated for value in set(group.values)]
    others = [set(group.values) for group in groups if group.negated]
    is_once_each = len(set(listed)) == len(listed) and len(others) <= 1
    return is_once_each and all(excluded.issuperset(listed) for excluded in others)


def _ends_before(first: Between, second: Between) -> bool:
    if first.high == second.low:
        return not (first.includes_high and second.includes_low)
    return first.high < second.low
