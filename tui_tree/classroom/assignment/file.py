"""Reading assignment.toml."""

from __future__ import annotations

import codecs
import os
import re
import tomllib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from tui_tree.classroom.assignment.places import Toml, plain_key
from tui_tree.classroom.assignment.plan import FILE, READING, ROLES, SETTINGS, Assignment, Step
from tui_tree.classroom.questions import MOST_QUESTIONS
from tui_tree.errors import UserError, match_name

LARGEST_FILE = 64_000
MOST_STEPS = 50
_ASKED = READING | ROLES | SETTINGS
_SHARED: dict[str, type] = {"table": str, **_ASKED, "points": float}
_SHARED |= {"automatic_growth": bool, "hide_scores": bool, "show_cuts": bool}
"""At the top of the file, these hold for every step that doesn't have its own."""
_TOP: dict[str, type] = {"title": str, "text": str, **_SHARED}
_STEP: dict[str, type] = {"name": str, "text": str, "starter": str, "quiz": int, **_SHARED}
_ONE_OF = {"algorithm": ("id3", "c45", "cart"), "task": ("classify", "regress")}
_KINDS = {
    str: 'text in "quotes"',
    bool: "true or false, with no quotes",
    int: "a whole number",
    float: "a number",
    list: 'a list of texts, such as ["a", "b"]',
}


def load_assignment(folder: Path) -> Assignment | None:
    return read_assignment(folder, folder / FILE) if os.path.lexists(folder / FILE) else None


def read_assignment(folder: Path, path: Path) -> Assignment:
    """From a file of any name, such as last week's."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise UserError(f"{path.name} is over {LARGEST_FILE // 1000} kB. Shorten its text.")
    return _parsed(folder, Toml(path.name, _decoded(path.name, data)))


def _decoded(name: str, data: bytes) -> str:
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return re.sub("\r\n?", "\n", data.decode("utf-16" if is_wide else "utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Toml(name, "").at_line(line, "This isn't UTF-8. Save the file as UTF-8.") from None


@lru_cache(maxsize=4)
def _parsed(folder: Path, toml: Toml) -> Assignment:
    try:
        record = tomllib.loads(toml.text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(toml, str(error)) from None
    except RecursionError:
        raise UserError(f"{toml.name} has too many brackets inside each other.") from None
    listed = record.pop("step", [])
    if not (isinstance(listed, list) and all(isinstance(each, dict) for each in listed)):
        raise toml.mistake("Begin each step with [[step]], in two pairs of brackets.", key="step")
    top = _checked(toml, record, 0)
    if not listed:
        raise toml.at_line(
            toml.text.rstrip().count("\n") + 1, "There is no step. Begin one with [[step]]."
        )
    if len(listed) > MOST_STEPS:
        raise toml.mistake(f"An assignment has at most {MOST_STEPS} steps.", MOST_STEPS + 1)
    shared = {key: value for key, value in top.items() if key in _SHARED}
    steps: dict[str, Step] = {}
    for number, each in enumerate(listed, 1):
        step = _step(toml, shared | _checked(toml, each, number), number)
        while step.key in [other.key for other in steps.values()]:
            step = replace(step, repeat=step.repeat + 1)
        if steps.setdefault(step.name.casefold(), step) is not step:
            problem = f"Two steps are named '{step.name}'. Each is a column of the gradebook."
            raise toml.mistake(problem, number, "name")
    title = " ".join(top.get("title", "").split()) or "Assignment"
    return Assignment(folder, title, top.get("text", ""), tuple(steps.values()), toml)


def _not_toml(toml: Toml, error: str) -> UserError:
    what, _, place = error.rpartition(" (at ")
    lines = toml.text.split("\n")
    if found := re.match(r"line (\d+)", place):
        line = int(found[1])
    else:  # It met the end of the file, so the mistake is in the last value that was begun.
        begun = [at for at, text in enumerate(lines, 1) if re.match(r"\s*[\w-]+\s*=", text)]
        line = begun[-1] if begun else len(lines)
    advice = ""
    if re.search("[“”‘’]", lines[line - 1]):
        advice = ' Use straight "quotes", not curly ones.'
    elif "\xa0" in lines[line - 1]:
        advice = " It has a no-break space, as text from a web page does. Type the line again."
    elif what == "Invalid value":
        advice = ' Text goes in "quotes", and true and false are in small letters.'
    elif what == "Cannot overwrite a value":
        what = "This key is there twice"
    return toml.at_line(line, f"{what}.{advice}")


def _checked(toml: Toml, record: dict[str, Any], step: int) -> dict[str, Any]:
    kinds, found = _STEP if step else _TOP, {}
    for written, value in record.items():
        key = plain_key(written)
        try:
            if key not in kinds and key in _TOP | _STEP:
                where = "above the first" if step else "under a"
                raise UserError(f"'{written}' belongs {where} [[step]].")
            if key == "step":
                raise UserError("Write [[step]] in small letters.")
            if key in found:
                raise UserError("This key is there twice.")
            found[key] = _value(key, value, kinds[match_name(key, kinds, "key")])
        except UserError as error:
            raise toml.mistake(error, step, key) from None
    return found


def _value(key: str, value: Any, kind: type) -> Any:
    if kind is list:
        value = [value] if isinstance(value, str) else value
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            return tuple(value)
    elif key == "quiz" and not (type(value) is int and 1 <= value <= MOST_QUESTIONS):
        raise UserError(f"quiz is the number of questions, from 1 to {MOST_QUESTIONS}.")
    elif type(value) is kind or (kind is float and type(value) is int):
        if isinstance(value, int | float) and not 0 <= value < 2**53:
            raise UserError(f"{key} must be 0 or more, and not vast.")
        if key in _ONE_OF and str(value).lower() not in _ONE_OF[key]:
            raise UserError(f"In an assignment, {key} is one of {', '.join(_ONE_OF[key])}.")
        return str(value).lower() if key in _ONE_OF else value
    raise UserError(f"{key} must be {_KINDS[kind]}.")


def _step(toml: Toml, said: dict[str, Any], number: int) -> Step:
    for key, example in (("table", "golf"), ("target", "Play")):
        if not said.get(key):
            problem = f'This step needs a {key}, such as: {key} = "{example}"'
            raise toml.mistake(problem, number, key)
    name = " ".join(said.pop("name", "").split()) or f"Step {number}"
    given = {key: said.pop(key) for key in _ASKED if key in said}
    step = Step(number, name, given=given, **said)
    if step.quiz and step.starter:
        raise toml.mistake("A quiz has no starter tree. Make two steps.", number, "starter")
    if step.hide_scores and step.automatic_growth and not step.quiz:
        problem = "Automatic growth would give away the hidden scores. Turn one of them off."
        raise toml.mistake(problem, number, "automatic_growth")
    return step
