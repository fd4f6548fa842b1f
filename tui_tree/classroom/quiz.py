"""The quiz. It fills the screen, so no pane can give an answer away."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tui_tree.classroom.answers import choices, judge, understood
from tui_tree.classroom.folders import TABLES, class_folder_of
from tui_tree.classroom.questions import USUAL_QUESTIONS, Question, make_questions
from tui_tree.classroom.quiz_pages import answer_lines, question_lines, score_lines
from tui_tree.classroom.results import (
    Answer,
    Setup,
    class_quiz,
    load_attempt,
    marks,
    next_attempt,
    questions_on,
    save_attempt,
)
from tui_tree.classroom.sharing import shared_data
from tui_tree.drawing.lines import Line, clipped, indented, wrapped
from tui_tree.engine.progress import Progress
from tui_tree.errors import UserError
from tui_tree.ui.desk import Desk
from tui_tree.ui.explorer import COLUMN_COST
from tui_tree.ui.host import Host
from tui_tree.ui.modals.field import Field
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.ui.widgets.pane import Dialog, TextPane, key_hints

LONGEST_ANSWER = 200
WIDEST = 100
PREPARING = "Writing the questions"


def offer_quiz(desk: Desk, folder: Path, student: str | None, class_folder: Path | None) -> None:
    """The quiz that the lecturer has set, or else one on the open data."""
    host, class_folder = desk.host, class_folder or class_folder_of(folder)

    def show(setup: Setup, questions: list[Question]) -> None:
        Quiz(setup, questions, folder, student, is_served=bool(class_folder)).open(host)

    if given := class_quiz(class_folder):

        def work(progress: Progress) -> list[Question]:
            if not (data := shared_data(given.source, class_folder)):
                raise UserError(
                    f"The quiz's data, '{given.source.name}', isn't shared, or has changed. Ask "
                    f"the lecturer to move it into {TABLES}/, or to set the quiz again."
                )
            return questions_on(data, given, progress)

        host.jobs.start("quiz", PREPARING, work, lambda questions: show(given, questions))
        return
    workspace = desk.explorer.workspace
    dataset = workspace.prepared.dataset

    def accept(text: str) -> None:
        if not (text.isdecimal() and len(text) < 10):
            raise UserError("The seed is a whole number, such as 7.")
        setup = Setup.of(workspace, int(text), USUAL_QUESTIONS)
        host.jobs.start(
            "quiz",
            PREPARING,
            lambda progress: make_questions(dataset, setup.settings, setup.questions, progress),
            lambda questions: show(setup, questions),
            8 * (dataset.table.length + COLUMN_COST) * len(dataset.attributes),
        )

    hint = (
        "This number, the seed, picks the questions. Type the one that your lecturer gave you, "
        "or any other for new questions, or just press Enter."
    )
    heading = f"A quiz on {workspace.reading.name}"
    seed = str(workspace.settings.seed)
    prompt = Prompt(host, heading, lambda text: accept(text or seed), hint, verb="start")
    prompt.field.placeholder = seed
    host.show(prompt)


class Quiz(TextPane, Dialog):
    fills_screen = True
    host: Host

    def __init__(
        self,
        setup: Setup,
        questions: list[Question],
        folder: Path,
        student: str | None,
        is_served: bool = False,
    ) -> None:
        self.questions, self.folder, self.is_served = questions, folder, is_served
        self.attempt = next_attempt(setup, questions, folder, student)
        self.path = self.attempt.path_in(folder)
        self.index = len(self.attempt.answers)
        self.field = Field()
        self.error = ""
        self.with_working = False
        self.is_saved = False
        self._height = 0

    def open(self, host: Host) -> None:
        self.host = host
        host.show(self)
        host.say("Carrying on where you left off." if self.index else "")
        self._save()

    @property
    def marks(self) -> list[bool]:
        return marks(self.attempt, self.questions)

    @property
    def _is_over(self) -> bool:
        return self.index == len(self.questions)

    @property
    def _is_asking(self) -> bool:
        return self.index == len(self.attempt.answers) and not self._is_over

    @property
    def _choices(self) -> list[str]:
        return choices(self.questions[self.index]) if self._is_asking else []

    def title(self) -> str:
        setup = self.attempt.setup
        place = "done" if self._is_over else f"question {self.index + 1} of {len(self.questions)}"
        retake = " · retake, for practice" if self.attempt.number > 1 else ""
        name = clipped(setup.source.name, 20)
        unsaved = "NOT SAVED · " if not self.is_saved else ""
        return f"Quiz · {unsaved}{place} · {name}, seed {setup.settings.seed}{retake}"

    def legend(self) -> Line:
        first, length = self.scrolled or (0, 0)
        more = [("PgDn" if self._choices else "↓", "more")] if first + self.page < length else []
        if self._is_over:
            keys = [("Enter", "finish")]
        elif self._is_asking:
            keys = [("↑↓", "pick")] if self._choices else []
            keys += [("Enter", "answer"), ("Tab", "show me"), ("Esc", "leave")]
        else:
            keys = [("Enter", "next"), *([("w", "working")] if not self.with_working else [])]
            keys += [("Esc", "leave")]
        return key_hints(more + keys, style="")

    def lines(self, width: int) -> list[Line]:
        width = min(width, WIDEST)
        if self._is_over:
            return score_lines(self.questions, self.marks, self.closing_text(), width)
        question = self.questions[self.index]
        if self._is_asking:
            return question_lines(question, width, self._height)
        given = self.attempt.answers[self.index].given
        return answer_lines(question, given, width, self.with_working)

    def draw(self, width: int, height: int) -> list[Line]:
        below = indented(self._answer_area(min(width - 2, WIDEST)))
        self._height = height - len(below)
        return super().draw(width, self._height) + below

    def _answer_area(self, width: int) -> list[Line]:
        if not self._is_asking:
            return []
        picked = self.field.text
        self.field.placeholder = (
            "pick with the arrows" if self._choices else "a number, to three figures"
        )
        offered: Line = [
            (f"[{name}] ", "accent bold") if name == picked else (f" {name}  ", "")
            for name in self._choices
        ]
        typed = [("Your answer › ", "accent"), *self.field.line(width - 14)]
        below = wrapped(self.error, width, "bad") if self.error else wrapped(offered, width)
        return [[], typed, *below[:2]]

    def closing_text(self) -> str:
        if not self.is_saved:
            return "These answers couldn't be saved."
        if self.attempt.number > 1:
            return "This was a retake, so the mark of your first attempt stands."
        if self.is_served:
            return "Your answers are saved for your lecturer."
        return f"Your answers are saved. To hand them in, send this file: {self.path}"

    def press(self, key: str) -> bool:
        self.error = ""
        if not self._is_asking:
            self.with_working ^= key == "w"
            return key == "w"
        names, text = self._choices, self.field.text
        step = {"up": -1, "down": 1}.get(key, 0)
        if not text or text in names:
            step = step or {"left": -1, "right": 1}.get(key, 0)
        if names and step:
            place = names.index(text) + step if text in names else min(step, 0)
            self.field = Field(names[place % len(names)])
        elif key == "tab":
            self._record("")
        elif len(key) > 1 or len(text) < LONGEST_ANSWER:
            return self.field.press(key)
        return True

    def choose(self) -> None:
        if self._is_over:
            self.host.close(self)
        elif not self._is_asking:
            self.index, self.top, self.field = self.index + 1, 0, Field()
        else:
            try:
                understood(self.questions[self.index], self.field.text)
            except UserError as error:
                self.error = str(error)
            else:
                self._record(self.field.text.strip())

    def _record(self, given: str) -> None:
        question = self.questions[self.index]
        answers = (*self.attempt.answers, Answer(question.text, given))
        with suppress(UserError):
            # An answer given in another window stands, as that window has shown the right one.
            stored = load_attempt(self.path)
            if len(marks(stored, self.questions)) > self.index:
                answers = stored.answers
        self.attempt = replace(self.attempt, answers=answers)
        self.top, self.with_working = 0, not judge(question, answers[self.index].given).is_right
        self._save()

    def _save(self) -> None:
        """If this fails the quiz goes on, and the next answer tries again."""
        self.is_saved = False
        save_attempt(self.attempt, self.path)
        self.is_saved = True
