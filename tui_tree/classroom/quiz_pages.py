"""What the quiz shows: a question, its answer, and the score at the end."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress

from tui_tree.classroom.answers import judge, right_answers
from tui_tree.classroom.hints import hint
from tui_tree.classroom.question_tables import (
    Grid,
    comparison,
    given_table,
    group_starts,
    impurity_working,
    path_text,
    reminder,
)
from tui_tree.classroom.questions import Question, Topic
from tui_tree.classroom.results import Answer
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.drawing.lines import Line, clipped, columns, fit, line_width, width_of, wrapped
from tui_tree.views.working.text import TEXT, working_lines


def question_lines(
    question: Question, width: int, height: int, with_hint: bool = False
) -> list[Line]:
    """Splits have a gap between them, and the definition is given, as far as there is room."""
    hinted = wrapped([("Hint: ", "accent bold"), (hint(question), "")], width) if with_hint else []
    top, grid = [*wrapped(question.text, width, "bold"), *hinted, []], given_table(question)
    help_lines = [[], *wrapped(reminder(question), width, "dim")]
    spaced = top + _grid_lines(grid, width, group_starts(question))
    lines = spaced if len(spaced) <= height else top + _grid_lines(grid, width)
    return lines + help_lines if len(lines) + len(help_lines) <= height else lines


def answer_lines(question: Question, said: Answer, width: int, with_working: bool) -> list[Line]:
    verdict, answer = judge(question, said.given), " or ".join(right_answers(question))
    given = f"{said.typed} = {sum_text(said.given)}" if said.typed else said.given
    if verdict.is_right:
        result = [("✓ Right: ", "good bold"), (answer, "bold")]
    else:
        opening = (f"✗ Not {given}. ", "bad") if given else ("", "")
        result = [opening, ("The answer is ", ""), (answer, "accent bold"), (".", "")]
    lines = [*wrapped(question.text, width, "dim"), [], *wrapped(result, width)]
    lines += wrapped(verdict.remark, width) if verdict.remark else []
    if question.topic in (Topic.CUT, Topic.WINNER):
        lines += [[], *_grid_lines(comparison(question), width)]
    return [*lines, [], *_working(question, width)] if with_working else lines


def sum_text(value: str) -> str:
    """A value from a results file may be any text."""
    with suppress(ValueError):
        return f"{float(value):.6g}"
    return value


def _working(question: Question, width: int) -> list[Line]:
    if question.topic is Topic.PREDICTION:
        tree = question.tree
        lines = _grid_lines(
            given_table(question), width, lit=[n + 1 for n in tree.lineage(question.leaf)]
        )
        return [*lines, [], *wrapped(path_text(question), width)]
    if question.topic is not Topic.IMPURITY:
        return working_lines(question.tree, question.best, question.criterion, width)
    note, stages = impurity_working(question, TEXT)
    name = IMPURITY_NAMES[question.criterion]
    lines = [*_grid_lines(given_table(question), width), [], *wrapped(note, width, "dim"), []]
    for index, stage in enumerate(stages):
        style = "accent bold" if index == len(stages) - 1 else ""
        for part, line in enumerate(wrapped(stage, width - len(name) - 3, style)):
            margin = fit("" if index or part else name, len(name)) + ("   " if part else " = ")
            lines.append([(margin, ""), *line])
    return lines


def score_lines(
    questions: Sequence[Question], marks: Sequence[bool], closing: str, width: int
) -> list[Line]:
    lines: list[Line] = [[(f"You got {sum(marks)} of {len(questions)} right.", "accent bold")], []]
    lines += [*wrapped(closing, width), []]
    for question, is_right in zip(questions, marks, strict=True):
        mark = ("✓ ", "good") if is_right else ("✗ ", "bad")
        lines.append([mark, (clipped(question.text, width - 2), "")])
    return lines


def _grid_lines(
    grid: Grid, width: int, gaps_before: Collection[int] = (), lit: Collection[int] = ()
) -> list[Line]:
    """Nothing is cut off: a table that is too wide is written out a row at a time."""
    styles = ["dim", *("accent bold" if row in lit else "" for row in range(1, len(grid)))]
    cells = [[(text, style) for text in row] for row, style in zip(grid, styles, strict=True)]
    table = columns(cells, right=range(1, len(grid[0])), gap=3)
    fits = line_width(table[0]) <= width
    lines: list[Line] = []
    for index, (name, *figures) in enumerate(grid):
        lines += [[]] if index in gaps_before else []
        if fits:
            lines.append(table[index])
        elif index:
            named = zip(grid[0][1:], figures, strict=True)
            text = ", ".join(f"{heading.strip()}: {figure}" for heading, figure in named if figure)
            line = [(name, styles[index] or "bold"), ("  " + text, "")]
            lines += [line] if width_of(name + text) + 2 <= width else wrapped(line, width)
    return lines
