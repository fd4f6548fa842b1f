"""The Python interface. Options have the command line's names, with `_` for `-`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from tui_tree.describing.outline import outline_text
from tui_tree.describing.ranking import entry_record
from tui_tree.engine.evaluate import pooled
from tui_tree.engine.forest.forest import grow_forest
from tui_tree.engine.importance import importances
from tui_tree.engine.learn import cross_validate
from tui_tree.errors import UserError, match_name
from tui_tree.export.segments import segments
from tui_tree.export.steps import typed_answers, typed_classes
from tui_tree.exporting import export
from tui_tree.language.shape import listed_values, named_formula, named_order
from tui_tree.model import Model
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.read import Source, read
from tui_tree.storage.saved import load_model, save_model
from tui_tree.views.curves.arithmetic import Curves
from tui_tree.views.forest.arithmetic import FOR_ONE_TREE, recipe_for, tree_count
from tui_tree.views.forest.grown import GrownForest
from tui_tree.views.pairs.arithmetic import rank_pairs
from tui_tree.views.pairs.text import pair_records
from tui_tree.views.results.arithmetic import (
    NOTHING_HELD,
    evaluated,
    held_out_in,
    own_data,
    own_test,
    saved_test,
)
from tui_tree.views.results.text import evaluation_record
from tui_tree.views.working.record import working_record
from tui_tree.workspace.choices import CHOICES
from tui_tree.workspace.edits import grown
from tui_tree.workspace.node import view_where
from tui_tree.workspace.predictions import Predicted, predicted
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import Workspace, begin
from tui_tree.workspace.testing import with_test_file

Result = TypeVar("Result", bound="pd.Series[Any] | pd.DataFrame")
_LISTS = ("ignore", "use", "categorical", "numeric", "date", "missing", "where")
_NAMES = ("target", "weight", "count", "sheet")
_READING = tuple(field.name for field in fields(ReadOptions) if field.name != "old_rules")
_ROLES = tuple(field.name for field in fields(Roles) if field.name != "kinds_by_line")


class DataWarning(UserWarning):
    """Something to know about how the data was read, or about rows that stopped early."""


class DecisionTree:
    """A tree from `grow`, `explore` or `load`."""

    def __init__(self, origin: Workspace | Model) -> None:
        self._origin = origin
        self._tree = origin.tree

    @cached_property
    def model(self) -> Model:
        origin = self._origin
        return origin if isinstance(origin, Model) else origin.model

    @property
    def chosen(self) -> dict[str, Any]:
        """What auto chose, named as the options of `grow`. Empty if it chose nothing."""
        settings = self._origin.settings
        values = {name: getattr(settings, name) for name in settings.chosen}
        return {name: str(v) if isinstance(v, str) else v for name, v in values.items()}

    def __reduce__(self) -> tuple[type[DecisionTree], tuple[Model]]:
        """A pickle holds the tree, and none of its training data."""
        model, source = self.model, replace(self.model.source, typed=None)
        return DecisionTree, (replace(model, formats=model.lean_formats(), source=source),)

    def __str__(self) -> str:
        return outline_text(self._tree)

    def __repr__(self) -> str:
        return outline_text(self._tree, most_lines=60)

    def text(self, *, empty_branches: bool = False) -> str:
        """The whole tree. Branches that no training row takes need the tree's data."""
        empty = self._with_data().empty_branches if empty_branches else None
        return outline_text(empty.tree if empty else self._tree, empty=empty)

    def predict(self, data: Source, **options: Any) -> pd.Series[Any]:
        """Each row's class or mean, under the frame's own index."""
        ends = self._predicted(data, options).ends
        answers = pd.Series(typed_answers(self.model, ends.predictions), name="prediction")
        return _indexed(answers.take(ends.outcomes), data)

    def probabilities(self, data: Source, **options: Any) -> pd.DataFrame:
        """A column for each class."""
        if not self._tree.classes:
            raise UserError("The target is a number, so there are no probabilities. Use predict.")
        shares = self._predicted(data, options).probabilities()
        return _indexed(pd.DataFrame(shares, columns=typed_classes(self.model)), data)

    def leaf(self, data: Source, **options: Any) -> pd.Series[int]:
        """The number of the node where each row ends, as in `leaves()`."""
        return _indexed(pd.Series(self._predicted(data, options).stops, name="leaf"), data)

    def evaluate(self, data: Source | None = None, **options: Any) -> dict[str, Any]:
        """How the tree does on `data` or, with none, on the rows that it was told to test on."""
        if data is not None:
            return evaluated(self.model, data, _sorted(options, _READING)[0]).record()
        origin = self._origin
        tested = own_test(origin) if isinstance(origin, Workspace) else saved_test(origin)
        _warn(tested.notes)
        return tested.record(self._tree)

    def held_out(self, data: Source | None = None) -> pd.Series[Any]:
        """Whether each row of the tree's data was held out; under a count, how many of its cases.

        `data` is that data again: as it is now, or for a loaded tree that came from a frame.
        """
        origin = self._origin
        if data is None and isinstance(origin, Workspace):
            reading, found = origin.reading, origin.parts.held_out_column(origin.is_test_seen)
            if not found:
                raise UserError(NOTHING_HELD)
        else:
            reading = own_data(self.model, data)
            found = held_out_in(self.model, reading)
        ((name, cells),) = found.items()
        return _indexed(pd.Series(cells, name=name), reading.source)

    def cross_validate(self) -> dict[str, Any]:
        """How this way of growing does over ten folds of the training rows."""
        workspace = self._with_data()
        folds = cross_validate(workspace.parts.learning, workspace.settings)
        if not folds:
            raise UserError("There are too few rows to cross-validate.")
        return evaluation_record(self._tree, pooled(folds))

    def pruning(self) -> pd.DataFrame:
        """Each size that pruning tries, with its errors, as `tui-tree prune --format csv`."""
        from tui_tree.views.pruning.arithmetic import curve_for
        from tui_tree.views.pruning.table import size_records

        workspace = self._with_data()
        return pd.DataFrame(size_records(curve_for(workspace), workspace))

    def explain_pruning(self, node: int | str = 0) -> dict[str, Any]:
        """The working at a node, given by its number or by the conditions that lead to it."""
        from tui_tree.views.pruning.arithmetic import Review, judged_for
        from tui_tree.views.pruning.working import decision_record

        workspace = self._with_data()
        review = Review(judged_for(workspace), workspace.tree)
        return decision_record(review, review.place_of(node, workspace.train))

    def leaves(self, focus: object = None) -> pd.DataFrame:
        """The leaves as segments, best first for the class `focus`, or for the tree's own."""
        name = None if focus is None else match_name(str(focus), self._tree.classes, "class")
        return pd.DataFrame(segments(self.model, name).columns()).rename(columns={"rows": "size"})

    def importance(self) -> pd.Series[float]:
        """Each attribute's share of the impurity that the tree removes, largest first."""
        found = importances(self._tree, self._origin.settings.criterion)
        return pd.Series({each.name: each.share for each in found}, name="importance", dtype=float)

    def curves(self) -> pd.DataFrame:
        """What each cutoff gives on the training rows, and on any test rows."""
        model = self.model
        return pd.DataFrame(Curves(model.tree, model.tested, model.test_word).records())

    def export(self, format: str, *, dialect: str | None = None, gives: str | None = None) -> str:
        """One of rules, leaves, sql, python, dot, mermaid, svg and report.

        SQL is in a `dialect`, by default sqlite, and `gives` the prediction, probability or leaf.
        """
        return export(self.model, format, dialect, gives)

    def save(self, path: str | os.PathLike[str]) -> None:
        save_model(self.model, os.fspath(path))

    def _with_data(self) -> Workspace:
        origin = self._origin
        return origin if isinstance(origin, Workspace) else reopened(origin)

    def _predicted(self, data: Source, options: Mapping[str, Any]) -> Predicted:
        result = predicted(self.model, data, _sorted(options, _READING)[0])
        _warn(result.notes)
        return result


def explore(
    data: Source | None = None,
    target: object = None,
    *,
    tree: DecisionTree | None = None,
    test_file: Source | None = None,
    light: bool = False,
    **options: Any,
) -> DecisionTree | None:
    """Open the explorer, on `tree` if one is given. Returns the tree as it is on quitting."""
    # Textual is slow to import, and nothing else here needs it.
    from tui_tree.classroom.actions import own_actions
    from tui_tree.ui.app import ExplorerApp
    from tui_tree.ui.commands.opening import Start
    from tui_tree.ui.running import run

    reading, roles, choices = _sorted({"target": target, **options})
    start = Start(data, reading, roles, choices, test_file, tree.model if tree else None)
    workspace = run(ExplorerApp(start, more_actions=own_actions(), light=light))
    return DecisionTree(workspace) if workspace else None


def rank(
    data: Source,
    target: object = None,
    *,
    where: str | Iterable[str] = (),
    pairs: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """The attributes, or pairs of them, best first."""
    workspace = _workspace(data, target, options)
    view = view_where(workspace.train, _several(where), workspace.settings.scoring)
    if pairs:
        return pd.DataFrame(
            pair_records(rank_pairs(view.dataset, view.cases, workspace.settings.criterion))
        )
    return pd.DataFrame([entry_record(entry) for entry in view.ranking.entries])


def explain(
    data: Source,
    target: object = None,
    *,
    split: str,
    where: str | Iterable[str] = (),
    **options: Any,
) -> dict[str, Any]:
    """The working behind one split, as `tui-tree explain --format json` gives it."""
    workspace = _workspace(data, target, options)
    view = view_where(workspace.train, _several(where), workspace.settings.scoring)
    return working_record(workspace.tree, view.typed(split), workspace.settings.criterion)


def grow(
    data: Source, target: object = None, *, test_file: Source | None = None, **options: Any
) -> DecisionTree:
    """Grow a whole tree, and prune it if the algorithm does."""
    workspace = _workspace(data, target, options)
    if test_file is not None:
        workspace = with_test_file(workspace, test_file)
    return DecisionTree(grown(workspace))


def forest(
    data: Source,
    target: object = None,
    *,
    trees: int | None = None,
    attributes: int | str | None = None,
    importance: bool = True,
    **options: Any,
) -> GrownForest:
    """Grow a forest. Each node draws `attributes` to choose among, and "all" is bagging."""
    if unused := [name for name in FOR_ONE_TREE if options.get(name) is not None]:
        raise UserError(f"A forest takes no {unused[0]}: its trees are unpruned, and only vote.")
    workspace = _workspace(data, target, options)
    recipe = recipe_for(workspace.train, workspace.settings, attributes)
    found = grow_forest(recipe, tree_count(recipe, trees), with_shuffles=importance)
    return GrownForest(found, workspace.settings, importance)


def load(path: str | os.PathLike[str]) -> DecisionTree:
    """A saved tree. It predicts without its training data."""
    return DecisionTree(load_model(os.fspath(path)))


def _workspace(data: Source, target: object, options: Mapping[str, Any]) -> Workspace:
    reading, roles, choices = _sorted({"target": target, **options})
    workspace = begin(read(data, reading), roles, choices)
    _warn(note.text for note in workspace.notes)
    return workspace


def _sorted(
    options: Mapping[str, Any], known: tuple[str, ...] = _READING + _ROLES + CHOICES
) -> tuple[ReadOptions, Roles, dict[str, Any]]:
    """Options sorted into those on reading, those on roles, and those on the method."""
    given = {match_name(name, known, "option"): v for name, v in options.items() if v is not None}
    given |= {name: _several(given[name]) for name in _LISTS if name in given}
    given |= {name: " ".join(_several(given[name])) for name in _NAMES if name in given}
    if "derive" in given:
        pairs = _named(given["derive"], named_formula)
        given["derive"] = tuple((str(name), str(formula)) for name, formula in pairs)
    if "order" in given:
        pairs = _named(given["order"], named_order)
        given["order"] = tuple((str(name), _in_order(values)) for name, values in pairs)

    def among(names: tuple[str, ...]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if name in names}

    return ReadOptions(**among(_READING)), Roles(**among(_ROLES)), among(CHOICES)


def _named(value: object, parse: Callable[[str], tuple[str, Any]]) -> Iterable[tuple[Any, Any]]:
    """A dict, or the command line's texts."""
    return value.items() if isinstance(value, Mapping) else map(parse, _several(value))


def _in_order(values: object) -> tuple[str, ...]:
    return listed_values(values) if isinstance(values, str) else _several(values)


def _several(value: object) -> tuple[str, ...]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(str, value))
    return (str(value),)


def _indexed(result: Result, data: Source) -> Result:
    result.index = data.index if isinstance(data, pd.DataFrame) else pd.RangeIndex(len(result))
    return result


def _warn(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, DataWarning, stacklevel=4)
