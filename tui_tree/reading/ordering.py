"""Categories in an order that the user, or their frame, has given."""

from collections.abc import Sequence
from dataclasses import replace

from tui_tree.engine.table import Column
from tui_tree.errors import UserError
from tui_tree.reading.categories import commonest_spellings, numerals_among, words_of
from tui_tree.reading.cell_parser import clean_text, read_category
from tui_tree.reading.columns import Understood, listed
from tui_tree.reading.options import ColumnFormat


def ordered(read: Understood, values: Sequence[str]) -> Understood:
    order = in_order(read.column, read.format, values)
    spare = [value for value in order if value not in read.column.code_of]
    words = commonest_spellings(spare, lambda: [1] * len(spare)).values()
    any_case = tuple(sorted({*read.format.any_case, *words}))
    numerals = numerals_among(order) if spare else read.format.numerals
    format_ = replace(read.format, order=order, any_case=any_case, numerals=numerals)
    column = read.column.with_levels(tuple(each for each in order if each in read.column.code_of))
    return replace(read, column=replace(column, order=order), format=format_)


def in_order(column: Column, format_: ColumnFormat, values: Sequence[str]) -> tuple[str, ...]:
    """The values as the column spells them. Those that no row has keep their place."""
    words = words_of(format_)
    texts = (text for text in map(clean_text, values) if text and text not in format_.missing)
    order = tuple(read_category(text, words) for text in texts)
    if len(set(order)) < len(order):
        twice = next(value for value in order if order.count(value) > 1)
        raise UserError(f"The order of '{column.name}' has '{twice}' twice.")
    if unplaced := sorted(set(column.levels) - set(order)):
        named = listed([f"'{level}'" for level in unplaced])
        raise UserError(f"The order of '{column.name}' has no place for {named}.")
    return order
