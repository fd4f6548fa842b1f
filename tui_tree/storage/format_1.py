"""Format 1, of trees and of quiz results, brought up to date."""

from dataclasses import replace

from tui_tree.reading.options import ColumnFormat, ReadOptions, Roles


def upgraded_roles(roles: Roles) -> Roles:
    """Its weight was a count, and had no say in the columns' kinds and spellings."""
    if not roles.weight:
        return replace(roles, count=roles.weight)
    return replace(roles, weight="", count=roles.weight, kinds_by_line=True)


def upgraded_options(options: ReadOptions) -> ReadOptions:
    """Its data is read by the rules of its day, so that it has the same rows and columns."""
    return replace(options, old_rules=True)


def upgraded_column(column: ColumnFormat) -> ColumnFormat:
    return replace(column, bounds_missing=column.kind == "numeric")
