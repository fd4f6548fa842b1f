"""Closing the hand-in. A file in the class folder says so, and seats look before each change."""

from tui_tree.classroom.assignment.plan import Assignment
from tui_tree.errors import UserError
from tui_tree.storage.atomic import write_atomically, write_error

CLOSED = "hand-in-closed"


def is_closed(assignment: Assignment) -> bool:
    """The file lists the steps that it closed, so next week's assignment starts open."""
    try:
        closed = (assignment.folder / CLOSED).read_text(errors="replace").split()
    except FileNotFoundError:
        return False
    except OSError:
        return True
    return not closed or not set(closed).isdisjoint(assignment.keys)


def set_closed(assignment: Assignment, closed: bool) -> None:
    path = assignment.folder / CLOSED
    if closed:
        write_atomically(path, "\n".join(assignment.keys) + "\n")
        return
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise write_error(path, error) from error


def require_open(assignment: Assignment) -> None:
    if is_closed(assignment):
        raise UserError("The hand-in is closed. Your work is marked as it stands.")
