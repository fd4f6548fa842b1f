"""Where a step begins: its table, target and settings, with its starter tree or its questions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tui_tree.classroom.assignment.plan import Assignment, Step
from tui_tree.classroom.folders import Stamp, path_of, read_data, stamp_of
from tui_tree.classroom.questions import Question, make_questions
from tui_tree.classroom.results import Setup
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.reading import Reading
from tui_tree.storage.saved import load_model
from tui_tree.workspace.edits import with_splits_of
from tui_tree.workspace.state import Workspace, begin

Read = Callable[[str, ReadOptions], Reading]
Version = tuple[Stamp, ...]


def lecturers_read(data: str, options: ReadOptions) -> Reading:
    return read_data(path_of(data), options)


def start_of(assignment: Assignment, step: Step, read: Read = lecturers_read) -> Workspace:
    workspace = begin(read(assignment.data_of(step), step.options), step.roles, step.choices)
    if not step.starter:
        return workspace
    model = load_model(assignment.folder / step.starter)
    if model.tree.target != workspace.tree.target:
        raise UserError(
            f"The starter tree is for '{model.tree.target}', not '{workspace.tree.target}'."
        )
    started = with_splits_of(workspace, model.tree, model.formats)
    if len(started.tree.nodes) < len(model.tree.nodes):
        raise UserError("The starter tree splits on a column that is no attribute of this step.")
    return replace(started, tree=started.tree.as_by_hand())


def shared_start(assignment: Assignment, step: Step) -> Workspace:
    """For the lecturer, who needs the same one for a whole class."""
    files = [path_of(assignment.data_of(step))]
    files += [assignment.folder / step.starter] if step.starter else []
    return _start(assignment, step, version_of(files))


@lru_cache(maxsize=16)
def _start(assignment: Assignment, step: Step, _version: Version) -> Workspace:
    return start_of(assignment, step)


def version_of(paths: list[Path]) -> Version:
    return tuple(map(stamp_of, paths))


def quiz_of(
    step: Step, start: Workspace, progress: Progress = unwatched
) -> tuple[Setup, list[Question]]:
    assert step.quiz
    setup = Setup.of(start, start.settings.seed, step.quiz)
    return setup, make_questions(start.whole, setup.settings, setup.questions, progress)


shared_quiz = lru_cache(maxsize=16)(quiz_of)


def keeps_starter(tree: Tree, starter: Tree) -> bool:
    return all(
        tree.nodes[tree.number(starter.address(number))].split == node.split
        for number, node in enumerate(starter.nodes)
        if node.split
    )


def carried_on(start: Workspace, model: Model) -> Workspace:
    """A student's splits, and nothing else of theirs, on the step's own data and settings."""
    if model.tree.target != start.tree.target:
        raise UserError(f"Its target is '{model.tree.target}', not '{start.tree.target}'.")
    return with_splits_of(start, model.tree, model.formats)
