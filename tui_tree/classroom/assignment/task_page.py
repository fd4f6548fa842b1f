"""The task's page: its text, its steps, and the way to hand in."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from tui_tree.classroom.assignment.plan import Step
from tui_tree.classroom.assignment.wording import (
    asked_text,
    paragraphs,
    progress_text,
    undone_text,
)
from tui_tree.classroom.assignment.work import StudentWork
from tui_tree.drawing.lines import Line, clipped, ruled, wrapped
from tui_tree.errors import UserError
from tui_tree.ui.keyboard import bound, bound_pair
from tui_tree.ui.modals.picker import Option, Question
from tui_tree.ui.modals.text import Sheet

WIDEST = 90
FRAME = 4


class TaskPage(Sheet):
    BINDINGS = [
        *(bound(str(number), f"pick({number})") for number in range(1, 10)),
        *(replace(each, priority=True) for each in bound_pair("up", "down", "upright")),
        bound("H", "hand_in"),
        bound("t", "close"),
        bound("q", "app.perform('quit')"),
    ]

    def __init__(self, work: StudentWork, step: Step, start: Callable[[Step], None]) -> None:
        super().__init__(work.assignment.title)
        self.work, self.step, self._start = work, step, start
        self._progress = {each: progress_text(work, each) for each in work.assignment.steps}

    def hints(self) -> Iterable[tuple[str, str]]:
        steps = [("←→", "step")] if self.work.assignment.steps[1:] else []
        hand_in = ("H", "take back" if self.work.handed_in else "hand in")
        leave = ("Esc", "back") if self.app.opened else ("q", "quit")
        return [*self.more(), *steps, ("Enter", "open"), hand_in, leave]

    def follow(self) -> None:
        title, state = self.work.assignment.title, self.work.state
        self.heading = f"{clipped(title, 30)} · {state}" if state else title
        super().follow()

    def _introduction(self, width: int) -> list[Line]:
        text = self.work.assignment.text
        return [*_text(text, min(width, WIDEST)), []] if text.strip() else []

    def lines(self, width: int) -> list[Line]:
        lines, width, step = self._introduction(width), min(width, WIDEST), self.step
        for each, progress in self._progress.items():
            name = clipped(f"{each.number}. {each.name}", width - len(progress) - 4)
            marked = ("▸ ", "accent") if each is step else ("  ", "")
            lines.append([marked, (name, "bold" if each is step else ""), (f"  {progress}", "dim")])
        lines += [[], ruled([(clipped(step.name, width - 4) + " ", "heading")], width)]
        lines += [*_text(step.text, width), []] if step.text.strip() else []
        return lines + wrapped(asked_text(step), width)

    def scroll_to_step(self, width: int) -> None:
        """Past a long introduction. What fits on the screen doesn't move."""
        self.text.top = len(self._introduction(width - FRAME)) + max(self.step.number - 3, 0)

    def action_pick(self, number: int) -> None:
        steps = self.work.assignment.steps
        self.step = steps[max(1, min(number, len(steps))) - 1]
        self.scroll_to_step(self.app.size.width)

    def action_sideways(self, step: int) -> None:
        self.action_pick(self.step.number + step)

    def action_upright(self, step: int) -> None:
        """The steps are a list, so these keys move in it unless there is text to scroll."""
        if self.more():
            self.text.action_move(step)
        else:
            self.action_sideways(step)

    def action_enter(self) -> None:
        self.dismiss()
        self._start(self.step)

    def action_close(self) -> None:
        if self.app.opened:
            super().action_close()

    def action_hand_in(self) -> None:
        work, app = self.work, self.app
        if work.handed_in:
            work.take_back()
            app.say("Taken back. Hand in again when you are ready.")
            return
        work.require_unlocked()

        def hand_in() -> None:
            app.autosaver.flush()
            if app.autosaver.problem:
                raise UserError(f"Not handed in, as your tree isn't saved. {app.autosaver.problem}")
            work.hand_in()
            app.say("Handed in. You can quit, with q.")

        options = [
            Option("Hand in", "You can take it back until the hand-in closes", hand_in),
            Option("Not yet", "", lambda: None),
        ]
        app.show(Question("Hand in every step?", options, intro=undone_text(work)))


def _text(text: str, width: int) -> list[Line]:
    return [line for paragraph in paragraphs(text) for line in wrapped(paragraph, width)]
