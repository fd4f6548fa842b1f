"""The branches that ID3 and J48 print for values that no row at a node has.

They are only shown. A row with such a value stops at the node, which predicts as they would.
"""

from __future__ import annotations

from dataclasses import dataclass

from tui_tree.describing.prediction import prediction
from tui_tree.engine.conditions import OneOf, merged
from tui_tree.engine.settings import Algorithm
from tui_tree.engine.table import Table
from tui_tree.engine.tree import Tree
from tui_tree.language.labels import label
from tui_tree.text import counted

MOST_LISTED = 12


@dataclass(frozen=True)
class EmptyBranches:
    tree: Tree
    table: Table
    algorithm: Algorithm

    def labels(self, number: int) -> list[str]:
        """Those of one node's split, less any that the way to it rules out."""
        if not (split := self.tree.nodes[number].split) or len(split.columns) > 1:
            return []
        tests = [each for each in split.branches if isinstance(each, OneOf) and not each.negated]
        if len(tests) < len(split.branches):
            return []
        column = self.table[split.column]
        taken = tuple(str(value) for test in tests for value in test.values)
        conditions = [OneOf(column.name, column.levels), OneOf(column.name, taken, negated=True)]
        rest = merged([*conditions, *self.tree.path(number)])[0]
        assert isinstance(rest, OneOf)
        listed = [label(OneOf(column.name, (str(v),))) for v in rest.values[:MOST_LISTED]]
        more = len(rest.values) - len(listed)
        return listed + ([f"and {counted(more, 'more value')}"] if more else [])

    def outcome(self, number: int) -> str:
        """J48 gives such a branch its parent's class and no rows. ID3 gives it no class."""
        predicted = prediction(self.tree, self.tree.estimate(number))
        return f"{predicted} (0.0)" if self.algorithm is Algorithm.C45 else f"null → {predicted}"
