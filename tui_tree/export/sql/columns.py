"""What the SQL needs to know of each column that the tree tests."""

from dataclasses import dataclass
from functools import cached_property

from tui_tree.engine.conditions import OneOf, tests_in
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
    levels: dict[str, set[str]] = {name: set() for name in model.tree.columns}
    minding = set(model.tree.spread_columns)
    branches = (b for node in model.tree.nodes if node.split for b in node.split.branches)
    for test in (test for branch in branches for test in tests_in(branch)):
        if isinstance(test, OneOf):
            levels[test.column].update(value for value in test.values if isinstance(value, str))
            if test.negated != test.or_missing:
                minding.add(test.column)
    return [
        Tested(column, tuple(sorted(levels[column.name])), column.name in minding)
        for column in model.lean_formats()
        if column.name in levels
    ]
