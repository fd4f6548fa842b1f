"""A row for each student on the roster, for a learning system's CSV import."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tui_tree.classroom.assignment.marking import work_of
from tui_tree.classroom.assignment.plan import Assignment
from tui_tree.classroom.folders import SEATS
from tui_tree.classroom.marking import Mark, printable_csv
from tui_tree.classroom.seats_file import seats_table
from tui_tree.errors import UserError

POINTS_WITH_NO_ASSIGNMENT = 100


@dataclass(frozen=True)
class Roster:
    headings: list[str]
    rows: dict[str, list[str]]
    """By user, in small letters."""


def roster_of(folder: Path, marks: Sequence[Mark]) -> Roster:
    """seats.csv less its passwords or, where there is none, everyone who has work."""
    path = folder / SEATS
    if not path.exists():
        return Roster(["user"], {m.student.lower(): [m.student] for m in marks if m.student})
    table = seats_table(path)
    headings = [name for name in table.columns if "password" not in name.lower()]
    if not (user := next((name for name in headings if name.strip().lower() == "user"), None)):
        raise UserError(f"{path} needs a column named user.")
    users = table[user].str.lower()
    if len(twice := users[users.duplicated()]):
        raise UserError(f"In {path}, '{twice.iloc[0]}' is there twice. Rename or remove one.")
    return Roster(headings, dict(zip(users, table[headings].to_numpy().tolist(), strict=True)))


def gradebook(roster: Roster, marks: Sequence[Mark], assignment: Assignment | None) -> str:
    """Work that wasn't begun has an empty cell, and adds nothing to the total."""
    if assignment:
        points = {step.name: step.points for step in assignment.steps}
    else:
        points = dict.fromkeys(
            sorted(_exercise(mark) for mark in marks if mark.out_of), POINTS_WITH_NO_ASSIGNMENT
        )
    by_user: dict[str, list[Mark]] = {}
    for mark in marks:
        by_user.setdefault(mark.student.lower(), []).append(mark)
    headings = _distinct([*roster.headings, *points, "total", "out_of", "status"])
    lines: list[Sequence[object]] = [headings]
    for user, cells in roster.rows.items():
        own = by_user.get(user, [])
        earned = _earned(own, points, bool(assignment))
        total = round(sum(earned.values()), 2)
        status = _status(own, bool(earned), assignment)
        lines.append([*cells, *map(earned.get, points), total, sum(points.values()), status])
    return printable_csv(lines)


def _exercise(mark: Mark) -> str:
    seed = f" ({mark.method})" if mark.exercise == "quiz" else ""
    return f"{mark.exercise}: {mark.target} in {mark.data}{seed}"


def _earned(own: list[Mark], points: Mapping[str, float], has_steps: bool) -> dict[str, float]:
    """Of several trees for one question, the best."""
    earned: dict[str, float] = {}
    for mark in own:
        if mark.out_of:
            name = mark.exercise if has_steps else _exercise(mark)
            share = (mark.score or 0) / mark.out_of
            earned[name] = max(earned.get(name, 0.0), round(points[name] * share, 2))
    return earned


def _status(own: list[Mark], has_marks: bool, assignment: Assignment | None) -> str:
    if any(mark.has_failed for mark in own):
        return "some work couldn't be marked"
    if not own:
        return "absent"
    if assignment and work_of(assignment, own[0].student).handed_in:
        return "handed in"
    if not has_marks:
        return "no work"
    is_own = assignment and work_of(assignment, own[0].student).folder.is_dir()
    return "not handed in" if is_own else "marked"


def _distinct(headings: list[str]) -> list[str]:
    """An import finds a column by its name, and the roster may have a `total` of its own."""
    found: dict[str, str] = {}
    for heading in headings:
        while heading.casefold() in found:
            heading += "_"
        found[heading.casefold()] = heading
    return list(found.values())
