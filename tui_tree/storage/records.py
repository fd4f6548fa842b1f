"""Frozen dataclasses as JSON objects, checked against their annotations on the way back."""

import json
import math
from collections.abc import Collection
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")
_NAMES = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}
_annotations = cache(get_type_hints)


class Damaged(Exception):
    """The message says what is wrong in a saved tree, and where."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Damaged(problem)


def to_record(instance: Any) -> dict[str, Any]:
    """Fields that are unset are left out; every other default is written, since it may change."""
    values = ((field, getattr(instance, field.name)) for field in fields(instance))
    return {
        field.name: value
        for field, value in values
        if not (value == field.default and (value is None or value is False or value == ()))
    }


def with_keys(value: Any, needed: Collection[str], optional: Collection[str], where: str) -> Any:
    """A JSON object that has the keys needed, and none that are unknown."""
    require(isinstance(value, dict), f"{where} should be an object")
    for key in needed:
        require(key in value, f"{where} has no '{key}'")
    for key in value:
        require(key in needed or key in optional, f"{where} has an unknown key {_excerpt(key)}")
    return value


def from_record(kind: type[T], record: Any, where: str) -> T:
    assert is_dataclass(kind)
    annotations = _annotations(kind)
    needed = [f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING]
    with_keys(record, needed, annotations, where)
    values = {key: checked(annotations[key], record[key], f"'{key}' in {where}") for key in record}
    return kind(**values)


def checked(kind: Any, value: Any, where: str) -> Any:
    """A JSON value as the type that an annotation names."""
    if kind in _NAMES:
        if kind is float and type(value) is int and value.bit_length() < 1024:
            value = float(value)
        elif kind is int and type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is kind and (kind is not float or math.isfinite(value)):
            return value
        raise Damaged(f"{where} should be {_NAMES[kind]}, not {_excerpt(value)}")
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        (present,) = set(parts) - {NoneType}
        return None if value is None else checked(present, value, where)
    if origin is tuple:
        require(isinstance(value, list), f"{where} should be a list")
        kinds = parts[:1] * len(value) if parts[-1] is Ellipsis else parts
        require(len(kinds) == len(value), f"{where} should have {len(kinds)} items")
        return tuple(checked(part, item, where) for part, item in zip(kinds, value, strict=True))
    if origin is Literal or issubclass(kind, Enum):
        return one_of(parts or list(kind), value, where)
    return from_record(kind, value, where)


def one_of(choices: Collection[T], value: Any, where: str) -> T:
    for choice in choices:
        if choice == value:
            return choice
    raise Damaged(f"{where} can't be {_excerpt(value)}")


def _excerpt(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:39] + "…"
