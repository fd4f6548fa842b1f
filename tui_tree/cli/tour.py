"""tui-tree tour"""

from argparse import Namespace

from tui_tree.cli.explore import explore
from tui_tree.ui.commands.opening import Start


def run(options: Namespace) -> None:
    explore(Start(then="tour"), options.light)
