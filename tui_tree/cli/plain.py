"""tui-tree [DATA | TREE.json] --plain"""

from argparse import Namespace

from tui_tree.classroom.actions import own_name, own_results_folder
from tui_tree.classroom.plain.exploring import Exploring
from tui_tree.classroom.plain.talk import Talk
from tui_tree.cli.console import tell
from tui_tree.cli.databases import agreeing, data_from
from tui_tree.cli.learning_options import choices_from, has_test_data, roles_from
from tui_tree.cli.reading_options import reading_options
from tui_tree.engine.progress import unwatched
from tui_tree.errors import UserError
from tui_tree.reading.read import read
from tui_tree.storage.autosave import state_folder
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.ui.access import Access
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.state import Workspace, begin
from tui_tree.workspace.testing import with_choices


def run(options: Namespace) -> None:
    if options.web or options.port is not None or has_test_data(options):
        raise UserError("--plain takes no --web, --port or --test-file.")
    _refuse_pipe(options.tree_data)
    first = None
    if options.data and (options.tree_data or looks_like_tree(options.data)):
        agree = agreeing(options, unwatched)
        first = reopened(load_model(options.data), options.tree_data, agree=agree)
        first = with_choices(first, choices_from(options))
    elif options.data:
        first = unwatched_workspace(options)
    Exploring(Talk(), Access(), state_folder(), own_results_folder(), own_name()).run(first)


def _refuse_pipe(data: str | None) -> None:
    if data == "-":
        raise UserError("--plain reads what you type from standard input, so name a file as DATA.")


def unwatched_workspace(options: Namespace) -> Workspace:
    """Progress is written over itself, and a screen reader would read out each figure."""
    _refuse_pipe(options.data)
    reading = read(data_from(options, unwatched), reading_options(options))
    workspace = begin(reading, roles_from(options), choices_from(options))
    tell(workspace.notes)
    return workspace
