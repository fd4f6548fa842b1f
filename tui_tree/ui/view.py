"""A pane that draws from the explorer."""

from tui_tree.ui.explorer import Explorer
from tui_tree.ui.widgets.pane import Pane


class View(Pane):
    """Mix with ListPane or TextPane. One instance lasts as long as its explorer."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.host = explorer.host
