"""Which column to explain, if no one has said."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tui_tree.engine.table import Column, Ints, Rows
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.identifiers import why_identifier

if TYPE_CHECKING:
    from tui_tree.reading.reading import Reading

_TARGET_NAMES = (
    *("target", "label", "outcome", "survived", "churn", "churned", "exited", "attrition"),
    *("diagnosis", "default", "response", "species", "class", "y"),
)
_FEW_VALUES = 10
_GLANCE = 200


class Guess(NamedTuple):
    name: str | None
    """None if no column will do."""
    note: str = ""


def guess(
    reading: Reading, taken: Collection[str], rows: Rows | slice, repeats: Ints | None
) -> Guess:
    """The class that the file marks, or else the last column that could be a target."""
    marked = reading.marked
    free = [column for column in reading.table.columns if column.name not in taken]
    if stated := [column.name for column in free if marked.get(column.name) == "class"]:
        return Guess(stated[0])
    free = [column for column in free if column.name not in marked]
    usable = (column for column in reversed(free) if not _why_not(column, rows, repeats))
    if not (chosen := next(usable, None)):
        return Guess(
            None,
            "No column looks like a target: each is constant, empty or an identifier. "
            "Name one with --target.",
        )
    if reading.location in BUNDLED and chosen is free[-1]:
        return Guess(chosen.name)
    which = "the last column"
    if chosen is not free[-1]:
        which = f"as '{free[-1].name}' is {_why_not(free[-1], rows, repeats)}"
    others = (c for c in _likelier(chosen, free) if not _why_not(c, rows, repeats))
    likelier = next(others, None)
    advice = f"'{likelier.name}' looks likelier: choose it" if likelier else "Choose another"
    return Guess(
        chosen.name, f"Guessed that the target is '{chosen.name}', {which}. {advice} with --target."
    )


def _why_not(column: Column, rows: Rows | slice, repeats: Ints | None) -> str | None:
    values = column.values[rows]
    filled = values[~column.is_missing(values)]
    if not len(filled):
        return "empty"
    if filled.min() == filled.max():
        return "constant"
    return "an identifier" if why_identifier(column, rows, repeats) else None


def _likelier(chosen: Column, columns: list[Column]) -> list[Column]:
    """Those with a better name for a target; else the only classes, standing before measures."""
    by_name = {column.name.lower(): column for column in columns}
    if "x" in by_name:  # Then y is a place.
        by_name.pop("y", None)
    named = [by_name[name] for name in _TARGET_NAMES if name in by_name]
    if chosen.name.lower() in _TARGET_NAMES:
        return []
    if named:
        return named
    if len(columns) > 3 and _has_few_values(columns[0]) and not _has_few_values(chosen):
        return [] if any(column.is_categorical for column in columns[1:]) else columns[:1]
    return []


def _has_few_values(column: Column) -> bool:
    spread = column.values[:: len(column.values) // _GLANCE + 1]
    return len(np.unique(spread)) <= min(_FEW_VALUES, len(spread) // 2)
