"""One student on one step, whether on the screen or line by line."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from tui_tree.classroom.assignment.first_choices import FirstChoices, node_key
from tui_tree.classroom.assignment.hiding import HiddenView, hidden
from tui_tree.classroom.assignment.plan import Step
from tui_tree.classroom.assignment.starts import carried_on, keeps_starter, quiz_of, start_of
from tui_tree.classroom.assignment.work import CHOICES, TREE, StudentWork, is_kept, keep
from tui_tree.classroom.sitting import Sitting
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.storage.autosave import Autosave
from tui_tree.storage.saved import load_model, model_text
from tui_tree.ui.access import Access
from tui_tree.workspace.node import NodeView
from tui_tree.workspace.state import Workspace


class StepAutosave(Autosave):
    """A step has one tree, in one file, which is never tidied away."""

    def save(self, model: Model, text: str | None = None) -> None:
        keep(self.folder / TREE, text or model_text(model))


class Exercise:
    def __init__(self, work: StudentWork, step: Step, start: Workspace) -> None:
        self.work, self.step, self.start = work, step, start
        folder = work.folder_of(step)
        self.autosave, self._choices = StepAutosave(folder), FirstChoices(folder / CHOICES)
        self._hidden: WeakKeyDictionary[NodeView, tuple[str, HiddenView]] = WeakKeyDictionary()
        self.resumed = start
        if is_kept(folder / TREE):
            earlier = carried_on(start, load_model(folder / TREE))
            self.resumed = earlier if keeps_starter(earlier.tree, start.tree) else start

    def check(self, edited: Workspace) -> None:
        """Refuse an edit that the step forbids, and note any choice that it makes."""
        self.work.require_unlocked()
        if edited.prepared is not self.start.prepared:
            raise UserError("The assignment sets the table and the target.")
        if not keeps_starter(edited.tree, self.start.tree):
            raise UserError("That split came with the task, so it stays. Carry on below it.")
        if self.step.hide_scores:
            self._choices.note(edited)

    def shown(self, view: NodeView, has_split: bool) -> NodeView:
        """As much of a node as the student may see."""
        summary = view.ranking.summary
        if not self.step.hide_scores or has_split or summary.is_pure or not summary.size:
            return view
        if view not in self._hidden:
            self._hidden[view] = node_key(view.cases), hidden(view, self.step.show_cuts)
        key, blanked = self._hidden[view]
        return view if key in self._choices else blanked


def opened(
    work: StudentWork, step: Step, access: Access, user: str, progress: Progress = unwatched
) -> Exercise | Sitting:
    """Its table is reached only as any other file is."""
    start = start_of(
        work.assignment,
        step,
        lambda data, options: access.read(access.to_read(data), options, progress),
    )
    if not step.quiz:
        return Exercise(work, step, start)
    work.require_unlocked()
    setup, questions = quiz_of(step, start, progress)
    return Sitting(setup, questions, work.folder_of(step), user, True, work.require_unlocked)
