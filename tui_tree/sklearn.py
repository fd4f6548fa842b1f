"""The tree as a scikit-learn estimator. It needs the extra `sklearn`.

`grow` makes guesses that suit a file. Inside a Pipeline nobody is there to overrule one, so here
a column's type alone says what it is, and every column is used.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tui_tree.api.data import USUAL_TARGET, as_frame, numbered, unused
from tui_tree.api.notes import warn
from tui_tree.api.options import (
    AlgorithmName,
    ChanceName,
    CriterionName,
    GapsName,
    Names,
    Orders,
    Payoffs,
    PruneName,
    SplitsName,
    several,
    sorted_options,
)
from tui_tree.api.tree import DecisionTree
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.table import Floats, Ints
from tui_tree.errors import UserError
from tui_tree.reading.cell_parser import clean_text
from tui_tree.reading.cells import column_names, stored_number, text_of
from tui_tree.reading.identifiers import why_identifier
from tui_tree.reading.read import read
from tui_tree.reading.roles import CLASSIFY, REGRESS
from tui_tree.workspace.edits import grown
from tui_tree.workspace.predictions import Predicted, predicted
from tui_tree.workspace.stakes import class_named, payoffs_named
from tui_tree.workspace.state import begin

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import assert_all_finite, check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'tui_tree.sklearn needs the extra "sklearn". '
        'In a checkout of tui-tree: pip install ".[sklearn]"'
    ) from error

__all__ = ["TreeClassifier", "TreeRegressor"]


# scikit-learn reads an estimator's parameters from its __init__, which a dataclass writes.
@dataclass(kw_only=True, repr=False, eq=False)
class _Estimator(BaseEstimator):  # type: ignore[misc]
    algorithm: AlgorithmName = "auto"
    criterion: CriterionName | None = None
    splits: SplitsName | None = None
    gaps: GapsName | None = None
    chance: ChanceName | None = None
    max_depth: int | None = None
    max_leaves: int | None = None
    min_leaf: float | None = None
    min_gain: float | None = None
    prune: PruneName | None = None
    shrinkage: float | None = None
    categorical: Names | None = None
    order: Orders | None = None
    seed: int = 0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the impurity that the tree removes."""
        check_is_fitted(self)
        return self.tree_.importance().reindex(self._names, fill_value=0.0).to_numpy(copy=True)

    def apply(self, X: Any) -> Ints:
        """The number of the node where each row ends."""
        return self._predicted(X).stops

    def _fit(self, X: Any, y: Any, sample_weight: Any, task: str, **overrides: Any) -> None:
        frame = self._frame(X, is_training=True)
        check_consistent_length(frame, y, sample_weight)
        names = column_names(getattr(self, "feature_names_in_", numbered(frame.shape[1])))[0]
        target, weight = unused(USUAL_TARGET, names), unused("weight", names)
        frame = frame.set_axis(names, axis=1)
        options = self.get_params() | overrides | _kinds(frame, self.categorical, self.order)
        options |= {"task": task, "use": names, "count": "", "weight": "", "missing": ()}
        frame[target] = y
        if sample_weight is not None:
            frame[weight], options["weight"] = _weights(sample_weight), weight
        reading, roles, choices = sorted_options(options, target)
        workspace = begin(read(frame, reading), roles, choices)
        warn([*(note.text for note in workspace.reading.notes), *_identifiers(workspace.whole)])
        self._names = names
        self.tree_ = DecisionTree(grown(workspace).model)

    def _frame(self, X: Any, is_training: bool) -> pd.DataFrame:
        """Checked as scikit-learn does, but not made into one array of one type."""
        if hasattr(X, "collect"):  # A lazy frame has no shape.
            X = as_frame(X)
        # Exactly a dict, as one kind of sparse matrix inherits from it.
        if type(X[0] if isinstance(X, list) and X else X) is dict:
            X = as_frame(X)
            if not is_training and set(X) == set(names := getattr(self, "feature_names_in_", ())):
                X = X[list(names)]  # Records have their keys in any order.
        if not hasattr(X, "columns") or not all(X.shape):
            # Beside text in a list, numpy would make text of the numbers and the gaps.
            kind = object if isinstance(X, list | tuple) else None
            X = check_array(X, dtype=kind, ensure_all_finite=False, estimator=self)
        validate_data(self, X, reset=is_training, skip_check_array=True)
        return as_frame(X)

    def _predicted(self, X: Any) -> Predicted:
        check_is_fitted(self)
        frame = self._frame(X, is_training=False).set_axis(self._names, axis=1)
        model = self.tree_.model
        found = predicted(model, frame[list(model.tree.columns)])
        warn(note.text for note in found.reading.notes)
        return found


@dataclass(kw_only=True, repr=False, eq=False)
class TreeClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """A classification tree that takes text columns and gaps as they are.

    The parameters are those of `tui_tree.grow`, and None leaves one to the algorithm.
    `categorical` names columns of numbers that are codes, or gives their places from 0.
    Once fitted, `tree_` is a `tui_tree.DecisionTree`, to print, export or explore.
    """

    laplace: bool = False
    focus: str | float | None = None
    cutoff: float | None = None
    payoff: Payoffs | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. A row is one case, whatever it weighs."""
        y = _outcomes(y)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        labels = _labels(classes.tolist())
        stakes = {} if labels == classes.tolist() else self._stakes_by_label(classes, labels)
        y = pd.Categorical.from_codes(codes, pd.Index(labels))
        self._fit(X, y, sample_weight, CLASSIFY, **stakes)
        # The tree has its classes in an order of its own, and lacks any that weigh nothing.
        place = {_spelling(label): index for index, label in enumerate(labels)}
        self._places = np.array([place[_spelling(name)] for name in self.tree_.model.tree.classes])
        self.classes_: NDArray[Any] = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's likeliest class or, under a cutoff or payoffs, the class that they choose."""
        ends = self._predicted(X).ends
        return np.asarray(self.classes_[self._places[ends.predictions]].take(ends.outcomes))

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`."""
        ends = self._predicted(X).ends
        shares = np.zeros((len(ends.estimates), len(self.classes_)))
        shares[:, self._places] = ends.estimates
        return shares.take(ends.outcomes, axis=0)

    def _stakes_by_label(self, classes: NDArray[Any], labels: list[str]) -> dict[str, Any]:
        """`focus` and `payoff` name the user's classes, and the tree knows only their labels."""
        names = tuple(map(str, classes))
        label = dict(zip(names, labels, strict=True))
        payoffs = payoffs_named(self.payoff or {}, names)
        return {
            "focus": None if self.focus is None else label[class_named(self.focus, names)],
            "payoff": {(label[actual], label[said]): value for actual, said, value in payoffs},
        }


class TreeRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """A regression tree that takes text columns and gaps as they are.

    The parameters are as for `TreeClassifier`, less those that are about classes.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. A row is one case, whatever it weighs."""
        self._fit(X, _outcomes(y).astype(np.float64), sample_weight, REGRESS)
        return self

    def predict(self, X: Any) -> Floats:
        """The mean where each row ends."""
        ends = self._predicted(X).ends
        return np.asarray(ends.predictions.take(ends.outcomes))


def _outcomes(y: Any) -> NDArray[Any]:
    values = np.asarray(column_or_1d(y, warn=True))
    if pd.isna(values).any():
        raise UserError("Input y contains NaN. Leave out the rows that have no target.")
    assert_all_finite(values, input_name="y")
    return values


def _weights(sample_weight: Any) -> Floats:
    weights = np.asarray(sample_weight, np.float64)
    if weights.ndim != 1 or not (np.isfinite(weights) & (weights >= 0)).all():
        raise UserError("sample_weight must have one number for each row, 0 or more.")
    if not weights.any():
        raise UserError("Every sample weight is zero, so no rows are left.")
    return weights


def _kinds(frame: pd.DataFrame, categorical: Any, order: Orders | None) -> dict[str, Any]:
    """The options that leave no column's kind to a guess."""
    names = list(frame.columns)
    by_place = {str(place): name for place, name in enumerate(names)}
    named = [each if each in names else by_place.get(each, each) for each in several(categorical)]
    ordered = (name for name, _ in sorted_options({"order": order}).reading.order)
    stated = {name.casefold() for name in (*named, *ordered)}
    kinds = {"categorical": named, "numeric": [], "date": []}
    for name, column in zip(names, (column for _, column in frame.items()), strict=True):
        if name.casefold() not in stated:
            kinds[_kind(column)].append(name)
    return kinds


def _kind(column: "pd.Series[Any]") -> str:
    held = pd.api.types.infer_dtype(column)
    if held == "complex":
        raise UserError(f"Complex data not supported, and '{column.name}' has it.")
    if held in ("datetime64", "datetime", "date"):
        return "date"
    if held in ("string", "categorical", "boolean"):
        return "categorical"
    is_amount = column.dtype.kind in "iufm" or None not in map(stored_number, column.dropna())
    return "numeric" if is_amount else "categorical"


def _identifiers(dataset: Dataset) -> list[str]:
    """Names fit the training rows perfectly, and so crowd out the columns that tell."""
    return [
        f"'{column.name}' looks like an {reason}. It is used all the same, so drop it."
        for column in dataset.attributes
        if column.is_categorical and (reason := why_identifier(column, dataset.rows, None))
    ]


def _labels(classes: list[Any]) -> list[Any]:
    """Classes that the reader would merge or drop, such as 'a' and 'a ', are numbered."""
    if len(set(map(_spelling, classes)) - {""}) == len(classes):
        return classes
    return [f"{place}: {name!r}" for place, name in enumerate(classes)]


def _spelling(label: object) -> str:
    return clean_text(text_of(label)).lower()
