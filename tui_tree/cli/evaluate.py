"""tui-tree evaluate TREE.json [DATA]"""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from tui_tree.cli.console import tell, text_width, watching, write, write_json
from tui_tree.cli.databases import agreeing, data_from
from tui_tree.cli.reading_options import has_reading_options, reading_options
from tui_tree.drawing.lines import Line, plain
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Evaluation
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.export.spreadsheet import csv_table
from tui_tree.model import Model
from tui_tree.storage.saved import load_model
from tui_tree.views.curves.arithmetic import Curves
from tui_tree.views.drift.arithmetic import overlay
from tui_tree.views.drift.text import MARK_MEANING, drift_lines, drift_records
from tui_tree.views.results.arithmetic import evaluated, saved_test
from tui_tree.views.results.text import SEEN, SEEN_TEXT, TRAINING, results_lines, tree_size


def run(options: Namespace) -> None:
    model = load_model(options.tree)
    if options.curves and options.nodes and options.format != "json":
        raise UserError("--curves writes CSV, which has no room for --nodes. Add --format json.")
    if options.data is None:
        _on_test_rows(model, options)
    else:
        _on_data(model, options)


def _on_test_rows(model: Model, options: Namespace) -> None:
    if options.nodes or has_reading_options(options):
        raise UserError("--nodes and the options for reading a file need that file: add DATA.")
    with watching("Reading") as progress:
        tested = saved_test(model, progress, agreeing(options, progress))
    tell(tested.notes)
    curves = _curves(model.tree, tested.name, tested.dataset) if options.curves else {}
    if options.format == "json":
        write_json(tested.record(model.tree) | {"notes": tested.notes} | curves)
    elif curves:
        write(csv_table(curves["curves"]))
    else:
        results = {tested.name: tested.evaluation}
        write(plain(_lines(model.source.name, model.tree, results, tested.classes)))


def _on_data(model: Model, options: Namespace) -> None:
    with watching("Reading") as progress:
        found = evaluated(model, data_from(options, progress), reading_options(options), progress)
    notes = found.notes + ([SEEN_TEXT] if SEEN in found.results else [])
    tell(notes)
    tree, moved = model.tree, overlay(model, found.reading) if options.nodes else None
    curves = _curves(tree, *list(found.datasets.items())[-1]) if options.curves else {}
    if options.format == "json":
        record = found.record() | {"notes": notes} | curves
        write_json(record | {"nodes": drift_records(moved)} if moved else record)
        return
    if curves:
        write(csv_table(curves["curves"]))
        return
    lines = _lines(found.reading.name, tree, found.results, found.dataset.classes)
    if moved:
        lines += [[], [("Each node, as it was in training and as it is now", "")]]
        lines += drift_lines(moved, range(len(tree.nodes)), tree.focus)
        lines += [[], [(MARK_MEANING, "")]]
    write(plain(lines))


def _curves(tree: Tree, name: str, dataset: Dataset) -> dict[str, Any]:
    tested = None if name == TRAINING else tree.recounted(dataset)
    return {"curves": Curves(tree, tested, name).records()}


def _lines(
    name: str, tree: Tree, results: Mapping[str, Evaluation], classes: Sequence[str]
) -> list[Line]:
    return [
        [(f"{name} · target {tree.target} · {tree_size(tree)}", "")],
        [],
        *results_lines(tree, results, list(results)[-1], classes, text_width()),
    ]
