"""The source of some of this program's functions, with all that it takes to run them alone."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tui_tree import text
from tui_tree.export import blends, operations, readers
from tui_tree.reading import cell_parser, cells

# A name must mean the same in all of these, since they become one module.
_MODULES = (blends, operations, readers, cells, text, cell_parser)


class _Definition(NamedTuple):
    name: str
    source: str
    uses: frozenset[str]


def embedded(names: Iterable[str]) -> tuple[str, str]:
    """The imports and the definitions that these names need."""
    needed = set(names)
    while more := {use for d in _definitions() if d.name in needed for use in d.uses} - needed:
        needed |= more
    sources = [definition.source for definition in _definitions() if definition.name in needed]
    return _imports(needed), "".join(sources).replace("\n" * 5, "\n" * 3).strip() + "\n"


@cache
def _statements() -> list[tuple[ast.stmt, list[str]]]:
    """Each top-level statement, with its module's lines."""
    found = []
    for source in map(inspect.getsource, _MODULES):
        lines = source.splitlines(keepends=True)
        found += [(statement, lines) for statement in ast.parse(source).body]
    return found


@cache
def _definitions() -> list[_Definition]:
    found = []
    for statement, lines in _statements():
        if isinstance(statement, ast.FunctionDef):
            name, gap = statement.name, "\n\n"
            first = min([statement.lineno, *(part.lineno for part in statement.decorator_list)])
        elif isinstance(statement, ast.Assign):
            name, gap, first = ast.unparse(statement.targets[0]), "", statement.lineno
        else:
            continue
        source = gap + "".join(lines[first - 1 : statement.end_lineno]) + gap
        found.append(_Definition(name, source, frozenset(_outer_names(statement))))
    return found


def _outer_names(statement: ast.stmt) -> Iterator[str]:
    names = [part for part in ast.walk(statement) if isinstance(part, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return (name.id for name in names if name.id not in own)


def _imports(needed: set[str]) -> str:
    modules: set[str] = set()
    members: dict[str, set[str]] = {}
    for statement, _ in _statements():
        if isinstance(statement, ast.Import):
            modules |= {alias.name for alias in statement.names} & needed
        elif isinstance(statement, ast.ImportFrom) and "tui_tree" not in str(statement.module):
            for name in {alias.name for alias in statement.names} & needed:
                members.setdefault(str(statement.module), set()).add(name)
    lines = [f"import {module}" for module in sorted(modules)]
    lines += [f"from {m} import {', '.join(sorted(members[m]))}" for m in sorted(members)]
    return "\n".join(lines)
