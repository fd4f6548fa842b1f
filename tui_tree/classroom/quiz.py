"""The quiz. It fills the screen, so no pane can give an answer away."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Input, Label

from tui_tree.classroom.answers import as_answer, choices, judge, takes_sums
from tui_tree.classroom.folders import class_folder_of
from tui_tree.classroom.questions import USUAL_QUESTIONS, Question, make_questions
from tui_tree.classroom.quiz_pages import answer_lines, question_lines, score_lines, sum_text
from tui_tree.classroom.results import Attempt, Setup, class_quiz
from tui_tree.classroom.sitting import LONGEST_ANSWER, Sitting, seed_from, set_questions
from tui_tree.classroom.sums import is_like_sum, worked_out
from tui_tree.drawing.lines import Line, clipped, indented, wrapped
from tui_tree.errors import UserError
from tui_tree.text import visible
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.explorer import COLUMN_COST
from tui_tree.ui.keyboard import bound
from tui_tree.ui.modals.dialog import Caption, Dialog
from tui_tree.ui.modals.form import choice_line
from tui_tree.ui.modals.prompt import Prompt
from tui_tree.ui.modals.text import Scrolled

WIDEST = 100
PREPARING = "Writing the questions"


def offer_quiz(
    app: ExplorerApp, folder: Path, student: str | None, class_folder: Path | None
) -> None:
    """The quiz that the lecturer has set, or else one on the open data."""
    class_folder = class_folder or class_folder_of(folder)

    def show(setup: Setup, questions: list[Question]) -> None:
        Quiz(Sitting(setup, questions, folder, student, is_served=bool(class_folder))).open(app)

    if given := class_quiz(class_folder):
        work = partial(set_questions, given, class_folder)
        app.jobs.start("quiz", PREPARING, work, lambda questions: show(given, questions))
        return
    workspace = app.explorer.workspace
    dataset = workspace.prepared.dataset

    def accept(text: str) -> None:
        setup = Setup.of(workspace, seed_from(text), USUAL_QUESTIONS)
        app.jobs.start(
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
    app.show(
        Prompt(heading, lambda text: accept(text or seed), hint, verb="start", placeholder=seed)
    )


class _AnswerField(Input):
    def __init__(self) -> None:
        super().__init__(max_length=LONGEST_ANSWER, select_on_focus=False, compact=True)
        self.cursor_blink = False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """A question mark asks for a hint."""
        return character != "?" and super().check_consume_key(key, character)


class Quiz(Dialog):
    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("enter", "enter", priority=True),
        Binding("tab", "show_me", priority=True),
        Binding("question_mark,f1", "hint", priority=True),
        Binding("up", "pick(-1)", priority=True),
        Binding("down", "pick(1)", priority=True),
        Binding("left", "pick_sideways(-1)", priority=True),
        Binding("right", "pick_sideways(1)", priority=True),
        Binding("pageup", "turn_page(-1)", priority=True),
        Binding("pagedown", "turn_page(1)", priority=True),
        bound("w", "working"),
        bound("q", "app.perform('quit')"),
    ]
    covers_screen = True

    def __init__(self, sitting: Sitting) -> None:
        super().__init__("Quiz")
        self.sitting, self.questions = sitting, sitting.questions
        self.index = len(self.attempt.answers)
        self.field, self.sheet = _AnswerField(), Scrolled(self._lines)
        self.answering = Horizontal(Label(" Your answer ›"), self.field, classes="line")
        self.under = Caption(self._under, 2)
        self._refused: tuple[str, str] | None = None
        self.with_working = self.with_hint = False

    def open(self, app: ExplorerApp) -> None:
        app.show(self)
        if self.index:
            app.say("Carrying on where you left off.")
        self.sitting.save()

    def contents(self) -> ComposeResult:
        yield from (self.sheet, self.answering, self.under)

    def follow(self) -> None:
        self.heading = self._heading()
        self.answering.display = self.under.display = self._is_asking
        self.field.placeholder = (
            "pick with the arrows" if self._choices else "a number to three figures, or a sum"
        )
        self.set_focus(self.field if self._is_asking else self.sheet)
        self.sheet.redraw()
        super().follow()

    @property
    def attempt(self) -> Attempt:
        return self.sitting.attempt

    @property
    def _is_over(self) -> bool:
        return self.index == len(self.questions)

    @property
    def _is_asking(self) -> bool:
        return self.index == len(self.attempt.answers) and not self._is_over

    @property
    def _choices(self) -> list[str]:
        return list(map(visible, choices(self.questions[self.index]))) if self._is_asking else []

    def _heading(self) -> str:
        setup = self.attempt.setup
        place = "done" if self._is_over else f"question {self.index + 1} of {len(self.questions)}"
        retake = " · retake, for practice" if self.attempt.number > 1 else ""
        name = clipped(setup.source.name, 20)
        unsaved = "NOT SAVED · " if not self.sitting.is_saved else ""
        return f"Quiz · {unsaved}{place} · {name}, seed {setup.settings.seed}{retake}"

    def hints(self) -> Iterable[tuple[str, str]]:
        page = self.sheet.page
        more = [("PgDn" if self._choices else "↓", "more")] if page.sight.stop < page.length else []
        if self._is_over:
            keys = [("Enter", "finish")]
        elif self._is_asking:
            keys = [("↑↓", "pick")] if self._choices else []
            keys += [("Enter", "answer"), ("?", "hint"), ("Tab", "show me")]
            # The narrowest screen hasn't room for every key.
            keys += [] if more and self._choices else [("Esc", "leave")]
        else:
            keys = [("Enter", "next"), *([("w", "working")] if not self.with_working else [])]
            keys += [("Esc", "leave")]
        return more + keys

    def _lines(self, width: int) -> list[Line]:
        width = min(width, WIDEST)
        if self._is_over:
            return score_lines(
                self.questions, self.sitting.marks, self.sitting.closing_text(), width
            )
        question = self.questions[self.index]
        if self._is_asking:
            return question_lines(question, width, self.app.size.height - 5, self.with_hint)
        return answer_lines(question, self.attempt.answers[self.index], width, self.with_working)

    def _under(self, width: int) -> list[Line]:
        if self._refused and self._refused[0] == self.field.value:
            return indented(wrapped(self._refused[1], width - 2, "bad"))
        typed = self.field.value
        is_sum = is_like_sum(typed) and typed not in self._choices
        if self._is_asking and is_sum and takes_sums(self.questions[self.index]):
            with suppress(UserError):  # It may be only half typed.
                return [[(f" = {sum_text(worked_out(typed))}", "dim")]]
        return indented(wrapped(choice_line(self._choices, self.field.value), width - 2))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While a word is being typed, the arrows move in it."""
        is_picking = bool(self._choices) and self.field.value in ("", *self._choices)
        return is_picking or action != "pick_sideways"

    def action_pick(self, step: int) -> None:
        names, text = self._choices, self.field.value
        if not names:
            self.sheet.action_move(step)
            return
        place = names.index(text) + step if text in names else min(step, 0)
        self.field.value = names[place % len(names)]
        self.field.action_end()

    action_pick_sideways = action_pick

    def action_turn_page(self, step: int) -> None:
        self.sheet.action_turn_page(step)

    def action_working(self) -> None:
        self.with_working = not self.with_working

    def action_hint(self) -> None:
        if self._is_asking:
            self.with_hint, self.sheet.top = not self.with_hint, 0

    def action_show_me(self) -> None:
        if self._is_asking:
            self._record("")

    def action_enter(self) -> None:
        if self._is_over:
            self.dismiss()
        elif not self._is_asking:
            self.index, self.sheet.top, self.field.value = self.index + 1, 0, ""
        else:
            typed = self._given().strip()
            try:
                given = as_answer(self.questions[self.index], typed)
            except UserError as error:
                self._refused = self.field.value, str(error)
            else:
                self._record(given, None if given == typed else typed)

    def _given(self) -> str:
        """A choice is shown with its control characters spelled out."""
        named = {visible(name): name for name in choices(self.questions[self.index])}
        return named.get(self.field.value, self.field.value)

    def _record(self, given: str, typed: str | None = None) -> None:
        self.sitting.answer(self.index, given, typed)
        self.sheet.top, self._refused, self.with_hint = 0, None, False
        standing = self.attempt.answers[self.index].given
        self.with_working = not judge(self.questions[self.index], standing).is_right
        self.sitting.save()
