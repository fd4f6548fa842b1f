"""An assignment, line by line, under the same rules and in the same files as on the screen."""

from __future__ import annotations

from tui_tree.classroom.assignment.exercise import Exercise, opened
from tui_tree.classroom.assignment.plan import Step
from tui_tree.classroom.assignment.wording import (
    asked_text,
    paragraphs,
    progress_text,
    undone_text,
)
from tui_tree.classroom.assignment.work import StudentWork
from tui_tree.classroom.plain.building import Builder
from tui_tree.classroom.plain.quiz import take_quiz
from tui_tree.classroom.plain.talk import Command, Talk
from tui_tree.errors import UserError
from tui_tree.ui.access import Access


class Assigned:
    def __init__(self, talk: Talk, work: StudentWork, access: Access, user: str) -> None:
        self.talk, self.work, self.access, self.user = talk, work, access, user
        self.steps = work.assignment.steps
        self.builder: Builder | None = None

    def run(self) -> None:
        self._read_task()
        number = (self.work.step or self.steps[0]).number
        self.talk.say(f"Type step {number} to open that step. help lists the commands.")
        self.talk.converse(self._commands)

    def _commands(self) -> list[Command]:
        return [
            *(self.builder.commands() if self.builder else []),
            Command("task", "", "read out the task and its steps", self._read_task),
            Command("step", "NUMBER", "open a step", self._open),
            Command("hand", "in", "hand in every step", self._hand_in),
            Command("take", "back", "take back what you handed in, to change it", self._take_back),
        ]

    def _read_task(self, _: str = "") -> None:
        work, assignment = self.work, self.work.assignment
        self.talk.say(assignment.title, work.state, *paragraphs(assignment.text))
        self.talk.say(
            *(f"Step {s.number}, {s.name}: {progress_text(work, s)}." for s in self.steps)
        )
        if self.builder and self.builder.exercise:
            self._read_step(self.builder.exercise.step)

    def _read_step(self, step: Step) -> None:
        place = f"You are on step {step.number} of {len(self.steps)}, {step.name}."
        self.talk.say(place, *paragraphs(step.text), asked_text(step))

    def _open(self, typed: str) -> None:
        if not (step := next((each for each in self.steps if str(each.number) == typed), None)):
            raise UserError(f"Give a step's number, from 1 to {len(self.steps)}.")
        ready = opened(self.work, step, self.access, self.user)
        self.builder = None
        self.work.go_to(step)
        self._read_step(step)
        if isinstance(ready, Exercise):
            self.builder = Builder(self.talk, ready.resumed, self.access, ready.autosave, ready)
            self.builder.introduce()
        else:
            take_quiz(self.talk, ready)
            self.talk.say("step opens another step, and hand in hands in your work.")

    def _hand_in(self, _: str) -> None:
        self.work.require_unlocked()
        if not (left := undone_text(self.work)) or self.talk.agrees(f"{left} Hand in anyway?"):
            self.work.hand_in()
            self.talk.say("Handed in. Until the hand-in closes, take back lets you change it.")
        else:
            self.talk.say("Not handed in.")

    def _take_back(self, _: str) -> None:
        if not self.work.handed_in:
            raise UserError("You haven't handed in.")
        self.work.take_back()
        self.talk.say("Taken back. Hand in again when you are ready.")
