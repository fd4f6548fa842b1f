"""The tree that a program holds."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeVar, Unpack

import pandas as pd

from tui_tree.api.arguments import checked
from tui_tree.api.data import Data, Target, as_source, with_database, with_target
from tui_tree.api.notebook import MOST_LEAVES, picture
from tui_tree.api.notes import warn
from tui_tree.api.options import FileOptions, several, sorted_options
from tui_tree.describing.outline import outline_text
from tui_tree.engine.evaluate import pooled
from tui_tree.engine.importance import importances
from tui_tree.engine.learn import cross_validate
from tui_tree.errors import UserError
from tui_tree.export.segments import segments
from tui_tree.export.values import typed_answers, typed_classes
from tui_tree.exporting import export
from tui_tree.model import Model
from tui_tree.reading.databases.address import Database, Login, named, unagreed
from tui_tree.reading.sources import Source
from tui_tree.storage.saved import save_model
from tui_tree.views.curves.arithmetic import Curves
from tui_tree.views.results.arithmetic import (
    NOTHING_HELD,
    evaluated,
    held_out_in,
    own_data,
    own_test,
    saved_test,
)
from tui_tree.views.results.text import evaluation_record
from tui_tree.workspace.predictions import Predicted, predicted
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.stakes import class_named
from tui_tree.workspace.state import Workspace

Result = TypeVar("Result", bound="pd.Series[Any] | pd.DataFrame")


class DecisionTree:
    """A tree from `grow`, `explore`, `from_sklearn` or `load`. A notebook shows its picture."""

    def __init__(self, origin: Workspace | Model, connects: bool = False) -> None:
        self._origin, self._connects = origin, connects
        self._tree = origin.tree

    @cached_property
    def model(self) -> Model:
        """All that `save` writes."""
        origin = self._origin
        return origin if isinstance(origin, Model) else origin.model

    @property
    def chosen(self) -> dict[str, Any]:
        """What auto chose, named as the options of `grow`. Empty if it chose nothing."""
        settings = self._origin.settings
        values = {name: getattr(settings, name) for name in settings.chosen}
        return {name: str(v) if isinstance(v, str) else v for name, v in values.items()}

    def __reduce__(self) -> tuple[type["DecisionTree"], tuple[Model]]:
        """A pickle holds the tree, and none of its training data."""
        model, source = self.model, replace(self.model.source, typed=None)
        return DecisionTree, (replace(model, formats=model.lean_formats(), source=source),)

    def __str__(self) -> str:
        return outline_text(self._tree)

    def __repr__(self) -> str:
        return outline_text(self._tree, most_lines=60)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """For a notebook, which falls back on the text."""
        return picture(self.model) if len(self._tree.leaves) <= MOST_LEAVES else {}

    @checked
    def text(self, *, empty_branches: bool = False) -> str:
        """The whole tree. Branches that no training row takes need the tree's data."""
        empty = self._with_data().empty_branches if empty_branches else None
        return outline_text(empty.tree if empty else self._tree, empty=empty)

    @checked
    def predict(self, data: Data, **options: Unpack[FileOptions]) -> "pd.Series[Any]":
        """Each row's class or mean, under a pandas frame's own index.

        `data` is anything that `grow` takes, or one row as a dict.
        """
        found = self._predicted(data, options)
        ends = found.ends
        answers = pd.Series(typed_answers(self.model, ends.predictions), name="prediction")
        return _indexed(answers.take(ends.outcomes), found.reading.source)

    @checked
    def probabilities(self, data: Data, **options: Unpack[FileOptions]) -> pd.DataFrame:
        """A column for each class."""
        if not self._tree.classes:
            raise UserError("The target is a number, so there are no probabilities. Use predict.")
        found = self._predicted(data, options)
        shares = pd.DataFrame(found.probabilities(), columns=typed_classes(self.model))
        return _indexed(shares, found.reading.source)

    @checked
    def leaf(self, data: Data, **options: Unpack[FileOptions]) -> "pd.Series[int]":
        """The number of the node where each row ends, as in `leaves()`."""
        found = self._predicted(data, options)
        return _indexed(pd.Series(found.stops, name="leaf"), found.reading.source)

    @checked
    def evaluate(
        self, data: Data | None = None, target: Target = None, **options: Unpack[FileOptions]
    ) -> dict[str, Any]:
        """How the tree does on `data` or, with none, on the rows that it was told to test on.

        `target` has the true values, if `data` lacks them, as in `evaluate(X, y)`.
        """
        source = with_database(None if data is None else self._with_target(data, target), options)
        if source is not None:
            return evaluated(self.model, source, sorted_options(options).reading).record()
        if target is not None:
            raise UserError("A target needs its rows: evaluate(X, y).")
        origin = self._origin
        tested = (
            own_test(origin)
            if isinstance(origin, Workspace)
            else saved_test(origin, agree=self._agree)
        )
        warn(tested.notes)
        return tested.record(self._tree)

    @checked
    def held_out(
        self, data: Data | None = None, *, table: str | None = None, query: str | None = None
    ) -> "pd.Series[Any]":
        """Whether each row of the tree's data was held out; under a count, how many of its cases.

        `data` is that data again: as it is now, or for a loaded tree that came from a frame.
        `table` or `query` chooses the rows of a database.
        """
        origin = self._origin
        source = named(None if data is None else self._with_target(data), table, query)
        if source is None and isinstance(origin, Workspace) and not origin.whole.is_in_database:
            reading, found = origin.reading, origin.parts.held_out_column(origin.is_test_seen)
            if not found:
                raise UserError(NOTHING_HELD)
        else:
            reading = own_data(self.model, source, agree=self._agree)
            found = held_out_in(self.model, reading)
        ((name, cells),) = found.items()
        if reading.fetched and source is None and isinstance(origin, Workspace):
            cells = cells[reading.as_sent]
        return _indexed(pd.Series(cells, name=name), reading.source)

    def cross_validate(self) -> dict[str, Any]:
        """How this way of growing does over ten folds of the training rows."""
        workspace = self._with_data()
        warn(workspace.sample_note("Cross-validation"))
        folds = cross_validate(workspace.parts.learning, workspace.settings)
        if not folds:
            raise UserError("There are too few rows to cross-validate.")
        return evaluation_record(self._tree, pooled(folds))

    def pruning(self) -> pd.DataFrame:
        """Each size that pruning tries, with its errors, as `tui-tree prune --format csv`."""
        from tui_tree.views.pruning.arithmetic import curve_for
        from tui_tree.views.pruning.table import size_records

        workspace = self._with_data()
        warn(workspace.sample_note("Cross-validation"))
        return pd.DataFrame(size_records(curve_for(workspace), workspace))

    @checked
    def explain_pruning(self, node: int | str = 0) -> dict[str, Any]:
        """The working at a node, given by its number or by the conditions that lead to it."""
        from tui_tree.views.pruning.arithmetic import Review, judged_for
        from tui_tree.views.pruning.working import decision_record

        workspace = self._with_data()
        review = Review(judged_for(workspace), workspace.tree)
        return decision_record(review, review.place_of(node, workspace.train))

    @checked
    def leaves(self, focus: object = None) -> pd.DataFrame:
        """The leaves as segments, best first for the class `focus`, or for the tree's own."""
        name = None if focus is None else class_named(focus, self._tree.classes)
        return pd.DataFrame(segments(self.model, name).columns()).rename(columns={"rows": "size"})

    def importance(self) -> "pd.Series[float]":
        """Each attribute's share of the impurity that the tree removes, largest first."""
        found = importances(self._tree, self._origin.settings.criterion)
        return pd.Series({each.name: each.share for each in found}, name="importance", dtype=float)

    def curves(self) -> pd.DataFrame:
        """What each cutoff gives on the training rows, and on any test rows."""
        model = self.model
        return pd.DataFrame(Curves(model.tree, model.tested, model.test_word).records())

    @checked
    def export(
        self,
        format: Literal["rules", "leaves", "sql", "python", "dot", "mermaid", "svg", "report"],
        *,
        dialect: str | None = None,
        gives: Literal["prediction", "probability", "leaf"] | None = None,
    ) -> str:
        """The tree as text, in one of the formats.

        SQL is in a `dialect`, by default sqlite, and `gives` the prediction, probability or leaf.
        """
        return export(self.model, format, dialect, gives)

    @checked
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tree as JSON, for `load` or the command line."""
        save_model(self.model, os.fspath(path))

    def _with_data(self) -> Workspace:
        origin = self._origin
        return origin if isinstance(origin, Workspace) else reopened(origin, agree=self._agree)

    def _agree(self, database: Database) -> Source:
        if not self._connects:
            raise unagreed(database, "use tui_tree.load(path, connect=True)")
        return Login(database)

    def _source(self, data: Data) -> Source:
        """Unnamed columns are the tree's own, with or without those that only training needs."""
        names, roles = [each.name for each in self.model.own_formats], self.model.roles
        others = [name for name in names if name != self._tree.target]
        attributes = [name for name in others if name not in (roles.weight, roles.count)]
        return as_source(data, attributes, others, names)

    def _with_target(self, data: Data, target: Target = None) -> Source:
        own = self._tree.target
        source, name = with_target(self._source(data), target, name=own)
        if name is not None and " ".join(several(name)).casefold() != own.casefold():
            raise UserError(
                f"This tree's target is '{own}'. Name the column so, or give its values."
            )
        return source

    def _predicted(self, data: Data, options: Mapping[str, Any]) -> Predicted:
        source = with_database(self._source(data), options)
        result = predicted(self.model, source, sorted_options(options).reading)
        warn(result.notes)
        return result


def _indexed(result: Result, data: Source) -> Result:
    result.index = data.index if isinstance(data, pd.DataFrame) else pd.RangeIndex(len(result))
    return result
