"""Quiz results on disk. They hold the answers given and never a score, which is recomputed."""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from tui_tree.classroom.answers import judge
from tui_tree.classroom.folders import (
    CLASS_QUIZ,
    Stamp,
    class_folder_of,
    find_data,
    read_data,
    stamp_of,
)
from tui_tree.classroom.questions import MOST_QUESTIONS, Question, for_questions, make_questions
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.settings import Settings
from tui_tree.errors import UserError
from tui_tree.model import Source
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.read import by_rules_of
from tui_tree.reading.reading import Reading
from tui_tree.storage.atomic import write_atomically, write_error
from tui_tree.storage.format_1 import upgraded_options, upgraded_roles
from tui_tree.storage.records import Damaged, checked, from_record, one_of, require, to_record
from tui_tree.workspace.choices import choices_of
from tui_tree.workspace.state import Workspace, begin, source_of

FORMAT = "tui-tree-quiz"
VERSION = 2
SUFFIX = ".quiz.json"
LARGEST_FILE = 1_000_000


@dataclass(frozen=True)
class Setup:
    """All that decides a quiz's questions. The seed is among the settings."""

    source: Source
    options: ReadOptions
    roles: Roles
    settings: Settings
    questions: int

    @classmethod
    def of(cls, workspace: Workspace, seed: int, questions: int) -> Setup:
        """A quiz is on all the rows, even those that the explorer holds out."""
        settings = replace(for_questions(workspace.settings), seed=seed, test=0.0, test_where=None)
        reading = workspace.reading
        return cls(source_of(reading), reading.options, workspace.roles, settings, questions)

    def matches(self, other: Setup) -> bool:
        """The data may be kept in another place, under another name."""
        is_same_data = self.source.fingerprint == other.source.fingerprint
        return is_same_data and self._asking == other._asking

    @property
    def _asking(self) -> object:
        """A weight and a count give the same scores, and format 1 had one name for both."""
        roles = self.roles
        weighed = replace(roles, weight=None, count=None, kinds_by_line=False)
        amounts = {roles.weight or "", roles.count or ""}
        return (
            replace(self.options, old_rules=False),
            weighed,
            amounts,
            self.settings,
            self.questions,
        )

    @property
    def identity(self) -> str:
        """Quizzes that share this share questions, so the later one is a retake."""
        settings = self.settings
        key = (self.source.fingerprint, self.roles.target, str(settings.criterion), settings.seed)
        shaping = filter(None, [self.roles.derive, self.roles.where])
        return hashlib.sha256(ascii((*key, *shaping)).encode()).hexdigest()[:6]


@dataclass(frozen=True)
class Answer:
    asked: str
    given: str
    """Empty if the student asked to be shown."""
    typed: str | None = None
    """The sum that `given` is the value of. Only the value is ever judged."""


@dataclass(frozen=True)
class Attempt:
    setup: Setup
    student: str | None = None
    number: int = 1
    """Only the first attempt counts, as later ones come after seeing the answers."""
    sittings: int = 1
    answers: tuple[Answer, ...] = ()

    def path_in(self, folder: Path) -> Path:
        setup = self.setup
        names = (self.student, setup.source.name, f"seed{setup.settings.seed}", setup.identity)
        stem = "-".join(re.sub(r"[^A-Za-z0-9]+", "_", name)[:40] for name in names if name)
        return folder / f"{stem}-attempt{self.number}{SUFFIX}"


def save_attempt(attempt: Attempt, path: Path) -> None:
    record = {"format": FORMAT, "version": VERSION, **to_record(attempt)}
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise write_error(path, error) from error
    write_atomically(path, json.dumps(record, default=to_record, indent=1) + "\n")


def load_attempt(path: Path) -> Attempt:
    try:
        require(path.stat().st_size <= LARGEST_FILE, "it is too large")
        record = json.loads(path.read_bytes())
        is_quiz = isinstance(record, dict) and record.pop("format", None) == FORMAT
        require(is_quiz, "it holds no quiz")
        version = checked(int, record.pop("version", None), "the version")
        if version > VERSION:
            raise UserError(f"{path.name} was saved by a newer tui-tree. Upgrade to read it.")
        one_of([1, VERSION], version, "the version")
        attempt = from_record(Attempt, record, "the file")
        require(0 < attempt.setup.questions <= MOST_QUESTIONS, "its length is out of range")
        if version == 1:
            roles, options = attempt.setup.roles, upgraded_options(attempt.setup.options)
            setup = replace(attempt.setup, roles=upgraded_roles(roles), options=options)
            return replace(attempt, setup=setup)
        return attempt
    except OSError as error:
        raise UserError(f"Can't read {path.name}: {error.strerror}.") from error
    except UserError:
        raise
    except (ValueError, RecursionError):
        problem = "its JSON breaks off or is invalid"
    except Damaged as error:
        problem = str(error)
    raise UserError(f"{path.name} is damaged: {problem}.")


def next_attempt(
    setup: Setup, questions: list[Question], folder: Path, student: str | None
) -> Attempt:
    """The attempt that was left unfinished, or else a new one. No answer is ever replaced."""
    attempt = Attempt(setup, student)
    while attempt.path_in(folder).exists():
        with suppress(UserError):
            earlier = load_attempt(attempt.path_in(folder))
            is_same = not earlier.answers or earlier.setup.matches(setup)
            if is_same and len(marks(earlier, questions)) < len(questions):
                return replace(attempt, answers=earlier.answers, sittings=earlier.sittings + 1)
        attempt = replace(attempt, number=attempt.number + 1)
    return attempt


def class_quiz(folder: Path | None) -> Setup | None:
    """The quiz that a lecturer has set, which is kept as an attempt with no answers."""
    if folder is None or not (folder / CLASS_QUIZ).is_file():
        return None
    return load_attempt(folder / CLASS_QUIZ).setup


def questions_on(
    data: Path | Reading, setup: Setup, progress: Progress = unwatched
) -> list[Question]:
    choices = choices_of(setup.settings) | {"test": 0.0, "test_where": None}
    reading = data if isinstance(data, Reading) else read_data(data, setup.options)
    workspace = begin(by_rules_of(reading, setup.options), setup.roles, choices)
    return make_questions(workspace.whole, workspace.settings, setup.questions, progress)


def marks(attempt: Attempt, questions: list[Question]) -> list[bool]:
    """Whether each answer so far is right."""
    asked = [answer.asked for answer in attempt.answers]
    if asked != [question.text for question in questions[: len(asked)]]:
        raise UserError("Its questions aren't those that this data and seed give.")
    pairs = zip(questions, attempt.answers, strict=False)
    return [judge(question, answer.given).is_right for question, answer in pairs]


def best_score(folder: Path) -> tuple[int, int] | None:
    """A student's right answers and questions: in the quiz that is set, or else in their best.

    Retakes don't count.
    """
    class_folder, scores = class_folder_of(folder), []
    try:
        wanted = class_quiz(class_folder)
    except UserError:
        wanted = None
    for path in folder.glob(f"*-attempt1{SUFFIX}"):
        with suppress(UserError, OSError):
            setup, score = _scored(path, stamp_of(path), class_folder)
            if wanted is None or wanted.matches(setup):
                scores.append(score)
    return max(scores, default=None)


@lru_cache(maxsize=1024)
def _scored(path: Path, _stamp: Stamp, class_folder: Path | None) -> tuple[Setup, tuple[int, int]]:
    attempt = load_attempt(path)
    questions = shared_questions(find_data(attempt.setup.source, class_folder), attempt.setup)
    return attempt.setup, (sum(marks(attempt, questions)), len(questions))


shared_questions = lru_cache(maxsize=8)(questions_on)
"""A class answers the same questions, so they are made once."""
