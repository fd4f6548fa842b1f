"""Orange's headers, which give each column's type and role: in two more rows, or as in cD#name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tui_tree.engine.table import Kind

_KINDS = {
    **dict.fromkeys(("d", "discrete", "s", "string", "text"), Kind.CATEGORICAL),
    **dict.fromkeys(("c", "continuous"), Kind.NUMERIC),
}
_OTHER_TYPES = ("", "t", "time")
_ROLES = {word[:n]: word for word in ("class", "meta", "ignore", "weight") for n in (1, None)}
_PREFIXED = re.compile(r"(?=[^#])([cmiw]?)([CDST]?)#(.+)")


class Header(NamedTuple):
    names: list[str]
    rows: int
    kinds: dict[str, Kind]
    roles: dict[str, str]


def header(head: Sequence[Sequence[str]]) -> Header | None:
    names = list(head[0])
    found = [_PREFIXED.fullmatch(name) for name in names]
    if sum(map(bool, found)) > 1:
        parts = [
            each.groups() if each else ("", "", name)
            for each, name in zip(found, names, strict=True)
        ]
        flags, types, names = map(list, zip(*parts, strict=True))
        return _declared(names, 1, [type_.lower() for type_ in types], flags)
    if len(head) < 3 or len(names) < 2 or max(len(head[1]), len(head[2])) > len(names):
        return None
    types, flags = ([*row, *[""] * (len(names) - len(row))] for row in head[1:3])
    words = [word for flag in flags for word in flag.split() if "=" not in word]
    # A type with spaces lists a category's values.
    are_types = all(t in _KINDS or t in _OTHER_TYPES or " " in t for t in types)
    if not are_types or not _ROLES.keys() >= set(words):
        return None
    # Rows of single letters, or of phrases, could be data.
    is_telling = any(len(word) > 1 for word in words) or bool({"discrete", "continuous"} & {*types})
    if is_telling or (all(len(type_) == 1 for type_ in types) and not all(flags)):
        return _declared(names, 3, types, flags)
    return None


def _declared(names: list[str], rows: int, types: list[str], flags: list[str]) -> Header:
    kinds, roles = {}, {}
    for name, type_, flag in zip(names, types, flags, strict=True):
        if type_ not in _OTHER_TYPES:
            kinds[name] = _KINDS.get(type_, Kind.CATEGORICAL)
        if type_ in ("s", "string", "text"):
            roles[name] = "meta"
        for word in filter(_ROLES.__contains__, flag.split()):
            roles[name] = _ROLES[word]
    return Header(names, rows, kinds, roles)
