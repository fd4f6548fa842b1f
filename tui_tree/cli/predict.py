"""tui-tree predict TREE.json DATA"""

from argparse import Namespace

from tui_tree.cli.console import tell, watching, write
from tui_tree.cli.reading_options import reading_options
from tui_tree.export.spreadsheet import to_csv
from tui_tree.storage.saved import load_model
from tui_tree.workspace.scoring import predicted


def run(options: Namespace) -> None:
    model = load_model(options.tree)
    with watching("Reading") as progress:
        result = predicted(model, options.data, reading_options(options), progress)
    frame = result.frame(options.laplace or None)
    tell(result.notes)
    if ending := frame.columns[-1].removeprefix("leaf").strip():
        tell([f"The data has such columns already, so the new ones' names end in {ending}."])
    with watching("Writing") as progress:
        text = to_csv(frame, progress)
    write(text)
