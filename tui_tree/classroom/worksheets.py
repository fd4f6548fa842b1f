"""Worksheets and their answer keys, in Markdown, each on its own small sample of the rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from tui_tree.classroom.answers import choices, right_answers
from tui_tree.classroom.mistakes import mistakes
from tui_tree.classroom.question_tables import (
    Grid,
    comparison,
    given_table,
    impurity_working,
    path_text,
)
from tui_tree.classroom.questions import Question, Topic, for_questions, make_questions, shuffled
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.ranking import rank
from tui_tree.engine.settings import Settings
from tui_tree.engine.table import Column, Rows, Table
from tui_tree.errors import UserError
from tui_tree.language.labels import label
from tui_tree.storage.atomic import write_atomically, write_error
from tui_tree.text import cell_text, counted, short_number
from tui_tree.views.working.markdown import LATEX, markdown_table, markdown_text, working_markdown
from tui_tree.workspace.state import Workspace

USUAL_ROWS = 12
MOST_ROWS = 60
MOST_STUDENTS = 1000
MOST_ATTRIBUTES = 4
TRIES = 200


@dataclass(frozen=True)
class Worksheet:
    number: int
    sheet: str
    key: str


def worksheets(
    workspace: Workspace,
    students: int,
    questions: int,
    rows: int | None = None,
    progress: Progress = unwatched,
) -> Iterator[Worksheet]:
    """A sheet is the same however many follow it, so more can be made for a late student."""
    dataset, settings = workspace.prepared.dataset, for_questions(workspace.settings)
    cases = int(dataset.case_counts.sum())
    size = rows or min(USUAL_ROWS, max(cases * 3 // 4, min(cases, 2)))
    if size > cases:
        raise UserError(f"The data has only {counted(cases, 'row')}. Use a smaller --rows.")
    used: set[tuple[tuple[str, ...], ...]] = set()
    for number in range(1, students + 1):
        progress(number / students)
        random = Random(f"{settings.seed} {number}")
        sample = _new_sample(dataset, settings, size, random, used)
        own = replace(settings, seed=int(random.random() * 2**32))
        asked = make_questions(sample, own, questions, on_paper=True)
        title = f"{markdown_text(workspace.reading.name)}, seed {settings.seed}, sheet {number}"
        yield Worksheet(number, _sheet(title, sample, asked), _key(title, sample, asked))


def write_worksheets(sheets: list[Worksheet], folder: Path) -> None:
    """Other sheets are never replaced: they may have been handed out, and need their keys."""
    files = {
        folder / f"{name}-{each.number:02}.md": (text, name == "key")
        for each in sheets
        for name, text in (("worksheet", each.sheet), ("key", each.key))
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, (text, _) in files.items():
            if path.exists() and path.read_bytes() != text.encode():
                raise UserError(f"{path} holds something else. Move it, or choose another folder.")
    except OSError as error:
        raise write_error(folder, error) from error
    for path, (text, is_key) in files.items():
        write_atomically(path, text, private=is_key)


def _new_sample(
    dataset: Dataset,
    settings: Settings,
    size: int,
    random: Random,
    used: set[tuple[tuple[str, ...], ...]],
) -> Dataset:
    """Rows that no other sheet has, in which some split gains something if it can be so."""
    found = None
    for _ in range(TRIES):
        sample = _sample(dataset, size, random)
        contents = tuple(sorted(map(tuple, _rows_grid(sample))))
        if contents not in used:
            found = sample, contents
            if rank(sample, sample.cases, settings.scoring).best:
                break
    if not found:
        raise UserError(
            f"The data gives only {counted(len(used), 'different sample')} of "
            f"{counted(size, 'row')}. Use fewer --students, or other --rows."
        )
    used.add(found[1])
    return found[0]


def _sample(dataset: Dataset, size: int, random: Random) -> Dataset:
    rows = _drawn(dataset, size, random)

    def cut_down(column: Column) -> Column:
        return replace(column, values=column.values[rows])

    usable = [cut_down(c) for c in dataset.attributes if c.name not in dataset.set_aside]
    usable = usable or [cut_down(dataset.attributes[0])]
    # Columns that vary come first, and one number among them makes a question on cuts possible.
    order = sorted(shuffled(usable, random), key=lambda column: len(np.unique(column.values)) < 2)
    number = [column for column in order if not column.is_categorical][:1]
    chosen = list(dict.fromkeys(number + order))[:MOST_ATTRIBUTES]
    attributes = tuple(column for column in usable if column in chosen)
    target = cut_down(dataset.target)
    return Dataset(Table((*attributes, target), size), target, attributes)


def _drawn(dataset: Dataset, size: int, random: Random) -> Rows:
    """A row with a count of three is three cases, and so may be drawn three times."""
    rows, ends = dataset.rows, dataset.case_counts.cumsum()
    cases: set[int] = set()
    while len(cases) < size:
        cases.add(int(random.random() * ends[-1]))
    return rows[ends.searchsorted(sorted(cases), side="right")]


def _rows_grid(sample: Dataset) -> Grid:
    columns = sample.table.columns
    rows = [[cell_text(c, row) or "(missing)" for c in columns] for row in sample.rows.tolist()]
    return [[column.name for column in columns], *rows]


def _table(grid: Grid, figures: bool = True) -> str:
    # Markdown drops ordinary spaces, which a tree's indents need.
    headings, *rows = (
        [markdown_text(cell.replace("  ", "\xa0\xa0").strip(" ")) for cell in row] for row in grid
    )
    return markdown_table(
        headings, rows, ":--" + ("|--:" if figures else "|:--") * len(grid[0][1:])
    )


def _sheet(title: str, sample: Dataset, questions: list[Question]) -> str:
    blocks = [
        f"# Worksheet: {title}",
        "Name: " + "\\_" * 30,
        f"Use only these {counted(sample.size, 'row')}. The target is "
        f"{markdown_text(sample.target.name)}. Show your working, and give numbers to three "
        "figures."
        + (" Entropy is in bits, with logarithms to base 2." if _uses_entropy(questions) else ""),
        _table(_rows_grid(sample), figures=False),
    ]
    for number, question in enumerate(questions, 1):
        blocks += [*_asked(number, question), *_given(question), "Answer: " + "\\_" * 20]
    return "\n\n".join(blocks) + "\n"


def _uses_entropy(questions: list[Question]) -> bool:
    return any(question.criterion == "entropy" for question in questions)


def _asked(number: int, question: Question) -> list[str]:
    return [f"## Question {number}", markdown_text(question.text)]


def _given(question: Question) -> list[str]:
    """On paper, counting the rows is part of the exercise."""
    if question.topic is Topic.PREDICTION:
        return [_table(given_table(question))]
    if question.topic is Topic.CUT:
        return ["Choose from: " + markdown_text("; ".join(choices(question)))]
    branches = [" / ".join(map(label, trial.split.branches)) for trial in question.trials]
    listed = "\n".join(f"- A split to score: {markdown_text(text)}" for text in branches)
    return [listed] if listed else []


def _key(title: str, sample: Dataset, questions: list[Question]) -> str:
    answers = [" or ".join(right_answers(question)) for question in questions]
    summary = [["question", "answer"], *([str(n), text] for n, text in enumerate(answers, 1))]
    blocks = [f"# Answer key: {title}", _table(summary, figures=False)]
    blocks += [_table(_rows_grid(sample), figures=False)]
    for number, (question, answer) in enumerate(zip(questions, answers, strict=True), 1):
        blocks += [*_asked(number, question), f"**Answer:** {markdown_text(answer)}"]
        blocks += _likely_mistakes(question, answer) + _working(question)
    return "\n\n".join(blocks) + "\n"


def _likely_mistakes(question: Question, answer: str) -> list[str]:
    if question.topic not in (Topic.IMPURITY, Topic.GAIN):
        return []
    rows = [[short_number(value), slip] for value, slip in mistakes(question)]
    wrong = [row for row in rows if row[0] != answer]
    return [_table([["if they wrote", "tell them"], *wrong], figures=False)] if wrong else []


def _working(question: Question) -> list[str]:
    if question.topic is Topic.PREDICTION:
        return [markdown_text(path_text(question))]
    if question.topic is Topic.IMPURITY:
        note, stages = impurity_working(question, LATEX)
        return [_table(given_table(question)), note, f"$$\n{' = '.join(stages)}\n$$"]
    scores = [_table(comparison(question))] if question.topic is not Topic.GAIN else []
    return [*scores, working_markdown(question.tree, question.best, question.criterion).rstrip()]
