"""tui-tree predict TREE.json DATA"""

from argparse import Namespace
from dataclasses import replace

from tui_tree.cli.console import tell, watching, write
from tui_tree.cli.databases import data_from
from tui_tree.cli.reading_options import reading_options
from tui_tree.storage.atomic import write_atomically
from tui_tree.storage.saved import load_model
from tui_tree.views.results.arithmetic import held_out_in
from tui_tree.workspace.outputs import files_of, refuse_to_replace
from tui_tree.workspace.predictions import predicted


def run(options: Namespace) -> None:
    model = load_model(options.tree)
    if options.output:
        refuse_to_replace(options.output, [options.tree, options.data, *files_of(model)])
    if options.laplace:
        model = replace(model, settings=replace(model.settings, laplace=True))
    with watching("Reading") as progress:
        result = predicted(model, data_from(options, progress), reading_options(options), progress)
    if options.held_out:
        result = replace(result, by_row=held_out_in(model, result.reading))
    tell(result.notes)
    if ending := result.ending.strip():
        tell([f"The data has such columns already, so the new ones' names end in {ending}."])
    with watching("Writing") as progress:
        if options.output in (None, "-"):
            for piece in result.csv(progress):
                write(piece)
        else:
            write_atomically(options.output, result.csv(progress))
