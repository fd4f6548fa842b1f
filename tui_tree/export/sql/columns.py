"""What the SQL needs to know of each column that the tree tests."""

from dataclasses import dataclass
from functools import cached_property

from tui_tree.engine.formulas import columns_in
from tui_tree.model import Model
from tui_tree.reading.options import ColumnFormat


@dataclass(frozen=True)
class Tested:
    format: ColumnFormat
    levels: tuple[str, ...]
    """The categories that the tree names."""
    minds_gaps: bool
    """Some test treats a missing value otherwise than a category that it doesn't name."""

    @property
    def name(self) -> str:
        return self.format.name

    @property
    def heading(self) -> str:
        return self.format.heading or self.format.name

    @cached_property
    def words(self) -> frozenset[str]:
        """The levels that match in any letter case."""
        return frozenset(self.levels).intersection(self.format.any_case)

    def is_lowered(self, level: str) -> bool:
        """Databases agree on the lower case of A to Z only."""
        return level in self.words and level.isascii()


def tested_columns(model: Model) -> list[Tested]:
    """The table's own, with those that a derived one is made from."""
    names, formulas = model.tree.columns, model.shape.formulas_for(model.tree.columns)
    levels: dict[str, set[str]] = {name: set() for name in model.shape.sources(names)}
    minding = {*model.tree.spread_columns, *(n for _, each in formulas for n in columns_in(each))}
    for test in model.memberships():
        if test.column in levels:
            levels[test.column].update(value for value in test.values if isinstance(value, str))
        if test.negated != test.or_missing:
            minding.add(test.column)
    return [
        Tested(column, tuple(sorted(levels[column.name])), column.name in minding)
        for column in model.lean_formats()
        if column.name in levels
    ]
