"""Columns that name the rows instead of describing them."""

import re

import numpy as np

from tui_tree.engine.table import Column, Floats, Ints, Kind, Rows

FEWEST_VALUES = 10
_FEWEST_UNDER_A_NAME = 4
_GLANCE = 64
_ID_WORDS = {"id", "uid", "uuid", "key", "index", "idx", "identifier", "no", "nr", "number", "#"}
_SURE_ID_WORDS = {"id", "uid", "uuid", "identifier"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#")


def are_whole(values: Floats) -> bool:
    """Whether all the values present are whole. Most columns answer in their first rows."""
    return not any((np.floor(part) < part).any() for part in (values[:_GLANCE], values))


def why_identifier(
    column: Column, rows: Rows | slice, repeats: Ints | None, old_rules: bool = False
) -> str | None:
    """Why a column is an identifier among `rows`, each standing `repeats` times; else None."""
    reason = _by_its_values(column, rows, repeats)
    if reason or old_rules or not is_named_like_an_id(column.name):
        return reason
    # In a short table, "key" or "room number" may well differ in every row by chance.
    values = column.values[rows]
    if not _FEWEST_UNDER_A_NAME <= len(values) < FEWEST_VALUES or column.kind is Kind.DATE:
        return None
    if (repeats is not None and repeats.max() > 1) or len(np.unique(values)) < len(values):
        return None
    is_sure = not _SURE_ID_WORDS.isdisjoint(_words(column.name))
    if are_whole(values) and (is_sure or _counts_up(values)):
        return "identifier: differs in every row"
    return None


def _by_its_values(column: Column, rows: Rows | slice, repeats: Ints | None) -> str | None:
    if column.is_categorical:
        if len(column.levels) < FEWEST_VALUES:
            return None
        counts = np.bincount(column.values[rows], repeats, len(column.levels) + 1)[:-1]
        distinct, filled = np.count_nonzero(counts), round(counts.sum())
        if distinct >= FEWEST_VALUES and 2 * distinct > filled:
            return f"identifier: {distinct:,} values in {filled:,} rows"
        return None
    first = column.values[0 if isinstance(rows, slice) else rows[0]]
    if column.kind is Kind.DATE or first % 1 > 0 or (repeats is not None and repeats.max() > 1):
        return None
    values = column.values[rows]
    if len(values) < FEWEST_VALUES:
        return None
    if _counts_up(values[:_GLANCE]) and _counts_up(values):
        return "identifier: counts the rows"
    if is_named_like_an_id(column.name) and are_whole(values):
        filled_values = np.sort(values[~np.isnan(values)])
        if len(filled_values) >= FEWEST_VALUES and np.diff(filled_values).all():
            return "identifier: differs in every row"
    return None


def _counts_up(values: Floats) -> bool:
    return bool((np.diff(values) == 1).all())


def is_named_like_an_id(name: str) -> bool:
    words = _words(name)
    return bool(words) and (words[-1] in _ID_WORDS or words[0] == "id")


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
