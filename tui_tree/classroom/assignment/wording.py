"""The task in words, the same on the screen and line by line."""

from __future__ import annotations

import re
from contextlib import suppress

from tui_tree.classroom.assignment.marks import files_of_step
from tui_tree.classroom.assignment.plan import SETTINGS, Step
from tui_tree.classroom.assignment.work import StudentWork, is_kept
from tui_tree.classroom.results import load_attempt
from tui_tree.errors import UserError
from tui_tree.storage.saved import load_model
from tui_tree.text import counted, leaves_text


def paragraphs(text: str) -> list[str]:
    """Lines run on, as in Markdown, but for those that begin a list's item. '' parts two."""
    found: list[str] = []
    for block in re.split(r"\n\s*\n", text.strip()):
        items = re.split(r"\n(?=\s*(?:[-*•]|\d+[.)])\s)", block)
        found += ["", *(" ".join(item.split()) for item in items)] if block else []
    return found[1:]


def asked_text(step: Step) -> str:
    """What the marks go by, whatever the lecturer's own text says."""
    worth, on = counted(step.points, "point"), f"{step.target} in {step.table}"
    if step.quiz:
        return f"A quiz on {on}, for {worth}. Your first answers count."
    settings = {key: value for key, value in step.choices.items() if key in SETTINGS}
    algorithm = settings.pop("algorithm")
    limits = ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in settings.items())
    text = f"Build the tree that {algorithm} grows for {on}{f' ({limits})' if limits else ''}"
    text += f", for {worth}." if step.automatic_growth else f", by hand, for {worth}."
    text += " Its first splits are given." if step.starter else ""
    hidden = " A node's scores show once you split it, and your first choice there is marked."
    return text + hidden if step.hide_scores else text


def progress_text(work: StudentWork, step: Step) -> str:
    """How much is done, and nothing of whether it is right."""
    with suppress(UserError):
        for path in filter(is_kept, files_of_step(work, step)[:1]):
            if step.quiz:
                return f"{len(load_attempt(path).answers)} answered"
            return leaves_text(len(load_model(path).tree.leaves))
    return "not begun"


def undone_text(work: StudentWork) -> str:
    """A tree isn't called unfinished, as knowing when to stop is part of the task."""
    progress = {step: progress_text(work, step) for step in work.assignment.steps}
    idle = ("not begun", "0 answered", leaves_text(1))
    names = [step.name for step, done in progress.items() if done in idle]
    texts = [f"You haven't begun: {', '.join(names)}."] if names else []
    texts += [
        f"{step.name}: {done}, of {step.quiz}."
        for step, done in progress.items()
        if step.quiz and done not in (*idle, f"{step.quiz} answered")
    ]
    return " ".join(texts)
