"""tui-tree evaluate TREE.json DATA"""

from argparse import Namespace

from tui_tree.cli.console import tell, text_width, watching, write, write_json
from tui_tree.cli.reading_options import reading_options
from tui_tree.render.drift import MARK_MEANING, drift_lines, drift_records
from tui_tree.render.lines import plain
from tui_tree.render.results import TRAINING, evaluation_record, results_lines, tree_size
from tui_tree.storage.saved import load_model
from tui_tree.workspace.edits import reopened
from tui_tree.workspace.leaves import usual_focus
from tui_tree.workspace.scoring import evaluated, overlay, own_results


def run(options: Namespace) -> None:
    model = load_model(options.tree)
    with watching("Reading") as progress:
        tested = evaluated(model, options.data, reading_options(options), progress)
    tell(tested.notes)
    tree, classes = model.tree, tested.dataset.classes
    moved = overlay(model, tested.reading) if options.nodes else None
    if options.format == "json":
        record = evaluation_record(tree, tested.evaluation, classes)
        record |= {"is_training_data": tested.is_training_data, "notes": tested.notes}
        write_json(record | {"nodes": drift_records(moved)} if moved else record)
        return
    name = "this data"
    if tested.is_training_data:
        name = "training and held-out rows" if model.settings.test else TRAINING
    results = {name: tested.evaluation}
    if tested.is_training_data and model.settings.test and options.data != "-":
        results |= own_results(reopened(model, options.data))
        name = list(results)[-1]
    lines = [
        [(f"{tested.reading.name} · target {tree.target} · {tree_size(tree)}", "")],
        [],
        *results_lines(tree, results, name, classes, text_width()),
    ]
    if moved:
        lines += [[], [("Each node, as it was in training and as it is now", "")]]
        lines += drift_lines(moved, range(len(tree.nodes)), usual_focus(tree))
        lines += [[], [(MARK_MEANING, "")]]
    write(plain(lines))
