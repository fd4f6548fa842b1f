"""One go at a quiz: its answers so far, each saved as it is given."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tui_tree.classroom.folders import TABLES
from tui_tree.classroom.questions import Question
from tui_tree.classroom.results import (
    Answer,
    Setup,
    load_attempt,
    marks,
    next_attempt,
    questions_on,
    save_attempt,
)
from tui_tree.classroom.sharing import shared_data
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.errors import UserError

LONGEST_ANSWER = 200


def seed_from(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise UserError("The seed is a whole number, such as 7.")
    return int(text)


def set_questions(
    setup: Setup, class_folder: Path | None, progress: Progress = unwatched
) -> list[Question]:
    """Those of the quiz that a lecturer has set."""
    if not (data := shared_data(setup.source, class_folder)):
        raise UserError(
            f"The quiz's data, '{setup.source.name}', isn't shared, or has changed. Ask "
            f"the lecturer to move it into {TABLES}/, or to set the quiz again."
        )
    return questions_on(data, setup, progress)


class Sitting:
    def __init__(
        self,
        setup: Setup,
        questions: list[Question],
        folder: Path,
        student: str | None,
        is_served: bool = False,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        """`check` comes before each answer, and may refuse it."""
        self.questions, self.is_served, self._check = questions, is_served, check
        self.attempt = next_attempt(setup, questions, folder, student)
        self.path = self.attempt.path_in(folder)
        self.is_saved = False

    @property
    def marks(self) -> list[bool]:
        return marks(self.attempt, self.questions)

    def answer(self, index: int, given: str, typed: str | None = None) -> None:
        """Follow it with `save`."""
        self._check()
        answers = (*self.attempt.answers, Answer(self.questions[index].text, given, typed))
        with suppress(UserError):
            # An answer given in another window stands, as that window has shown the right one.
            stored = load_attempt(self.path)
            if len(marks(stored, self.questions)) > index:
                answers = stored.answers
        self.attempt = replace(self.attempt, answers=answers)

    def save(self) -> None:
        """If this fails the quiz goes on, and the next answer tries again."""
        self.is_saved = False
        save_attempt(self.attempt, self.path)
        self.is_saved = True

    def closing_text(self) -> str:
        if not self.is_saved:
            return "These answers couldn't be saved."
        if self.attempt.number > 1:
            return "This was a retake, so the mark of your first attempt stands."
        if self.is_served:
            return "Your answers are saved for your lecturer."
        return f"Your answers are saved. To hand them in, send this file: {self.path}"
