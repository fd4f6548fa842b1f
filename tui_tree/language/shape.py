"""Derived columns and a filter, from the texts that a user gave and back."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tui_tree.engine.conditions import AllOf
from tui_tree.engine.formulas import TRUTH, derived_column
from tui_tree.engine.shape import Shape
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError
from tui_tree.language.formulas import formula_text, parse_formula
from tui_tree.language.labels import label, quoted
from tui_tree.language.parse import Parser, parse_condition
from tui_tree.reading.options import ColumnFormat, Roles
from tui_tree.text import visible

MOST_DERIVED = 100


def named_formula(text: str) -> tuple[str, str]:
    """The two sides of `late = arr_delay > 15`."""
    parser = Parser(text, Table((), 0))
    name = parser.in_quotes()
    found = parser.take(r"=(?!=)" if name is not None else r"([^<>=!]+)=(?!=)")
    if not found or not parser.rest:
        raise UserError("Write a new column as NAME = FORMULA, such as: late = delay > 15")
    return found[1].strip() if name is None else name, parser.rest


def named_order(text: str) -> tuple[str, tuple[str, ...]]:
    """The two sides of `dose: low, medium, high`."""
    parser = Parser(text, Table((), 0))
    name = parser.in_quotes()
    if not (found := parser.take(":" if name is not None else "([^:]+):")):
        raise UserError("Write an order as COLUMN: VALUES, such as: dose: low, medium, high")
    return found[1].strip() if name is None else name, listed_values(parser.rest)


def listed_values(text: str) -> tuple[str, ...]:
    """Between commas, with double quotes round one that has a comma; or else between < signs."""
    values = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(value.strip() for value in (values if values[1:] else text.split(" < ")))


def values_text(values: Iterable[str]) -> str:
    """As `listed_values` reads them."""
    return ", ".join(
        '"{}"'.format(v.replace('"', '""')) if set(v) & set(',"') else v for v in values
    )


def shape_of(roles: Roles, table: Table) -> Shape:
    """`table` has none of the derived columns yet."""
    if len(roles.derive) > MOST_DERIVED:
        raise UserError(f"There can be at most {MOST_DERIVED} derived columns.")
    derived, no_rows = [], stand_ins(table.columns)
    for name, text in roles.derive:
        if not name.strip() or name != visible(name):
            raise UserError("A derived column needs a name, with no control characters.")
        if name.casefold() in map(str.casefold, table.by_name):
            raise UserError(f"There is a column '{name}' already. Give the new one another name.")
        try:
            derived.append((name, formula := parse_formula(text, table)))
        except UserError as error:
            raise UserError(f"In the formula for '{name}': {error}") from None
        # Only its name and kind matter to the texts that follow.
        column = derived_column(name, formula, no_rows)
        no_rows = replace(no_rows, columns=(*no_rows.columns, column))
        table = replace(
            table,
            columns=(*table.columns, replace(column, values=np.zeros(1, column.values.dtype))),
        )
    parts = tuple(parse_condition(text, table) for text in roles.where)
    return Shape(tuple(derived), AllOf(parts) if parts[1:] else next(iter(parts), None))


def stand_ins(columns: Iterable[Column]) -> Table:
    return Table(tuple(replace(each, values=each.values[:0]) for each in columns), 0)


def saved_shape(roles: Roles, formats: Sequence[ColumnFormat]) -> Shape:
    """With no data at hand. The texts are `written`, so their plainest reading is the right one."""
    derived, columns = dict(roles.derive), []
    for each in formats if roles.derive or roles.where else ():
        values = np.zeros(0, np.uint8 if each.kind == Kind.CATEGORICAL else float)
        if each.name not in derived:
            columns.append(
                Column(
                    each.name, Kind(each.kind), values, TRUTH if each.boolean else (), each.order
                )
            )
    return shape_of(roles, Table(tuple(columns), 0))


def written(shape: Shape, roles: Roles) -> Roles:
    """With the shape's texts in exact names and values."""
    derive = tuple((name, formula_text(formula)) for name, formula in shape.derived)
    return replace(roles, derive=derive, where=(label(shape.where),) if shape.where else ())


def shape_lines(shape: Shape, columns: Iterable[str]) -> list[str]:
    """What a reader of a tree has to know: its rows, and how these columns are made."""
    lines = [f"Learned from the rows where {label(shape.where)}"] if shape.where else []
    formulas = shape.formulas_for([*columns, *shape.filter_columns])
    return lines + [
        f"Derived: {quoted(name)} = {formula_text(formula)}" for name, formula in formulas
    ]
