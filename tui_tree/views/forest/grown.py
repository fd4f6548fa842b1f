"""What `tui_tree.forest` returns."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import pandas as pd

from tui_tree.describing.outline import outline_text
from tui_tree.drawing.lines import plain
from tui_tree.engine.forest.forest import Forest
from tui_tree.engine.settings import Settings
from tui_tree.errors import UserError
from tui_tree.text import counted
from tui_tree.views.forest.arithmetic import (
    attribute_named,
    case_in,
    single_tree_error,
    tree_number,
)
from tui_tree.views.forest.record import (
    curve_of,
    figure_name,
    figure_of,
    shuffle_records,
    vote_record,
)
from tui_tree.views.forest.text import error_text, measure, recipe_text, sample_text
from tui_tree.views.forest.working import Vote


class GrownForest:
    """A forest to look into. Trees and rows are numbered from 1, as on the screen."""

    def __init__(self, forest: Forest, settings: Settings, has_importance: bool) -> None:
        self._forest, self._recipe, self._settings = forest, forest.recipe, settings
        self._has_importance = has_importance
        self.trees, self.attributes = len(forest), forest.recipe.attributes
        last, is_regression = curve_of(forest)[-1], forest.recipe.dataset.is_regression
        self.oob_accuracy = None if is_regression else last
        self.oob_rmse = last if is_regression else None

    def __repr__(self) -> str:
        error = error_text(self._recipe, self._forest.errors[-1])
        about = f"{counted(self.trees, 'tree')} · out-of-bag {measure(self._recipe)} {error}"
        return f"{recipe_text(self._recipe)} · {about}"

    @cached_property
    def single_tree(self) -> float | None:
        """The cross-validated accuracy or RMSE of the tree that `grow` makes with these options."""
        return figure_of(self._recipe, single_tree_error(self._recipe.dataset, self._settings))

    @property
    def curve(self) -> pd.Series[float]:
        """The out-of-bag accuracy or RMSE, by the number of trees."""
        counts = pd.RangeIndex(1, self.trees + 1, name="trees")
        name = f"oob_{figure_name(self._recipe)}"
        return pd.Series(curve_of(self._forest), counts, float, name)

    @property
    def roots(self) -> pd.Series[int]:
        """How many trees have each attribute at the root, most first."""
        roots = pd.Series(self._forest.roots(self.trees), name="roots")
        return roots.sort_values(ascending=False, kind="stable")

    @property
    def importance(self) -> pd.Series[float]:
        """The mean rise in a tree's out-of-bag error when each attribute is shuffled."""
        return pd.Series(self._shuffled.importance(self.trees), name="importance")

    def explain_importance(self, attribute: object) -> pd.DataFrame:
        """Each tree's error before and after the shuffle."""
        name = attribute_named(self._recipe, attribute)
        return pd.DataFrame(shuffle_records(self._shuffled, name))

    def vote(self, row: int) -> dict[str, Any]:
        """What each tree that never saw a row predicts for it, and what that comes to."""
        return vote_record(Vote(self._forest, self.trees, case_in(self._recipe, row)))

    def tree(self, number: int) -> str:
        """One of the trees, as text."""
        index = tree_number(self.trees, number)
        return plain([sample_text(self._forest, index)]) + outline_text(self._forest.tree(index))

    @property
    def _shuffled(self) -> Forest:
        if not self._has_importance:
            raise UserError("This forest was grown with importance=False.")
        return self._forest
