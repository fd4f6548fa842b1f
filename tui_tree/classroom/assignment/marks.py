"""A step's mark, by the assignment's own table, target and settings."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tui_tree.classroom.answers import choices, judge
from tui_tree.classroom.assignment.first_choices import FirstChoices
from tui_tree.classroom.assignment.plan import Step
from tui_tree.classroom.assignment.starts import (
    carried_on,
    keeps_starter,
    shared_quiz,
    shared_start,
)
from tui_tree.classroom.assignment.work import CHOICES, TREE, StudentWork, is_kept
from tui_tree.classroom.differences import compare_with_algorithm, difference_text, is_best
from tui_tree.classroom.marking import first_wrong, quiz_note
from tui_tree.classroom.mistakes import mistakes
from tui_tree.classroom.questions import Question, Topic
from tui_tree.classroom.results import SUFFIX, Attempt, load_attempt, marks
from tui_tree.engine.ranking import rank
from tui_tree.engine.splits import Split
from tui_tree.errors import UserError
from tui_tree.language.labels import rule, split_summary
from tui_tree.model import Model
from tui_tree.storage.saved import load_model
from tui_tree.text import counted
from tui_tree.workspace.node import NodeView
from tui_tree.workspace.state import Workspace


@dataclass(frozen=True)
class StepMark:
    right: int
    out_of: int
    done: int
    """The questions answered, or the student's own splits."""
    first_difference: str = ""
    mistakes: tuple[str, ...] = ()
    """In words that are the same for everyone who makes one, and that give no answer away."""
    note: str = ""
    path: Path | None = None


def files_of_step(work: StudentWork, step: Step) -> list[Path]:
    """Those that its mark depends on."""
    folder = work.folder_of(step)
    if step.quiz:
        return sorted(folder.glob(f"*-attempt1{SUFFIX}"))
    return [folder / TREE, folder / CHOICES]


def mark_step(work: StudentWork, step: Step) -> StepMark | None:
    """None if the student hasn't begun it."""
    start, files = shared_start(work.assignment, step), files_of_step(work, step)
    if step.quiz:
        for path in filter(is_kept, files):
            if mark := mark_quiz(step, start, load_attempt(path), path):
                return mark
        if files:
            raise UserError("The quiz was taken before its table, or a setting, was changed.")
        return None
    tree, firsts = files
    if not is_kept(tree):
        return None
    return mark_tree(step, start, load_model(tree), tree, FirstChoices(firsts))


def mark_quiz(step: Step, start: Workspace, attempt: Attempt, path: Path) -> StepMark | None:
    """None unless it is a first attempt at the step's own quiz."""
    setup, questions = shared_quiz(step, start)
    if attempt.number > 1 or attempt.setup.identity != setup.identity:
        return None
    right = marks(attempt, questions)
    wrong = [number for number, is_right in enumerate(right) if not is_right]
    first, note = first_wrong(questions, right), quiz_note(attempt, questions)
    slips = tuple(
        f"{step.name}, question {at + 1}: {_slip(questions[at], attempt.answers[at].given)}"
        for at in wrong
    )
    return StepMark(sum(right), len(questions), len(right), first, slips, note, path)


def _slip(question: Question, given: str) -> str:
    if not given:
        return "asked to be shown"
    if question.topic is Topic.CUT:
        return "a wrong cut"
    if question.topic not in (Topic.IMPURITY, Topic.GAIN):
        named = (each for each in choices(question) if each.casefold().startswith(given.casefold()))
        return f"answered {next(named, given)}"
    remark = judge(question, given).remark
    is_known = remark in [slip for _, slip in mistakes(question)]
    return remark.split(". ")[0].rstrip(".") if is_known else "a wrong number"


def mark_tree(
    step: Step, start: Workspace, model: Model, path: Path, firsts: FirstChoices | None = None
) -> StepMark:
    """A starter's splits earn nothing, nor does one that was automatic or a second choice."""
    workspace = carried_on(start, model)
    tree, train, starter = workspace.tree, start.train, start.tree
    if not keeps_starter(tree, starter):
        raise UserError("It doesn't begin with the starter tree.")
    given = {tree.number(starter.address(at)) for at, n in enumerate(starter.nodes) if n.split}
    found = compare_with_algorithm(tree, train, start.settings, start.validation, given)
    own = set(found.matched) - given
    automatic = {at for at in own if not (step.automatic_growth or tree.nodes[at].by_hand)}
    slips = _wrong_at_first(workspace, own, firsts) if firsts and step.hide_scores else {}
    wrong = [(tree.path(number), split) for number, split in slips.items()]
    wrong += [(each.path, each.made) for each in found.differences if each.made]
    texts = [
        f"At {rule(tree.path(number))}: the first choice was {_words(split)}."
        for number, split in slips.items()
    ]
    texts += map(difference_text, found.differences[:1])
    done = len(tree.nodes) - len(tree.leaves) - len(given)
    notes = [f"{counted(done, 'split')}."]
    notes += [f"{len(automatic)} not made by hand."] if automatic else []
    notes += [f"{len(slips)} put right after seeing the scores."] if slips else []
    return StepMark(
        len(own - automatic - slips.keys()),
        max(found.out_of - len(given), 1),
        done,
        texts[0] if texts else "",
        tuple(f"{step.name}, at {rule(at)}: split on {_words(split)}" for at, split in wrong),
        " ".join(notes),
        path,
    )


def _wrong_at_first(
    workspace: Workspace, right: set[int], firsts: FirstChoices
) -> dict[int, Split]:
    tree, train, settings = workspace.tree, workspace.train, workspace.settings
    slips = {}
    for number, cases in tree.flow(train.table, train.cases):
        first = firsts.at(cases, workspace) if number in right else None
        if first and first != tree.nodes[number].split:
            view = NodeView(train, (), cases, rank(train, cases, settings.scoring))
            if not is_best(first, view, settings):
                slips[number] = first
    return slips


def _words(split: Split) -> str:
    cut = f" ({split_summary(split)})" if split.threshold is not None else ""
    return " and ".join(split.columns) + cut
