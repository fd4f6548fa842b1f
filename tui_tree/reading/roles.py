"""A table becomes a question: its target, its weights, and the attributes set aside."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tui_tree.engine.dataset import Dataset, case_weight
from tui_tree.engine.shape import Shape
from tui_tree.engine.table import Column, Floats, Ints, Kind, Rows
from tui_tree.errors import UserError, match_name
from tui_tree.reading.counts import changes_counts
from tui_tree.reading.identifiers import are_whole, why_identifier
from tui_tree.reading.numbers import is_number
from tui_tree.reading.options import GUESS_ROLES, Note, Roles
from tui_tree.reading.targets import Guess, guess
from tui_tree.text import cell_text, counted

if TYPE_CHECKING:
    from tui_tree.reading.reading import Reading

CLASSIFY, REGRESS = "classify", "regress"
MOST_CLASSES = 2_000
MOST_GUESSED_CLASSES = 10
MOST_CASES, LARGEST_TARGET = 1e18, 1e100


@dataclass(frozen=True, eq=False)
class Prepared:
    reading: Reading
    """Understood as if each line were repeated by its count."""
    dataset: Dataset
    roles: Roles
    """With exact names, the task filled in, and '' for a weight or a count that there isn't."""
    notes: tuple[Note, ...]


def guess_target(reading: Reading, roles: Roles = GUESS_ROLES) -> str:
    """What to offer as the target. If no column will do, the last."""
    return _guess(reading, roles).name or reading.table.columns[-1].name


def _guess(reading: Reading, roles: Roles) -> Guess:
    (weight, count), names = _weighing(reading, roles), reading.table.by_name
    taken = {
        weight,
        count,
        *reading.shape.formulas,
        *(match_name(name, names) for name in roles.ignore),
    }
    times = names[count].values if count and changes_counts(names[count]) else None
    return guess(reading, taken, *_cases(reading, _filtered(times, reading), _as_cases(times)))


def _cases(
    reading: Reading, weights: Floats | None, counts: Ints | None
) -> tuple[Rows | slice, Ints | None]:
    """The rows that exist, in the source's own order, and how many cases each stands for."""
    existing: Rows | slice
    if (sent := reading.as_sent) is None:
        existing = slice(None) if weights is None or weights.all() else np.flatnonzero(weights)
    else:  # Once sorted, any whole numbers with no gaps would seem to count the rows.
        existing = sent if weights is None else sent[weights[sent] != 0]
    return existing, None if counts is None else counts[existing]


def with_its_counts(reading: Reading, roles: Roles) -> Reading:
    count = _weighing(reading, roles)[1]
    return reading.with_counts(count if count and not roles.kinds_by_line else None)


def prepare(reading: Reading, roles: Roles = GUESS_ROLES) -> Prepared:
    """The reading must already have the shape that the roles describe."""
    weight, count = _weighing(reading, roles)
    reading = with_its_counts(reading, roles)
    table, names = reading.table, reading.table.by_name
    if len(names) == 1:
        raise UserError(
            "The data has only one column, so it isn't a table to learn from. "
            "If its lines hold several values, name the --separator between them."
        )
    guessed = _guess(reading, roles) if roles.target is None else Guess(roles.target)
    if guessed.name is None:
        raise UserError(guessed.note)
    target = match_name(guessed.name, names)
    for role, name in (("weight", weight), ("count", count)):
        if name == target:
            raise UserError(f"'{target}' can't be both the target and the {role}.")
    if weight and weight == count:
        raise UserError(f"'{weight}' can't be both the weight and the count.")
    ignore = tuple(dict.fromkeys(match_name(name, names) for name in roles.ignore))
    use = tuple(dict.fromkeys(match_name(name, names) for name in roles.use))
    giveaways = tuple(leaking(reading.shape, target, use))
    leaks = [name for name in giveaways if name not in (weight, count, *ignore)]
    left_out = {target, weight, count, *ignore, *leaks}
    attributes = tuple(column for column in table.columns if column.name not in left_out)
    if not attributes:
        raise UserError(f"There is no column left to explain '{target}' with.")

    weights, counts = _weights_and_counts(reading, weight, count)
    if weights is not None and not weights.any():
        raise UserError(f"In every row, '{weight}' or '{count}' is 0, so no rows are left.")
    # A column that counts the rows still does so when a filter leaves some out.
    set_aside = _set_aside(reading, attributes, use, *_cases(reading, weights, counts))
    if (weights := _filtered(weights, reading)) is not None and not weights.any():
        raise UserError(f"No row has {' and '.join(roles.where)}.")
    existing, repeats = _cases(reading, weights, counts)
    task = roles.task or _guess_task(table[target], table[target].values[existing], repeats)
    outcome = target_column(table[target], task, weights)
    dataset = Dataset(table, outcome, attributes, weights, set_aside, counts, giveaways)

    notes = [Note(guessed.note, target)] if guessed.note else []
    notes += target_notes(dataset)
    notes += [
        Note(f"'{name}' is ignored, as it would give the target away.", name) for name in leaks
    ]
    if reason := why_identifier(table[target], existing, repeats):
        text = f"The target '{target}' looks like an {reason}. Choose another with --target."
        notes.append(Note(text, target))
    if count and counts is None:
        text = f"'{count}' is mostly fractions, so it is a weight, and each row is one case."
        notes.append(Note(text, count))
    elif count and roles.count is None:
        text = f"Each row counts as many times as '{count}' says; --count none counts it once."
        notes.append(Note(text, count))
    elif count and roles.kinds_by_line:
        text = (
            f"This tree was saved when every weight was a count. If '{count}' holds survey or "
            "class weights, make it the weight, or its test figures will flatter."
        )
        notes.append(Note(text, count))
    by_line = roles.kinds_by_line and bool(count)
    exact = Roles(target, weight, task, ignore, use, count, by_line, roles.derive, roles.where)
    return Prepared(reading, dataset, exact, tuple(notes))


def leaking(shape: Shape, target: str, use: Sequence[str]) -> list[str]:
    """The columns made from the target; and, unless they are to be used, those that it is made
    from and their other products."""
    behind = shape.behind([target])[1:]
    related = [name for name in (*behind, *shape.made_from(behind)) if name not in (target, *use)]
    return list(dict.fromkeys([*related, *shape.made_from([target])]))


def _filtered(weights: Floats | None, reading: Reading) -> Floats | None:
    """A row that the filter leaves out has no weight."""
    return weights if reading.kept is None else _product(weights, reading.kept * 1.0)


def set_aside_in(reading: Reading, roles: Roles, names: Iterable[str]) -> dict[str, str]:
    """Among these attributes, as `prepare` would find them, whatever the filter."""
    weights, counts = _weights_and_counts(reading, roles.weight, roles.count)
    attributes = [reading.table[name] for name in names]
    return _set_aside(reading, attributes, roles.use, *_cases(reading, weights, counts))


def _set_aside(
    reading: Reading,
    attributes: Sequence[Column],
    use: Sequence[str],
    rows: Rows | slice,
    repeats: Ints | None,
) -> dict[str, str]:
    """Each attribute that isn't split on unless asked for, with the reason."""
    old_rules, marked = reading.options.old_rules, reading.marked
    reasons = {
        column.name: reason
        for column in attributes
        if len(attributes) > 1 and (reason := why_identifier(column, rows, repeats, old_rules))
    }
    names = {column.name for column in attributes}
    told = {
        name: f"marked as {role} in the file"
        for name, role in marked.items()
        if name in names and role in ("meta", "ignore")
    }
    if len(reasons | told) == len(attributes) and not old_rules:
        reasons = {
            c.name: reasons[c.name] for c in attributes if c.is_categorical and c.name in reasons
        }
    return {name: reason for name, reason in (reasons | told).items() if name not in use}


def dataset_like(reading: Reading, target: str, classes: Sequence[str], roles: Roles) -> Dataset:
    """A file to test a tree on. The tree's classes keep their codes, and new ones follow."""
    table = reading.table
    column = reading.find(target) or table[match_name(target, table.by_name)]
    if classes:
        column = _as_classes(column)
        column = column.with_levels(tuple(dict.fromkeys([*classes, *column.levels])))
    weights, counts = _weights_and_counts(reading, roles.weight, roles.count)
    return Dataset(table, column, (), _filtered(weights, reading), counts=counts)


def weights_like(reading: Reading, roles: Roles) -> tuple[Floats | None, float]:
    """Each row's weight in data that is only sent down a tree, where a bad one counts as 0; and
    the data's `case_weight`."""
    columns = (reading.find(name) if name else None for name in (roles.count, roles.weight))
    times, each = (None if c is None else np.nan_to_num(c.values).clip(0) for c in columns)
    weights = _filtered(_product(times, each), reading)
    return weights, case_weight(weights, _as_cases(times))


def _weighing(reading: Reading, roles: Roles) -> tuple[str, str]:
    """The names of the weight and the count; '' for none."""
    names = reading.table.by_name

    def named(name: str | None) -> str:
        is_none = not name or (name.lower() == "none" and "none" not in map(str.lower, names))
        return "" if is_none else match_name(name or "", names)

    weight = named(roles.weight)
    if roles.weight is None:
        marked = (name for name, role in reading.marked.items() if role == "weight")
        others = (roles.target, roles.count, *roles.ignore, *roles.use)
        weight = next((name for name in marked if name not in map(named, others)), "")
    if roles.count is not None or (roles.weight is not None and not weight):
        return weight, named(roles.count)
    last = reading.table.columns[-1 - len(reading.shape.derived)]
    given = (roles.target, weight, *roles.ignore, *roles.use)
    is_count = (
        last.name.lower() == "freq"
        and len(names) > 2
        and (last.kind is Kind.NUMERIC or 2 * sum(map(is_number, last.levels)) > len(last.levels))
        and last.name not in {match_name(name, names) for name in given if name}
    )
    return weight, last.name if is_count else ""


def _weights_and_counts(
    reading: Reading, weight: str | None, count: str | None
) -> tuple[Floats | None, Ints | None]:
    """Each row's whole weight, before any filter, and how many separate cases it is."""
    times = _amounts(reading, count, "count")
    return _product(times, _amounts(reading, weight, "weight")), _as_cases(times)


def _amounts(reading: Reading, name: str | None, role: str) -> Floats | None:
    """The values of the weight or of the count, if the data has that column."""
    column = reading.find(name) if name else None
    if column is None:
        return None
    if column.kind is not Kind.NUMERIC:
        words = np.array([not is_number(level) for level in column.levels] + [True])
        row = int(words.take(column.values).argmax()) if column.is_categorical else 0
        raise UserError(
            f"The {role} '{name}' must hold numbers, but is '{cell_text(column, row)}' in "
            f"{reading.row_name(row)}. Mend it, or use --{role} none."
        )
    if not (usable := column.values >= 0).all():
        row = int(usable.argmin())
        raise UserError(
            f"The {role} '{name}' is {cell_text(column, row) or 'missing'} in "
            f"{reading.row_name(row)}. It must be 0 or more: mend it, or use --{role} none."
        )
    if not column.values.any():
        raise UserError(f"The {role} '{name}' is 0 in every row, so no rows are left.")
    if not 1e-100 < float(column.values.max()) * len(column.values) < MOST_CASES:
        raise UserError(
            f"The {role}s in '{name}' are too large or small to count with. Rescale them."
        )
    return column.values


def _product(first: Floats | None, second: Floats | None) -> Floats | None:
    return second if first is None else first if second is None else first * second


def _as_cases(times: Floats | None) -> Ints | None:
    """A count of 3.5 is three equal cases. A column that is mostly fractions counts no cases."""
    if times is None:
        return None
    whole, exists = np.floor(times), times > 0
    if 2 * np.count_nonzero(exists & (whole == times)) < np.count_nonzero(exists):
        return None
    return np.clip(whole, exists, 2**53).astype(np.intp)


def _guess_task(column: Column, values: Floats, repeats: Ints | None) -> str:
    if column.is_categorical:
        return CLASSIFY
    if not are_whole(values) or len(np.unique(values[:200])) > MOST_GUESSED_CLASSES + 1:
        return REGRESS
    filled = ~np.isnan(values)
    distinct = len(np.unique(values[filled]))
    cases = filled.sum() if repeats is None else repeats[filled].sum()
    return CLASSIFY if distinct <= MOST_GUESSED_CLASSES and cases >= 2 * distinct else REGRESS


def target_column(column: Column, task: str, weights: Floats | None) -> Column:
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
        column = column.with_levels(tuple(column.levels[code] for code in present.nonzero()[0]))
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


def target_notes(dataset: Dataset) -> list[Note]:
    target, rows = dataset.target, dataset.rows
    if not len(rows):
        raise UserError(f"The target '{target.name}' has no values. Choose another with --target.")
    texts = []
    if target.kind is Kind.DATE:
        texts.append(
            f"The target '{target.name}' holds dates, so it is predicted in seconds since 1970. "
            "Choose another target, or derive one."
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
