"""tui-tree assignment FOLDER: write one, check it, take it, or close its hand-in."""

from argparse import Namespace
from pathlib import Path

from tui_tree.classroom.assignment.checking import check_assignment, summary_lines
from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.classroom.assignment.hand_in import set_closed
from tui_tree.classroom.assignment.plan import FILE, Assignment
from tui_tree.classroom.assignment.templates import START, write_assignment
from tui_tree.classroom.folders import WORK
from tui_tree.cli.console import tell, write
from tui_tree.errors import UserError


def run(options: Namespace) -> None:
    folder = Path(options.folder).expanduser()
    is_taken = options.take or options.plain
    if options.plain and (options.new or options.example or options.close or options.reopen):
        raise UserError("--plain is a way to take the assignment, so it goes with --take alone.")
    if options.new or options.example:
        written = write_assignment(folder, options.example or START)
        write(f"Wrote {' and '.join(map(str, written))}.\n")
    if not (assignment := load_assignment(folder)):
        raise UserError(f"There is no {folder / FILE}. To write a starting point, add --new.")
    if options.close or options.reopen:
        set_closed(assignment, options.close)
        write(summary_lines(assignment)[0] + "\n")
        return
    warnings = check_assignment(assignment)
    if is_taken:
        _take(assignment, options)
    else:
        write("".join(line + "\n" for line in summary_lines(assignment)))
        tell(warnings)


def _take(assignment: Assignment, options: Namespace) -> None:
    # Checking needs none of the screen, which is slow to load.
    from tui_tree.classroom.actions import own_name
    from tui_tree.classroom.assignment.app import assignment_app
    from tui_tree.classroom.plain.seat import run_plain
    from tui_tree.ui.access import Access
    from tui_tree.ui.running import run as run_in_terminal

    student = options.student or own_name() or "student"
    if student.startswith(".") or Path(student).name != student:
        raise UserError("--student names a folder, so it has no / in it and no dot at its start.")
    own = assignment.folder / WORK / student
    if options.plain:
        run_plain(Access(), student, own, assignment.folder)
    else:
        run_in_terminal(assignment_app(assignment, Access(), student, own, light=options.light))
    if own.is_dir():
        write(f"Your work is in the folder {own}.\n")
