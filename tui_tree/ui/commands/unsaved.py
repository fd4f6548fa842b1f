"""Asking before work that couldn't be saved is dropped."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tui_tree.text import leaves_text
from tui_tree.ui.autosaver import reason_for
from tui_tree.ui.modals.picker import Option, Question

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp


class _Unsaved(Question):
    """There is never more than one."""


def asking_first(
    verb: str, action: Callable[[ExplorerApp], object]
) -> Callable[[ExplorerApp], None]:
    """An action that would drop unsaved work, made to ask."""

    def run(app: ExplorerApp) -> None:
        autosaver = app.autosaver
        # This waits for a save that is under way, so that keys typed ahead stay in order.
        autosaver.flush()
        problem, work = autosaver.problem, autosaver.unsaved
        if not (problem and work):
            action(app)
            return
        if isinstance(app.dialog, _Unsaved):
            return

        def save() -> None:
            from tui_tree.ui.commands.writing import ask_to_save  # The exports are slow to load.

            ask_to_save(app, work)

        leaves = leaves_text(len(work.tree.leaves))
        options = [
            Option("Stay", "Saving is tried again every few seconds", lambda: None),
            Option("Save to a file…", "Choose a place that has room", save),
            Option(f"{verb} and lose it", "", partial(action, app)),
        ]
        intro = (
            f"Your tree for {work.tree.target[:24]} ({leaves}) isn't saved: {reason_for(problem)}. "
            f"It belongs in {autosaver.autosave.folder}"
        )
        app.show(_Unsaved("Unsaved work", options, intro=intro))

    return run
