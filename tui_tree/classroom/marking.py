"""Marking a folder of trees and quiz results, all recomputed from the data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any

from tui_tree.classroom.differences import compare_with_algorithm, difference_text
from tui_tree.classroom.folders import CLASS_QUIZ, find_data, read_data
from tui_tree.classroom.handed_in import Work, handed_in
from tui_tree.classroom.questions import Question
from tui_tree.classroom.results import (
    Attempt,
    Setup,
    class_quiz,
    load_attempt,
    marks,
    shared_questions,
)
from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.algorithms.auto import as_textbook
from tui_tree.engine.decisions import Policy
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.settings import Criterion
from tui_tree.errors import UserError
from tui_tree.export.spreadsheet import csv_line
from tui_tree.model import Model, Source
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.read import by_rules_of, read
from tui_tree.reading.reading import Reading
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.text import counted, visible
from tui_tree.workspace.choices import choices_of
from tui_tree.workspace.reopening import parts_again
from tui_tree.workspace.state import Workspace, begin

NOT_MARKED = "Not marked:"


@dataclass(frozen=True)
class Task:
    """What the lecturer fixes. The rest is taken from each file."""

    data: Reading | None = None
    roles: Roles | None = None
    choices: Mapping[str, Any] | None = None
    seed: int | None = None
    """Of the quiz that counts."""


@dataclass(frozen=True)
class Mark:
    """A row of the marks. Work that doesn't count has no score, and a note that says why."""

    student: str
    exercise: str = ""
    data: str = ""
    target: str = ""
    method: str = ""
    score: int | None = None
    out_of: int | None = None
    percent: float | None = None
    first_difference: str = ""
    note: str = ""
    file: str = ""

    @property
    def has_failed(self) -> bool:
        return self.note.startswith(NOT_MARKED)

    def scored(self, score: int, out_of: int) -> Mark:
        return replace(self, score=score, out_of=out_of, percent=round(100 * score / out_of, 1))

    def noted(self, *notes: str) -> Mark:
        return replace(self, note=" ".join(filter(None, (self.note, *notes))))


def marks_csv(found: list[Mark]) -> str:
    return printable_csv([[field.name for field in fields(Mark)], *map(astuple, found)])


def printable_csv(rows: Iterable[Sequence[object]]) -> str:
    """Names and notes come from students' files, and may hold control characters."""
    return "".join(csv_line(visible(c) if isinstance(c, str) else c for c in row) for row in rows)


def mark_folder(folder: Path, task: Task = Task(), progress: Progress = unwatched) -> list[Mark]:
    students, set_quiz = handed_in(folder), None
    found: list[Mark] = []
    try:
        set_quiz = class_quiz(folder)
    except UserError as error:
        found.append(Mark("", file=CLASS_QUIZ).noted(NOT_MARKED, str(error), "Every quiz counts."))
    marker = _Marker(folder, task, set_quiz)
    for done, (student, works) in enumerate(students.items()):
        progress(done / len(students))
        found += list(marker.mark_all(student, works)) or [Mark(student, note="Nothing handed in.")]
    return sorted(found, key=lambda mark: mark.student.casefold())


class _Marker:
    def __init__(self, folder: Path, task: Task, set_quiz: Setup | None) -> None:
        self.folder, self.task = folder, task
        self.set_quiz = set_quiz

    def mark_all(self, student: str, works: list[Work]) -> Iterator[Mark]:
        """A tree that was kept automatically stands in where none was saved. If it is later than
        the saved one, and another tree, it gets a row with no score."""
        saved: dict[tuple[str, str], tuple[Work, Model]] = {}
        kept: set[tuple[str, str]] = set()
        for work in works:
            mark = Mark(student, file=str(work.path.relative_to(self.folder)))
            try:
                if work.path.is_symlink():
                    raise UserError("It is a link, which isn't followed. Hand in the file itself.")
                if not looks_like_tree(work.path):
                    attempt = load_attempt(work.path)
                    if not work.is_in_own_folder and attempt.student:
                        mark = replace(mark, student=attempt.student)
                    mark = _described(mark, "quiz", attempt.setup.source, attempt.setup.roles)
                    yield self._quiz(mark, attempt)
                    continue
                model = load_model(work.path)
                subject = (model.source.fingerprint, model.tree.target)
                mark = _described(mark, "tree", model.source, Roles(model.tree.target))
                if not work.is_automatic:
                    saved[subject] = work, model
                    yield self._tree(mark, model)
                elif subject not in kept:
                    kept.add(subject)
                    if subject not in saved:
                        yield self._tree(mark, model).noted("Kept automatically.")
                    elif _goes_on_from(*saved[subject], work, model):
                        later = self._tree(mark, model)
                        result = f"Kept after the last save: {later.score} of {later.out_of}."
                        yield replace(mark, exercise="later tree").noted(result)
            except UserError as error:
                yield mark.noted(NOT_MARKED, str(error).replace(str(work.path), work.path.name))

    def _data(self, source: Source, options: ReadOptions) -> tuple[Path | Reading, str]:
        """The data for some work, and a note if it isn't exactly what the student had."""
        given = self.task.data
        if not given and source.typed:
            return read(source.typed, options), "Made on a table that the student typed or edited."
        if not given:
            try:
                return find_data(source, self.folder), ""
            except UserError as error:
                raise UserError(f"{error} Name it with --data.") from error
        is_same = given.fingerprint == source.fingerprint
        return given, "" if is_same else f"Made on other data, or another copy: '{source.name}'."

    def _quiz(self, mark: Mark, attempt: Attempt) -> Mark:
        setup = attempt.setup
        seed = setup.settings.seed
        mark = replace(mark, method=f"seed {seed}, {setup.settings.criterion}")
        data: Path | Reading
        try:
            # A quiz can be asked again only on its own data, whatever the trees are held to.
            data, note = find_data(setup.source, self.folder), ""
        except UserError:
            data, note = self._data(setup.source, setup.options)
        questions = shared_questions(data, setup)
        right = marks(attempt, questions)
        result = f"{sum(right)} of {len(questions)} right"
        if not self._is_as_set(setup):
            return mark.noted(f"Not the quiz that was set: {result}.")
        if attempt.number > 1:
            retake = f"Attempt {attempt.number}, after seeing the answers: {result}."
            return replace(mark, exercise="retake").noted(retake)
        mark = replace(mark, first_difference=first_wrong(questions, right))
        return mark.scored(sum(right), len(questions)).noted(note, quiz_note(attempt, questions))

    def _is_as_set(self, setup: Setup) -> bool:
        task, target = self.task, self.task.roles and self.task.roles.target
        is_on_task_data = not task.data or task.data.fingerprint == setup.source.fingerprint
        if (
            is_on_task_data
            and target
            and target.casefold() != (setup.roles.target or "").casefold()
        ):
            return False
        if task.seed is not None:
            return setup.settings.seed == task.seed
        return self.set_quiz is None or self.set_quiz.matches(setup)

    def _tree(self, mark: Mark, model: Model) -> Mark:
        data, note = self._data(model.source, model.options)
        task, tree = self.task, model.tree
        reading = data if isinstance(data, Reading) else read_data(data, model.options)
        reading = by_rules_of(reading, model.options)
        choices = _choices(model) if task.choices is None else {"algorithm": "id3", **task.choices}
        if not model.seen and not choices.get("gaps"):  # Format 1 had one way with gaps.
            choices["gaps"] = model.settings.gaps
        roles = task.roles or model.roles
        workspace = begin(reading, replace(roles, target=roles.target or tree.target), choices)
        _check_fit(model, workspace)
        parts = workspace.parts
        if task.choices is None and (model.held_rows or model.validation_rows):
            # After the data has changed, these are no longer the rows that the seed deals.
            parts = parts_again(model, workspace.reading, workspace.whole)[0]
        comparison = compare_with_algorithm(tree, parts.train, workspace.settings, parts.validation)
        by_hand = sum(node.by_hand for node in tree.nodes)
        splits = counted(len(tree.nodes) - len(tree.leaves), "split")
        mark = replace(
            mark,
            data=reading.name if self.task.data else mark.data,
            method=method_of(workspace),
            first_difference="".join(map(difference_text, comparison.differences[:1])),
        )
        return mark.scored(comparison.right, comparison.out_of).noted(
            note, f"{splits}, {by_hand} by hand."
        )


def first_wrong(questions: list[Question], right: list[bool]) -> str:
    """Its number and text; empty if every answer is right."""
    if all(right):
        return ""
    index = right.index(False)
    return f"{index + 1}. {questions[index].text}"


def quiz_note(attempt: Attempt, questions: list[Question]) -> str:
    answered, asked = len(attempt.answers), len(questions)
    notes = [f"Answered {answered} of {asked}."] if answered < asked else []
    notes += [f"Taken in {attempt.sittings} sittings."] if attempt.sittings > 1 else []
    return " ".join(notes)


def _choices(model: Model) -> dict[str, Any]:
    """A tree is held to auto only if auto grew it, and not for being built under the default."""
    return choices_of(model.settings if model.settings.chosen else as_textbook(model.settings))


def _goes_on_from(earlier: Work, saved: Model, later: Work, kept: Model) -> bool:
    before, after = ([node.split for node in model.tree.nodes] for model in (saved, kept))
    return before != after and later.path.stat().st_mtime >= earlier.path.stat().st_mtime


def _described(mark: Mark, exercise: str, source: Source, roles: Roles) -> Mark:
    return replace(mark, exercise=exercise, data=source.name, target=roles.target or "")


def _check_fit(model: Model, workspace: Workspace) -> None:
    if model.tree.target != workspace.tree.target:
        raise UserError(f"Its target is '{model.tree.target}', not '{workspace.tree.target}'.")
    kinds = {column.name: column.kind for column in workspace.reading.formats}
    for column in model.formats:
        if column.name in model.tree.columns and kinds.get(column.name) != column.kind:
            raise UserError(
                f"It splits on '{column.name}', but the data has no such {column.kind} column."
            )


def method_of(workspace: Workspace) -> str:
    """The algorithm, and each way in which its task was narrowed."""
    settings, usual = workspace.settings, asdict(ALGORITHMS[workspace.settings.algorithm].defaults)
    changed = [
        f"{name.replace('_', '-')} {value}".removesuffix(".0")
        for name, value in choices_of(settings).items()
        if value != usual[name]
        and name not in asdict(Policy.of(settings))
        and value is not Criterion.VARIANCE
    ]
    ignored = [f"ignore {name}" for name in workspace.roles.ignore]
    used = [f"use {name}" for name in workspace.roles.use]
    regrouped = [f"categorical {name}" for name in workspace.reading.options.categorical]
    shaped = [
        *(f"order {name}" for name, _ in workspace.reading.options.order),
        *(f"derive {name} = {formula}" for name, formula in workspace.roles.derive),
        *(f"where {condition}" for condition in workspace.roles.where),
    ]
    return ", ".join([settings.algorithm, *changed, *ignored, *used, *regrouped, *shaped])
