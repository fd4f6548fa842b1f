"""The question that was settled on a sample, put to the whole table."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from operator import mul

import ibis
import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.table import Column, Floats, Kind, Table
from tui_tree.errors import UserError
from tui_tree.reading import roles as in_memory
from tui_tree.reading.databases.counting.dataset import QueriedDataset
from tui_tree.reading.databases.counting.fields import Listed, all_of, exactly, has_value
from tui_tree.reading.databases.counting.grouping import floats
from tui_tree.reading.databases.counting.reading import reading_of, under_filter, with_values_of
from tui_tree.reading.databases.counting.rows import RowQuery, Target
from tui_tree.reading.databases.counting.terms import Terms, fails
from tui_tree.reading.identifiers import FEWEST_VALUES, are_whole
from tui_tree.reading.options import Roles
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import CLASSIFY, MOST_CLASSES, MOST_GUESSED_CLASSES, REGRESS, Prepared
from tui_tree.text import counted


def prepare(reading: Reading, given: Roles) -> Prepared:
    reading = under_filter(reading, given.where)
    if given.target is not None:
        reading = with_values_of(reading, given.target)
    guessed = in_memory.prepare(reading, given)
    reading, sample, roles = guessed.reading, guessed.dataset, guessed.roles
    assert reading.in_database
    terms, name = reading.in_database.terms.shaped(reading.shape), sample.target.name
    where = [terms.meets(reading.shape.where)] if reading.shape.where else []
    weight, count = _weighing(terms, roles, sample.counts is not None)
    where += [] if weight is None else [weight > 0]

    values, sizes = _census(terms, sample.table[name], where, weight, roles.task == CLASSIFY)
    if roles.task == CLASSIFY and not (given.task or values.is_categorical):
        found = values.values[~np.isnan(values.values)]
        if len(found) > MOST_GUESSED_CLASSES or not are_whole(found):
            return prepare(reading, replace(given, target=name, task=REGRESS))
    census = in_memory.target_column(values, roles.task or "", None)
    if census.is_categorical:  # A filter or a weight of 0 may leave a class with no rows.
        present = set(map(census.cell, range(len(sizes))))
        census = census.with_levels(tuple(each for each in census.levels if each in present))
    is_known = ~census.is_missing(census.values)
    of_sample = in_memory.target_notes(sample)
    notes = [note for note in guessed.notes if note not in of_sample]
    notes += in_memory.target_notes(Dataset(Table((), len(sizes)), census, (), sizes))

    outcome = sample.target
    if census.is_categorical:
        outcome = outcome.with_levels(census.levels)
        target = Target(name, np.unique(values.values[is_known]))
    else:
        target = Target(name, None, float(np.median(outcome.values[sample.rows])))
    where.append(terms.meets(has_value(name)))
    attributes = tuple(each for each in sample.attributes if each.name not in terms.left_out)
    if not attributes:
        raise UserError(terms.left_out[sample.attributes[0].name])
    dataset = QueriedDataset(
        sample.table,
        outcome,
        attributes,
        sample.weights,
        _set_aside(reading, roles, [each.name for each in sample.attributes]),
        sample.counts,
        sample.giveaways,
        query=RowQuery(terms, target, tuple(where), weight, count, reading.in_database.sample.keys),
    )
    return Prepared(reading, dataset, roles, tuple(notes))


def _weighing(
    terms: Terms, roles: Roles, counts_cases: bool
) -> tuple[ibis.Value | None, ibis.Value | None]:
    """Each row's weight, and how many separate cases it is."""
    named = {"count": roles.count, "weight": roles.weight}
    amounts = {role: terms[name].number for role, name in named.items() if name}
    for role, amount in amounts.items():
        if rows := terms.engine.count(terms.rows.filter(fails(amount >= 0))):
            raise UserError(
                f"The {role} '{named[role]}' is missing or under 0 in {counted(rows, 'row')}. "
                f"It must be 0 or more: mend it, or use --{role} none."
            )
    weight = reduce(mul, amounts.values()) if amounts else None
    if not counts_cases:
        return weight, None
    return weight, ibis.greatest(amounts["count"].floor().cast("float64"), exactly(1))


def _census(
    terms: Terms, target: Column, where: list[ibis.Value], weight: ibis.Value | None, lists: bool
) -> tuple[Column, Floats]:
    """Each of the target's values with its weight or, for a number, just its ends and its gaps."""
    field = terms[target.name]
    value = field.value if lists else field.number
    rows = terms.rows.filter(all_of(where)).select(
        y=value, w=exactly(1) if weight is None else weight
    )
    if lists:
        # A few keys can be spellings of one class.
        most = len(field.keys) if isinstance(field, Listed) else MOST_CLASSES + 2
        asked = rows.group_by("y").aggregate(w=rows.w.sum()).limit(most)
        found = terms.engine.rows(asked)
        return replace(target, values=field.read(found["y"])), floats(found["w"])
    gaps = rows.y.isnull().ifelse(rows.w, exactly(0)).sum()
    asked = rows.aggregate(low=rows.y.min(), high=rows.y.max(), gaps=gaps)
    low, high, gaps = (floats(each)[0] for each in terms.engine.rows(asked).columns)
    return replace(target, values=np.array([low, high, np.nan])), np.array([1, 1, gaps])


def _set_aside(reading: Reading, roles: Roles, names: list[str]) -> dict[str, str]:
    """A category can differ in every row of a sample and not of the table, and a sample skips."""
    assert reading.in_database
    store = reading.in_database.store
    if reading.in_database.where:
        reading = reading_of(store, reading.options).shaped(reading.shape)
    reasons, rows = in_memory.set_aside_in(reading, roles, names), store.length
    if len(store.sample) == rows or len(names) == 1:
        return reasons
    for column in (reading.table[name] for name in names if name not in roles.use):
        values = len(column.levels)
        if column.is_categorical and values >= FEWEST_VALUES and 2 * values > rows:
            reasons[column.name] = f"identifier: {values:,} values in {rows:,} rows"
        elif column.is_categorical and reasons.get(column.name, "").startswith("identifier"):
            del reasons[column.name]
        elif column.kind is Kind.NUMERIC and _numbers_rows(column.values, rows):
            reasons[column.name] = "identifier: counts the rows"
    return reasons


def _numbers_rows(values: Floats, rows: int) -> bool:
    """Random numbers in so narrow a span would repeat, even in a sample."""
    is_narrow = np.ptp(values) < rows < len(values) ** 2 / 20
    return bool(is_narrow and are_whole(values) and len(np.unique(values)) == len(values))
