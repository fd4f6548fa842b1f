"""How a student is getting on, worked out on the lecturer's side from the files in their folder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from tui_tree.classroom.assignment.marks import StepMark, files_of_step, mark_step
from tui_tree.classroom.assignment.plan import Assignment, Step
from tui_tree.classroom.assignment.starts import Version, version_of
from tui_tree.classroom.assignment.work import StudentWork
from tui_tree.errors import UserError


@dataclass(frozen=True)
class Standing:
    """Its texts hold users' own, so show them through `visible`."""

    step: Step | None = None
    """The one that the student is on, with its number, name and target. None before the first."""
    handed_in: str | None = None
    """When."""
    marks: Mapping[Step, StepMark] = field(default_factory=dict)
    """Of the steps that they have begun."""
    problems: Mapping[Step, str] = field(default_factory=dict)
    """Why a step can't be marked."""

    @property
    def tree(self) -> StepMark | None:
        """`right` of `out_of` splits, in the step that they are on or else the last tree begun."""
        trees = {step: mark for step, mark in self.marks.items() if not step.quiz}
        if self.step and not self.step.quiz:
            return trees.get(self.step)
        return next(reversed(trees.values()), None)

    @property
    def quiz(self) -> StepMark | None:
        """`right` and `done` of `out_of` questions, over the quizzes that they have begun."""
        begun = [(m.right, m.out_of, m.done) for step, m in self.marks.items() if step.quiz]
        if not begun:
            return None
        right, out_of, done = map(sum, zip(*begun, strict=True))
        return StepMark(right, out_of, done)

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(each for mark in self.marks.values() for each in mark.mistakes)


def standing_of(assignment: Assignment, own_folder: Path) -> Standing:
    """It never raises a UserError: see `problems`."""
    work, marks, problems = StudentWork(assignment, own_folder), {}, {}
    for step in assignment.steps:
        found = _marked(assignment, own_folder, step, version_of(files_of_step(work, step)))
        if isinstance(found, str):
            problems[step] = found
        elif found:
            marks[step] = found
    return Standing(work.step, work.handed_in, marks, problems)


@lru_cache(maxsize=4096)
def _marked(
    assignment: Assignment, own_folder: Path, step: Step, version: Version
) -> StepMark | str | None:
    try:
        return mark_step(StudentWork(assignment, own_folder), step) if any(version) else None
    except UserError as error:
        return str(error)


def commonest_mistake(standings: Iterable[Standing]) -> tuple[str, int] | None:
    """In words, with the number of students who made it."""
    tally = Counter(each for standing in standings for each in dict.fromkeys(standing.mistakes))
    return tally.most_common(1)[0] if tally else None
