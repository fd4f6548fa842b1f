"""Using the tree: on one row, or on another file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_tree.engine.progress import Progress
from tui_tree.ui.desk import Desk
from tui_tree.ui.modals.files import FilePicker
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.ui.widgets.rows import RowsPane
from tui_tree.views.drift.widget import DriftView, OtherFile
from tui_tree.views.prediction.widget import PredictionView
from tui_tree.workspace.predictions import Predicted, predicted


def predict(desk: Desk) -> None:
    view, row = desk.view(PredictionView), desk.view(RowsPane).selected_row

    def shown(choose: Callable[[], None]) -> None:
        choose()
        desk.show(PredictionView)

    options = [
        Option("A random row", "Drawn from the whole table", partial(shown, view.toggle)),
        Option(
            "Type a row…",
            "Values of your own",
            lambda: view.ask(None, {}, lambda: desk.show(PredictionView)),
        ),
    ]
    if row is not None:
        follow = partial(shown, partial(view.follow, row))
        options.insert(0, Option(f"Row {row + 1}", "The one under the cursor in the rows", follow))
    desk.host.show(Picker(desk.host, "Predict which row?", options))


def lay_over(desk: Desk) -> None:
    explorer = desk.explorer

    def show(result: Predicted) -> None:
        desk.view(DriftView).other = OtherFile(result.reading, result.model.formats)
        desk.show(DriftView)
        desk.host.say(" ".join(result.notes))

    if explorer.tree.root.split:
        with_other_file(desk, "Lay the tree over", show)
    else:
        desk.host.say("The tree has no splits to compare yet. Press s or a first.")


def with_other_file(desk: Desk, heading: str, then: Callable[[Predicted], None]) -> None:
    """Ask for a file, and send its rows down the tree in the background."""
    explorer, host = desk.explorer, desk.host

    def chosen(name: str) -> None:
        model = explorer.workspace.model

        def work(progress: Progress) -> Predicted:
            result = predicted(model, name, progress=progress)
            _ = result.stopped_early  # Too slow for the screen's thread.
            return result

        def finish(result: Predicted) -> None:
            if desk.opened is explorer:
                then(result)

        host.jobs.start("other file", f"Reading {Path(name).name}", work, finish)

    host.show(FilePicker(host, heading, chosen))
