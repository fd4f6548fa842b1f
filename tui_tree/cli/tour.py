"""tui-tree tour [forest]"""

from argparse import Namespace

from tui_tree.cli.explore import explore
from tui_tree.ui.commands.opening import Start


def run(options: Namespace) -> None:
    explore(Start(then="forest tour" if options.which == "forest" else "tour"), options.light)
