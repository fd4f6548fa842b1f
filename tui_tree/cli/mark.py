"""tui-tree mark FOLDER"""

from argparse import Namespace
from pathlib import Path

from tui_tree.classroom.assignment.checking import check_assignment
from tui_tree.classroom.assignment.file import load_assignment, read_assignment
from tui_tree.classroom.assignment.marking import mark_assignment
from tui_tree.classroom.assignment.plan import FILE, Assignment
from tui_tree.classroom.folders import SEATS, TABLES, lecturers_files
from tui_tree.classroom.gradebook import gradebook, roster_of
from tui_tree.classroom.marking import Mark, Task, mark_folder, marks_csv
from tui_tree.cli.console import tell, watching, write
from tui_tree.cli.databases import data_from
from tui_tree.cli.learning_options import choices_from, has_test_data, roles_from
from tui_tree.cli.reading_options import has_reading_options, reading_options
from tui_tree.errors import UserError
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.atomic import write_atomically
from tui_tree.text import counted
from tui_tree.workspace.outputs import refuse_to_replace
from tui_tree.workspace.state import begin


def run(options: Namespace) -> None:
    folder, task = Path(options.folder).expanduser(), _task_from(options)
    assignment = _assignment_from(options, folder, task)
    with watching("Marking") as progress:
        if assignment:
            marks = mark_assignment(assignment, progress)
        else:
            marks = mark_folder(folder, task, progress)
    notes = _notes(marks, options.format)
    if options.format == "gradebook":
        roster = roster_of(folder, marks)
        text, is_empty = gradebook(roster, marks, assignment), not roster.rows
        if not assignment:
            notes.append("With no assignment, each table and target that was used is a column.")
        others = {m.student for m in marks if m.out_of and m.student.lower() not in roster.rows}
        notes += [f"Left out, as not in {SEATS}: {', '.join(sorted(others))}."] if others else []
    else:
        text, is_empty = marks_csv(marks), not marks
    if is_empty:
        raise UserError(f"{folder} holds no saved trees or quiz results.")
    if options.output in (None, "", "-"):
        write(text)
    else:
        _require_safe_place(options, folder, marks, assignment)
        write_atomically(options.output, text, private=True)
    tell(notes)


def _assignment_from(options: Namespace, folder: Path, task: Task) -> Assignment | None:
    if options.assignment == "none":
        return None
    named = options.assignment and Path(options.assignment).expanduser()
    assignment = read_assignment(folder, named) if named else load_assignment(folder)
    if assignment:
        if task != Task():
            raise UserError(
                f"{assignment.toml.name} sets the data, the target and the settings. Change them "
                "there or, to mark other work, add --assignment none."
            )
        check_assignment(assignment)
    return assignment


def _require_safe_place(
    options: Namespace, folder: Path, marks: list[Mark], assignment: Assignment | None
) -> None:
    if Path(options.output).expanduser().resolve().parent == folder.resolve() / TABLES:
        raise UserError(f"The class can read {folder / TABLES}/. Write the marks elsewhere.")
    starters = [step.starter for step in assignment.steps if step.starter] if assignment else []
    marked = [str(folder / name) for name in (SEATS, FILE, *starters, *(m.file for m in marks))]
    names = {mark.data for mark in marks}
    tables = [str(path) for path in lecturers_files(folder) if path.stem in names]
    given = filter(None, [options.data, options.assignment])
    refuse_to_replace(options.output, [*given, *marked, *tables])


def _notes(marks: list[Mark], format: str) -> list[str]:
    notes = []
    if failed := sum(mark.has_failed for mark in marks):
        where = "The note column" if format == "work" else "--format work"
        notes.append(f"{counted(failed, 'file')} couldn't be marked. {where} says why.")
    trees = {(m.data, m.target, m.method) for m in marks if m.exercise == "tree" and m.out_of}
    if len({data for data, _, _ in trees}) < len(trees):
        notes.append(
            "Each tree was marked on its own settings. To fix them: --target and --algorithm."
        )
    return notes


def _task_from(options: Namespace) -> Task:
    if has_test_data(options):
        raise UserError("--test-file has no bearing on marks. Leave it out.")
    if not options.data and has_reading_options(options):
        raise UserError("Options for reading a file need that file: add --data DATA.")
    with watching("Reading") as progress:
        source = data_from(options, progress) if options.data else None
        data = None if source is None else read(source, reading_options(options), progress)
    roles = roles_from(options)
    choices = {name: value for name, value in choices_from(options).items() if value is not None}
    if data:
        begin(data, roles, choices)  # The lecturer's own mistake is told once, not for each file.
    return Task(data, roles if roles != Roles() else None, choices or None, options.quiz_seed)
