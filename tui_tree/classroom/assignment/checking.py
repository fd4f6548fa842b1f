"""Finding an assignment's mistakes before a student does, and telling the lecturer what is set."""

from __future__ import annotations

from dataclasses import replace

from tui_tree.classroom.assignment.hand_in import is_closed
from tui_tree.classroom.assignment.plan import Assignment, Step
from tui_tree.classroom.assignment.starts import shared_quiz, shared_start, start_of
from tui_tree.classroom.folders import CLASS_QUIZ
from tui_tree.engine.learn import grow_and_prune
from tui_tree.errors import UserError
from tui_tree.text import counted, visible
from tui_tree.workspace.state import Workspace


def check_assignment(assignment: Assignment) -> list[str]:
    starts = {step: _checked_start(assignment, step) for step in assignment.steps}
    warnings = []
    for step, start in starts.items():
        if step.quiz:
            if (asked := len(shared_quiz(step, start)[1])) < step.quiz:
                warnings.append(f"'{step.name}' has data for only {counted(asked, 'question')}.")
            continue
        whole = grow_and_prune(
            start.train, start.settings, start=start.tree, validation=start.validation
        )
        if len(whole.nodes) == len(start.tree.nodes):
            problem = "There is nothing to do in this step: the algorithm adds no split."
            raise assignment.toml.mistake(problem, step.number, "starter")
        warnings += [
            f"'{other.name}' shows scores that '{step.name}' hides. Give it another table."
            for other, its in starts.items()
            if step.hide_scores and (other.quiz or not other.hide_scores) and _is_alike(start, its)
        ]
    if (assignment.folder / CLASS_QUIZ).exists():
        warnings.append(f"{CLASS_QUIZ} isn't offered during an assignment. Make it a step.")
    return warnings


def _is_alike(one: Workspace, other: Workspace) -> bool:
    is_same_table = one.reading.fingerprint == other.reading.fingerprint
    return is_same_table and one.tree.target == other.tree.target


def _checked_start(assignment: Assignment, step: Step) -> Workspace:
    try:
        return shared_start(assignment, step)
    except UserError as error:
        key = _culprit(assignment, step, str(error))
        raise assignment.toml.mistake(error, step.number, key) from None


def _culprit(assignment: Assignment, step: Step, problem: str) -> str:
    """The step's keys are added one at a time, until the same mistake shows."""
    said = list(step.given.items())
    for taken, key in enumerate(["table", *step.given]):
        try:
            start_of(assignment, replace(step, given=dict(said[:taken]), starter=None))
        except UserError as error:
            if str(error) == problem:
                return key
    return "starter"


def summary_lines(assignment: Assignment) -> list[str]:
    """Safe to print."""
    state = "closed" if is_closed(assignment) else "open"
    lines = [f"{assignment.title}: {counted(assignment.points, 'point')}. The hand-in is {state}."]
    lines += [f"{step.number}. {step.name}: {_about(step)}" for step in assignment.steps]
    return list(map(visible, lines))


def _about(step: Step) -> str:
    asked = f"{step.target} in {step.table}"
    if step.quiz:
        return f"{counted(step.quiz, 'question')} on {asked}"
    parts = [f"{step.choices['algorithm']} for {asked}"]
    parts += [f"from {step.starter}"] if step.starter else []
    parts += ["automatic growth allowed" if step.automatic_growth else "by hand"]
    return ", ".join(parts + (["scores hidden"] if step.hide_scores else []))
