"""The explorer, held to an assignment."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tui_tree.classroom.actions import LEARN
from tui_tree.classroom.assignment import choosing, rules
from tui_tree.classroom.assignment.exercise import Exercise, opened
from tui_tree.classroom.assignment.hiding import HiddenView
from tui_tree.classroom.assignment.plan import Assignment, Step
from tui_tree.classroom.assignment.task_page import TaskPage
from tui_tree.classroom.assignment.work import StudentWork
from tui_tree.classroom.quiz import Quiz
from tui_tree.classroom.sitting import Sitting
from tui_tree.drawing.lines import Line, clipped, line_width
from tui_tree.errors import UserError
from tui_tree.ui.access import Access
from tui_tree.ui.actions import Action
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start
from tui_tree.ui.commands.unsaved import asking_first
from tui_tree.ui.explorer import Explorer
from tui_tree.workspace.node import NodeView
from tui_tree.workspace.state import Workspace


def assignment_app(
    assignment: Assignment,
    access: Access,
    user: str,
    own_folder: Path,
    more_actions: Sequence[Action] = (),
    light: bool = False,
) -> ExplorerApp:
    return _AssignmentApp(StudentWork(assignment, own_folder), access, user, more_actions, light)


class _StepExplorer(Explorer):
    """Every pane and view has the selected node's ranking from here."""

    exercise: Exercise

    @property
    def view(self) -> NodeView | None:
        view = super().view
        return view and self.exercise.shown(view, bool(self.node.split))


class _AssignmentApp(ExplorerApp):
    ranking_pane = choosing.ChoosingPane

    def __init__(
        self,
        work: StudentWork,
        access: Access,
        user: str,
        more_actions: Sequence[Action],
        light: bool,
    ) -> None:
        self.work, self.user = work, user
        self.exercise: Exercise | None = None
        self._next = work.step or work.assignment.steps[0]
        """The step that the task's page opens at."""
        self._sitting: Sitting | None = None
        """While a quiz is open."""
        text = "The task: read it, go to another step, or hand in"
        task = Action("task", ("t",), "The assignment", text, lambda _: self._show_task(), "task")
        # The tours and a quiz of one's own would show the scores on any table.
        more = [task, *(action for action in more_actions if action.group != LEARN)]
        self._own = {action.name for action in more}
        super().__init__(Start(then="task"), access, more, work.folder, light)

    def why_not(self, name: str) -> str | None:
        step = self.exercise.step if self.exercise else None
        return None if name in self._own else rules.why_not(step, name)

    @property
    def _may_see_scores(self) -> bool:
        """Not while the node is still being ranked, as it may turn out to be hidden."""
        if not (self.exercise and self.exercise.step.hide_scores):
            return True
        view = self.explorer.view
        return bool(self.explorer.node.split or (view and not isinstance(view, HiddenView)))

    def action_perform(self, name: str) -> None:
        if self.opened and not self.why_not(name):
            if name in rules.EDITS:
                self.work.require_unlocked()
            if not self._may_see_scores and name in rules.ABOUT_THE_NODE:
                raise UserError(rules.CHOOSE_FIRST)
            if not self._may_see_scores and name in ("split", "type a split"):
                if not isinstance(view := self.explorer.view, HiddenView):
                    raise UserError("This node is still being counted. Try again in a moment.")
                (choosing.choose if name == "split" else choosing.type_choice)(self, view)
                return
        super().action_perform(name)

    def update(self) -> None:
        if self.opened and self.main.has_view and not self._may_keep_view():
            self.main.close_view()
        is_idle = not (self.dialog or self.jobs.running) and self.return_code is None
        if is_idle and (self._sitting or not self.opened):
            self._show_task()
        super().update()

    def _may_keep_view(self) -> bool:
        """A view follows the cursor, so it closes on the way to a node that is still to choose."""
        kind = type(self.main.lower)
        return self._may_see_scores or any(
            action.view() is kind
            for name, action in self.actions.items()
            if action.view and name not in rules.ABOUT_THE_NODE and not self.why_not(name)
        )

    def banner(self) -> Line:
        if not self.exercise:
            return []
        step, steps = self.exercise.step, self.work.assignment.steps
        place = [(f"Step {step.number} of {len(steps)} ", "accent bold")] if steps[1:] else []
        if state := self.work.state:
            then = [(state, "good bold")]
        elif self._may_see_scores:
            then = [("t", "key"), (" shows the task, and hands in", "dim")]
        else:
            then = [("[ ]", "key"), (" pick, ", "dim"), ("s", "key"), (" splits. ", "dim")]
            then += [("Your first choice counts.", "")] if self.size.width >= 72 else []
        room = self.size.width - line_width(place + then) - 5
        return [*place, (clipped(step.name, max(room, 8)), "bold"), (" · ", "dim"), *then]

    def _show_task(self) -> None:
        steps, sitting, self._sitting = self.work.assignment.steps, self._sitting, None
        if sitting and len(sitting.attempt.answers) == len(sitting.questions):
            self._next = steps[min(self._next.number, len(steps) - 1)]
        self.autosaver.flush()
        page = TaskPage(self.work, self._next, self._open)
        if self.exercise:
            page.cancelled = partial(self._note, self.exercise.step)
        if self.exercise or sitting:
            page.scroll_to_step(self.size.width)
        self.show(page)
        if self.message:  # The page would cover it.
            self.tell("".join(text for text, _ in self.message))

    def _note(self, step: Step) -> None:
        self._next = step
        self.work.go_to(step)

    def _open(self, step: Step) -> None:
        if self.exercise and self.exercise.step is step:
            self._note(step)
            return

        def enter(ready: Exercise | Sitting) -> None:
            self._note(step)
            if isinstance(ready, Exercise):
                self._build(ready)
            else:
                self._sitting = ready
                Quiz(ready).open(self)

        def begin(_: ExplorerApp) -> None:
            prepare = partial(opened, self.work, step, self.access, self.user)
            self.jobs.start("edit", f"Opening {step.name}", prepare, enter)

        asking_first("Go on", begin)(self)

    def _build(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.open_workspace(exercise.resumed)
        self.autosaver.autosave = exercise.autosave
        self.main.refresh_bindings()

    def new_explorer(
        self, workspace: Workspace, keep: Callable[[], None], check: Callable[[Workspace], None]
    ) -> Explorer:
        exercise = self.exercise
        assert exercise

        def check_both(edited: Workspace) -> None:
            check(edited)
            exercise.check(edited)

        explorer = _StepExplorer(self.jobs, self.say, workspace, keep, check_both)
        explorer.exercise = exercise
        return explorer
