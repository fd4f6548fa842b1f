"""tui-tree [DATA | TREE.json] --plain"""

from argparse import Namespace

from tui_tree.classroom.actions import own_name, own_results_folder
from tui_tree.classroom.plain.exploring import Exploring
from tui_tree.classroom.plain.talk import Talk
from tui_tree.cli.console import workspace_from
from tui_tree.cli.learning_options import has_test_data
from tui_tree.errors import UserError
from tui_tree.storage.autosave import state_folder
from tui_tree.storage.saved import load_model, looks_like_tree
from tui_tree.ui.access import Access
from tui_tree.workspace.reopening import reopened


def run(options: Namespace) -> None:
    if options.web or options.port is not None or has_test_data(options):
        raise UserError("--plain takes no --web, --port or --test-file.")
    if "-" in (options.data, options.tree_data):
        raise UserError("--plain reads its commands from standard input, so name a file as DATA.")
    first = None
    if options.data and (options.tree_data or looks_like_tree(options.data)):
        first = reopened(load_model(options.data), options.tree_data)
    elif options.data:
        first = workspace_from(options)
    Exploring(Talk(), Access(), state_folder(), own_results_folder(), own_name()).run(first)
