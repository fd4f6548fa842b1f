"""A student's work on an assignment: a folder for each step, which no key of theirs can reach."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from tui_tree.classroom.assignment.hand_in import is_closed, require_open
from tui_tree.classroom.assignment.plan import Assignment, Step
from tui_tree.classroom.folders import ASSIGNMENT, PLACE
from tui_tree.errors import UserError
from tui_tree.storage.atomic import write_atomically, write_error
from tui_tree.storage.records import Damaged, from_record, to_record

TREE = "tree.json"
CHOICES = "first-choices.json"


@dataclass(frozen=True)
class Place:
    step: str | None = None
    handed_in: str | None = None
    """When."""
    steps: tuple[str, ...] = ()
    """Those that were handed in."""


def keep(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(path, error) from error
    write_atomically(path, text, private=True)


def is_kept(path: Path) -> bool:
    if path.is_symlink():
        raise UserError(f"{path.name} is a link, which isn't followed.")
    return path.is_file()


def kept_json(path: Path) -> Any:
    """None if there is no such file."""
    try:
        return json.loads(path.read_bytes()) if is_kept(path) else None
    except OSError as error:
        raise UserError(f"Can't read {path.name}: {error.strerror}.") from error
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        raise UserError(f"{path.name} is damaged: its JSON breaks off or is invalid.") from None


class StudentWork:
    """There is one copy of the work. Handing it in locks it, and so does closing the hand-in."""

    def __init__(self, assignment: Assignment, own_folder: Path) -> None:
        self.assignment, self.folder = assignment, own_folder / ASSIGNMENT

    def folder_of(self, step: Step) -> Path:
        return self.folder / step.key

    @property
    def _place(self) -> Place:
        with suppress(UserError, Damaged):  # It holds no work, so it can be begun again.
            return from_record(Place, kept_json(self.folder / PLACE), PLACE)
        return Place()

    def _note(self, place: Place) -> None:
        keep(self.folder / PLACE, json.dumps(to_record(place), indent=1) + "\n")

    @property
    def step(self) -> Step | None:
        """The one that the student was last on."""
        key = self._place.step
        return next((step for step in self.assignment.steps if step.key == key), None)

    def go_to(self, step: Step) -> None:
        with suppress(UserError):  # A full disk is told of when there is work to keep.
            self._note(replace(self._place, step=step.key))

    @property
    def handed_in(self) -> str | None:
        """When, unless a step has been added since."""
        place = self._place
        return place.handed_in if set(place.steps) >= set(self.assignment.keys) else None

    def hand_in(self) -> None:
        require_open(self.assignment)
        now = datetime.now().astimezone().isoformat(" ", "seconds")
        self._note(replace(self._place, handed_in=now, steps=tuple(self.assignment.keys)))

    def take_back(self) -> None:
        require_open(self.assignment)
        self._note(Place(self._place.step))

    def require_unlocked(self) -> None:
        require_open(self.assignment)
        if self.handed_in:
            raise UserError("You have handed in. To change your work, first take it back.")

    @property
    def state(self) -> str:
        """In words for the student; empty while they are at work."""
        states = ["Handed in."] if self.handed_in else []
        return " ".join(states + (["The hand-in is closed."] if is_closed(self.assignment) else []))
