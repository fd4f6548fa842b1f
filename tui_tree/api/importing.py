"""Opening a tree that scikit-learn fitted, alone or on some data."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from tui_tree.api.arguments import checked
from tui_tree.api.data import (
    USUAL_TARGET,
    Data,
    Target,
    numbered,
    unused,
    with_database,
    with_target,
)
from tui_tree.api.fitted import (
    check_fitted,
    has_text_labels,
    has_variances,
    label_options,
    model_of,
)
from tui_tree.api.notes import warn
from tui_tree.api.options import TreeOptions, several, sorted_options
from tui_tree.api.tree import DecisionTree
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError, match_name
from tui_tree.model import Model
from tui_tree.reading.cells import column_names
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import dataset_like
from tui_tree.reading.sources import Source
from tui_tree.text import leaves_text
from tui_tree.workspace.choices import CHOICES
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import with_choices


class ImportedTree(DecisionTree):
    """A tree from `from_sklearn` that has no data yet. It can still learn its columns' names."""

    def __init__(self, fitted: Any, names: list[str] | None, target: str | None) -> None:
        self._fitted, self._names, self._target = deepcopy(fitted), names, target
        names = names or numbered(fitted.n_features_in_)
        target = target or unused(USUAL_TARGET, names)
        super().__init__(model_of(fitted, names, target))

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return ImportedTree, (self._fitted, self._names, self._target)

    def _source(self, data: Data) -> Source:
        """Fitted on an array, it takes a frame's columns in order, as the original does."""
        source, names = super()._source(data), numbered(self._fitted.n_features_in_)
        if not isinstance(source, pd.DataFrame):
            return source
        is_named = self._names or self._tree.target in source or set(names) == set(source)
        if not is_named and source.shape[1] == len(names):
            source = source.set_axis(names, axis=1)
        _refuse_times(source, self._tree)
        return source

    def _with_data(self) -> Workspace:
        raise UserError("That needs the tree's data. Give it: from_sklearn(fitted, X, y).")


@checked
def from_sklearn(
    fitted: Any,
    data: Data | None = None,
    target: Target = None,
    *,
    names: Iterable[str] | None = None,
    **options: Unpack[TreeOptions],
) -> DecisionTree:
    """A fitted scikit-learn tree as a tree like any other. It predicts just as the original does.

    Args:
        fitted: A DecisionTreeClassifier or a DecisionTreeRegressor.
        data: Rows to count its nodes on, as the explorer does. The options need it.
        target: The target's name or, with `data`, its values.
        names: The columns' names, for a tree that was fitted on an array.
    """
    if isinstance(own := getattr(fitted, "tree_", None), DecisionTree):
        allowed = () if data is None else (*CHOICES, "table", "query")
        if given := [name for name, v in options.items() if v is not None and name not in allowed]:
            raise UserError(f"{given[0]} can't change a tree that is grown. Fit it again.")
        if data is None and target is not None:
            raise UserError("This tree has its target already, so a target needs its rows.")
        if data is None:
            return own
        workspace = reopened(
            own.model, with_database(own._with_target(data, target), options), agree=own._agree
        )
        return DecisionTree(with_choices(workspace, sorted_options(options).choices))
    if isinstance(fitted, ImportedTree):
        target = fitted._target if target is None else target
        fitted, names = fitted._fitted, fitted._names if names is None else names
    check_fitted(fitted)
    known = _names(fitted, names)
    if data is not None:
        return DecisionTree(_counted(fitted, known, data, target, options))
    if given := [name for name, value in options.items() if value is not None]:
        raise UserError(f"{given[0]} needs the tree's data. Give it: from_sklearn(fitted, X, y).")
    if target is not None and not isinstance(target, str):
        raise UserError("With no data, the target must be a name.")
    if not (hasattr(fitted, "classes_") or has_variances(fitted)):
        warn([f"A tree by {fitted.criterion} keeps no variances, so each leaf's is shown as 0."])
    return ImportedTree(fitted, known, target)


def opened_on(
    tree: object, data: Data | None, target: Target, options: Mapping[str, Any]
) -> tuple[Model, Source | None]:
    """Any kind of tree as the explorer opens it, and the data to open it on, if not its own."""
    if isinstance(own := getattr(tree, "tree_", None), DecisionTree):
        tree = own
    if isinstance(tree, ImportedTree) or not isinstance(tree, DecisionTree):
        tree, data = from_sklearn(tree, data, target, **options), None
        tree._with_data()  # It says so if there is none.
    if data is not None:
        return tree.model, with_database(tree._with_target(data, target), options)
    origin = tree._origin
    return tree.model, origin.reading.source if isinstance(origin, Workspace) else None


def _names(fitted: Any, given: Iterable[str] | None) -> list[str] | None:
    names = list(several(getattr(fitted, "feature_names_in_", None) if given is None else given))
    if (names or given is not None) and len(names) != fitted.n_features_in_:
        raise UserError(f"The tree has {fitted.n_features_in_:,} columns, not {len(names):,}.")
    return names or None


def _counted(
    fitted: Any, names: list[str] | None, data: Data, target: Target, options: Mapping[str, Any]
) -> Workspace:
    layouts = [names, [*names, unused(USUAL_TARGET, names)]] if names else []
    source, target = with_target(data, target, *layouts)
    reading_options, roles, choices = sorted_options(options, target)
    reading = read(with_database(source, options), reading_options)
    names, target = _columns(fitted, names, reading, roles)
    model = model_of(fitted, names, target)
    used = model.tree.columns
    reading = _as_fitted(fitted, model.tree, names, reading)
    roles = replace(roles, target=target, task=model.roles.task, use=(*roles.use, *used))
    roles = replace(roles, weight=roles.weight or "", count=roles.count or "")
    if getattr(fitted, "class_weight", None) is not None:
        reading, roles = _with_class_weights(fitted, model.tree, reading, roles)
    numeric = tuple(dict.fromkeys((*reading.options.numeric, *used)))
    reading = reading.with_kinds(replace(reading.options, numeric=numeric))
    workspace = reopened(replace(model, roles=roles, options=reading.options), reading)
    if len(workspace.tree.nodes) < len(model.tree.nodes):
        raise UserError("A column that the tree splits on can't be ignored, a weight or a count.")
    warn([*(note.text for note in workspace.notes), *_changes(model.tree, workspace.tree)])
    return with_choices(workspace, choices)


def _columns(
    fitted: Any, names: list[str] | None, reading: Reading, roles: Roles
) -> tuple[list[str], str]:
    """The data's names for the tree's columns, and for its target."""
    found = reading.table.by_name
    apart = (roles.target, roles.weight, roles.count, *roles.ignore)
    taken = {match_name(name, found) for name in apart if name}
    free = [name for name in found if name not in taken]
    if names:
        names = [match_name(name, found) for name in column_names(names)[0]]
    elif len(free) == fitted.n_features_in_ + (roles.target is None):
        names = free[: fitted.n_features_in_]
    else:
        raise UserError(
            f"The tree was fitted on {fitted.n_features_in_:,} columns with no names. Give data "
            "with just those, in order, and the target; or use from_sklearn(fitted, names=...)."
        )
    rest = set(free).difference(names)
    if roles.target is None and len(rest) != 1:
        raise UserError("Say which column is the target, or give its values.")
    return names, rest.pop() if roles.target is None else match_name(roles.target, found)


def _as_fitted(fitted: Any, tree: Tree, names: list[str], reading: Reading) -> Reading:
    """With the original's classes, and its order of columns, by which an array is read."""
    found, source = list(reading.table.by_name), reading.source
    options = label_options(fitted, tree.target, reading.options)
    is_remade = [name for name in found if name in names] != names
    if isinstance(source, pd.DataFrame):
        _refuse_times(source.set_axis(found, axis=1), tree)
        is_remade |= has_text_labels(fitted)
    if is_remade:
        in_order = iter(names)
        places = [found.index(next(in_order) if name in names else name) for name in found]
        frame = _frame_of(reading).iloc[:, places]
        if has_text_labels(fitted):
            place = found.index(tree.target)
            frame.isetitem(place, frame.iloc[:, place].astype("string").array)
        reading = replace(read(frame, options), name=reading.name)
    elif options != reading.options:
        reading = read(source, options)
    if has_text_labels(fitted):
        written = next(each for each in reading.formats if each.name == tree.target).spellings
        if any(text in tree.classes and level in tree.classes for text, level in written):
            raise UserError(
                "Some of the tree's classes differ only in letter case or spaces, and would be "
                "counted as one. Fit it on classes that differ more."
            )
    return reading


def _frame_of(reading: Reading) -> pd.DataFrame:
    if isinstance(source := reading.source, pd.DataFrame):
        return source
    return reading.cells()[list(reading.table.by_name)]


def _refuse_times(frame: pd.DataFrame, tree: Tree) -> None:
    """scikit-learn counted them in their own unit, which it doesn't keep."""
    for name, kind in frame.dtypes.items():
        if kind.kind in "mM" and name in tree.columns:
            raise UserError(
                f"'{name}' holds dates or durations, which scikit-learn took for whole numbers. "
                "Give it as those, with astype('int64')."
            )


def _with_class_weights(
    fitted: Any, tree: Tree, reading: Reading, roles: Roles
) -> tuple[Reading, Roles]:
    """As a column, without which the same rows would give other predictions."""
    table, frame, known = reading.table, _frame_of(reading), len(tree.classes)
    own = match_name(roles.weight, table.by_name) if roles.weight else None
    dataset = dataset_like(reading, tree.target, tree.classes, Roles(weight=own))
    outcome = dataset.target
    weights = np.ones(len(outcome.levels) + 1)
    if fitted.class_weight == "balanced":
        counts = np.bincount(outcome.values, minlength=known)[:known]
        weights[:known] = max(counts.sum(), 1) / (known * counts.clip(1))
    else:
        weights[:known] = [fitted.class_weight.get(each, 1) for each in fitted.classes_.tolist()]
    each = weights.take(outcome.values) * (1.0 if dataset.weights is None else dataset.weights)
    ignore = (*roles.ignore, *several(own))
    name = unused("class weight", table.by_name)
    weighted = read(frame.assign(**{name: each}), reading.options)
    return replace(weighted, name=reading.name), replace(roles, weight=name, ignore=ignore)


def _changes(original: Tree, counted: Tree) -> Sequence[str]:
    before, after = (tree.predictions[original.leaves] for tree in (original, counted))
    if original.classes:
        is_same = np.array(original.classes)[before] == np.array(counted.classes)[after]
    else:
        is_same = np.isclose(before, after, 1e-9, 1e-9 * np.abs(before).max())
    if is_same.all():
        return []
    return [
        f"Counted on this data, the tree predicts differently at {np.count_nonzero(~is_same):,} of "
        f"its {leaves_text(len(is_same))}. Give the rows and any weights that it was fitted on."
    ]
