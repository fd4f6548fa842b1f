"""A function's annotations, put to work as it runs: in `help`, and as checks on its arguments."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from inspect import Parameter
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from tui_tree.errors import UserError, match_name, without_passwords
from tui_tree.workspace.choices import CHOICES

P = ParamSpec("P")
R = TypeVar("R")
_KINDS: dict[object, tuple[Any, str]] = {
    str: (str, "text"),
    Literal: (str, "text"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: (bool | np.bool_, "True or False"),
    tuple: (tuple, ""),
    Iterable: (Iterable, "a list"),
    Mapping: (Mapping, "a dict"),
    os.PathLike: (os.PathLike, "a path"),
    NoneType: (NoneType, ""),
}
"""For each type that is checked: what passes for it, and what a message calls it."""
_LEFT_TO_SETTINGS = ("max_depth", "max_leaves", "seed", "focus")
"""These may be 3.0 for 3, as in a row of a frame, or any value that names a class."""


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Spell out any `**options: Unpack[...]` in the signature and the docstring, and raise
    UserError for an argument of an unknown name or the wrong type."""
    own = inspect.signature(function)
    parameters = [each for each in own.parameters.values() if each.kind is not each.VAR_KEYWORD]
    if "options" in own.parameters:
        (options,) = get_args(own.parameters["options"].annotation)
        lines = [inspect.getdoc(function) or "", "", "Options:"]
        for name, annotation in options.__annotations__.items():
            hint, meaning = get_args(annotation)
            parameters.append(
                Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=hint)
            )
            lines.append(f"    {name}: {meaning}")
        function.__doc__ = "\n".join(lines)
    hints = {each.name: each.annotation for each in parameters}

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> R:
        keywords = {_option(name, hints, function): value for name, value in keywords.items()}
        for name, value in (*zip(hints, arguments, strict=False), *keywords.items()):
            is_add_one = name == "laplace" and isinstance(value, int) and value in (0, 1)
            if name not in _LEFT_TO_SETTINGS and not is_add_one:
                _check(name, value, hints[name])
        return function(*arguments, **keywords)

    call.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    return call


def _option(name: str, known: Mapping[str, Any], function: Callable[..., Any]) -> str:
    if name in CHOICES and name not in known:
        raise UserError(f"{function.__name__}() takes no {name}.")
    if name == "random_state" and "seed" in known:
        raise UserError("There is no option 'random_state'. Here it is called seed.")
    return match_name(name, known, "option")


def _check(name: str, value: object, hint: Any) -> None:
    parts = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    origins = [get_origin(part) or part for part in parts]
    if not _KINDS.keys() >= set(origins):  # Data and trees have messages of their own.
        return
    types, words = zip(*(_KINDS[origin] for origin in origins), strict=True)
    if not isinstance(value, types):
        wanted = " or ".join(filter(None, words))
        raise UserError(f"{name} must be {wanted}, not {described(value)}.")


def described(value: object) -> str:
    """A small value itself, and else its type: two libraries may have a DataFrame."""
    if value is None or isinstance(value, Real):
        return str(value)
    if isinstance(value, str):
        return repr(without_passwords(value)[:40])
    kind = type(value)
    return f"{kind.__module__.partition('.')[0]}.{kind.__name__}".removeprefix("builtins.")
