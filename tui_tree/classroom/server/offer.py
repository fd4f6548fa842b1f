"""Telling the lecturer what the class can read, and what it can't."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from tui_tree.classroom.assignment.checking import check_assignment, summary_lines
from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.classroom.folders import TABLES
from tui_tree.classroom.results import class_quiz
from tui_tree.classroom.sharing import class_tables, loose_tables, passed_over, shared_data
from tui_tree.errors import UserError


def offer_lines(folder: Path) -> list[str]:
    tables = folder / TABLES
    lines = [f"Tables     {_names(class_tables(folder)) or 'none, so only the bundled sets'}"]
    if tables.is_symlink() or not tables.is_dir():
        lines += [f"           {tables} must be a folder, and not a link to one."]
    else:
        lines += [f"           Students can read every table in {tables}/"]
        if others := passed_over(folder):
            lines += [
                f"Skipped    {_names(others)}",
                "           Links, folders and files that aren't named as tables aren't shared.",
            ]
    if loose := loose_tables(folder):
        lines += [
            f"Not shared {_names(loose)}",
            f"           To share one, move it into {tables}/",
            "           Leave private files where they are.",
        ]
    with suppress(UserError):  # Whoever starts a damaged quiz is told of that.
        if (quiz := class_quiz(folder)) and not shared_data(quiz.source, folder):
            lines += [f"Quiz       can't start: its data, {quiz.source.name}, isn't shared."]
    return lines


def assignment_lines(folder: Path) -> list[str]:
    """A mistake in the assignment is raised."""
    if not (assignment := load_assignment(folder)):
        return []
    warnings = check_assignment(assignment)
    _, *steps = summary_lines(assignment)  # The first says what may soon be out of date.
    lines = [f"Assignment {assignment.title}", *(f"           {step}" for step in steps)]
    return lines + [f"Note       {warning}" for warning in warnings]


def _names(paths: list[Path]) -> str:
    return ", ".join(path.name for path in paths)
