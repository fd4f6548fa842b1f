"""Marking a class by its assignment: a row for each student's each step."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tui_tree.classroom.assignment.marks import StepMark, mark_quiz, mark_step, mark_tree
from tui_tree.classroom.assignment.plan import Assignment, Step
from tui_tree.classroom.assignment.starts import shared_start
from tui_tree.classroom.assignment.work import StudentWork
from tui_tree.classroom.folders import files_in
from tui_tree.classroom.handed_in import Work, handed_in, students_folder
from tui_tree.classroom.marking import NOT_MARKED, Mark, method_of
from tui_tree.classroom.results import load_attempt
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.errors import UserError
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.workspace.state import Workspace

NOT_BEGUN = "Not begun."


def work_of(assignment: Assignment, student: str) -> StudentWork:
    """A name from inside a file may be any text, so it is never taken for a path."""
    name = student if Path(student).name == student and student != ".." else "_"
    return StudentWork(assignment, students_folder(assignment.folder) / name)


def mark_assignment(assignment: Assignment, progress: Progress = unwatched) -> list[Mark]:
    folder, found = assignment.folder, []
    students, is_served = _by_student(folder), students_folder(folder) != folder
    starters = {folder / step.starter for step in assignment.steps if step.starter}
    for done, (student, works) in enumerate(sorted(students.items(), key=_by_name)):
        progress(done / len(students))
        # On a seat, any other tree was made outside the assignment's rules.
        others = [] if is_served else [each for each in works if each.path not in starters]
        if others or is_served or (folder / student).is_dir():
            found += [_row(assignment, student, step, others) for step in assignment.steps]
    return found


def _by_student(folder: Path) -> dict[str, list[Work]]:
    """A loose quiz's results say whose they are."""
    students: dict[str, list[Work]] = {}
    for name, works in handed_in(folder).items():
        students.setdefault(name, [])
        for work in works:
            owner = name
            if not (work.is_in_own_folder or work.path.is_symlink() or looks_like_tree(work.path)):
                with suppress(UserError):
                    owner = load_attempt(work.path).student or name
            students.setdefault(owner, []).append(work)
    return students


def _by_name(student: tuple[str, list[Work]]) -> str:
    return student[0].casefold()


def _row(assignment: Assignment, student: str, step: Step, others: list[Work]) -> Mark:
    start, work = shared_start(assignment, step), work_of(assignment, student)
    method = f"quiz, seed {start.settings.seed}" if step.quiz else method_of(start)
    row = Mark(student, step.name, start.reading.name, start.tree.target, method)
    try:
        mark = mark_step(work, step) or _stand_in(step, start, others)
    except UserError as error:
        return row.noted(NOT_MARKED, str(error))
    if not mark:
        return row.noted(NOT_BEGUN, _what_else(work, others))
    file = str(mark.path.relative_to(assignment.folder)) if mark.path else ""
    row = replace(row, first_difference=mark.first_difference, file=file)
    return row.scored(mark.right, mark.out_of).noted(mark.note)


def _what_else(work: StudentWork, others: list[Work]) -> str:
    keys = work.assignment.keys
    if stray := [p.name for p in files_in(work.folder) if p.is_dir() and p.name not in keys]:
        return f"They have work on steps that the assignment doesn't have: {', '.join(stray)}."
    return "None of their files is for this step." if others else ""


def _stand_in(step: Step, start: Workspace, others: list[Work]) -> StepMark | None:
    """The best of the files that were sent in, and that are on the step's table and target."""
    marks = []
    for path in (each.path for each in others if not each.path.is_symlink()):
        with suppress(UserError):
            marks.append(_marked(step, start, path))
    return max(filter(None, marks), key=lambda mark: mark.right / mark.out_of, default=None)


def _marked(step: Step, start: Workspace, path: Path) -> StepMark | None:
    if step.quiz:
        return None if looks_like_tree(path) else mark_quiz(step, start, load_attempt(path), path)
    model = load_model(path)
    if not model.is_from(start.reading.fingerprint):
        return None
    mark = mark_tree(step, start, model, path)
    unruled = "Made outside the assignment, so its scores weren't hidden."
    return replace(mark, note=f"{mark.note} {unruled}") if step.hide_scores else mark
