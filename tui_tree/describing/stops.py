"""Rows that stop early, at a node with no branch for them."""

from tui_tree.drawing.lines import clipped
from tui_tree.engine.table import Table
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import quoted, quoted_value
from tui_tree.text import cell_text, counted


def stopped_text(size: float, what: str = "row") -> str:
    return (
        f"{counted(size, what)} stopped early, at a node with no branch for "
        f"{'its' if size == 1 else 'their'} value, and got that node's prediction."
    )


def values_text(tree: Tree, number: int, table: Table, row: int) -> str:
    """What a row holds in the columns that a node's split asks about."""
    split = tree.nodes[number].split
    told = []
    for name in split.columns if split else ():
        text = clipped(cell_text(table[name], row), 40)
        value = quoted_value(text) if table[name].is_categorical else text
        told.append(f"{quoted(name)} = {value}" if text else f"{quoted(name)} is missing")
    return " and ".join(told)
