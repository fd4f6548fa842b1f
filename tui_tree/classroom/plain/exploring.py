"""Any table, line by line: its tree, and a quiz on it."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from tui_tree.classroom.plain.building import Builder
from tui_tree.classroom.plain.quiz import take_quiz
from tui_tree.classroom.plain.talk import Command, Talk
from tui_tree.classroom.questions import USUAL_QUESTIONS, make_questions
from tui_tree.classroom.results import Setup, class_quiz
from tui_tree.classroom.sitting import Sitting, seed_from, set_questions
from tui_tree.engine.progress import unwatched
from tui_tree.errors import UserError, match_name
from tui_tree.model import Model
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.reading import Reading
from tui_tree.storage.autosave import Autosave
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.text import leaves_text
from tui_tree.ui.access import Access
from tui_tree.workspace.columns import Role, with_role
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import Workspace, begin, source_of


class Exploring:
    def __init__(
        self,
        talk: Talk,
        access: Access,
        work_folder: Path,
        results_folder: Path,
        student: str | None,
        class_folder: Path | None = None,
    ) -> None:
        self.talk, self.access, self.student = talk, access, student
        self.results_folder, self.class_folder = results_folder, class_folder
        self.autosave = Autosave(work_folder, access.former_location)
        self.builder: Builder | None = None

    def run(self, first: Workspace | None = None) -> None:
        """With nothing to begin on, the only table on offer is opened, or else they are listed."""
        self.talk.say("tui-tree, line by line. help lists the commands.")
        with closing(self.autosave):
            try:
                if first:
                    self._begin(first)
                else:
                    tables = self.access.offered()
                    self._open(tables[0].name if len(tables) == 1 else "")
            except UserError as error:
                self.talk.say(str(error))
            self.talk.converse(self._commands)

    def _commands(self) -> list[Command]:
        opening = Command("open", "NAME", "open a table or a saved tree, or list them", self._open)
        quiz = Command("quiz", "SEED", "take a quiz; the seed picks its questions", self._quiz)
        if not self.builder:
            return [opening, quiz]
        return [
            *self.builder.commands(),
            Command("target", "COLUMN", "choose the column to explain", self._target),
            Command("resume", "", "take up your earlier tree on this table", self._resume),
            quiz,
            opening,
        ]

    @property
    def _workspace(self) -> Workspace:
        if not self.builder:
            raise UserError("Open a table first. open lists them.")
        return self.builder.workspace

    def _build(self, workspace: Workspace) -> None:
        self.builder = Builder(self.talk, workspace, self.access, self.autosave)
        self.builder.introduce()

    def _open(self, name: str) -> None:
        offered = {path.name: str(path) for path in self.access.offered()}
        if not name:
            self.talk.say(f"Type open and one of these: {', '.join([*offered, *BUNDLED])}.")
            return
        offered = {Path(name).stem: path for name, path in offered.items()} | offered
        data = self.access.to_read(offered.get(name, name))
        if looks_like_tree(data):
            workspace = self._reopened(load_model(data))
            self.autosave.close()
            self._build(workspace)
        else:
            self._begin(begin(self.access.read(data, ReadOptions(), unwatched)))

    def _begin(self, workspace: Workspace) -> None:
        self.autosave.close()
        earlier = self.autosave.recoverable(source_of(workspace.reading))
        if earlier and self.access.resumes:
            with suppress(UserError):  # Work whose target has gone must not bar the way.
                self._take_up(earlier, workspace.reading)
                return
        self._build(workspace)
        if earlier:
            self.talk.say(
                f"resume takes up your earlier tree ({leaves_text(len(earlier.tree.leaves))})."
            )

    def _reopened(self, model: Model, reading: Reading | None = None) -> Workspace:
        """The files that a tree names are reached only as any other file is."""
        place, test = (
            name and self.access.to_read(name) for name in (model.source.location, model.test_file)
        )
        model = replace(model, source=replace(model.source, location=place), test_file=test)
        return reopened(model, None if model.source.typed else reading)

    def _take_up(self, earlier: Model, reading: Reading) -> None:
        workspace = self._reopened(earlier, reading)
        self.autosave.adopt(earlier)
        self._build(workspace)

    def _resume(self, _: str) -> None:
        reading = self._workspace.reading
        if not (earlier := self.autosave.recoverable(source_of(reading))):
            raise UserError("There is no earlier work on this table.")
        self._take_up(earlier, reading)

    def _target(self, name: str) -> None:
        workspace = self._workspace
        if not name:
            raise UserError(f"Type target and one of these: {', '.join(workspace.table.by_name)}.")
        if (name := match_name(name, workspace.table.by_name)) == workspace.tree.target:
            raise UserError(f"{name} is the target already.")
        self._build(with_role(workspace, name, Role.TARGET))

    def _quiz(self, seed: str) -> None:
        if setup := class_quiz(self.class_folder):
            questions = set_questions(setup, self.class_folder)
        else:
            workspace = self._workspace
            setup = Setup.of(
                workspace, seed_from(seed or str(workspace.settings.seed)), USUAL_QUESTIONS
            )
            questions = make_questions(workspace.whole, setup.settings, setup.questions)
        is_served = bool(self.class_folder)
        take_quiz(
            self.talk, Sitting(setup, questions, self.results_folder, self.student, is_served)
        )
