"""A tree's categories, spelled and ordered as its data now has them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tui_tree.engine.conditions import AllOf, Condition, Not, OneOf
from tui_tree.engine.table import Column, Table
from tui_tree.engine.tree import Node, Tree, assemble
from tui_tree.reading.categories import words_of
from tui_tree.reading.cell_parser import read_category
from tui_tree.reading.options import ColumnFormat

Spellings = Mapping[object, list[str]]
"""For a level as it was, the levels that now mean it."""


def respelled(tree: Tree, formats: Iterable[ColumnFormat], table: Table) -> Tree:
    """The commonest spelling stands for a word, so it can change with the rows or their counts."""
    used = set(tree.columns)
    changed = {
        format_.name: spellings
        for format_ in formats
        if format_.name in used and (spellings := _changed(format_, table[format_.name]))
    }
    tests = (test for node in tree.nodes if node.split for test in node.split.branches)
    has_cuts = any(isinstance(test, OneOf) and test.order for test in tests)
    if not (changed or has_cuts):
        return tree

    def rebuild(number: int, children: tuple[Node, ...]) -> Node:
        node = tree.nodes[number]
        if not node.split:
            return node
        branches = tuple(
            _in_order(_respelled(branch, changed), table) for branch in node.split.branches
        )
        return replace(node, split=replace(node.split, branches=branches), children=children)

    return replace(tree, root=assemble(tree.children, rebuild))


def _in_order(condition: Condition, table: Table) -> Condition:
    """A cut keeps its values, and is written as a list if the order no longer makes them a cut."""
    if isinstance(condition, OneOf) and condition.order:
        return replace(condition, order=table[condition.column].order)
    return condition


def _changed(before: ColumnFormat, column: Column) -> Spellings:
    words = words_of(before)
    now: dict[object, list[str]] = {}
    for level in column.levels:
        now.setdefault(read_category(level, words), []).append(level)
    return {old: levels for old, levels in now.items() if levels != [old]}


def _respelled(condition: Condition, changed: Mapping[str, Spellings]) -> Condition:
    match condition:
        case Not(part):
            return Not(_respelled(part, changed))
        case AllOf(parts):
            return AllOf(tuple(_respelled(part, changed) for part in parts))
        case OneOf(column, values) if column in changed:
            levels = (new for old in values for new in changed[column].get(old, [str(old)]))
            return replace(condition, values=tuple(sorted(set(levels))))
    return condition
