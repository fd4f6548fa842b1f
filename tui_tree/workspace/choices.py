"""A user's choices, checked and made into settings."""

import math
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from enum import StrEnum
from numbers import Real
from typing import Any

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.algorithms.auto import TUNED, Auto, left_to_auto, unchosen
from tui_tree.engine.algorithms.lookahead import Lookahead
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.settings import (
    Algorithm,
    Chance,
    Criterion,
    Gaps,
    Pruning,
    Settings,
    SplitStyle,
)
from tui_tree.errors import UserError, match_name
from tui_tree.workspace.stakes import STAKES, with_stakes

_RECORDS = ("given", "chosen")
CHOICES = tuple(field.name for field in fields(Settings) if field.name not in _RECORDS)
_NAMED: dict[str, type[StrEnum]] = {
    "algorithm": Algorithm,
    "criterion": Criterion,
    "splits": SplitStyle,
    "prune": Pruning,
    "gaps": Gaps,
    "chance": Chance,
}


def settings_for(
    choices: Mapping[str, Any], dataset: Dataset, base: Settings = Auto.defaults
) -> Settings:
    return with_stakes(settings_from(choices, dataset.is_regression, base), choices, dataset)


def settings_from(
    choices: Mapping[str, Any], is_regression: bool, base: Settings = Auto.defaults
) -> Settings:
    """`base` with the choices that aren't None, but for the stakes.

    Naming an algorithm brings in its defaults.
    """
    given = {
        name: _checked(name, value)
        for name, value in choices.items()
        if value is not None and name not in STAKES + _RECORDS
    }
    if "algorithm" in given:
        preset = ALGORITHMS[given["algorithm"]].defaults
        base = replace(
            unchosen(base),
            criterion=preset.criterion,
            splits=preset.splits,
            min_leaf=preset.min_leaf,
            prune=preset.prune,
            gaps=preset.gaps,
            chance=preset.chance,
        )
        base = replace(
            base, given=tuple(n for n in ("max_leaves", "shrinkage") if getattr(base, n))
        )
    if given.get("test") and given.get("test_where"):
        raise UserError("Hold out either a share, with --test, or by --test-where, but not both.")
    if "test" in given or "test_where" in given:
        base = replace(base, test=0.0, test_where=None)
    settings = _recorded(replace(base, **given), given)
    if settings.algorithm is Algorithm.LOOKAHEAD:
        if settings.max_leaves or settings.min_gain:
            raise UserError("lookahead takes a max depth, and no max leaves or min gain.")
        if settings.gaps is Gaps.FRACTIONS:
            raise UserError("lookahead sends a gap down one branch, so it takes no fractions.")
        if settings.chance is Chance.SKIP:
            raise UserError("lookahead tries every attribute, so it can't skip gains by chance.")
        if settings.max_depth is None:
            settings = replace(settings, max_depth=Lookahead.defaults.max_depth)
    if is_regression:
        if given.get("criterion", Criterion.VARIANCE) is not Criterion.VARIANCE:
            raise UserError(
                f"The target is a number, so the criterion is variance, not {settings.criterion}. "
                "To treat its values as classes, use --task classify."
            )
        if ALGORITHMS[settings.algorithm].needs_classes or settings.prune is Pruning.PESSIMISTIC:
            raise UserError(
                "c45 and pessimistic pruning need classes, and the target is a number. Use cart."
            )
        return replace(settings, criterion=Criterion.VARIANCE)
    if given.get("criterion") is Criterion.VARIANCE:
        raise UserError(
            "Variance needs a numeric target, and this one has classes. "
            "Choose entropy, gain-ratio, gini or error, or use --task regress."
        )
    if settings.criterion is Criterion.VARIANCE:
        return replace(settings, criterion=ALGORITHMS[settings.algorithm].defaults.criterion)
    return settings


def _recorded(settings: Settings, names: Collection[str]) -> Settings:
    """With these settings known for the user's, so that auto keeps them."""
    if settings.algorithm is not Algorithm.AUTO:
        return replace(settings, given=())
    given = tuple(name for name in TUNED if name in names or name in settings.given)
    return replace(
        settings, given=given, chosen=tuple(n for n in settings.chosen if n not in given)
    )


def released(settings: Settings, names: Collection[str]) -> Settings:
    """With these settings left to the algorithm again. What auto chose for them stays."""
    usual = ALGORITHMS[settings.algorithm].defaults
    values = {name: getattr(usual, name) for name in names if name not in settings.chosen}
    return replace(settings, **values, given=tuple(n for n in settings.given if n not in names))


def choices_of(settings: Settings) -> dict[str, Any]:
    """The choices that lead to these settings, less whatever auto decides."""
    left = left_to_auto(settings)
    choices = {name: getattr(settings, name) for name in CHOICES if name not in left}
    return choices | {"payoff": {(actual, said): value for actual, said, value in settings.payoff}}


def _checked(name: str, value: Any) -> Any:
    if name in _NAMED:
        return _NAMED[name](match_name(str(value), map(str, _NAMED[name]), name))
    if name == "laplace":
        return bool(value)
    if name == "test_where":
        if not isinstance(value, str) or not value.strip():
            raise UserError("test-where must be a condition, such as 'year = 2024'.")
        return value.strip()
    option = name.replace("_", "-")
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise UserError(f"{option} must be a number, 0 or more, not {value}.")
    number = float(value)
    if name == "test" and number >= 1:
        raise UserError(f"test is the share to hold out, such as 0.3, so {value} is too much.")
    if name == "max_leaves" and number < 1:
        raise UserError(f"max-leaves must be 1 or more, not {value}.")
    if name in ("max_depth", "max_leaves", "seed"):
        if not number.is_integer():
            raise UserError(f"{option} must be a whole number, not {value}.")
        return int(number)
    return number
