"""A line for each change in the class, for a file or a pipe."""

from __future__ import annotations

from tui_tree.classroom.console.survey import SeatState, hand_in_news, survey
from tui_tree.classroom.server.room import Room
from tui_tree.text import visible
from tui_tree.ui.terminal.ascii import knows_utf8, to_ascii

LOGGED = ("data", "leaves", "accuracy", "step", "splits", "quiz", "handed in")
LOOK_EVERY = 0.5


def say(text: str) -> None:
    print(text if knows_utf8() else to_ascii(text), flush=True)


def log(room: Room) -> None:
    logged: dict[str, str] = {}
    problem, was_closed = "", False
    while not room.is_over:
        now = survey(room)
        if now.problem and now.problem != problem:
            say(visible(now.problem))
        if now.assignment and now.is_closed != was_closed:
            say(hand_in_news(was_closed := now.is_closed))
        problem = now.problem
        for user, seat in now.seats.items():
            is_known = seat.way or seat.facts or user in logged
            if is_known and logged.get(user) != (line := _line(seat)):
                logged[user] = line
                say(visible(line))
        room.has_closed.wait(LOOK_EVERY)


def _line(seat: SeatState) -> str:
    state = "connected" if seat.way else "left"
    if seat.has_unsaved_work:
        state = "has work that can't be saved"
    facts = [f"{name} {seat.facts[name]}" for name in LOGGED if name in seat.facts]
    return ", ".join([f"{seat.user} {state}", *facts, *([] if seat.hand is None else ["hand up"])])
