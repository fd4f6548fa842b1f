"""The quiz and the tours, as entries for the explorer's action table."""

import getpass
from pathlib import Path

from tui_tree.storage.autosave import state_folder
from tui_tree.ui.actions import Action
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.unsaved import asking_first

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

    def quiz(app: ExplorerApp) -> None:
        from tui_tree.classroom.quiz import offer_quiz

        offer_quiz(app, results_folder, student, class_folder)

    def tour(app: ExplorerApp) -> None:
        from tui_tree.classroom.tour import FirstTour

        asking_first("Start the tour", FirstTour.begin)(app)

    def forest_tour(app: ExplorerApp) -> None:
        from tui_tree.classroom.forest_tour import ForestTour

        asking_first("Start the tour", ForestTour.begin)(app)

    return (
        Action("tour", (), LEARN, "Five guided minutes, from impurity to a whole tree", tour),
        Action(
            "forest tour",
            (),
            LEARN,
            "The second tour: overfitting, pruning and a forest",
            forest_tour,
        ),
        Action("quiz", ("Q",), LEARN, "A quiz: predict, then see the working", quiz),
    )
