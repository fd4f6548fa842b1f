"""A table becomes a question: its target, its weights, and the attributes set aside."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.table import Column, Floats, Kind
from tui_tree.errors import UserError, match_name
from tui_tree.reading.columns import is_empty
from tui_tree.reading.identifiers import are_whole, why_identifier
from tui_tree.reading.numbers import is_number
from tui_tree.reading.options import GUESS_ROLES, Note, Roles
from tui_tree.text import cell_text, counted

if TYPE_CHECKING:
    from tui_tree.reading.read import Reading

CLASSIFY, REGRESS = "classify", "regress"
MOST_CLASSES = 2_000
MOST_GUESSED_CLASSES = 10
MOST_CASES, LARGEST_TARGET = 1e18, 1e100


@dataclass(frozen=True, eq=False)
class Prepared:
    dataset: Dataset
    roles: Roles
    """With exact names, the task filled in, and a weight of '' if there is none."""
    notes: tuple[Note, ...]


def guess_target(reading: Reading, roles: Roles = GUESS_ROLES) -> str:
    """The last column that is not the weight, ignored or empty."""
    names = list(reading.table.by_name)
    taken = {_weight_name(reading, roles), *(match_name(name, names) for name in roles.ignore)}
    free = (c for c in reversed(reading.table.columns) if c.name not in taken and not is_empty(c))
    return next((column.name for column in free), names[-1])


def prepare(reading: Reading, roles: Roles = GUESS_ROLES) -> Prepared:
    table, names = reading.table, reading.table.by_name
    target = (
        guess_target(reading, roles) if roles.target is None else match_name(roles.target, names)
    )
    weight = _weight_name(reading, roles)
    if weight == target:
        raise UserError(f"'{target}' can't be both the target and the weight.")
    ignore = tuple(dict.fromkeys(match_name(name, names) for name in roles.ignore))
    use = tuple(dict.fromkeys(match_name(name, names) for name in roles.use))
    left_out = {target, weight, *ignore}
    attributes = tuple(column for column in table.columns if column.name not in left_out)
    if len(names) == 1:
        raise UserError(
            "The data has only one column, so it isn't a table to learn from. "
            "If its lines hold several values, name the --separator between them."
        )
    if not attributes:
        raise UserError(f"There is no column left to explain '{target}' with.")

    weights = _weights(reading, weight)
    existing = slice(None) if weights is None or weights.all() else np.flatnonzero(weights)
    repeats = None if weights is None else _as_counts(weights[existing])
    task = roles.task or _guess_task(table[target], table[target].values[existing], repeats)
    outcome = _target_column(table[target], task, weights)
    set_aside = {
        column.name: reason
        for column in attributes
        if len(attributes) > 1
        and column.name not in use
        and (reason := why_identifier(column, existing, repeats))
    }
    dataset = Dataset(table, outcome, attributes, weights, set_aside)

    notes = _target_notes(dataset)
    if reason := why_identifier(table[target], existing, repeats):
        text = f"The target '{target}' looks like an {reason}. Choose another with --target."
        notes.append(Note(text, target))
    if weight and roles.weight is None:
        text = f"Each row counts as many times as '{weight}' says; --weight none counts it once."
        notes.append(Note(text, weight))
    return Prepared(dataset, Roles(target, weight, task, ignore, use), tuple(notes))


def dataset_like(
    reading: Reading, target: str, classes: Sequence[str], weight: str | None
) -> Dataset:
    """A file to test a tree on. The tree's classes keep their codes, and new ones follow."""
    table = reading.table
    column = reading.find(target) or table[match_name(target, table.by_name)]
    if classes:
        column = _as_classes(column)
        column = _with_levels(column, tuple(dict.fromkeys([*classes, *column.levels])))
    weights = _weights(reading, weight)
    return Dataset(table, column, (), weights)


def _weight_name(reading: Reading, roles: Roles) -> str:
    names = reading.table.by_name
    if roles.weight is None:
        last = reading.table.columns[-1]
        spoken_for = {
            match_name(name, names) for name in (roles.target, *roles.ignore, *roles.use) if name
        }
        is_count = (
            last.name.lower() == "freq"
            and len(names) > 2
            and (
                last.kind is Kind.NUMERIC or 2 * sum(map(is_number, last.levels)) > len(last.levels)
            )
        )
        return last.name if is_count and last.name not in spoken_for else ""
    if not roles.weight or (roles.weight.lower() == "none" and "none" not in map(str.lower, names)):
        return ""
    return match_name(roles.weight, names)


def _weights(reading: Reading, name: str | None) -> Floats | None:
    column = reading.find(name) if name else None
    if column is None:
        return None
    if column.kind is not Kind.NUMERIC:
        words = np.array([not is_number(level) for level in column.levels] + [True])
        row = int(words.take(column.values).argmax()) if column.is_categorical else 0
        raise UserError(
            f"The weight '{name}' must hold numbers, but is '{cell_text(column, row)}' in "
            f"{reading.row_name(row)}. Mend it, or use --weight none."
        )
    if not (usable := column.values >= 0).all():
        row = int(usable.argmin())
        raise UserError(
            f"The weight '{name}' is {cell_text(column, row) or 'missing'} in "
            f"{reading.row_name(row)}. Weights must be 0 or more: mend it, or use --weight none."
        )
    if not column.values.any():
        raise UserError(f"The weight '{name}' is 0 in every row, so no rows are left.")
    if not 1e-100 < float(column.values.max()) * len(column.values) < MOST_CASES:
        raise UserError(
            f"The weights in '{name}' are too large or small to count with. Rescale them."
        )
    return column.values


def _as_counts(weights: Floats) -> Floats | None:
    """Weights that are mostly whole stand for repeated rows. Others only weigh each row."""
    whole = np.floor(weights)
    return whole.clip(1) if 2 * np.count_nonzero(whole == weights) >= len(weights) else None


def _guess_task(column: Column, values: Floats, repeats: Floats | None) -> str:
    if column.is_categorical:
        return CLASSIFY
    if not are_whole(values) or len(np.unique(values[:200])) > MOST_GUESSED_CLASSES + 1:
        return REGRESS
    filled = ~np.isnan(values)
    distinct = len(np.unique(values[filled]))
    cases = filled.sum() if repeats is None else repeats[filled].sum()
    return CLASSIFY if distinct <= MOST_GUESSED_CLASSES and cases >= 2 * distinct else REGRESS


def _target_column(column: Column, task: str, weights: Floats | None) -> Column:
    name = column.name
    if task not in (CLASSIFY, REGRESS):
        raise UserError(f"There is no task '{task}'. Choose classify or regress.")
    if task == REGRESS:
        if column.is_categorical:
            raise UserError(
                f"The target '{name}' holds categories, so it has no mean to predict. "
                f"Use --task classify, or --numeric if it should hold numbers."
            )
        return column
    column = _as_classes(column)
    if weights is not None and not weights.all():
        present = np.bincount(column.values, weights, len(column.levels) + 1)[:-1]
        column = _with_levels(column, tuple(column.levels[code] for code in present.nonzero()[0]))
    _check_classes(name, len(column.levels))
    return column


def _check_classes(name: str, classes: int) -> None:
    if classes > MOST_CLASSES:
        raise UserError(
            f"The target '{name}' has {classes:,} classes, like an identifier, and the limit is "
            f"{MOST_CLASSES:,}. Choose another with --target or, for numbers, use --task regress."
        )


def _as_classes(column: Column) -> Column:
    if column.is_categorical:
        return column
    distinct = np.unique(column.values)
    distinct = distinct[~np.isnan(distinct)]
    _check_classes(column.name, len(distinct))
    codes = distinct.searchsorted(column.values).astype(np.min_scalar_type(len(distinct)))
    each = replace(column, values=distinct)
    levels = tuple(cell_text(each, row) for row in range(len(distinct)))
    return Column(column.name, Kind.CATEGORICAL, codes, levels)


def _with_levels(column: Column, levels: tuple[str, ...]) -> Column:
    """The same cells under other codes. A level that isn't listed becomes missing."""
    code_of = {level: code for code, level in enumerate(levels)}
    codes = [code_of.get(level, len(levels)) for level in column.levels] + [len(levels)]
    values = np.array(codes, np.min_scalar_type(len(levels))).take(column.values)
    return replace(column, values=values, levels=levels)


def _target_notes(dataset: Dataset) -> list[Note]:
    target, rows = dataset.target, dataset.rows
    if not len(rows):
        raise UserError(f"The target '{target.name}' has no values. Choose another with --target.")
    texts = []
    if target.kind is Kind.DATE:
        texts.append(
            f"The target '{target.name}' holds dates, so it is predicted in seconds since 1970. "
            "Choose another with --target."
        )
    outcomes = target.values if len(rows) == len(target.values) else target.values[rows]
    lowest, highest = float(outcomes.min()), float(outcomes.max())
    if max(-lowest, highest) > LARGEST_TARGET or 0 < highest - lowest < 1 / LARGEST_TARGET:
        raise UserError(
            f"The target '{target.name}' runs from {lowest:g} to {highest:g}, which is too large "
            "or small to square. Rescale it, or name a code for missing with --missing."
        )
    if lowest == highest:
        texts.append(
            f"The target '{target.name}' is always '{cell_text(target, rows[0])}', so there is "
            "nothing to explain. Choose another with --target."
        )
    unknown = target.is_missing(target.values)
    if size := dataset.size_of(np.flatnonzero(unknown)):
        texts.append(f"Left {counted(size, 'row')} with no '{target.name}' out of the counts.")
    return [Note(text, target.name) for text in texts]
