"""Writing the tree, its exports and its predictions to files."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tui_tree import exporting
from tui_tree.engine.progress import Progress
from tui_tree.export import formats
from tui_tree.export.spreadsheet import to_csv
from tui_tree.language.labels import rule
from tui_tree.storage.saved import model_text
from tui_tree.text import counted
from tui_tree.ui.commands.predicting import with_other_file
from tui_tree.ui.modals.files import ask_to_write
from tui_tree.ui.modals.picker import Option, Picker
from tui_tree.workspace.outputs import files_of
from tui_tree.workspace.predictions import Predicted, unused_ending
from tui_tree.workspace.state import Workspace

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp

_GIVEN = {
    "prediction": "Each row's class, or its number",
    "probability": "Of the class of interest, or the predicted one",
    "leaf": "The number of the leaf where a row ends",
}


def save_tree(app: ExplorerApp) -> None:
    ask_to_save(app, app.explorer.workspace)


def ask_to_save(app: ExplorerApp, workspace: Workspace) -> None:
    ask_to_write(
        app,
        "Save the tree",
        _file_name(workspace.reading.name, "-tree.json"),
        lambda _: model_text(workspace.model),
        files_of(workspace.model),
        written=lambda: app.autosaver.note_file(workspace),
    )


def export(app: ExplorerApp) -> None:
    explorer = app.explorer
    workspace, steps, number = explorer.workspace, explorer.steps, explorer.number

    def as_format(chosen: formats.Format) -> None:
        if chosen.name == "sql":
            choose_sql()
            return
        ending = f"-{chosen.name if chosen.suffix in ('.csv', '.txt') else 'tree'}{chosen.suffix}"
        _ask(
            app,
            f"Export {chosen.name}",
            ending,
            lambda _: exporting.export(workspace.model, chosen.name),
        )

    def as_sql(dialect: str, gives: str) -> None:
        _ask(
            app,
            "Export sql",
            f"-{gives}-{dialect}.sql",
            lambda _: exporting.export(workspace.model, "sql", dialect, gives),
        )

    def choose_sql() -> None:
        kinds = [
            Option(f"{name} {gives}", _GIVEN[gives], partial(as_sql, dialect, gives))
            for dialect, name in formats.DIALECTS.items()
            for gives in formats.GIVES
            if workspace.tree.classes or gives != "probability"
        ]
        app.show(Picker("Export SQL", kinds))

    def rows(progress: Progress) -> str:
        shown = workspace.cases_shown(steps).rows
        frame = workspace.reading.cells(shown)
        for name, cells in workspace.parts.held_out_column(workspace.is_test_seen).items():
            frame[name + unused_ending([name], frame.columns)] = cells[shown]
        return to_csv(frame, progress)

    def predictions(result: Predicted) -> None:
        reading = result.reading
        ask_to_write(
            app,
            f"Save the predictions for {counted(reading.table.length, 'row')}",
            _file_name(reading.name, "-predictions.csv"),
            lambda progress: "".join(result.csv(progress)),
            [*files_of(workspace.model), *filter(None, [reading.location])],
            " ".join(result.notes),
        )

    sample = workspace.sample_text and f" in {workspace.sample_text},"
    options = [
        Option(each.name, each.description, partial(as_format, each))
        for each in formats.FORMATS.values()
        if not app.why_not(f"export {each.name}")
    ]
    options += [
        Option(
            "rows",
            f"This node's rows{sample} as CSV: {rule(explorer.path)}",
            partial(
                _ask,
                app,
                "Export this node's rows",
                f"-node-{number}{sample and '-sample'}.csv",
                rows,
            ),
        ),
        Option(
            "predictions",
            "Score another file: its rows and their predictions, as CSV",
            partial(with_other_file, app, "Predict the rows of", predictions),
        ),
    ]
    app.show(Picker("Export", options))


def _ask(app: ExplorerApp, heading: str, ending: str, content: Callable[[Progress], str]) -> None:
    workspace = app.explorer.workspace
    name = _file_name(workspace.reading.name, ending)
    ask_to_write(app, heading, name, content, files_of(workspace.model))


def _file_name(stem: str, ending: str) -> str:
    name = re.sub(r"\W+", "-", stem).strip("-")[:60] + ending
    # Python can't import a name with a hyphen.
    return name.replace("-", "_") if name.endswith(".py") else name.lstrip("-")
