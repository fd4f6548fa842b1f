"""tui-tree [DATA | TREE.json]"""

import os
import sys
from argparse import Namespace
from importlib.util import find_spec

from tui_tree.classroom.actions import own_actions
from tui_tree.cli.learning_options import choices_from, roles_from
from tui_tree.cli.reading_options import reading_options
from tui_tree.errors import UserError
from tui_tree.reading.bundled import bundled_set
from tui_tree.reading.databases.address import named, named_test
from tui_tree.reading.read import read
from tui_tree.reading.sources import Piped
from tui_tree.reading.typed import is_table_text
from tui_tree.storage.saved import load_model
from tui_tree.ui.app import ExplorerApp
from tui_tree.ui.commands.opening import Start
from tui_tree.ui.running import run as run_in_terminal


def start_from(options: Namespace) -> Start:
    tree_data = getattr(options, "tree_data", None)
    data = tree_data or options.data
    source = named(data, options.table, options.query, bool(options.in_database))
    if (
        isinstance(source, str)
        and source != "-"
        and not is_table_text(source)
        and not bundled_set(source)
        and not os.path.exists(os.path.expanduser(source))
    ):
        read(source)  # It says what is wrong, before the screen is taken over.
    return Start(
        Piped.from_input() if source == "-" else source,
        reading_options(options),
        roles_from(options),
        choices_from(options),
        named_test(options.test_file, data, options.test_table, options.test_query),
        load_model(options.data) if tree_data and options.data else None,
        connect=options.connect,
    )


def explore(start: Start, light: bool) -> None:
    app = ExplorerApp(start, more_actions=own_actions(), light=light)
    run_in_terminal(app)
    if app.autosaver.has_kept:
        print("Your tree is kept. Open the same data again, and press R.", file=sys.stderr)


def explore_in_browser(options: Namespace) -> None:
    if not find_spec("textual_serve"):
        raise UserError(
            '--web needs the extra "web". In a checkout of tui-tree: pip install ".[web]"'
        )
    from tui_tree.web.serving import serve

    serve(start_from(options), options.light, options.port or 0)


def run(options: Namespace) -> None:
    if options.web:
        explore_in_browser(options)
    elif options.port is not None:
        raise UserError("--port is for the browser. Add --web, or leave it out.")
    else:
        explore(start_from(options), options.light)
