"""How the whole class stands at one moment."""

from __future__ import annotations

import time
from dataclasses import dataclass

from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.classroom.assignment.hand_in import is_closed
from tui_tree.classroom.assignment.plan import Assignment
from tui_tree.classroom.assignment.standing import Standing, commonest_mistake, standing_of
from tui_tree.classroom.folders import WORK
from tui_tree.classroom.results import best_score
from tui_tree.classroom.server.room import Room
from tui_tree.classroom.server.seat import last_facts
from tui_tree.errors import UserError


@dataclass(frozen=True)
class SeatState:
    user: str
    way: str
    """How it is connected. Empty if it isn't."""
    has_unsaved_work: bool
    idle: float
    hand: float | None
    """Seconds since it was raised."""
    facts: dict[str, str]
    """By heading. Those that aren't known are left out."""
    remarks: tuple[str, ...]
    """Its mistakes, and whatever can't be marked."""


@dataclass(frozen=True)
class Survey:
    seats: dict[str, SeatState]
    assignment: Assignment | None
    is_closed: bool
    mistake: tuple[str, int] | None
    problem: str
    """What is wrong with the assignment's file, which may be edited during a class."""


def hand_in_news(is_closed: bool) -> str:
    return "The hand-in is closed." if is_closed else "The hand-in is open again."


def recall_trees(room: Room) -> None:
    """Those of an earlier sitting."""
    for user in room.passwords:
        if facts := last_facts(room.folder / WORK / user):
            room.trees.setdefault(user, facts)


def survey(room: Room) -> Survey:
    """It reads and marks what has changed, which may be slow."""
    try:
        assignment, problem = load_assignment(room.folder), ""
    except UserError as error:
        assignment, problem = None, str(error)
    own = {user: room.folder / WORK / user for user in room.passwords}
    standings = {user: standing_of(assignment, own[user]) for user in own} if assignment else {}
    seats = {user: _seat(room, user, standings.get(user)) for user in own}
    closed = bool(assignment and is_closed(assignment))
    return Survey(seats, assignment, closed, commonest_mistake(standings.values()), problem)


def _seat(room: Room, user: str, standing: Standing | None) -> SeatState:
    now, session, raised = time.monotonic(), room.sessions.get(user), room.hands.get(user)
    remarks: list[str] = []
    if standing:
        remarks += [
            f"{step.name} can't be marked: {why}" for step, why in standing.problems.items()
        ]
        remarks += dict.fromkeys(standing.mistakes)
    return SeatState(
        user,
        ("plain" if session.is_plain else session.link.way) if session else "",
        bool(session and session.has_unsaved_work),
        now - session.last_key if session else 0,
        None if raised is None else now - raised,
        _on_assignment(standing) if standing else _on_own(room, user),
        tuple(remarks),
    )


def _on_assignment(standing: Standing) -> dict[str, str]:
    facts: dict[str, str] = {}
    if step := standing.step:
        facts |= {"step": f"{step.number} {step.name}", "target": step.target}
    for heading, mark in (("splits", standing.tree), ("quiz", standing.quiz)):
        if mark:
            facts[heading] = f"{mark.right}/{mark.out_of}"
    return facts | ({"handed in": "yes"} if standing.handed_in else {})


def _on_own(room: Room, user: str) -> dict[str, str]:
    if (session := room.sessions.get(user)) and session.is_plain:  # It makes no reports.
        room.trees[user] = last_facts(room.folder / WORK / user) or {}
    facts = dict(room.trees.get(user, {}))
    if score := best_score(room.folder / WORK / user):
        facts["quiz"] = "{}/{}".format(*score)
    return facts
