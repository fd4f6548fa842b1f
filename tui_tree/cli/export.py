"""tui-tree export TREE.json"""

from argparse import Namespace

from tui_tree.cli.console import write
from tui_tree.exporting import export
from tui_tree.storage.atomic import write_atomically
from tui_tree.storage.saved import load_model
from tui_tree.workspace.outputs import files_of, refuse_to_replace


def run(options: Namespace) -> None:
    model = load_model(options.tree)
    text = export(model, options.format, options.dialect, options.gives)
    if options.output in (None, "-"):
        write(text)
    else:
        refuse_to_replace(options.output, [options.tree, *files_of(model)])
        write_atomically(options.output, text)
