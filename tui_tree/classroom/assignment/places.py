"""The line that a key is on. tomllib doesn't say, so the file is read a line more at a time."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from typing import Any

from tui_tree.errors import UserError


def plain_key(key: str) -> str:
    """max-depth, as on the command line, is max_depth."""
    return key.replace("-", "_").lower()


@dataclass(frozen=True)
class Toml:
    name: str
    text: str

    def mistake(self, problem: object, step: int = 0, key: str = "") -> UserError:
        """At a step's own key, or else the one that it has from the top, or else at its heading."""
        text = self.text
        line = _line(text, step, key) or (key and _line(text, 0, key)) or _line(text, step, "")
        return self.at_line(line or 1, problem)

    def at_line(self, line: int, problem: object) -> UserError:
        return UserError(f"{self.name}, line {line}: {problem}")


def _line(toml: str, step: int, key: str) -> int | None:
    lines, whole = toml.split("\n"), 0
    for end in range(1, len(lines) + 1):
        try:
            record = tomllib.loads("\n".join(lines[:end]))
        except tomllib.TOMLDecodeError:
            continue  # In the middle of a value that takes several lines.
        if _has(record, step, key):
            return whole + 1
        whole = end
    return None


def _has(record: dict[str, Any], step: int, key: str) -> bool:
    if step:
        steps = record.get("step", [])
        if len(steps) < step:
            return False
        record = steps[step - 1]
    return not key or key in map(plain_key, record)
