"""The quiz and the tour, as entries for the explorer's action table."""

import getpass
from pathlib import Path

from tui_tree.storage.autosave import state_folder
from tui_tree.ui.commands.unsaved import asking_first
from tui_tree.ui.desk import Action, Desk

LEARN = "Learn"


def own_results_folder() -> Path:
    return state_folder() / "quizzes"


def own_name() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return None


def own_actions() -> tuple[Action, ...]:
    """For someone working on their own account."""
    return classroom_actions(own_results_folder(), own_name())


def classroom_actions(
    results_folder: Path, student: str | None, class_folder: Path | None = None
) -> tuple[Action, ...]:
    """`class_folder` is where a lecturer may have set a quiz; FOLDER/work/USER implies it.

    Each exercise loads when first used, which keeps the start quick.
    """

    def quiz(desk: Desk) -> None:
        from tui_tree.classroom.quiz import offer_quiz

        offer_quiz(desk, results_folder, student, class_folder)

    def tour(desk: Desk) -> None:
        from tui_tree.classroom.tour import start_tour

        asking_first("Start the tour", start_tour)(desk)

    return (
        Action("tour", (), LEARN, "Five guided minutes, from impurity to a finished tree", tour),
        Action("quiz", ("Q",), LEARN, "A quiz: predict, then see the working", quiz),
    )
