"""The quiz, line by line. It keeps the same results as the one on the screen."""

from __future__ import annotations

from tui_tree.classroom.answers import as_answer, choices, judge, right_answers
from tui_tree.classroom.hints import hint
from tui_tree.classroom.plain.speech import (
    SPOKEN,
    equation_sentence,
    grid_sentences,
    node_sentence,
    working_sentences,
)
from tui_tree.classroom.plain.talk import Talk
from tui_tree.classroom.question_tables import (
    comparison,
    given_table,
    impurity_working,
    path_text,
    reminder,
)
from tui_tree.classroom.questions import Question, Topic
from tui_tree.classroom.sitting import LONGEST_ANSWER, Sitting
from tui_tree.describing.reasons import IMPURITY_NAMES
from tui_tree.errors import UserError
from tui_tree.text import counted
from tui_tree.views.working.steps import Equation

HOW = (
    "Type each answer and press Enter. Or type hint; again, to hear the question again; working, "
    "for the last question's; show, to be told the answer and lose its mark; or leave."
)


def take_quiz(talk: Talk, sitting: Sitting) -> None:
    questions, setup = sitting.questions, sitting.attempt.setup
    retake = " This is a retake, for practice." if sitting.attempt.number > 1 else ""
    talk.say(
        f"A quiz of {counted(len(questions), 'question')} on {setup.source.name}.{retake}", HOW
    )
    talk.say("Carrying on where you left off." if sitting.attempt.answers else "")
    _save(talk, sitting)
    for index in range(len(sitting.attempt.answers), len(questions)):
        if not _ask(talk, sitting, index):
            kept = "Start the quiz again to carry on." if sitting.is_saved else ""
            talk.say(
                f"You have answered {index} of {len(questions)}.", kept or sitting.closing_text()
            )
            return
        _save(talk, sitting)
        talk.say(*_verdict(questions[index], sitting.attempt.answers[index].given))
    talk.say(f"You got {sum(sitting.marks)} of {len(questions)} right.", sitting.closing_text())


def _save(talk: Talk, sitting: Sitting) -> None:
    try:
        sitting.save()
    except UserError as error:
        talk.say(f"Not saved. {error}")


def _ask(talk: Talk, sitting: Sitting, index: int) -> bool:
    """False if the student leaves instead."""
    question = sitting.questions[index]
    names = choices(question)
    asking = [f"Question {index + 1} of {len(sitting.questions)}. {question.text}"]
    asking += [*_evidence(question), f"Choose from: {'; '.join(names)}." if names else ""]
    talk.say(*asking)
    while True:
        typed = talk.ask("Answer")[:LONGEST_ANSWER]
        # A class may be named "show", so a choice comes first. "/show" is always the command.
        is_choice = typed.casefold() in map(str.casefold, names)
        word = "" if is_choice else typed.casefold().removeprefix("/")
        if word in ("leave", "quit"):
            return False
        if word == "show":
            sitting.answer(index, "")
            return True
        if word in ("hint", "?"):
            talk.say(reminder(question), hint(question))
        elif word == "again":
            talk.say(*asking)
        elif word == "working":
            talk.say(*_working(sitting.questions[index - 1]) if index else ["Answer one first."])
        elif word == "help" or not typed:
            talk.say(HOW)
        else:
            try:
                given = as_answer(question, typed)
            except UserError as error:
                talk.say(str(error))
            else:
                sitting.answer(index, given, None if given == typed else typed)
                return True


def _evidence(question: Question) -> list[str]:
    if question.topic is not Topic.PREDICTION:
        return grid_sentences(given_table(question))
    tree = question.tree
    return [node_sentence(tree, number, predicts=False) for number in range(len(tree.nodes))]


def _verdict(question: Question, given: str) -> list[str]:
    verdict, answer = judge(question, given), " or ".join(right_answers(question))
    opening = "Right." if verdict.is_right else "Not right." if given else ""
    lines = [f"{opening} The answer is {answer}. {verdict.remark}".strip()]
    if question.topic in (Topic.CUT, Topic.WINNER):
        lines += grid_sentences(comparison(question))
    return lines if verdict.is_right else lines + _working(question)[:_BRIEFLY]


_BRIEFLY = 2
"""The first lines of a working give its result."""


def _working(question: Question) -> list[str]:
    if question.topic is Topic.PREDICTION:
        return [path_text(question)]
    if question.topic is not Topic.IMPURITY:
        return list(working_sentences(question.tree, question.best, question.criterion))
    note, stages = impurity_working(question, SPOKEN)
    return [note, equation_sentence(Equation(IMPURITY_NAMES[question.criterion], list(stages)))]
