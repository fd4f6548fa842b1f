"""Using the tree: on one row, or on another file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_tree.engine.progress import Progress
from tui_tree.reading.databases.fetched import Fetched
from tui_tree.reading.sources import Source
from tui_tree.ui.commands.databases import with_rows
from tui_tree.ui.modals.files import FilePicker
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.views.drift.widget import DriftView, OtherFile
from tui_tree.views.prediction.widget import PredictionView
from tui_tree.workspace.predictions import Predicted, predicted

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp


def predict(app: ExplorerApp) -> None:
    view, row = app.main.view(PredictionView), app.main.rows.selected_row

    def shown(choose: Callable[[], None]) -> None:
        choose()
        app.main.show(PredictionView)

    options = [
        Option("A random row", "Drawn from the whole table", partial(shown, view.action_change)),
        Option(
            "Type a row…",
            "Values of your own",
            lambda: view.ask(None, {}, lambda: app.main.show(PredictionView)),
        ),
    ]
    if row is not None:
        take = partial(shown, partial(view.take_row, row))
        options.insert(0, Option(f"Row {row + 1}", "The one under the cursor in the rows", take))
    app.show(Picker("Predict which row?", options))


def lay_over(app: ExplorerApp) -> None:
    explorer = app.explorer

    def show(result: Predicted) -> None:
        app.main.view(DriftView).other = OtherFile(result.reading, result.model.formats)
        app.main.show(DriftView)
        app.say(" ".join(result.notes))

    if explorer.tree.root.split:
        with_other_file(app, "Lay the tree over", show)
    else:
        app.say("The tree has no splits to compare yet. Press s or a first.")


def with_other_file(app: ExplorerApp, heading: str, then: Callable[[Predicted], None]) -> None:
    """Ask for a file, and send its rows down the tree in the background."""
    explorer = app.explorer

    def chosen(source: Source) -> None:
        model = explorer.workspace.model
        name = source.database.name if isinstance(source, Fetched) else Path(str(source)).name

        def work(progress: Progress) -> Predicted:
            result = predicted(model, source, progress=progress)
            _ = result.stopped_early  # Too slow for the screen's thread.
            return result

        def finish(result: Predicted) -> None:
            if app.opened is explorer:
                then(result)

        app.jobs.start("other file", f"Reading {name}", work, finish)

    app.show(FilePicker(app, heading, partial(with_rows, app, then=chosen)))
