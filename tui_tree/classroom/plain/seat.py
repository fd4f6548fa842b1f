"""A seat, line by line."""

from pathlib import Path

from tui_tree.classroom.assignment.file import load_assignment
from tui_tree.classroom.assignment.work import StudentWork
from tui_tree.classroom.folders import AUTOSAVE
from tui_tree.classroom.plain.assigned import Assigned
from tui_tree.classroom.plain.exploring import Exploring
from tui_tree.classroom.plain.talk import Talk
from tui_tree.ui.access import Access


def run_plain(
    access: Access, user: str, own_folder: Path, class_folder: Path, talk: Talk | None = None
) -> None:
    """On standard input and output, which need be no terminal, until `quit` or the input's end.

    Every change is on the disk before the next prompt, so a signal may end it at any time.
    """
    talk = talk or Talk()
    if assignment := load_assignment(class_folder):
        Assigned(talk, StudentWork(assignment, own_folder), access, user).run()
    else:
        Exploring(talk, access, own_folder / AUTOSAVE, own_folder, user, class_folder).run()
