"""The lines above and below the table of seats."""

from __future__ import annotations

from textual.content import Content

from tui_tree.classroom.console.survey import SeatState, Survey
from tui_tree.text import and_more, counted, visible

MOST_NAMED = 4
GOOD, BAD, LOUD = "$success", "bold $error", "bold $accent"


def headline(survey: Survey) -> Content:
    seats = survey.seats.values()
    here = sum(bool(seat.way) for seat in seats)
    parts = [(f"{here} of {counted(len(seats), 'seat')} connected", "bold")]
    if survey.assignment:
        parts += [(f"{sum('handed in' in seat.facts for seat in seats)} handed in", "")]
        parts += [("hand-in closed", BAD) if survey.is_closed else ("hand-in open", GOOD)]
        parts += [(visible(survey.assignment.title), "")]
    return Content(" · ").join(Content.styled(*part) for part in parts)


def waiting(survey: Survey) -> list[str]:
    """Whose hands are up, the longest first."""
    raised = {user: seat.hand for user, seat in survey.seats.items() if seat.hand is not None}
    return sorted(raised, key=lambda user: -raised[user])


def findings(survey: Survey, chosen: SeatState) -> Content:
    lines = []
    if survey.problem:
        lines += [_line("Nobody can join. ", survey.problem, BAD)]
    if unsaved := [user for user, seat in survey.seats.items() if seat.has_unsaved_work]:
        lines += [_line("Work can't be saved (!): ", _some(unsaved), BAD)]
    if hands := waiting(survey):
        lines += [_line("Hands up (h goes there, l lowers): ", _some(hands), LOUD)]
    if survey.mistake:
        words, students = survey.mistake
        lines += [_line(f"Commonest mistake ({counted(students, 'student')}): ", words, "bold")]
    if chosen.remarks:
        lines += [_line(f"{chosen.user}: ", "; ".join(chosen.remarks), "bold")]
    return Content("\n").join(lines)


def _some(users: list[str]) -> str:
    return ", ".join(users[:MOST_NAMED]) + and_more(len(users) - MOST_NAMED)


def _line(lead: str, text: str, style: str) -> Content:
    return Content.assemble((lead, style), visible(text))
