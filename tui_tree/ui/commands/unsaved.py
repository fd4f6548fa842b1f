"""Asking before work that couldn't be saved is dropped."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tui_tree.text import leaves_text
from tui_tree.ui.autosaver import reason_for
from tui_tree.ui.desk import Desk
from tui_tree.ui.modals.picker import Option
from tui_tree.ui.modals.question import Question


def asking_first(verb: str, action: Callable[[Desk], object]) -> Callable[[Desk], None]:
    """An action that would drop unsaved work, made to ask."""

    def run(desk: Desk) -> None:
        host, autosaver = desk.host, desk.autosaver
        host.dialogs[:] = [each for each in host.dialogs if not isinstance(each, Question)]
        # This waits for a save that is under way, so that keys typed ahead stay in order.
        autosaver.flush()
        problem, work = autosaver.problem, autosaver.unsaved
        if not (problem and work):
            action(desk)
            return

        def save() -> None:
            from tui_tree.ui.commands.writing import ask_to_save  # The exports are slow to load.

            ask_to_save(desk, work)

        leaves = leaves_text(len(work.tree.leaves))
        options = [
            Option("Stay", "Saving is tried again every few seconds", lambda: None),
            Option("Save to a file…", "Choose a place that has room", save),
            Option(f"{verb} and lose it", "", partial(action, desk)),
        ]
        intro = (
            f"Your tree for {work.tree.target[:24]} ({leaves}) isn't saved: {reason_for(problem)}. "
            f"It belongs in {autosaver.autosave.folder}"
        )
        host.show(Question(host, "Unsaved work", options, intro=intro))

    return run
