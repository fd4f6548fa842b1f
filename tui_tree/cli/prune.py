"""tui-tree prune DATA | TREE.json"""

from argparse import Namespace

from tui_tree.cli.console import tell, watching, write, write_json
from tui_tree.cli.databases import agreeing
from tui_tree.cli.grow import grown_from, heading_text, paragraph
from tui_tree.cli.learning_options import choices_from, has_test_data, roles_from
from tui_tree.cli.reading_options import has_reading_options
from tui_tree.drawing.lines import plain, wrapped
from tui_tree.errors import UserError
from tui_tree.export.spreadsheet import csv_table
from tui_tree.language.labels import rule
from tui_tree.reading.options import Roles
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.views.pruning.arithmetic import Review, curve_for, judged_for
from tui_tree.views.pruning.table import (
    choice_text,
    measure_for,
    sequence_text,
    size_records,
    table_lines,
)
from tui_tree.views.pruning.working import decision_record, working_lines, working_title
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import Workspace

WIDTH = 80


def run(options: Namespace) -> None:
    if options.node is not None and options.format == "csv":
        raise UserError("A node's working isn't one table. Use --format table or json.")
    workspace = _saved(options) if looks_like_tree(options.data) else grown_from(options)
    if options.node is None:
        _print_sizes(workspace, options.format)
    else:
        _print_working(workspace, options.node, options.format)


def _saved(options: Namespace) -> Workspace:
    has_choices = has_test_data(options) or any(
        v is not None for v in choices_from(options).values()
    )
    if has_choices or roles_from(options) != Roles() or has_reading_options(options):
        raise UserError("A saved tree has its own settings. To try others, name its data instead.")
    model = load_model(options.data)
    if model.source.data is None:
        raise UserError("This tree came from a pipe or a DataFrame. Name its data instead.")
    with watching("Reading") as progress:
        workspace = reopened(model, None, progress, agreeing(options, progress))
    if not model.is_from(workspace.reading.fingerprint):
        tell([f"{workspace.reading.name} has changed, and the tree is counted on it as it is now."])
    return workspace


def _print_sizes(workspace: Workspace, format: str) -> None:
    tell(workspace.sample_note("Cross-validation"))
    with watching("Trying each size") as progress:
        curve = curve_for(workspace, progress)
    records, sequence = size_records(curve, workspace), sequence_text(curve, workspace.settings)
    if format == "json":
        measure = measure_for(workspace.tree, curve.is_brier)
        write_json({"measure": measure, "sequence": sequence, "sizes": records})
    elif format == "csv":
        write(csv_table(records))
    else:
        write(heading_text(workspace) + paragraph(sequence))
        write(plain([[], *table_lines(curve, records), []]) + paragraph(choice_text(curve)))
        write(
            "--node shows the working at a node: its number, or the conditions that lead to it.\n"
        )


def _print_working(workspace: Workspace, node: str, format: str) -> None:
    with watching("Growing again") as progress:
        review = Review(judged_for(workspace, progress), workspace.tree)
    place = review.place_of(node, workspace.train)
    if format == "json":
        write_json(decision_record(review, place))
        return
    title = working_title(review.judged.rule, rule(review.judged.whole.path(place)))
    write(plain([*wrapped(title, WIDTH), [], *working_lines(review, place, WIDTH)]))
