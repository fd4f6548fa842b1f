"""The class of interest, its cutoff and the payoffs, checked against the target's classes."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import rarer
from tui_tree.engine.settings import Settings
from tui_tree.errors import UserError, match_name
from tui_tree.reading.cell_parser import typed_number

STAKES = ("focus", "cutoff", "payoff")
Payoff = tuple[str, str, float]


def with_stakes(settings: Settings, choices: Mapping[str, Any], dataset: Dataset) -> Settings:
    """The settings, with those of the stakes that are among the choices."""
    focus, cutoff, payoff = map(choices.get, STAKES)
    if focus is None and cutoff is None and not payoff:
        return settings
    classes = dataset.classes
    if not classes:
        raise UserError(
            "focus, cutoff and payoff need classes, and the target is a number. "
            "To treat its values as classes, use --task classify."
        )
    if focus is not None:
        settings = replace(settings, focus=class_named(focus, classes))
    if payoff:
        settings = replace(settings, payoff=payoffs_named(payoff, classes))
    if cutoff is not None:
        if not isinstance(cutoff, Real) or not 0 <= float(cutoff) <= 1:
            raise UserError(f"cutoff is a probability from 0 to 1, such as 0.2, not {cutoff}.")
        settings = replace(settings, cutoff=float(cutoff))
    # Named now, it can't change sides when other rows are held out.
    if not settings.focus and (usual := rarer(dataset.summarize(dataset.cases))) is not None:
        settings = replace(settings, focus=classes[usual])
    if settings.cutoff is not None and not settings.focus:
        raise UserError("Say which class the cutoff is for, with --focus.")
    return settings


def without_stakes(settings: Settings) -> Settings:
    return replace(settings, focus=None, cutoff=None, payoff=())


def class_named(typed: object, classes: tuple[str, ...]) -> str:
    """A class that is a number may be given as any spelling of it."""
    text = str(typed) if str(typed) in classes else str(typed).strip()
    if text not in classes and (number := typed_number(text)) is not None:
        text = next((name for name in classes if typed_number(name) == number), text)
    return match_name(text, classes, "class")


def payoffs_named(given: Any, classes: tuple[str, ...]) -> tuple[Payoff, ...]:
    """From {(actual, predicted): value}, or from texts."""
    if isinstance(given, Mapping):
        entries = [_entry(pair, value, classes) for pair, value in given.items()]
    else:
        texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        entries = [_parsed(str(text), classes) for text in texts]
    values: dict[tuple[str, str], float] = {}
    for actual, predicted, value in entries:
        if values.setdefault((actual, predicted), value) != value:
            raise UserError(f"The payoff for {actual}:{predicted} is given twice.")
    return tuple((*pair, value) for pair, value in sorted(values.items()) if value)


def _entry(pair: object, value: object, classes: tuple[str, ...]) -> Payoff:
    if not (isinstance(pair, tuple) and len(pair) == 2):
        raise UserError(f"A payoff's key is a pair, (actual, predicted), not {pair!r}.")
    actual, predicted = (class_named(name, classes) for name in pair)
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise UserError(f"The payoff for {actual}:{predicted} must be a number, not {value!r}.")
    return actual, predicted, float(value)


def _parsed(text: str, classes: tuple[str, ...]) -> Payoff:
    """A class's own name may hold `:` or `=`."""
    names, _, amount = text.rpartition("=")
    pairs = [(names[:at], names[at + 1 :]) for at, mark in enumerate(names) if mark == ":"]
    value = typed_number(amount.strip())
    if not pairs or value is None:
        example = f"{classes[-1]}:{classes[-1]}=55"
        raise UserError(f"A payoff is ACTUAL:PREDICTED=VALUE, such as {example}, not '{text}'.")
    for pair in pairs[:-1]:
        with suppress(UserError):
            return _entry(pair, value, classes)
    return _entry(pairs[-1], value, classes)
